# Web frameworks: what a request holds, and the ways to answer one.
language: python

aliases:
  - { symbol: [quart, apiflask], is: flask }
  - { symbol: ["flask.{Quart,APIFlask,app.Flask}", "connexion.{App,FlaskApp}.app"], is: flask.Flask }
  - { symbol: ["flask.{APIBlueprint,blueprints.Blueprint}", flask_smorest.Blueprint], is: flask.Blueprint }
  - {
      symbol: ["flask.{globals.request,Request,websocket}", connexion.request, "werkzeug{,.wrappers}.Request"],
      is: flask.request,
    }
  - { symbol: [flask.templating, flask.helpers, flask.wrappers], is: flask }
  - {
      symbol: ["werkzeug{,.wrappers}.Response", flask.Flask.response_class, flask.current_app.response_class],
      is: flask.Response,
    }
  - { symbol: [flask_restplus, flask_restx], is: flask_restful }
  - { symbol: [flask.Markup, jinja2.Markup, jinja2.utils.Markup], is: markupsafe.Markup }
  - { symbol: [django.http.request, django.http.response], is: django.http }
  - symbol:
      - "rest_framework.request.Request"
      - "django.core.handlers.{wsgi.WSGIRequest,asgi.ASGIRequest}"
      - "graphql.ResolveInfo.context"
    is: django.http.HttpRequest
  - symbol:
      - "django.views.{,Template,List,Detail,Form,Create,Update,Delete,Redirect,Login}View.request"
      - "rest_framework.views.APIView.request"
      - "rest_framework.generics.{Generic,List,Create,Retrieve,Update,Destroy,ListCreate,RetrieveUpdate,RetrieveUpdateDestroy}APIView.request"
      - "rest_framework.viewsets.{,Generic,Model,ReadOnlyModel}ViewSet.request"
    is: django.http.HttpRequest
  - { symbol: [django.conf.urls, django.urls.conf, django.core.urlresolvers], is: django.urls }
  - {
      symbol:
        ["fastapi.{Request,WebSocket}", fastapi.requests.Request, starlette.websockets.WebSocket, litestar.Request],
      is: starlette.requests.Request,
    }
  - { symbol: fastapi.responses, is: starlette.responses }
  - { symbol: fastapi.Response, is: starlette.responses.Response }
  - { symbol: fastapi.templating, is: starlette.templating }
  - { symbol: "aiohttp.web_{request,response,exceptions,app,routedef}", is: aiohttp.web }
  - { symbol: aiohttp.web.BaseRequest, is: aiohttp.web.Request }
  - { symbol: tornado.websocket.WebSocketHandler, is: tornado.web.RequestHandler }
  - { symbol: [BaseHTTPServer, SimpleHTTPServer], is: http.server }
  - { symbol: "http.server.{Simple,CGI}HTTPRequestHandler", is: http.server.BaseHTTPRequestHandler }
  - { symbol: falcon.asgi, is: falcon }
  - { symbol: sanic.request.Request, is: sanic.Request }

likely_handlers:
  - { parameters: ["^request$"], imports: '^(django|rest_framework)\b', types: [django.http.HttpRequest] }
  - { parameters: ["^request$"], imports: '^(fastapi|litestar|starlette)\b', types: [starlette.requests.Request] }
  - { parameters: ["^request$"], imports: '^(flask|quart|werkzeug)\b', types: [flask.request] }
  - { parameters: ["^request$"], imports: '^pyramid\b', types: [pyramid.request.Request] }
  - { parameters: ["^request$"], imports: '^sanic\b', types: [sanic.Request] }
  - { parameters: ["^request$"], imports: '^aiohttp\b', types: [aiohttp.web.Request] }
  - { parameters: ["^request$"], types: [django.http.HttpRequest] }
  - { parameters: ["^environ$", "^start_response$"], types: [wsgi.Environment] }
  - { parameters: ["^req$", "^resp$"], types: [falcon.Request, falcon.Response] }
  - { parameters: ["^event$", "^_?(context|ctx)$"], types: [aws.Event, aws.Context] }

