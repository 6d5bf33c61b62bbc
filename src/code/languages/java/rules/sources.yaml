language: java

aliases:
  - {
      symbol: "org.springframework.web.servlet.function.{RouterFunction,RouterFunctions.Builder}",
      is: org.springframework.web.servlet.function.RouterFunctions,
    }
  - { symbol: "javax.servlet.{http.HttpServlet,GenericServlet,FilterConfig}", is: javax.servlet.ServletConfig }
  - { symbol: org.springframework.web.reactive.function.server, is: org.springframework.web.servlet.function }
  - symbol:
      - javax.servlet.http.{HttpServletRequest,HttpServletRequestWrapper}
      - javax.servlet.ServletRequestWrapper
      - javax.servlet.jsp.PageContext.{getRequest,request}
      - org.springframework.web.context.request.{WebRequest,NativeWebRequest,ServletWebRequest}
      - org.springframework.web.context.request.ServletRequestAttributes.getRequest
      - org.springframework.web.multipart.{MultipartHttpServletRequest,MultipartRequest}
      - org.apache.struts2.ServletActionContext.getRequest
    is: javax.servlet.ServletRequest
  - symbol:
      - javax.servlet.http.{HttpServletResponse,HttpServletResponseWrapper}
      - org.apache.struts2.ServletActionContext.getResponse
    is: javax.servlet.ServletResponse

returns:
  - { symbol: io.javalin.apibuilder.ApiBuilder.crud, type: io.javalin.Javalin }
  - { symbol: javax.servlet.ServletConfig.getServletConfig, type: javax.servlet.ServletConfig }
  - {
      symbol: "javax.servlet.{ServletConfig,ServletRequest,http.HttpSession}.getServletContext",
      type: javax.servlet.ServletContext,
    }
  - {
      symbol: "org.springframework.web.servlet.function.RequestPredicates.{GET,POST,PUT,PATCH,DELETE,path,method,accept}",
      type: org.springframework.web.servlet.function.RequestPredicates,
    }
  # Routers, whose calls are chained.
  - { symbol: "io.javalin.Javalin.{create,start,before,get,post,put,patch,delete}", type: io.javalin.Javalin }
  - { symbol: "spark.Spark.{get,post,put,patch,delete,head,options,path}", type: spark.Spark }
  - { symbol: io.vertx.ext.web.Router.router, type: io.vertx.ext.web.Router }
  - symbol: org.springframework.web.servlet.function.RouterFunctions.{route,andRoute,nest,GET,POST,PUT,PATCH,DELETE,filter}
    type: org.springframework.web.servlet.function.RouterFunctions
  - { symbol: javax.servlet.ServletRequest.getInputStream, type: java.io.InputStream }
  - { symbol: javax.servlet.ServletRequest.getReader, type: java.io.Reader }
  - { symbol: javax.servlet.ServletRequest.getSession, type: javax.servlet.http.HttpSession }
  - {
      symbol: org.springframework.web.server.ServerWebExchange.getRequest,
      type: org.springframework.http.server.reactive.ServerHttpRequest,
    }
  - { symbol: io.vertx.ext.web.RoutingContext.request, type: io.vertx.core.http.HttpServerRequest }

