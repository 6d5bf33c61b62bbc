# Requests and responses of plain scripts, of PSR-7 frameworks such as Slim, and of CodeIgniter and Yii.
language: php

aliases:
  - {
      symbol: "{psr.http.message.serverrequestinterface,slim.http.request,slim.psr7.request,cake.http.serverrequest}",
      is: psr.request,
    }
  - { symbol: "{psr.http.message.responseinterface,slim.http.response,slim.psr7.response}", is: psr.response }
  - { symbol: "{ci_model,codeigniter.controller}", is: ci_controller }

returns:
  - { symbol: "psr.response.with{status,header,addedheader}", type: psr.response }
  - { symbol: "slim.factory.appfactory.create", type: slim.app }

sources:
  - { symbol: "{_GET,_POST,_REQUEST,_COOKIE,_FILES,php.input,getallheaders,apache_request_headers}" }
  - { symbol: "_SERVER.{headers,QUERY_STRING,PHP_AUTH_USER,PHP_AUTH_PW,CONTENT_TYPE}", traits: text }
  # These start with a slash, so they cannot change the host of an address.
  - { symbol: "_SERVER.{REQUEST_URI,PHP_SELF,PATH_INFO,ORIG_PATH_INFO}", traits: [text, fixed_host, own_path] }
  - symbol: filter_input
    unless: { argument: 2, matches: "_(INT|FLOAT|BOOL|BOOLEAN|IP|MAC|ENCODED|STRING|CHARS|EMAIL)$" }
  - { symbol: filter_input_array, unless: { argument: 1, present: true } }
  - symbol:
      - psr.request.get{queryparams,parsedbody,cookieparams,uploadedfiles,body,header,headerline,headers}
      - psr.request.get{param,params,queryparam,parsedbodyparam,query,data}
      - ci_controller.input.{get,post,get_post,post_get,cookie,get_request_header,input_stream,user_agent}
      - ci_controller.uri.segment
      - ci_controller.request.get{get,post,var,json,cookie,postget,getpost}
      - yii.app.request.{get,post,getqueryparam,getbodyparam,getqueryparams,getbodyparams,getrawbody}
  - { symbol: "{getenv,_ENV,getopt,readline,_SERVER.argv}", origin: local }

sinks:
  - { symbol: "{echo,print,printf,vprintf,exit,print_r,var_export}", category: html, argument: all, stream: true }
  - {
      symbol: psr.response.getbody.write,
      category: html,
      unless: { argument: receiver, history: "application/json|text/plain" },
    }
  - { symbol: header.location, category: redirect }
  - { symbol: psr.response.withredirect, category: redirect }
  - { symbol: psr.response.withheader, category: redirect, argument: 1, when: { matches: "^(location|refresh)$" } }
  - symbol: ["{symfony.http.response,response}.headers.set", response.header]
    category: redirect
    argument: 1
    when: { matches: "^(location|refresh)$" }
  - symbol: [symfony.http.response, response, response.make, "{guzzlehttp,nyholm}.psr7.response"]
    category: redirect
    argument: [1, 2]
    field: [Location, location, Refresh, refresh]
    when: { argument: [1, 2], matches: "[{,](location|refresh)=" }
    unless: { argument: [0, 1], matches: "^20[12]$|created$" }

  - { symbol: "{twig.environment,twig_environment}.createtemplate", category: template, by_name: true }
  - { symbol: "{twig.loader.arrayloader,twig_loader_array,mustache_engine.render}", category: template }
  - { symbol: "{smarty,smarty.smarty}.{display,fetch}", category: template, by_name: "(?i)smarty" }

renders:
  - { symbol: "{twig.environment,twig_environment}.{render,display}" }
  - { symbol: ci_controller.load.view }
  - { symbol: "slim.views.{twig,twig.fromrequest,phprenderer}.render", template: 1, context: 2 }

sanitizers:
  # Each is a wrapper of `htmlspecialchars` in some framework, but the name does not say in which.
  - { symbol: "{html_escape,esc,h,yii.helpers.html.encode}", hinders: html }
