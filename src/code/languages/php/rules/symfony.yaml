language: php

aliases:
  - { symbol: symfony.component.httpfoundation, is: symfony.http }
  - { symbol: "symfony.bundle.frameworkbundle.controller.{abstractcontroller,controller}", is: symfony.controller }
  - { symbol: symfony.contracts.httpclient.httpclientinterface, is: symfony.client }

returns:
  - {
      symbol: ["symfony.http.requeststack.get{current,main,master}request", symfony.http.request.createfromglobals],
      type: symfony.http.request,
    }
  - { symbol: symfony.component.httpclient.httpclient.create, type: symfony.client }

sources:
  - symbol:
      - symfony.http.request.{query,request,cookies,headers,attributes,getpayload}.{get,all,getstring}
      - symfony.http.request.{get,getcontent,toarray,getquerystring}
      - symfony.http.request.files.get.getclientoriginal{name,extension}
      - symfony.controller.createform.{getdata,get.getdata}
  - { symbol: symfony.http.request.geturi, traits: [text, fixed_host] }
  - { symbol: "symfony.http.request.{getrequesturi,getpathinfo}", traits: [text, fixed_host, own_path] }

passes:
  - { symbol: symfony.controller.generateurl, traits: fixed_host }

sanitizers:
  - { symbol: ["symfony.controller.{render,renderview}", twig.environment.render], judged: html }
  - symbol: [symfony.controller.generateurl, "symfony.component.htmlsanitizer.htmlsanitizer{,interface}.sanitize"]
    hinders: html
  - { symbol: symfony.component.string.slugger.sluggerinterface.slug, only: "-", spares: [1, separator] }

sinks:
  - symbol: symfony.component.yaml.{yaml,parser}.parse
    category: deserialize
    when: { argument: [1, flags], present: true }
    unless:
      {
        argument: [1, flags],
        matches: "^0$|parse_(object_for_map|datetime|constant|custom_tags|exception_on_invalid_type)$",
      }
  - {
      symbol: symfony.http.response,
      category: html,
      argument: [0, content],
      unless: { argument: 2, field: Content-Type, matches: "json|plain|csv|octet" },
    }
  - {
      symbol: symfony.http.response.setcontent,
      category: html,
      unless: { argument: receiver, history: "json|text/plain|csv|octet" },
    }
  - { symbol: "{symfony.http.redirectresponse,symfony.controller.redirect}", category: redirect }
  - { symbol: "{symfony.http.binaryfileresponse,symfony.controller.file}", category: path }
  - {
      symbol: "symfony.component.filesystem.filesystem.{remove,dumpfile,appendtofile,readfile,copy,rename,mkdir}",
      category: path,
    }
  - { symbol: symfony.component.process.process.fromshellcommandline, category: command }
  - { symbol: symfony.component.process.process, category: command, words: { or_line: true } }
  - { symbol: "symfony.component.expressionlanguage.expressionlanguage.{evaluate,compile}", category: code }
  - { symbol: symfony.client.request, category: request, argument: 1 }
  - { symbol: symfony.component.domcrawler.crawler.filterxpath, category: xpath }

renders:
  - { symbol: "symfony.controller.{render,renderview,renderform}" }
