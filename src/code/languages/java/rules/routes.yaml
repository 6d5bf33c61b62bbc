language: java

routes:
  - framework: javalin
    symbol: io.javalin.apibuilder.ApiBuilder.{get,post,put,patch,delete,head}
    handler: [1, 0]
    calls: handle
    parameters: [io.javalin.http.Context]
  - framework: javalin
    symbol: "*.{get,post,put,patch,delete,head,options,sse}"
    package: ^io\.javalin\.(Javalin|router|config)
    handler: [1, 0]
    calls: handle
    parameters: [io.javalin.http.Context]
  - framework: spark
    symbol: spark.{Spark,Service}.{get,post,put,patch,delete,head,options}
    handler: [1, 2]
    calls: handle
    middleware: []
    parameters: [spark.Request, spark.Response]
    returns: javax.servlet.body
  - framework: httpserver
    symbol: "*.createContext"
    package: ^com\.sun\.net\.httpserver\.
    calls: handle
    parameters: [com.sun.net.httpserver.HttpExchange]

  - framework: micronaut
    annotation: "{Get,Post,Put,Delete,Patch,Head,Options}"
    package: micronaut\.http
    path: &uri [0, value, uri, uris]
    needs_mount: true
    supplied: &supplied (Session|Context|Principal|Authentication|Acknowledgment|Channel|Consumer|Observer|Exchange)$

  - {
      type: queue,
      framework: kafka,
      annotation: "Kafka{Listener,Handler}",
      package: kafka,
      path: [topics, topicPattern],
      supplied: *supplied,
    }
  - {
      type: queue,
      framework: rabbitmq,
      annotation: "Rabbit{Listener,Handler}",
      package: amqp|rabbit,
      path: queues,
      supplied: *supplied,
    }
  - { type: queue, framework: jms, annotation: JmsListener, package: jms, path: destination, supplied: *supplied }
  - type: queue
    framework: spring
    annotation: "{Sqs,Stream,Pulsar}Listener"
    package: spring
    path: [0, value, queueNames, topics]
    supplied: *supplied
  - {
      type: queue,
      framework: microprofile,
      annotation: Incoming,
      package: messaging,
      path: [0, value],
      supplied: *supplied,
    }
  - { type: cron, framework: spring, annotation: Scheduled, package: springframework, path: cron, parameters: [] }
  - {
      type: cron,
      framework: jakarta,
      annotation: "Schedule{,d}",
      package: ejb|quarkus|micronaut,
      path: [cron, every],
      parameters: [],
    }
  - type: graphql
    framework: spring-graphql
    annotation: "{Query,Mutation,Subscription,Schema,Batch}Mapping"
    package: graphql
    path: [0, value, name, field]
    supplied: *supplied
  - {
      type: graphql,
      framework: dgs,
      annotation: "Dgs{Query,Mutation,Subscription,Data}",
      package: dgs,
      path: field,
      supplied: *supplied,
    }
  - {
      type: graphql,
      framework: microprofile,
      annotation: "{Query,Mutation}",
      package: microprofile\.graphql,
      path: [0, value],
      supplied: *supplied,
    }
  - {
      type: websocket,
      framework: spring,
      annotation: "{Message,Subscribe}Mapping",
      package: messaging,
      path: [0, value],
      supplied: *supplied,
    }
  - { type: websocket, framework: jakarta, annotation: OnMessage, package: websocket, path: [], supplied: *supplied }
  - {
      type: mcp_tool,
      framework: spring-ai,
      annotation: "{Mcp,}Tool",
      package: springframework\.ai|springaicommunity,
      path: name,
      supplied: *supplied,
    }
  - { type: mcp_tool, framework: langchain4j, annotation: Tool, package: langchain4j, path: name, supplied: *supplied }
  - { type: mcp_tool, framework: quarkus, annotation: Tool, package: quarkiverse\.mcp, path: name, supplied: *supplied }

mounts:
  - { symbol: "*.{apiBuilder,routes}", package: ^io\.javalin\., prefix: [], body: 0 }
  - { symbol: "{spark.Spark,spark.Service,io.javalin.apibuilder.ApiBuilder}.path", body: 1 }
  - { annotation: Controller, package: micronaut\.http, prefix: *uri }
  - { type: websocket, annotation: "{MessageMapping,ServerEndpoint}", package: messaging|websocket, prefix: [0, value] }
  - {
      type: queue,
      annotation: "{Kafka,Rabbit}Listener",
      package: kafka|amqp|rabbit,
      prefix: [topics, topicPattern, queues],
    }

aliases:
  - { symbol: spark.Service.ignite, is: spark.Service }
