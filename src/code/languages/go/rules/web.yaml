# Requests, responses and templates.
language: go

aliases:
  - { symbol: github.com/gin-gonic/gin, is: gin }
  - { symbol: github.com/labstack/echo, is: echo }
  - { symbol: github.com/go-chi/chi, is: chi }
  - { symbol: github.com/gofiber/fiber, is: fiber }
  - { symbol: github.com/gorilla/mux, is: mux }
  - { symbol: github.com/julienschmidt/httprouter, is: httprouter }
  - { symbol: github.com/valyala/fasthttp, is: fasthttp }
  - { symbol: "{github.com/astaxie/beego,github.com/beego/beego/server/web}", is: beego }
  - {
      symbol: "{github.com/astaxie/beego/context,github.com/beego/beego/server/web/context}.Context",
      is: beego.Context,
    }
  - { symbol: beego.Controller.Ctx, is: beego.Context }
  - { symbol: "{gin.Context,beego.Context}.Request", is: net/http.Request }
  - symbol: "{gin.Context.Writer,gin.ResponseWriter,echo.Response,echo.Context.Response.Writer,beego.Context.ResponseWriter}"
    is: net/http.ResponseWriter
  - { symbol: net/http.ResponseWriter.Writer, is: net/http.ResponseWriter }
  - { symbol: net/http.DefaultClient, is: net/http.Client }
  - { symbol: "gin.{Engine,IRouter,IRoutes}", is: gin.RouterGroup }
  - { symbol: chi.Mux, is: chi.Router }
  - { symbol: fiber.App, is: fiber.Router }
  - {
      symbol: "{github.com/gorilla/websocket,github.com/gofiber/websocket,github.com/gofiber/contrib/websocket}",
      is: websocket,
    }
  - { symbol: "{github.com/coder/websocket,nhooyr.io/websocket}", is: websocket }
  - { symbol: "github.com/flosch/pongo2", is: pongo2 }

returns:
  - { symbol: net/http.NewServeMux, type: net/http.ServeMux }
  - { symbol: "gin.{New,Default,RouterGroup.Group}", type: gin.RouterGroup }
  - { symbol: echo.New, type: echo.Echo }
  - { symbol: "chi.{NewRouter,NewMux}", type: chi.Router }
  - { symbol: fiber.New, type: fiber.Router }
  - { symbol: httprouter.New, type: httprouter.Router }
  - {
      symbol: "mux.{NewRouter,Route.Subrouter,Router.StrictSlash,Router.SkipClean,Router.UseEncodedPath}",
      type: mux.Router,
    }
  - symbol: mux.{Router,Route}.{Handle,HandleFunc,Handler,HandlerFunc,Path,PathPrefix,Methods,Name,Host,Schemes,Queries,Headers,NewRoute}
    type: mux.Route
  - { symbol: "{echo.Context.Request,net/http.Request.WithContext,net/http.Request.Clone}", type: net/http.Request }
  - { symbol: echo.Context.Response, type: net/http.ResponseWriter }
  - { symbol: gin.Context.Copy, type: gin.Context }
  - { symbol: "fiber.Ctx.{Status,Type}", type: fiber.Ctx }
  - { symbol: "{websocket.Upgrader.Upgrade,websocket.Accept}", type: websocket.Conn }
  - symbol: "html/template.{,Template.}{New,Parse,ParseFiles,ParseGlob,ParseFS,Funcs,Delims,Option,Lookup,Clone}"
    type: html/template.Template
  - symbol: "text/template.{,Template.}{New,Parse,ParseFiles,ParseGlob,ParseFS,Funcs,Delims,Option,Lookup,Clone}"
    type: text/template.Template

