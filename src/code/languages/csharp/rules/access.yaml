language: csharp
access:
  - symbol: this.User
    is: identity_or_anonymous
  - symbol: ["this.{HttpContext,Request}", IHttpContextAccessor.HttpContext]
    is: request
  - symbol: "*.ValidateToken"
    is: verifier
  - symbol: "*.{ReadJwtToken,ReadToken}"
    is: decoder