sources:
  - symbol:
      - javax.servlet.ServletRequest.getParameter{,Map,Names,Values}
      - javax.servlet.ServletRequest.getHeader{,s,Names}
      - javax.servlet.ServletRequest.get{Cookies,QueryString,PathInfo,PathTranslated,InputStream,Reader,Part,Parts}
      - javax.servlet.ServletRequest.{getFile,getFiles,getFileMap,queryString}
      - javax.el.{param,header,cookie}
      - org.apache.commons.fileupload.servlet.ServletFileUpload.{parseRequest,getItemIterator}
      - org.springframework.web.bind.ServletRequestUtils.get{,Required}StringParameter{,s}
      - org.springframework.web.util.WebUtils.getCookie
      - org.springframework.http.server.reactive.ServerHttpRequest.get{QueryParams,Headers,Cookies,Body,Path,URI}
      - org.springframework.web.server.ServerWebExchange.get{FormData,MultipartData}
      - org.springframework.web.servlet.function.ServerRequest.{param,params,queryParam,queryParams,pathVariable,pathVariables}
      - org.springframework.web.servlet.function.ServerRequest.{body,bodyToMono,bodyToFlux,formData,headers,cookies}
      - javax.ws.rs.core.UriInfo.get{QueryParameters,PathParameters,PathSegments,Path}
      - javax.ws.rs.core.HttpHeaders.get{HeaderString,RequestHeader,RequestHeaders,Cookies}
      - javax.ws.rs.container.ContainerRequestContext.get{HeaderString,Headers,Cookies,EntityStream}
      - javax.faces.context.FacesContext.getCurrentInstance.getExternalContext.getRequest{Parameter,Header,Cookie}Map
      - io.javalin.http.Context.{queryParam,queryParams,pathParam,formParam,formParams,body,bodyAsClass,uploadedFile}
      - spark.Request.{params,queryParams,queryMap,queryString,body,headers,cookie,splat}
      - io.vertx.ext.web.RoutingContext.{pathParam,queryParam,queryParams,body,getBodyAsString,getBodyAsJson}
      - io.vertx.core.http.HttpServerRequest.{getParam,params,getHeader,headers,getFormAttribute,query}
      - com.sun.net.httpserver.HttpExchange.getRequest{URI,Body,Headers}
      - graphql.schema.DataFetchingEnvironment.getArgument{,s}
  - symbol:
      - javax.servlet.ServletRequest.getContentType
      - io.javalin.http.Context.{header,headerMap,cookie,queryString,queryParamMap,formParamMap,pathParamMap,uploadedFiles,bodyAsBytes,bodyInputStream}
  # The container or the deployment sets these, often from what a client sent.
  - symbol:
      - javax.servlet.ServletRequest.get{RemoteUser,RequestedSessionId,ServerName,RemoteHost,CharacterEncoding}
      - javax.servlet.{ServletConfig,ServletContext}.getInitParameter{,Names}
    doubtful: true
  # These start with a slash or with this site's own address.
  - symbol: javax.servlet.ServletRequest.{getRequestURL,getServletPath}
    traits: fixed_host
  - { symbol: javax.servlet.ServletRequest.getRequestURI, traits: [fixed_host, own_path] }
  # A token's header is read before its signature can be checked.
  - symbol: io.jsonwebtoken.{JwsHeader,Header}.{get,getKeyId}
  # An entry's name is chosen by whoever made the archive.
  - symbol:
      - java.util.{zip.ZipEntry,jar.JarEntry}.getName
      - org.apache.commons.compress.archivers.{ArchiveEntry,zip.ZipArchiveEntry,tar.TarArchiveEntry}.getName
  # A model repeats whatever was planted in the text that it read.
  - symbol:
      - org.springframework.ai.chat.client.ChatClient.{call,stream}
      - org.springframework.ai.chat.model.{ChatModel,StreamingChatModel}.{call,stream}
      - dev.langchain4j.model.chat.{ChatModel,ChatLanguageModel}.{chat,generate}
      - dev.langchain4j.model.openai.OpenAiChatModel.{chat,generate}
      - com.openai.client.OpenAIClient.{chat.completions,responses}.create
      - com.anthropic.client.AnthropicClient.messages.create
  - symbol:
      - java.sql.ResultSet.{getString,getNString,getObject,getClob}
      - org.springframework.jdbc.core.JdbcTemplate.query{,ForList,ForMap,ForObject,ForRowSet}
      - javax.persistence.Query.{getResultList,getSingleResult,getResultStream,list,uniqueResult}
      - javax.persistence.EntityManager.find
      - org.springframework.data.repository.CrudRepository.*
      - org.apache.ibatis.rows
    origin: stored
  - symbol: java.lang.System.{getenv,getProperty,in}
    origin: local
