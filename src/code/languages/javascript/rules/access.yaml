language: javascript
access:
  # Passport. A strategy that signs the caller in, such as `local` or `google`, is there for strangers.
  - symbol: passport.{authenticate,Passport.authenticate,default.authenticate}
    is: signed_in
    only_with: [jwt, bearer, basic, digest, token, key, cookie, access]
  - symbol:
      [
        "passport.{initialize,session,authorize}",
        "{clerkMiddleware,ClerkExpressWithAuth,withClerkMiddleware,attemptSilentLogin}",
        "{Auth0Client.middleware,handleAuth}",
      ]
    is: harmless
  - symbol:
      [
        "{express-jwt,koa-jwt,express-basic-auth,koa-basic-auth}",
        "express-jwt.{expressjwt,default}",
        "hono.jwt.jwt",
        "{basicAuth,bearerAuth}",
      ]
    is: signed_in
    unless: { credentialsRequired: false, passthrough: true }
  - symbol:
      - "{express-oauth2-jwt-bearer,express-openid-connect}.auth"
      - "@clerk/express.requireAuth"
      - "{ensureLoggedIn,ensureAuthenticated,requiresAuth,withApiAuthRequired,withPageAuthRequired,withMiddlewareAuthRequired,ClerkExpressRequireAuth}"
      - next-auth.middleware
      - next-auth.middleware.{default,withAuth}
    is: signed_in
    unless: { authRequired: false }
  - symbol: [auth.protect, request.jwtVerify, "{nextjs-auth0,initAuth0,Auth0Client}.getAccessToken"]
    is: signed_in
    async: true
  - symbol:
      ["{requiredScopes,scopeIncludesAny,claimIncludes,claimEquals,express-jwt-authz}", "express-jwt-permissions.check"]
    is: restricted
  - symbol: claimCheck
    is: passes_test
  - symbol: ["{jsonwebtoken,jwt}.verify", "jsonwebtoken.default.verify", "jwt-simple.decode"]
    is: verifier
  - symbol:
      [
        "jose.{jwtVerify,jwtDecrypt}",
        "@clerk/{backend,express}.verifyToken",
        "*.{verifyAsync,verifyIdToken,verifySessionCookie}",
      ]
    is: verifier
    async: true
  - symbol:
      [
        "{jsonwebtoken,jose,jwt,JwtService}.{decode,decodeJwt}",
        "jsonwebtoken.default.decode",
        "jwt-decode",
        "jwt-decode.{default,jwtDecode}",
      ]
    is: decoder
  - symbol:
      [
        "{getServerSession,unstable_getServerSession}",
        "next-auth.{auth,NextAuth.auth,default.auth}",
        "next-auth.jwt.getToken",
        "next-auth.react.getSession",
        "{nextjs,nextjs.server}.currentUser",
        "{nextjs-auth0,nextjs-auth0.edge,initAuth0,Auth0Client}.getSession",
        "auth.{getUser,getSession}",
        "api.getSession",
      ]
    is: identity
    async: true
  # These give an object for a stranger too.
  - symbol:
      - "{nextjs,nextjs.server}.auth"
      - "{createClerkClient,clerkClient}.authenticateRequest"
      - "{createClient,createServerClient,createRouteHandlerClient}.auth.{getUser,getSession}"
    is: identity_or_anonymous
    async: true
  - symbol: ["@clerk/{express,fastify,nextjs,*.server,*.ssr.server}.getAuth", "@hono/clerk-auth.getAuth"]
    is: identity_or_anonymous
  - symbol: next.headers.{cookies,headers}
    is: headers
  - symbol: getIronSession
    is: session

  # Libraries whose middleware stops nobody for who they are.
  - symbol:
      - "{express,koa,hono,fastify,restify,h3,next,react,path,util,http,lodash}.*"
      - "{body-parser,cookie-parser,cookie-session,express-session,connect-flash,express-flash,method-override,multer}.*"
      - "{helmet,hpp,lusca,csurf,nocache,xss-clean,express-mongo-sanitize,express-slow-down,express-brute,express-sslify}.*"
      - "{morgan,pino-http,express-winston,response-time,errorhandler,express-status-monitor,express-prom-bundle,apicache}.*"
      - "{serve-static,serve-favicon,serve-index,express-static-gzip,connect-history-api-fallback,http-proxy-middleware}.*"
      - "{express-validator,express-validation,celebrate,express-fileupload,express-formidable,connect-busboy,connect-multiparty}.*"
      - "{express-ejs-layouts,express-useragent,request-ip,express-http-context,express-bearer-token,swagger-ui-express}.*"
      - "{i18next-http-middleware,next-intl,vite,webpack-dev-middleware,webpack-hot-middleware,connect-livereload}.*"
      - "koa-{body,bodyparser,compose,conditional-get,favicon,helmet,json,mount,router,send,session,static,views}.*"
      - "{@koa,@sentry,@opentelemetry,@hono/zod-validator,@hono/node-server,@nestjs/common,@trpc/server}.*"
    is: harmless
