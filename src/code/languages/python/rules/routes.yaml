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

sources:
  - {
      symbol: "{chalice.Chalice.current_request,aws_lambda_powertools.event_handler.APIGatewayRestResolver.current_event}",
    }

aliases:
  - symbol: aws_lambda_powertools.event_handler.{APIGatewayHttpResolver,ALBResolver,LambdaFunctionUrlResolver}
    is: aws_lambda_powertools.event_handler.APIGatewayRestResolver

mounts:
  - { symbol: "bottle.{,Bottle.}mount", package: ^bottle, router: 1 }