sources:
  - symbol:
      - net/http.Request.{FormValue,PostFormValue,PathValue,Referer,UserAgent,Host,BasicAuth}
      - net/http.Request.URL.{RawQuery,Fragment}
      - gin.Context.{Param,Query,DefaultQuery,GetQuery,PostForm,DefaultPostForm,GetPostForm,GetHeader,Cookie}
      - echo.Context.{Param,QueryParam,QueryParamOr,QueryString,FormValue,FormValueOr}
      - chi.{URLParam,URLParamFromCtx,RouteContext.URLParam}
      - fiber.{Ctx.,}{Params,Query}
      - fiber.Ctx.{FormValue,Get,Cookies,Hostname}
      - httprouter.{Params,ParamsFromContext}.ByName
      - beego.Controller.GetString
      - beego.Context.Input.{Param,Query,Header,Cookie}
    traits: text
  - symbol:
      - net/http.Request.{Form,PostForm,MultipartForm,MultipartReader,FormFile,Body,Header,Trailer,Cookie,Cookies}
      - net/http.Request.URL.Query
      - gin.Context.{Params,QueryArray,GetQueryArray,QueryMap,GetQueryMap,GetRawData,FormFile,MultipartForm}
      - gin.Context.{PostFormArray,GetPostFormArray,PostFormMap,GetPostFormMap}
      - echo.Context.{ParamValues,QueryParams,FormParams,FormFile,MultipartForm,Cookie,Cookies}
      - fiber.Ctx.{Body,BodyRaw,Queries,AllParams,GetReqHeaders,FormFile,MultipartForm}
      - mux.Vars
      - fasthttp.RequestCtx.{QueryArgs,PostArgs,FormValue,FormFile,PostBody,UserValue,Referer,UserAgent}
      - beego.Controller.{GetStrings,GetFile,Input}
      - beego.Context.Input.RequestBody
      - websocket.Conn.{ReadMessage,Read,NextReader}
  # These start with a slash, so they cannot change the host of an address.
  - symbol:
      - net/http.Request.RequestURI
      - net/http.Request.URL.{Path,RawPath,EscapedPath}
      - fiber.Ctx.{Path,OriginalURL}
      - fasthttp.RequestCtx.{Path,RequestURI}
    traits: [text, fixed_host, own_path]
  - { symbol: "net/http.Request.URL.{String,RequestURI}", traits: [text, fixed_host, own_path] }
  - symbol:
      - gin.Context.{Bind,ShouldBind}{,JSON,XML,YAML,TOML,Query,Uri,Header,With}
      - gin.Context.{MustBindWith,ShouldBindBodyWith,ShouldBindBodyWithJSON}
      - echo.Context.Bind
      - fiber.Ctx.{Body,Query,Params,ReqHeader,Cookie}Parser
      - fiber.Ctx.Bind.{All,Body,JSON,XML,Form,Query,URI,Header,Cookie}
      - beego.Controller.{ParseForm,BindJSON,BindForm,Bind}
      - websocket.Conn.ReadJSON
    into: 0
  - { symbol: "github.com/go-chi/render.{Bind,Decode,DecodeJSON,DecodeForm}", into: 1 }
  - { symbol: "github.com/zeromicro/go-zero/rest/httpx.Parse{,Form,JsonBody,Path}", into: 1 }

builtins:
  - { symbol: "{net/http,gin,echo}.HandlerFunc", does: identity }
  - { method: ServeHTTP, on: function, does: invoke }

passes:
  - { symbol: net/http.MaxBytesReader, from: 1 }

