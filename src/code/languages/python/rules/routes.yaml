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

mounts:
  - { symbol: "bottle.{,Bottle.}mount", package: ^bottle, router: 1 }
