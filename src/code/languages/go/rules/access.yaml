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