sources:
  - traits: text
    symbol:
      - "flask.request.{args,form,values,cookies,headers,view_args,query_string,referrer,user_agent,authorization}"
      - "flask.request.{content_type,access_route}"
      - "django.http.HttpRequest.{GET,POST,COOKIES,META,headers,query_params,resolver_match.kwargs}"
      - "starlette.requests.Request.{query_params,path_params,headers,cookies,form,receive_text,iter_text}"
      - "aiohttp.web.Request.{query,query_string,match_info,rel_url,headers,cookies,post,path_qs,raw_path}"
      - "tornado.web.RequestHandler.get_{,query_,body_}argument{,s}"
      - "tornado.web.RequestHandler.{get_cookie,cookies,path_args,path_kwargs}"
      - "tornado.web.RequestHandler.request.{arguments,query_arguments,body_arguments,query,uri,path,headers,cookies}"
      - "http.server.BaseHTTPRequestHandler.{path,headers,requestline}"
      - "bottle.request.{query,forms,params,GET,POST,cookies,get_cookie,headers,get_header,query_string,url,path}"
      - "falcon.Request.{params,get_param,get_param_as_list,headers,get_header,cookies,query_string,path,url,uri}"
      - "pyramid.request.Request.{GET,POST,params,matchdict,cookies,headers,query_string,referer,referrer}"
      - "sanic.Request.{args,query_args,form,cookies,headers,query_string,match_info}"
      - "cherrypy.request.{params,headers,cookie,query_string}"
      - "{cgi.FieldStorage,web.input,web.cookies,wsgi.Environment}"
  - symbol:
      - "flask.request.{json,get_json,data,get_data,stream,files,environ,receive}"
      - "flask_restful.{reqparse.RequestParser.parse_args,Api.parser.parse_args,Api.payload,Namespace.payload}"
      - "django.http.HttpRequest.{body,data,FILES,read,readline,readlines}"
      - "starlette.requests.Request.{json,body,stream,receive,receive_json,receive_bytes,iter_json}"
      - "aiohttp.web.Request.{json,text,read,content,multipart}"
      - "aiohttp.web.WebSocketResponse.receive{,_str,_json,_bytes}"
      - "tornado.web.RequestHandler.request.{body,files}"
      - "http.server.BaseHTTPRequestHandler.rfile"
      - "bottle.request.{json,body,files}"
      - "falcon.Request.{media,get_media,stream,bounded_stream,get_param_as_json}"
      - "pyramid.request.Request.{json,json_body,body,text}"
      - "sanic.Request.{json,body,files}"
      - "cherrypy.request.{json,body}"
      - "socketserver.{Base,Stream}RequestHandler.{request.recv,rfile}"
      - "web.data"
      - "websocket.Peer.{receive,recv}"
      - "aws.Event.{body,headers,queryStringParameters,pathParameters,Records,get}"
      - "streamlit.{text_input,text_area,chat_input,file_uploader,query_params}"
      - "{kafka.KafkaConsumer,aiokafka.AIOKafkaConsumer,confluent_kafka.Consumer.poll}"
  # A path always starts with a slash on this host.
  - {
      symbol: ["flask.request.{url,base_url,full_path,path}", starlette.requests.Request.url],
      traits: [text, fixed_host],
    }
  - symbol: ["django.http.HttpRequest.{path,path_info,get_full_path}", "aiohttp.web.Request.path"]
    traits: [text, fixed_host, own_path]
  # A form that Flask-WTF builds reads the request by itself.
  - { symbol: "wtforms{,.fields}.{String,TextArea,Password,Hidden,URL,Search,Email,Text}Field.data", traits: text }
  - { symbol: "flask_wtf.file.FileField.data" }
  - { symbol: "django.views.{,Template,List,Detail,Form,Create,Update,Delete,Redirect}View.kwargs", traits: text }
  - { symbol: ["django.forms.{,Model}Form.cleaned_data"], traits: text }
  - { symbol: ["rest_framework.serializers.{,Model}Serializer.{validated_data,initial_data}"] }
  - { symbol: "fastapi.{Query,Path,Header,Cookie,Form}", traits: text }
  - { symbol: "fastapi.{Body,File}" }

