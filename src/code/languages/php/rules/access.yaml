language: php
access:
  - symbol: _SESSION
    is: session
  - symbol: "{_COOKIE,getallheaders,_SERVER.headers}"
    is: headers
  - symbol: "{_GET,_POST,_REQUEST}"
    is: input

  # Laravel.
  - symbol:
      [
        "middleware.{auth,authenticate,verified,authenticatewithbasicauth}",
        "middleware.{auth.basic,jwt.auth,jwt.verify,password.confirm}",
        "{auth,guard}.authenticate",
        auth_redirect,
      ]
    is: signed_in
  - symbol: middleware.{role,permission,role_or_permission,ability,abilities,scope,scopes}
    is: restricted
  - symbol: middleware.{guest,throttle,signed,bindings,auth.session,authenticatesession}
    is: harmless
  - symbol: ["{this,gate}.authorize", "this.denyaccessunlessgranted", isgranted, security]
    is: restricted
  - symbol: ["{auth,guard}.{user,id}", this.getuser, get_current_user_id]
    is: identity
  - symbol: ["{auth,guard}.check", is_user_logged_in]
    is: signed_in_test
  - symbol: "{auth,guard}.guest"
    is: anonymous_test
  - symbol:
      [
        "gate.{allows,check,any}",
        "{bouncer,bouncerfacade}.{can,canany}",
        this.isgranted,
        "{current_user_can,is_super_admin}",
      ]
    is: permission_test
  - symbol: [gate.denies, "{bouncer,bouncerfacade}.cannot"]
    is: denial_test
  - symbol: [session, facades.session]
    is: session
  - symbol: [request, facades.request]
    is: request
  - symbol: wp_get_current_user
    is: identity_or_anonymous
  - symbol: "{check_admin_referer,check_ajax_referer,wp_verify_nonce,is_admin}"
    is: harmless
  - symbol: jwt.decode
    is: verifier

  # Middleware that stops nobody for who they are.
  - symbol:
      - "{illuminate,inertia,fideloper,fruitcake,slim,psr}.*"
      - middleware.{web,api,cache.headers,precognitive,substitutebindings,throttlerequests,validatesignature,setcacheheaders}
      - middleware.{encryptcookies,addqueuedcookiestoresponse,startsession,shareerrorsfromsession,verifycsrftoken,validatecsrftoken}
      - middleware.{ensurefrontendrequestsarestateful,createfreshapitoken,addlinkheadersforpreloadedassets,handleprecognitiverequests}
      - middleware.{handlecors,trimstrings,convertemptystringstonull,trustproxies,throttlerequestswithredis,redirectifauthenticated}
    is: harmless
