# Go declares every parameter's type, and the rules know the request by it, so `parameters` are mostly left as declared.
language: go

routes:
  - { framework: gin, symbol: "gin.RouterGroup.{GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS,Any}", parameters: [] }
  - { framework: gin, symbol: "gin.RouterGroup.{Handle,Match}", methods: 0, path: 1, parameters: [] }
  - { framework: gin, symbol: gin.RouterGroup.NoRoute, fixed_path: "*", parameters: [] }

  # Echo takes its middleware after the handler.
  - framework: echo
    symbol: echo.{Echo,Group}.{GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS,CONNECT,TRACE,Any,RouteNotFound}
    handler: 1
    parameters: []
  - { framework: echo, symbol: "echo.{Echo,Group}.{Add,Match}", methods: 0, path: 1, handler: 2, parameters: [] }

  - framework: chi
    symbol: chi.Router.{Get,Post,Put,Patch,Delete,Head,Options,Connect,Trace,Handle,HandleFunc,Mount}
    parameters: []
  - { framework: chi, symbol: "chi.Router.{Method,MethodFunc}", methods: 0, path: 1, parameters: [] }
  - { framework: chi, symbol: chi.Router.NotFound, fixed_path: "*", parameters: [] }

  - {
      framework: fiber,
      symbol: "fiber.Router.{Get,Post,Put,Patch,Delete,Head,Options,Connect,Trace,All}",
      parameters: [],
    }
  - { framework: fiber, symbol: fiber.Router.Add, methods: 0, path: 1, parameters: [] }

  - { framework: httprouter, symbol: "httprouter.Router.{GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS}", parameters: [] }
  - {
      framework: httprouter,
      symbol: "httprouter.Router.{Handle,Handler,HandlerFunc}",
      methods: 0,
      path: 1,
      parameters: [],
    }

  - { type: cron, framework: cron, symbol: "*.{AddFunc,AddJob}", package: robfig/cron, calls: Run, parameters: [] }
  - { type: cron, framework: gocron, symbol: "*.{Do,NewTask}", package: /gocron, path: [], handler: 0, parameters: [] }
  - { type: queue, framework: nats, symbol: "*.{Subscribe,QueueSubscribe}", package: nats-io/nats }
  - { type: queue, framework: asynq, symbol: "*.HandleFunc", package: hibiken/asynq, parameters: [declared, input] }

mounts:
  - { symbol: "{gin.RouterGroup,fiber.Router}.Group" }
  - { symbol: "echo.{Echo,Group}.Group", gives: echo.Group }
  - { symbol: "{chi,fiber}.Router.Route", body: 1 }
  - { symbol: chi.Router.Group, prefix: [], body: 0 }
  - { symbol: "chi.Router.{With,Group}", prefix: [] }
  - { symbol: fiber.Router.Route }
  - { symbol: "{chi.Router.Mount,fiber.Router.Mount,fiber.Router.Use}", router: all }

middleware:
  - { symbol: "{gin.RouterGroup,echo.Group,chi.Router}.Use" }
  - { symbol: "echo.Echo.{Use,Pre}", earlier: true }
  - { symbol: fiber.Router.Use, prefix: 0 }
