language: rust
access:
  - symbol:
      ["{login_required,Identity}", "ValidateRequestHeaderLayer.{basic,bearer}", "HttpAuthentication.{basic,bearer}"]
    is: signed_in
  - symbol: "{permission_required,has_permissions,has_roles,has_any_role,protect}"
    is: restricted
  - symbol: "{AuthManagerLayerBuilder.build,IdentityMiddleware.default}"
    is: harmless
  - symbol: jsonwebtoken.decode
    is: verifier
  - symbol: "{dangerous_insecure_decode,insecure_decode}"
    is: decoder

  # Libraries whose middleware stops nobody for who they are.
  - symbol: "{axum,actix_web,actix_session,actix_files,tower,tower_http,tower_cookies,tower_sessions,tower_governor,sentry}.*"
    is: harmless
