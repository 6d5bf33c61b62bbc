language: python

routes:
  - framework: bottle
    symbol: "bottle.{,Bottle.}{get,post,put,patch,delete,head,options}"
    package: ^bottle
    path: [0, path]
    methods: method
    handler: callback
    middleware: apply
    further: path
    returns: page.returned
  - framework: bottle
    symbol: bottle.{,Bottle.}route
    package: ^bottle
    method: GET
    methods: [1, method]
    path: [0, path]
    handler: [2, callback]
    middleware: apply
    further: path
    returns: page.returned
  - {
      framework: falcon,
      symbol: "falcon.{App,API}.add_sink",
      handler: 0,
      path: [1, prefix],
      parameters: [falcon.Request, falcon.Response],
      further: text,
    }
  - {
      framework: chalice,
      symbol: "chalice.{Chalice,Blueprint}.route",
      method: GET,
      methods: methods,
      handler: [],
      further: path,
    }
  - framework: lambda
    symbol: "*.{get,post,put,patch,delete}"
    package: ^aws_lambda_powertools\.event_handler
    handler: []
    further: path
  - framework: litestar
    symbol: litestar.{get,post,put,patch,delete,route}
    path: [0, path]
    methods: http_method
    handler: []
    middleware: guards
    supplied: Request|State|Session|Service|Repository

  - { type: websocket, framework: socket.io, symbol: "flask_socketio.SocketIO.{on,on_event,event}", handler: 1 }
  - {
      type: websocket,
      framework: socket.io,
      symbol: "socketio.{Async,}Server.{on,event}",
      handler: 1,
      parameters: [declared],
      further: input,
    }
  - {
      type: websocket,
      framework: flask,
      symbol: "{flask_sock.Sock,flask_sockets.Sockets}.route",
      handler: [],
      parameters: [websocket.Peer],
      further: input,
    }
  - {
      type: websocket,
      framework: websockets,
      symbol: "*.serve",
      package: ^websockets\b,
      path: [],
      handler: [0, handler],
      parameters: [input],
    }

  # A task's arguments come from the project's own calls, which the analysis follows.
  - {
      type: cron,
      framework: apscheduler,
      symbol: "*.{scheduled_job,task,add_job}",
      package: ^(flask_)?apscheduler\b,
      path: [],
      handler: [0, func],
      parameters: [],
    }
  - {
      type: queue,
      framework: huey,
      symbol: "*.{task,db_task}",
      package: ^huey\b,
      path: [],
      handler: [],
      parameters: [],
    }
  - {
      type: queue,
      framework: celery,
      symbol: "*.{task,shared_task}",
      package: celery,
      path: name,
      handler: [],
      parameters: [],
    }
  - { type: queue, framework: dramatiq, symbol: dramatiq.actor, path: [], handler: [], parameters: [] }
  - { type: queue, framework: rq, symbol: "{django_,}rq.{decorators.,}job", path: [], handler: [], parameters: [] }
  - type: queue
    framework: pika
    symbol: "*.basic_consume"
    package: ^pika\b
    path: [0, queue]
    handler: [1, on_message_callback]
    parameters: [declared, declared, input, input]
  - { type: queue, framework: pika, symbol: "*.consume", package: ^aio_pika\b, path: [], handler: [0, callback] }
  - { type: queue, framework: kafka, symbol: "*.{subscriber,agent}", package: ^(faststream|faust)\b, handler: [] }

  - { type: cron, framework: schedule, symbol: "schedule.{Job.do,repeat}", path: [], handler: 0, parameters: [] }
  - {
      type: cron,
      framework: celery,
      symbol: "*.{db_,}periodic_task",
      package: ^(celery|huey)\b,
      path: [],
      handler: [],
      parameters: [],
    }
  - {
      type: cron,
      framework: asyncio,
      symbol: "{fastapi_utils.tasks.repeat_every,aiocron.crontab}",
      path: [],
      handler: [],
      parameters: [],
    }

  - {
      type: cli,
      framework: click,
      symbol: "*.command",
      package: ^(click|flask)\b,
      path: [0, name],
      handler: [],
      parameters: [],
    }
  - { type: cli, framework: typer, symbol: "typer.{Typer.command,run}", path: [0, name], handler: 0, parameters: [] }

sources:
  - {
      symbol: "{chalice.Chalice.current_request,aws_lambda_powertools.event_handler.APIGatewayRestResolver.current_event}",
    }

aliases:
  - symbol: aws_lambda_powertools.event_handler.{APIGatewayHttpResolver,ALBResolver,LambdaFunctionUrlResolver}
    is: aws_lambda_powertools.event_handler.APIGatewayRestResolver

mounts:
  - { symbol: "bottle.{,Bottle.}mount", package: ^bottle, router: 1 }
