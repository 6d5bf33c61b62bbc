language: javascript
access:
  # Passport. A strategy that signs the caller in, such as `local` or `google`, is there for strangers.
  - symbol: passport.{authenticate,Passport.authenticate,default.authenticate}
    is: signed_in
    only_with: [jwt, bearer, basic, digest, token, key, cookie, access]
  - symbol:
      [
        "passport.{initialize,session,authorize}",
        "express-openid-connect.auth",
        "{clerkMiddleware,ClerkExpressWithAuth}",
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
      - express-oauth2-jwt-bearer.auth
      - "{ensureLoggedIn,ensureAuthenticated,requiresAuth,withApiAuthRequired,withPageAuthRequired,withMiddlewareAuthRequired,ClerkExpressRequireAuth}"
      - next-auth.middleware
      - next-auth.middleware.{default,withAuth}
    is: signed_in
    unless: { authRequired: false }
  - symbol: [auth.protect, request.jwtVerify]
    is: signed_in
    async: true
  - symbol: ["{requiredScopes,claimIncludes,express-jwt-authz}", "express-jwt-permissions.check"]
    is: restricted
  - symbol: ["{jsonwebtoken,jwt}.verify", "jsonwebtoken.default.verify", "jwt-simple.decode"]
    is: verifier
  - symbol: ["jose.{jwtVerify,jwtDecrypt}", "*.{verifyAsync,verifyIdToken,verifySessionCookie}"]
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
        "{nextjs,nextjs.server}.{auth,currentUser}",
        "nextjs-auth0.getSession",
        "auth.{getUser,getSession}",
        "api.getSession",
      ]
    is: identity
    async: true
  - symbol: ["{nextjs,nextjs.server}.getAuth", "express.{auth,getAuth,currentUser}"]
    is: identity
  - symbol: next.headers.{cookies,headers}
    is: headers
  - symbol: getIronSession
    is: session
