# Pages, redirects and views, and the encoders and validators that make input harmless.
language: java

returns:
  - { symbol: freemarker.template.Configuration.getTemplate, type: freemarker.template.Template }
  - { symbol: org.apache.velocity.app.Velocity.getTemplate, type: org.apache.velocity.Template }
  - {
      symbol: "javax.servlet.{ServletRequest,ServletContext}.getRequestDispatcher",
      type: javax.servlet.RequestDispatcher,
    }
  - { symbol: "javax.servlet.ServletResponse.{getWriter,getOutputStream}", type: java.io.ResponseWriter }
  - { symbol: java.io.ResponseWriter.append, type: java.io.ResponseWriter }
  - { symbol: org.owasp.esapi.ESAPI.encoder, type: org.owasp.esapi.Encoder }
  - { symbol: org.owasp.esapi.ESAPI.validator, type: org.owasp.esapi.Validator }
  - symbol:
      - org.springframework.ai.chat.client.ChatClient.{create,builder.build,Builder.build}
      - org.springframework.ai.chat.client.ChatClient.{prompt,user,system,messages,tools,options,advisors}
    type: org.springframework.ai.chat.client.ChatClient

aliases:
  - { symbol: javax.servlet.jsp.JspWriter, is: java.io.ResponseWriter }

sinks:
  - symbol: java.io.ResponseWriter.{print,println,write,append,printf,format}
    category: html
    argument: all
    stream: true
    when: { present: true }
    unless: { argument: receiver, history: 'setContentType\([^)]*(json|plain|octet|csv|pdf|image/(png|jpeg))' }
  - symbol: [javax.servlet.body, io.javalin.http.Context.html]
    category: html
    confidence: medium
    unless: { history: '(contentType|type)\([^)]*(json|plain|octet|csv)' }

  - symbol:
      - javax.servlet.ServletResponse.sendRedirect
      - org.springframework.web.servlet.view.RedirectView{,.setUrl}
      - org.springframework.http.HttpHeaders.setLocation
      - org.springframework.http.ResponseEntity.status.location
      - javax.ws.rs.core.Response.{seeOther,temporaryRedirect,status.location}
      - io.javalin.http.Context.redirect
      - spark.Response.redirect
      - io.vertx.ext.web.RoutingContext.redirect
    category: redirect
    when: { present: true }
  - symbol:
      - javax.servlet.ServletResponse.{setHeader,addHeader}
      - org.springframework.http.{HttpHeaders.add,HttpHeaders.set,ResponseEntity.status.header}
      - "{javax.ws.rs.core.Response.status,io.javalin.http.Context,spark.Response}.header"
    category: redirect
    argument: 1
    when: { matches: "(^|\\.)(location|refresh)$" }

  # Some containers write the message into their error page as it is.
  - { symbol: javax.servlet.ServletResponse.sendError, category: html, argument: 1, confidence: low }

  # Thymeleaf evaluates the expressions in a view's name.
  - { symbol: org.springframework.web.servlet.view, category: template, confidence: medium }

renders:
  - {
      symbol: "{freemarker.template.Template.process,org.apache.velocity.Template.merge}",
      template: receiver,
      context: 0,
    }
  - { symbol: org.apache.velocity.app.Velocity.mergeTemplate, context: [1, 2] }
  - { symbol: org.springframework.web.servlet.view, context: models }
  - { symbol: org.springframework.web.servlet.modelAndView, context: [0, models] }
  - { symbol: org.springframework.web.servlet.ModelAndView, context: 1 }
  - { symbol: org.springframework.web.servlet.ModelAndView.setViewName, context: receiver }
  - { symbol: "javax.servlet.RequestDispatcher.{forward,include}", template: receiver, context: 0 }