sinks:
  # With no declared type, net/http guesses one from the body, and a browser may be given HTML.
  - symbol: net/http.ResponseWriter.{Write,WriteString}
    category: html
    stream: true
    unless:
      {
        argument: receiver,
        history: &not-html "content-type.*(json|text/plain|text/csv|event-stream|octet-stream|image/[^s]|pdf|protobuf|zip)",
      }
  - symbol: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, io.WriteString]
    category: html
    stream: true
    argument: [1, 2, 3, 4, 5, 6, 7, 8, 9]
    when: &to-response { argument: 0, matches: '^net/http\.ResponseWriter$' }
    unless: { history: *not-html }
  - symbol: text/template.Template.{Execute,ExecuteTemplate}
    category: html
    argument: last
    when: *to-response
    unless: { history: *not-html }
  - { symbol: "html/template.{HTML,CSS,Srcset}", category: html }
  - { symbol: html/template.HTMLAttr, category: html, before: "<a " }
  - { symbol: html/template.JS, category: html, before: "<script>" }
  - { symbol: html/template.JSStr, category: html, before: '<script>"' }
  - { symbol: [html/template.URL, github.com/a-h/templ.SafeURL], category: html, before: '<a href="' }
  - { symbol: github.com/a-h/templ.Raw, category: html }
  - {
      symbol: "{gin.Context.Data,echo.Context.Blob}",
      category: html,
      argument: 2,
      when: { argument: 1, matches: "html|svg" },
      unsure_when: { argument: 1, matches: /xml },
    }
  - {
      symbol: gin.Context.String,
      category: html,
      argument: [1, 2, 3, 4, 5],
      when: { argument: receiver, history: "text/html|image/svg" },
      unsure_when: { argument: receiver, history: content-type },
      unsure_unless:
        {
          argument: receiver,
          history: "content-type.*(json|plain|csv|event.stream|pdf|zip|css|javascript|image.[^s]|application.octet)",
        },
    }
  - { symbol: "echo.Context.{HTML,HTMLBlob}", category: html, argument: 1 }
  - { symbol: github.com/go-chi/render.HTML, category: html, argument: 2 }
  - symbol: "{fiber.Ctx,fasthttp.RequestCtx}.{Send,SendString,Write,WriteString,Writef,SetBody,SetBodyString}"
    category: html
    argument: all
    when: { argument: receiver, history: "html|svg" }
    unsure_when: { argument: receiver, history: 'content.?type|^Type\(' }
    unsure_unless:
      {
        argument: receiver,
        history: "type.*(txt|json|plain|csv|event.stream|pdf|zip|css|javascript|image.[^s]|application.octet)",
      }
  - { symbol: beego.Context.WriteString, category: html }

  - { symbol: net/http.Redirect, category: redirect, argument: 2, normalises: true }
  - { symbol: "{gin,beego}.Context.Redirect", category: redirect, argument: 1, normalises: true }
  - { symbol: echo.Context.Redirect, category: redirect, argument: 1 }
  - { symbol: "{fiber.Ctx,beego.Controller,fasthttp.RequestCtx}.Redirect", category: redirect }
  - { symbol: "fiber.Ctx.{Redirect.To,Location}", category: redirect }
  - symbol:
      [
        "net/http.ResponseWriter.Header.{Set,Add}",
        gin.Context.Header,
        fiber.Ctx.Set,
        "{echo.Context.Response,gin.Context.Writer}.Header.{Set,Add}",
      ]
    category: redirect
    argument: 1
    when: { matches: "^(location|refresh)$" }

  - { symbol: "{html,text}/template.Template.Parse", category: template }
  - { symbol: "pongo2.{FromString,FromBytes,RenderTemplateString}", category: template }
  - { symbol: "github.com/{aymerick/raymond,mailgun/raymond}.{Parse,MustParse,Render,MustRender}", category: template }
  - { symbol: "github.com/cbroglie/mustache.{Render,ParseString}", category: template }

  - { symbol: "{html,text}/template.{,Template.}{ParseFiles,ParseGlob}", category: path, argument: all }
  # ServeFile refuses a request whose own path holds `..`.
  - { symbol: net/http.ServeFile, category: path, argument: 2, safe_when: [number, fixed_host] }
  - { symbol: net/http.Dir, category: path }
  - symbol:
      - gin.Context.{File,FileAttachment}
      - echo.Context.{File,Attachment,Inline}
      - fiber.Ctx.{SendFile,Download}
      - fasthttp.RequestCtx.SendFile
      - beego.Context.Output.Download
    category: path
  # The multipart reader keeps only the base name of an upload, but other input may name the folder.
  - {
      symbol: "{gin.Context.SaveUploadedFile,fiber.Ctx.SaveFile,beego.Controller.SaveToFile}",
      category: path,
      argument: 1,
    }
