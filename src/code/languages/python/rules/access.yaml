language: python
access:
  - symbol:
      - "{login_required,fresh_login_required,auth_required,auth_token_required,http_auth_required}"
      - "{LoginRequiredMixin,HasAPIKey,TokenHasReadWriteScope}"
      - tornado.web.authenticated
      - "{PasswordChangeView,PasswordChangeDoneView}"
    is: signed_in
    unless: { optional: true }
  - symbol: ["{jwt_required,verify_jwt_in_request}", FastAPIUsers.current_user]
    is: signed_in
    unless: { optional: true, "0": true }
  - symbol:
      [
        "{permission_required,permissions_required,permission_required_or_403,roles_required}",
        "starlette.authentication.requires",
      ]
    is: restricted
    needs_all: true
  - symbol: "{roles_accepted,permissions_accepted}"
    is: restricted
  - symbol: ["{staff_member_required,StaffuserRequiredMixin}", "site.admin_view"]
    is: restricted
    requires: [is_staff]
  - symbol: SuperuserRequiredMixin
    is: restricted
    requires: [is_superuser]
  # A view that a handler calls has guards of its own.
  - symbol: as_view
    is: unknown
  - symbol: user_passes_test
    is: passes_test
  - symbol: ["Allows.requires", "{flask_allows,flask_allows2}.requires"]
    is: passes_test
    needs_all: true
  - symbol: [login_not_required, permissions.AllowAny]
    is: public
  - symbol:
      [
        "{AccessMixin,AuthenticationMiddleware,SessionMiddleware,ensure_csrf_cookie}",
        "auth.{login,logout,authenticate}",
      ]
    is: harmless
  - symbol: "{flask,quart}.{request,g}"
    is: request
  - symbol: "{flask,quart}.session"
    is: session
  - symbol: "{flask_login,flask_security,flask_user}.current_user"
    is: identity_or_anonymous
  - symbol:
      [
        "flask_jwt_extended.{get_jwt_identity,get_jwt,current_user,get_current_user}",
        "this.current_user",
        "HTTPBasicAuth.current_user",
      ]
    is: identity
  - symbol: "{OAuth2PasswordBearer,OAuth2AuthorizationCodeBearer,HTTPBearer,HTTPBasic,APIKeyHeader,APIKeyCookie,APIKeyQuery,OpenIdConnect}"
    is: credential
    unless: { auto_error: false }
  - symbol: jwt.decode
    is: verifier
    unless: { verify: false, verify_signature: false }
  - symbol: jwt.{get_unverified_claims,get_unverified_header}
    is: decoder

  # Libraries whose middleware, decorators and dependencies stop nobody for who they are.
  - symbol:
      - "{builtins,staticmethod,classmethod,property,functools,contextlib,typing,typing_extensions,abc,asyncio,asgiref}.*"
      - "{django,rest_framework,flask,quart,werkzeug,fastapi,starlette,aiohttp,sanic,tornado,bottle,falcon,pyramid,ninja}.*"
      - "{corsheaders,whitenoise,debug_toolbar,silk,csp,axes,allauth,social_django,simple_history,reversion,auditlog,crum,waffle}.*"
      - "{django_htmx,django_prometheus,django_structlog,django_browser_reload,django_otp,django_hosts,django_user_agents}.*"
      - "{drf_spectacular,drf_yasg,flasgger,apifairy,apiflask,flask_apispec,flask_smorest,flask_restx,flask_restful,flask_restplus}.*"
      - "{flask_caching,flask_limiter,flask_wtf,flask_pydantic,flask_babel,slowapi,fastapi_limiter,fastapi_pagination}.*"
      - "{aiohttp_jinja2,aiohttp_mako,aiohttp_session,aiohttp_cors,aiohttp_apispec,aiohttp_swagger,sanic_ext,sanic_jinja2,flask_cors}.*"
      - "{webargs,pydantic,sqlalchemy,sqlmodel,dependency_injector,sentry_sdk,opentelemetry,prometheus_client,uvicorn}.*"
    is: harmless
