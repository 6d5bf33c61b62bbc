language: php

aliases:
  - { symbol: "slim.{routing.routecollectorproxy,interfaces.routecollectorproxyinterface}", is: slim.app }

routes:
  - framework: slim
    symbol: slim.app.{get,post,put,patch,delete,options,any}
    parameters: &slim [psr.request, psr.response, input]
    gives: slim.route
  - { framework: slim, symbol: slim.app.map, methods: 0, path: 1, parameters: *slim, gives: slim.route }

mounts:
  - { symbol: slim.app.group, body: 1, package: '\bslim\b' }
  - { symbol: slim.app.setbasepath, own: receiver }

middleware:
  - { symbol: "slim.{app,route}.{add,addmiddleware}", earlier: true }
