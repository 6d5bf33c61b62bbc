# The less common routers, with their requests and responses.
language: go

aliases:
  - { symbol: "{gopkg.in/macaron,github.com/go-macaron/macaron,github.com/Unknwon/macaron}", is: macaron }
  - { symbol: "{macaron,flamego}.{Macaron,Flame,Router.Router}", is: macaron.Router }
  - { symbol: github.com/flamego/flamego, is: flamego }
  - { symbol: flamego.Router, is: macaron.Router }
  - { symbol: flamego.Context, is: macaron.Context }
  - { symbol: "github.com/{go-martini,codegangsta}/martini", is: martini }
  - { symbol: "{macaron.Context.Req,macaron.Request,net/http.Request.Request}", is: net/http.Request }
  - { symbol: "{macaron.Context.Resp,macaron.ResponseWriter}", is: net/http.ResponseWriter }
  - { symbol: github.com/kataras/iris, is: iris }
  - { symbol: iris.Application, is: iris.Party }
  - { symbol: github.com/kataras/iris/context.Context, is: iris.Context }
  - { symbol: github.com/cloudwego/hertz/pkg/app.RequestContext, is: gin.Context }
  - { symbol: "github.com/cloudwego/hertz/pkg/{app/server.Hertz,route.RouterGroup,route.Engine}", is: gin.RouterGroup }
  - { symbol: github.com/uptrace/bunrouter, is: bunrouter }
  - { symbol: bunrouter.Router, is: bunrouter.Group }
  - { symbol: bunrouter.Request, is: net/http.Request }
  - { symbol: goji.io, is: goji }
  - { symbol: github.com/emicklei/go-restful, is: restful }
  - { symbol: restful.Request.Request, is: net/http.Request }
  - { symbol: restful.Response, is: net/http.ResponseWriter }
  - { symbol: "github.com/gogf/gf/net/ghttp", is: ghttp }
  - { symbol: ghttp.Server, is: ghttp.RouterGroup }

returns:
  - { symbol: "restful.WebService.{Consumes,Produces,Doc,ApiVersion}", type: restful.WebService }
  - { symbol: "{macaron,flamego}.{New,Classic,NewWithLogger}", type: macaron.Router }
  - { symbol: "martini.{Classic,NewRouter}", type: martini.Router }
  - { symbol: "{macaron.Context,iris.Context}.Request", type: net/http.Request }
  - { symbol: "{macaron.Context,iris.Context}.ResponseWriter", type: net/http.ResponseWriter }
  - { symbol: "iris.{New,Default}", type: iris.Party }
  - { symbol: "github.com/cloudwego/hertz/pkg/app/server.{New,Default}", type: gin.RouterGroup }
  - { symbol: bunrouter.New, type: bunrouter.Group }
  - { symbol: "goji.{NewMux,SubMux}", type: goji.Mux }
  - { symbol: github.com/gogf/gf/frame/g.Server, type: ghttp.RouterGroup }

routes:
  - framework: macaron
    symbol: macaron.Router.{Get,Post,Put,Patch,Delete,Head,Options,Any}
    parameters: []
    bound_by: binding\.
  - { framework: macaron, symbol: "macaron.Router.Route{,s}", methods: 1, parameters: [], bound_by: binding\. }
  - { framework: macaron, symbol: macaron.Router.Handle, methods: 0, path: 1, parameters: [], bound_by: binding\. }
  - framework: macaron
    symbol: macaron.ComboRouter.{Get,Post,Put,Patch,Delete,Head,Options}
    fixed_path: ""
    parameters: []
    bound_by: binding\.
  - framework: martini
    symbol: martini.Router.{Get,Post,Put,Patch,Delete,Head,Options,Any}
    further: input
    supplied: ^([^P]|P[^a])
    bound_by: binding\.
  - { framework: iris, symbol: "iris.Party.{Get,Post,Put,Patch,Delete,Head,Options,Any}", parameters: [] }
  - { framework: iris, symbol: iris.Party.Handle, methods: 0, path: 1, parameters: [] }
  - { framework: bunrouter, symbol: "bunrouter.Group.{GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS}", parameters: [] }
  - {
      framework: goframe,
      symbol: "ghttp.RouterGroup.{GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS,ALL,BindHandler}",
      parameters: [],
    }

mounts:
  - { symbol: "{macaron.Router,martini.Router,ghttp.RouterGroup}.Group", body: 1 }
  - { symbol: ghttp.RouterGroup.Group }
  - { symbol: macaron.Router.Combo, gives: macaron.ComboRouter }
  - { symbol: "{iris.Party.Party,bunrouter.Group.NewGroup}" }
  - { symbol: "{iris.Party.PartyFunc,bunrouter.Group.WithGroup}", body: 1 }
  - { symbol: "bunrouter.Group.{Use,WithMiddleware}", prefix: [] }
  - { symbol: restful.WebService.Path, own: receiver }

middleware:
  - { symbol: "{macaron.Router.Use,martini.Router.Use,goji.Mux.Use,restful.WebService.Filter}", earlier: true }
  - { symbol: "{iris.Party.Use,ghttp.RouterGroup.Middleware}" }

sources:
  - symbol:
      - macaron.Context.{Params,Param,Query,QueryTrim,GetCookie,Cookie,QueryUnescape}
      - iris.Context.{URLParam,URLParamDefault,URLParamTrim,FormValue,FormValueDefault,PostValue,PostValueTrim,GetHeader,GetCookie}
      - iris.Context.Params.{Get,GetString,GetTrim,GetDecoded}
      - net/http.Request.Param
      - goji.io/pat.Param
      - restful.Request.{PathParameter,QueryParameter,HeaderParameter,BodyParameter}
    traits: text
  - symbol:
      - macaron.Context.{QueryStrings,GetFile,AllParams}
      - iris.Context.{URLParams,FormValues,PostValues,FormFile,GetBody}
      - restful.Request.{PathParameters,QueryParameters}
      - ghttp.Request.{Get,GetQuery,GetForm,GetRouter,GetMap,GetBody,GetBodyString,GetJson,GetHeader,GetUploadFile}
  - symbol:
      [
        "iris.Context.Read{JSON,XML,YAML,Form,Query,Body,Params}",
        restful.Request.ReadEntity,
        ghttp.Request.Parse,
        gin.Context.BindAndValidate,
      ]
    into: 0
  # The context of a framework that is not known, or that lies outside the audited folder.
  - symbol: "*.{Query,QueryParam,Param,Params,FormValue,PostForm,GetCookie}"
    when: [{ argument: receiver, named: &context "^(c|ctx)$" }, { matches: '^[\w:*-]+$' }]
    traits: text
    doubtful: true

sinks:
  - { symbol: "{macaron,iris}.Context.Redirect", category: redirect, normalises: true, by_name: *context }
  - { symbol: ghttp.Request.Response.RedirectTo, category: redirect }
  - {
      symbol: "{macaron.Context.ServeFile,iris.Context.ServeFile,iris.Context.SendFile,ghttp.Request.Response.ServeFile}",
      category: path,
    }
  - { symbol: "{macaron.Context.SaveToFile,iris.Context.SaveFormFile}", category: path, argument: 1 }
  - { symbol: iris.Context.HTML, category: html, argument: all }
