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
