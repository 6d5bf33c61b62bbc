# Axum and Actix Web.
aliases:
  - { symbol: "{axum.routing.Router,aide.axum.ApiRouter,utoipa_axum.router.OpenApiRouter}", is: axum.Router }
  - { symbol: "{axum.extract.Request,axum.http.Request,hyper.Request}", is: http.Request }
  - { symbol: "{axum.http.Response,axum.response.Response,hyper.Response}", is: http.Response }
  - { symbol: "actix_web.{App,Resource,web.ServiceConfig}", is: actix_web.Scope }
  - { symbol: actix_web.dev.ServiceRequest, is: actix_web.HttpRequest }

returns:
  - { symbol: "axum.Router.{new,default,layer,route_layer}", type: axum.Router }
  - { symbol: "actix_web.{Scope.{new,wrap,wrap_fn},web.{scope,resource}}", type: actix_web.Scope }
  - symbol:
      - "actix_web.HttpResponse.{Ok,Created,Accepted,Found,SeeOther,MovedPermanently,TemporaryRedirect,PermanentRedirect,BadRequest,Unauthorized,Forbidden,NotFound,InternalServerError,build}"
      - "actix_web.HttpResponseBuilder.{content_type,insert_header,append_header,header,cookie,status}"
    type: actix_web.HttpResponseBuilder
  - { symbol: "http.{Response.builder,response.Builder.{status,header}}", type: http.response.Builder }

sources:
  - { symbol: "actix_web.HttpRequest.{match_info,query_string,headers,cookie,cookies,uri,path}" }
  - { symbol: "http.Request.{uri,headers,body,into_body,into_parts}" }

sinks:
  - { symbol: "{axum.response.Html{,.from},actix_web.web.Html.new}", category: html }
  - symbol: "{actix_web.HttpResponseBuilder,http.response.Builder}.body"
    category: html
    when: { argument: receiver, history: 'text.html|image.svg|\.html\b' }
    unsure_when: { argument: receiver, history: "content.?type" }
    unsure_unless:
      {
        argument: receiver,
        history: "content.?type.*(json|plain|csv|event.stream|pdf|zip|css|javascript|image.[^s]|application.octet)|disposition,attachment",
      }
  # With no content type, a browser takes a body that starts with markup for a page.
  - symbol: actix_web.HttpResponseBuilder.body
    category: html
    when: { matches: '^\s*<\w' }
    unless: { argument: receiver, history: "content.?type" }
  - { symbol: "{axum.response.Redirect.{to,temporary,permanent},actix_web.web.Redirect.to}", category: redirect }
  - {
      symbol: "actix_web.HttpResponseBuilder.{insert_header,append_header}",
      category: redirect,
      when: { matches: '^\[([\w.]*\.)?(location|refresh),' },
    }
  - {
      symbol: "{actix_web.HttpResponseBuilder,http.response.Builder}.header",
      category: redirect,
      argument: 1,
      when: { matches: '(^|\.)(location|refresh)$' },
    }
