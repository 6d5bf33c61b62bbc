language: php

aliases:
  # A facade is also a class of the global namespace.
  - {
      symbol: "{illuminate.support.facades.route,route,illuminate.routing.router,laravel.lumen.routing.router}",
      is: laravel.route,
    }
  - symbol: "{illuminate.http.request,illuminate.foundation.http.formrequest,illuminate.support.facades.request,illuminate.support.facades.input}"
    is: laravel.request
  - symbol:
      - "{illuminate.support.facades.db,db,illuminate.database.connection,illuminate.database.capsule.manager}"
      - illuminate.database.{connectioninterface,databasemanager}
    is: laravel.db
  - symbol:
      - illuminate.database.{eloquent.model,eloquent.builder,query.builder,eloquent.relations.pivot}
      - "{illuminate.foundation.auth.user,illuminate.contracts.database.eloquent.builder,eloquent}"
    is: laravel.query
  - { symbol: "{illuminate.support.facades.storage,storage}", is: laravel.storage }
  - { symbol: "{illuminate.support.facades.file,illuminate.filesystem.filesystem}", is: laravel.file }
  - { symbol: "{illuminate.support.facades.http,http}", is: laravel.http }
  - { symbol: "{illuminate.support.facades.redirect,illuminate.routing.redirector}", is: redirect }
  - { symbol: illuminate.support.facades.response, is: response }
  - { symbol: illuminate.support.facades.view, is: view }
  - { symbol: illuminate.support.facades.blade, is: blade }
  - { symbol: illuminate.support.facades.process, is: laravel.process }
  - { symbol: illuminate.support.facades.schedule, is: laravel.schedule }
  - { symbol: illuminate.console.scheduling.schedule, is: laravel.schedule }

returns:
  - { symbol: request, type: laravel.request }
  - { symbol: laravel.db.connection, type: laravel.db }
  - symbol:
      - laravel.db.{table,query}
      - laravel.query.{query,newquery,select,addselect,where,orwhere,wherein,wherenotin,wherenull,wherenotnull,wherehas,wherebetween}
      - laravel.query.{with,withcount,withtrashed,join,leftjoin,orderby,orderbydesc,groupby,having,latest,oldest,limit,take,skip,offset,when,distinct}
      - laravel.query.{whereraw,orwhereraw,selectraw,orderbyraw,groupbyraw,havingraw,hasmany,belongsto,hasone,belongstomany}
    type: laravel.query
  - { symbol: laravel.storage.disk, type: laravel.storage }
  - {
      symbol: "laravel.http.{withheaders,withtoken,withbasicauth,withoptions,withoutverifying,timeout,retry,acceptjson,asform,asjson}",
      type: laravel.http,
    }

builtins:
  - { symbol: "{app,resolve,illuminate.support.facades.app.make}", does: invoke }
  - { symbol: "{abort,dd}", does: exit }
  - { symbol: "{illuminate.support.str,str}.startswith", does: starts_with }
  - { symbol: "{illuminate.support.str,str}.contains", does: contains }
  - { symbol: "{illuminate.support.arr.get,data_get}", does: get }

sources:
  - symbol:
      - laravel.request.{input,get,query,post,all,only,except,json,collect,string,str,cookie,header,headers,route,segment,segments}
      - laravel.request.{validate,validated,safe,getcontent,useragent,bearertoken,old,getquerystring}
      - laravel.request.file.getclientoriginal{name,extension}
  - { symbol: "{request,old}", when: { present: true } }
  - { symbol: "laravel.request.{path,url,fullurl}", traits: [text, fixed_host] }
  - { symbol: laravel.request.getrequesturi, traits: [text, fixed_host, own_path] }
  - symbol:
      [
        "laravel.query.{all,get,first,find,findorfail,firstorfail,firstwhere,paginate,pluck,value}",
        "laravel.db.{select,selectone}",
      ]
    origin: stored

passes:
  - { symbol: "{base_path,storage_path,public_path,resource_path,app_path,database_path,collect}" }
  - { symbol: "{laravel.route,action}", traits: fixed_host }
  # These give a whole address back as it is, and put only a path after the site's own.
  - { symbol: "{url,secure_url,asset,secure_asset}" }
  - { symbol: "{illuminate.support.facades.url,url}.{to,asset}" }
  - { symbol: "{csrf_field,csrf_token}" }
  # Logging leaves its arguments as they were.
  - { symbol: "{illuminate.support.facades.log,log}.{emergency,alert,critical,error,warning,notice,info,debug,log}" }
  - { symbol: "{illuminate.support.str,str}.{lower,upper,limit,title,trim,substr,before,after}", from: 0 }

sanitizers:
  - { symbol: e, entities: '<>&"''' }
  - { symbol: "{illuminate.support.js,js}.from", ensures: literal, without: "<>&" }
  # What they allow is set in the project's configuration.
  - { symbol: "{clean,mews.purifier.facades.purifier.clean,laravel.route}", hinders: html }
  - { symbol: "{illuminate.support.str,str}.slug", only: "-", spares: [1, separator] }
  - { symbol: "{illuminate.support.str,str}.random", clears: all }
  - symbol:
      - "{illuminate.support.str,str}.uuid"
      - "{bcrypt,encrypt,illuminate.support.facades.hash.make}"
      - "*.{links,hashname}"
    unrelated: all
  - symbol: "{view,view.make,response.json,response.view,response.download,response.file,redirect,back}"
    judged: html

sinks:
  - {
      symbol: "laravel.db.{select,selectone,scalar,cursor,insert,update,delete,statement,affectingstatement,unprepared,raw}",
      category: sql,
    }
  - {
      symbol: "laravel.query.{whereraw,orwhereraw,selectraw,orderbyraw,groupbyraw,havingraw,orhavingraw,fromraw}",
      category: sql,
      by_name: true,
    }
  - { symbol: illuminate.database.query.expression, category: sql }
  - { symbol: "{redirect,redirect.to,redirect.away,response.redirectto}", category: redirect }
  # `laravel.respond` is what a route's handler returns: text becomes a page, and anything else JSON.
  - {
      symbol: "{response,response.make,illuminate.http.response,laravel.respond}",
      category: html,
      shallow: true,
      when: { is: text },
    }
  - { symbol: illuminate.support.htmlstring, category: html }
  - { symbol: "blade.{render,compilestring}", category: template }
  - symbol:
      - laravel.file.{get,put,append,prepend,delete,copy,move,deletedirectory,files,allfiles}
      - response.{download,file}
    category: path
  # A disk refuses to leave its root, but not to reach another user's files inside it.
  - { symbol: "laravel.storage.{get,put,download,delete,response,readstream,append}", category: path, severity: medium }
  - { symbol: "laravel.http.{get,head,post,put,patch,delete}", category: request }
  - { symbol: "laravel.process.{run,start}", category: command, words: { or_line: true } }

renders:
  - { symbol: "{view,view.make,response.view}" }

not_input:
  - { matches: '\.(tmp_name|getrealpath|getpathname)\b', why: it is the name under which PHP kept the upload }
  - { matches: 'paginate\b.*\.(render|links)\b', why: it is the links that a paginator writes }
