language: ruby
access:
  - symbol: this.{authenticate_user!,authenticate_account!,authenticate_member!,authenticate_scope!,require_login,require_authentication,doorkeeper_authorize!,http_basic_authenticate_with,authenticate_or_request_with_http_basic,authenticate_or_request_with_http_token}
    is: signed_in
  - symbol: this.{authenticate_admin!,authenticate_admin_user!}
    is: restricted
    requires: [admin]
  - symbol: this.{authorize,authorize!,load_and_authorize_resource,authorize_resource}
    is: policy
  - symbol:
      - this.{verify_authenticity_token,verify_authorized,protect_from_forgery,skip_authorization,skip_policy_scope}
      - this.{set_paper_trail_whodunnit,load_resource,require_no_authentication}
    is: harmless
  - symbol: this.{current_user,current_account,current_admin,current_member,true_user}
    is: identity
  - symbol: this.{user_signed_in?,signed_in?,logged_in?}
    is: signed_in_test
  - symbol: "{this,Base}.session"
    is: session
  - symbol: "{this,Base}.cookies"
    is: headers
  - symbol: "{this,Base}.request"
    is: request
  - symbol: "{this,Base}.params"
    is: input
  - symbol: JWT.decode
    is: verifier
