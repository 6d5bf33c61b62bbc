language: go
access:
  - symbol:
      - "{gin,middleware}.{BasicAuth,BasicAuthForRealm,BasicAuthWithConfig,KeyAuth,KeyAuthWithConfig,JWT,JWTWithConfig}"
      - "{basicauth,keyauth,jwtware,contrib.jwt}.New"
      - "{echo-jwt,echojwt}.{JWT,WithConfig}"
      - jwtauth.Authenticator
      - "*.{MiddlewareFunc,CheckJWT}"
    is: signed_in
    unless: { ContinueOnIgnoredError: true }
  - symbol: jwtauth.Verifier
    is: harmless
  - symbol: ["sessions.Default", "{CookieStore,NewCookieStore,Store}.Get"]
    is: session
  - symbol: "{jwt,jwt-go}.{Parse,ParseWithClaims}"
    is: verifier
  - symbol: "*.ParseUnverified"
    is: decoder
  - symbol: request.ParseFromRequest
    is: verifier
  # It fills its argument with the claims of the token that is verified.
  - symbol: request.WithClaims
    is: identity

  # Libraries whose middleware stops nobody for who they are.
  - symbol:
      - "{net/http,golang.org/x/net,go.opentelemetry.io}.*"
      - "github.com/{gin-gonic,gin-contrib,labstack,go-chi,gofiber,gorilla,swaggo,prometheus,getsentry,unrolled}.*"
      - "github.com/{rs/zerolog,justinas/nosurf,alexedwards/scs,NYTimes/gziphandler}.*"
    is: harmless