sinks:
  - symbol:
      - "{flask,werkzeug.utils,bottle,sanic,sanic.response,django.shortcuts}.redirect"
      - "django.http.HttpResponse{,Permanent}Redirect"
      - "starlette.responses.RedirectResponse"
      - "{aiohttp.web,pyramid.httpexceptions,falcon}.HTTP{Found,SeeOther,MovedPermanently,TemporaryRedirect,PermanentRedirect}"
      - "{tornado.web.RequestHandler.redirect,cherrypy.HTTPRedirect,web.seeother}"
    category: redirect
    argument: [0, location, url, to, redirect_to]
  - symbol:
      [
        "http.server.BaseHTTPRequestHandler.send_header",
        "tornado.web.RequestHandler.{set,add}_header",
        "{falcon.Response,bottle.response}.set_header",
      ]
    category: redirect
    argument: 1
    when: { matches: "^(location|refresh)$" }
  - symbol: "{flask.Response,flask.make_response,bottle.response,webob.Response}.headers.{set,add,setdefault}"
    category: redirect
    argument: 1
    when: { matches: "^(location|refresh)$" }
  - symbol:
      - "{flask,pyramid.response,webob,aiohttp.web}.Response"
      - "{flask.make_response,flask.Flask.make_response,bottle.HTTPResponse,django.http.HttpResponse}"
      - "starlette.responses.{,HTML,JSON,PlainText}Response"
      - "{fastapi,starlette.exceptions}.HTTPException"
      - "{sanic,sanic.response}.{HTTPResponse,text,html,empty,raw}"
      - rest_framework.response.Response
    category: redirect
    argument: [1, 2, headers]
    field: &redirecting [Location, location, Refresh, refresh]
    when: { argument: [1, 2, headers], matches: &redirects "[{,](location|refresh)=" }
    unless: { argument: [1, status, status_code], matches: "^20[12]$|_20[12]_" }
  - symbol: "{flask.Response,flask.make_response}.headers.{update,extend}"
    category: redirect
    field: *redirecting
    when: { matches: *redirects }
  # A body with headers, and perhaps a status between them.
  - symbol: flask.make_response
    category: redirect
    field: *redirecting
    when: { field: "1", matches: *redirects }
  - symbol: flask.make_response
    category: redirect
    field: *redirecting
    when: { field: "2", matches: *redirects }
    unless: { field: "1", equals: [201, 202] }

  - {
      symbol: ["*.{Location,Refresh}", "{flask.Response,flask.make_response,falcon.Response}.{,headers.}location"],
      assigned: true,
      category: redirect,
    }

  # Other code trusts a session's keys, and what they say of who the user is.
  - { symbol: session.write, category: trust_boundary }
  - {
      symbol: session.write,
      category: trust_boundary,
      argument: 1,
      when: { matches: "role|admin|priv|perm|auth|^(user_?id|uid|account_?id)$" },
    }

  # What a handler returns, where the framework sends text as a page. A dictionary is sent as JSON.
  - { symbol: page.returned, category: html, shallow: true, needs: text, when: { is: text } }
  # Of what libraries give, most is a response or data of their own. These give text.
  - symbol: page.returned
    category: html
    shallow: true
    needs: text
    when:
      matches: '^\?$|^(flask\.(request|render_template)|bottle\.request|markdown|mistune|jinja2|mako|base64|urllib|json\.dumps|html\.)|\.(decode|encode|getvalue)$'
  # A body with a status, and perhaps with headers.
  - symbol: [page.returned, flask.make_response]
    category: html
    field: "0"
    needs: text
    when: { field: "0", is: text }
    unless:
      [{ field: "1", matches: &other "type=(application/json|text/(plain|csv))" }, { field: "2", matches: *other }]
  # These are pages unless they are given another type.
  - symbol: [flask.make_response, flask.Flask.make_response]
    category: html
    shallow: true
    needs: text
  - symbol:
      [
        "{flask,pyramid.response,webob}.Response",
        "django.http.{HttpResponse,StreamingHttpResponse}",
        "django.http.HttpResponse{BadRequest,NotFound,Forbidden,ServerError}",
        bottle.HTTPResponse,
      ]
    category: html
    argument: [0, response, content, body, text]
    unless:
      # JSON is nearly always given its type afterwards.
      - { argument: [0, response, content], matches: '^json\.dumps' }
      - {
          argument: [1, mimetype, content_type],
          matches: '^(application/(json|octet|pdf|zip|x-|vnd|javascript)|text/(plain|csv|event|calendar|css|javascript)|image/(png|jpe?g|gif|webp)|audio|video|mimetypes\.)',
        }
    unsure_when:
      - { argument: [0, response, content], matches: '^json\.dumps' }
      - { argument: [1, mimetype, content_type], matches: '^mimetypes\.' }
    unsure_unless:
      { argument: [1, mimetype, content_type], matches: "^(application/(json|x-|vnd|octet)|text/(plain|event))" }
  - {
      symbol: [starlette.responses.HTMLResponse, "sanic{,.response}.html"],
      category: html,
      argument: [0, content, body],
    }
  # These are pages only when they say so.
  - symbol: ["starlette.responses.{,Streaming}Response", aiohttp.web.Response]
    category: html
    argument: [0, content, text, body]
    when: { argument: [media_type, content_type], matches: "html|svg" }
    unsure_when: { argument: [media_type, content_type], matches: /xml }
  - { symbol: "falcon.Response.{text,body,data}", assigned: true, category: html, confidence: medium }
  - {
      symbol: "tornado.web.RequestHandler.{write,finish}",
      category: html,
      stream: true,
      shallow: true,
      unless: { argument: receiver, history: &typed "Content-Type.*(json|text/plain|octet)" },
    }
  - {
      symbol: http.server.BaseHTTPRequestHandler.wfile.write,
      category: html,
      unless: { argument: receiver, history: *typed },
    }
  - { symbol: [django.http.HttpResponse.write, "flask.{Response,make_response}.set_data"], category: html }
  # Marking text as safe turns off escaping in whatever template it reaches.
  - {
      symbol: &marks [markupsafe.Markup, "django.utils.{safestring,html}.{mark_safe,SafeString,SafeText}"],
      category: html,
      unless: &unmarked { followed_by: "^(unescape|striptags)$" },
    }
  - { symbol: django.utils.html.format_html, category: html }

