language: java
access:
  - symbol: ["{RequiresAuthentication,RequiresUser,SaCheckLogin,Authenticated}", StpUtil.checkLogin]
    is: signed_in
  - symbol: ["{Secured,RolesAllowed}", "StpUtil.{checkRoleOr,checkPermissionOr}"]
    is: restricted
  - symbol:
      [
        "{RequiresPermissions,RequiresRoles,SaCheckPermission,SaCheckRole}",
        "{StpUtil,getSubject}.{checkPermission,checkRole}",
      ]
    is: restricted
    needs_all: true
  - symbol: DenyAll
    is: restricted
  - symbol: "{PermitAll,RequiresGuest,SaIgnore}"
    is: public
  - symbol: ["getSubject.getPrincipal", "SecurityContext.getUserPrincipal", "StpUtil.{getLoginId,getLoginIdAsLong}"]
    is: identity
  - symbol: [SecurityUtils.getSubject, "{getContext,SecurityContext}.getAuthentication"]
    is: identity_or_anonymous
  - symbol: StpUtil.isLogin
    is: signed_in_test
  - symbol: ["StpUtil.{hasRole,hasPermission}", SecurityContext.isUserInRole]
    is: permission_test
  - symbol: RequestContextHolder.{getRequestAttributes,currentRequestAttributes}
    is: request
  - symbol: "*.{parseClaimsJws,parseSignedClaims}"
    is: verifier
  - symbol: [JWT.decode, "*.parseClaimsJwt"]
    is: decoder

  # Libraries whose interceptors stop nobody for who they are.
  - symbol:
      - "org.springframework.{web,orm}.*"
      - "{HandlerInterceptor,HandlerInterceptorAdapter,AsyncHandlerInterceptor,ThemeChangeInterceptor,WebContentInterceptor,SaInterceptor}"
    is: harmless