sanitizers:
  # The redirect is its own sink, and what is left names no view.
  - { symbol: org.springframework.web.servlet.view.RedirectView, unrelated: all }
  - symbol:
      - org.owasp.esapi.Encoder.encodeFor{HTML,XML,XMLAttribute}
      - org.owasp.encoder.Encode.for{Html,Xml}
      - org.apache.commons.lang.StringEscapeUtils.escapeXml{,10,11}
      - org.springframework.web.util.HtmlUtils.htmlEscape{,Decimal,Hex}
      - com.google.common.html.HtmlEscapers.htmlEscaper.escape
      - org.unbescape.html.HtmlEscape.escapeHtml{4,5}{,Xml}
      - cn.hutool.http.HtmlUtil.escape
    entities: '<>&"'''
  - { symbol: "org.apache.commons.lang.StringEscapeUtils.escapeHtml{,3,4}", entities: '<>&"' }
  - { symbol: "org.owasp.encoder.Encode.for{Html,Xml}Content", entities: "<>&" }
  - { symbol: "org.owasp.encoder.Encode.for{Html,Xml}Attribute", entities: '<&"''' }
  - symbol: [org.owasp.esapi.Encoder.encodeForHTMLAttribute, org.owasp.encoder.Encode.forHtmlUnquotedAttribute]
    entities: '<>&"'' '
  - { symbol: [org.owasp.esapi.Encoder.encodeForCSS, org.owasp.encoder.Encode.forCssString], without: '<>&"''' }
  - { symbol: org.owasp.esapi.Encoder.encodeForJavaScript, only: ",.\\", ensures: [single_escaped, double_escaped] }
  - {
      symbol: "org.owasp.encoder.Encode.forJavaScript{,Attribute}",
      without: '&"''',
      ensures: [single_escaped, double_escaped],
    }
  - { symbol: org.owasp.encoder.Encode.forJavaScriptSource, ensures: [single_escaped, double_escaped] }
  - symbol:
      ["org.owasp.encoder.Encode.forJavaScript{,Block}", org.springframework.web.util.JavaScriptUtils.javaScriptEscape]
    ensures: [single_escaped, double_escaped, script_safe]
  - { symbol: ["org.owasp.html.Sanitizers.{FORMATTING,LINKS,BLOCKS}{,.and}.sanitize"], ensures: markup }
  - symbol: org.jsoup.Jsoup.clean
    ensures: markup
    when: &stock { argument: [1, 2], matches: '(Safe|White)list\.(none|simpleText|basic|basicWithImages|relaxed)$' }
  - { symbol: org.jsoup.Jsoup.clean, hinders: html, unless: *stock }
  # These allow what the project's own policy allows.
  - symbol:
      - org.owasp.html.PolicyFactory.sanitize
      - org.owasp.validator.html.AntiSamy.scan
      - org.owasp.esapi.Validator.getValidSafeHTML
    hinders: html
  - { symbol: "org.owasp.esapi.Validator.getValid{Input,FileName,DirectoryPath,RedirectLocation}", hinders: all }
  - symbol:
      - java.net.URLEncoder.encode
      - org.owasp.esapi.Encoder.encodeForURL
      - org.owasp.encoder.Encode.forUriComponent
      - org.springframework.web.util.UriUtils.encode
    only: "-.~*%+"
  - { symbol: org.springframework.web.util.UriUtils.encodePathSegment, only: "-.~%!$&'()*+,;=:@" }
  - { symbol: org.springframework.web.util.UriUtils.encodeQueryParam, only: "-.~%!$'()*+,;:@/?" }
  - symbol:
      - java.util.UUID.{fromString,nameUUIDFromBytes}
      - java.time.{LocalDate,LocalDateTime,Instant}.parse
      - java.lang.Boolean.{parseBoolean,valueOf}
      - java.security.MessageDigest.digest
      - org.apache.commons.codec.digest.DigestUtils.{md5,sha1,sha256,sha512}Hex
      - org.springframework.util.DigestUtils.md5DigestAsHex
      - org.springframework.security.crypto.{password.PasswordEncoder,bcrypt.BCryptPasswordEncoder}.encode
      - org.owasp.esapi.Validator.getValid{Integer,Number}
      - "*.{hashCode,lastIndexOf,getSize,compareTo,isEmpty,isBlank,isPresent}"
    clears: all

guards:
  - symbol:
      - org.apache.commons.lang.StringUtils.isNumeric
      - org.apache.commons.lang.math.NumberUtils.is{Digits,Number,Creatable,Parsable}
    clears: all
  - { symbol: "org.apache.commons.lang.StringUtils.is{Alpha,Alphanumeric}", only: "" }
  - { symbol: "org.owasp.esapi.Validator.isValid{Input,FileName,RedirectLocation}", argument: 1, hinders: all }
  - { symbol: ["java.lang.{Integer.parseInt,Long.parseLong}", java.util.UUID.fromString], clears: all, on: returns }