renders:
  - { symbol: "flask.{render,stream}_template", template: [0, template_name_or_list], context: [], escapes: pages }
  - {
      symbol: ["django.shortcuts.render", "django.template.response.TemplateResponse"],
      template: [1, template_name, template],
      context: [2, context],
    }
  - {
      symbol: [django.shortcuts.render_to_response, django.template.loader.render_to_string],
      template: [0, template_name],
      context: [1, context],
    }
  - { symbol: django.template.loader.get_template.render, template: receiver, context: [0, context] }
  - symbol: "jinja2.Environment.{get,select,get_or_select}_template.{render,render_async,generate,stream}"
    template: receiver
    context: [0, context]
    escapes: on_request
  - symbol: starlette.templating.Jinja2Templates.TemplateResponse
    template: [0, 1, name]
    context: [1, 2, context]
    escapes: pages_at_least
  - { symbol: "aiohttp_jinja2.render_{template,string}{,_async}", template: 0, context: [2, context] }
  - { symbol: "tornado.web.RequestHandler.render{,_string}", template: 0, context: [] }
  - { symbol: pyramid.renderers.render_to_response, template: 0, context: 1 }

sanitizers:
  - symbol:
      - "{markupsafe,flask,jinja2,markupsafe.Markup,django.utils.html}.escape"
      - "{markupsafe.escape_silent,django.utils.html.conditional_escape}"
      - "django.template.defaultfilters.{escape,force_escape}"
      - "{tornado.escape.xhtml_escape,bottle.html_escape}"
    entities: '<>&"'''
  - { symbol: html.escape, entities: "<>&" }
  - { symbol: html.escape, entities: '"''', unless: { argument: [1, quote], equals: false } }
  - { symbol: markupsafe.Markup.format, entities: '<>&"''', spares: receiver }
  - { symbol: django.utils.html.format_html, template: braces }
  - { symbol: [cgi.escape, django.utils.html.format_html_join], hinders: html }
  - { symbol: django.utils.html.escapejs, without: '<>&"''`', ensures: [single_escaped, double_escaped] }
  - { symbol: django.utils.html.json_script, ensures: markup }
  - { symbol: tornado.escape.url_escape, only: "-.~%+/" }
  - symbol: &cleaners "{bleach,nh3}.clean"
    ensures: markup
    unless: &options { argument: [1, attributes, tags, protocols], present: true }
  - { symbol: *cleaners, hinders: html, when: *options }
  # Django does not promise that what `strip_tags` leaves is safe. `Markup.striptags` decodes entities, so it has no rule.
  - symbol:
      ["bleach{,.sanitizer}.Cleaner.clean", django.utils.html.strip_tags, django.template.defaultfilters.striptags]
    hinders: html
  - { symbol: *marks, judged: html, unless: *unmarked }
  # Responses that are no page, or whose own call or template is the sink.
  - symbol:
      - "flask.{jsonify,Response,make_response,redirect,send_file,send_from_directory,render_template,stream_template}"
      - "flask.abort"
      - "{bottle.template,bottle.static_file,bottle.HTTPResponse,pyramid.response.Response}"
      - "starlette.responses.*"
      - "starlette.templating.Jinja2Templates.TemplateResponse"
      - "django.template.loader.{render_to_string,get_template.render}"
    judged: html
  - { symbol: flask.render_template_string, judged: html }
  - { symbol: django.template.Template.render, template: jinja }
  - symbol: [jinja2.Environment.from_string.render, jinja2.Template.render]
    template: jinja
    when: &escaping { argument: receiver, history: "autoescape=(true|.*select_autoescape)" }
  - { symbol: jinja2.Environment.get_template.render, judged: html, when: *escaping }
  - symbol: [flask.url_for, "django.{urls.reverse,urls.reverse_lazy,shortcuts.reverse}"]
    without: "<>\" \n"
    ensures: [own_host, rooted]
    unless: { argument: _scheme, present: true }
  - symbol: [starlette.requests.Request.url_for, "*.{get_absolute_url,reverse_url,route_url,route_path}"]
    unrelated: [redirect, html, request]
  - symbol: "flask.request.{args,form,values}.get{,list}"
    clears: all
    spares: [1, default]
    when: { argument: [2, type], matches: "^(int|float|bool)$" }

guards:
  - { symbol: django.utils.http.url_has_allowed_host_and_scheme, argument: [0, url], ensures: own_host }
  - { symbol: django.utils.http.is_safe_url, argument: [0, url], hinders: redirect }

builtins:
  - { symbol: [flask.abort, flask_restful.abort, bottle.abort, werkzeug.exceptions.abort], does: exit }

not_input:
  - {
      matches: 'HttpRequest\.FILES\b.*\.name\b',
      category: path,
      why: Django keeps only the last part of an upload's name,
    }
  - { matches: '\.temporary_file_path\b', why: it is the name under which Django kept the upload }
