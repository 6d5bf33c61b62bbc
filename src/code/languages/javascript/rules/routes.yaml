language: javascript

aliases:
  - { symbol: "{@hapi/hapi,hapi}.{server,Server}", is: hapi.Server }
  - { symbol: "@trpc/server.initTRPC", is: trpc.init }
  - { symbol: trpc.Root.procedure, is: trpc.Procedure }
  - { symbol: "{web.Event.request,elysia.Context.request}", is: Request }
  - { symbol: h3.Event.node.req, is: express.Request }
  - { symbol: h3.Event.node.res, is: express.Response }

returns:
  - { symbol: "trpc.init.{context,meta}", type: trpc.init }
  - { symbol: trpc.init.create, type: trpc.Root }
  - { symbol: "trpc.Procedure.{use,input,output,meta,concat,unstable_concat}", type: trpc.Procedure }
  - { symbol: elysia.Elysia.listen, type: elysia.Elysia }

sources:
  - { symbol: "{trpc.Options.input,trpc.Options.rawInput,elysia.Context.body,h3.readBody,readBody}" }
  - { symbol: "{h3.,}{getQuery,readFormData,readMultipartFormData,readRawBody,readValidatedBody,getValidatedQuery}" }
  - symbol:
      - web.Event.{params,url,cookies}
      - elysia.Context.{params,query,headers,cookie}
      - "{h3.,}{getRouterParam,getRouterParams,getRequestHeader,getRequestURL}"
      - h3.{getHeader,getCookie,Event.context.params}
    traits: text

sinks:
  - { symbol: "{@sveltejs/kit.redirect,h3.sendRedirect,sendRedirect}", category: redirect, argument: 1 }
  - { symbol: "{@remix-run/node.redirect,web.Event.redirect,elysia.Context.redirect}", category: redirect }

mounts:
  - { symbol: elysia.Elysia, prefix: prefix, own: result }
  - { symbol: elysia.Elysia.group, body: last, chains: true }
  - { symbol: elysia.Elysia.guard, prefix: [], body: last, chains: true }
  - { symbol: elysia.Elysia.use, prefix: [], router: 0 }

middleware:
  - symbol:
      - elysia.Elysia.{use,guard,decorate,state,derive,resolve,model,macro,error,as,trace,mapResponse}
      - elysia.Elysia.on{Start,Request,Parse,Transform,BeforeHandle,AfterHandle,AfterResponse,Error,Stop}

routes:
  - {
      framework: elysia,
      symbol: "elysia.Elysia.{get,post,put,patch,delete,head,options,all}",
      handler: 1,
      middleware: beforeHandle,
      parameters: [elysia.Context],
    }
  - type: rpc
    framework: mcp
    symbol: "*.{resource,registerResource,prompt,registerPrompt}"
    package: McpServer|^@modelcontextprotocol/
    parameters: [input, input]
  - {
      type: mcp_tool,
      framework: mcp,
      symbol: "*.{tool,registerTool}",
      package: McpServer|^@modelcontextprotocol/,
      parameters: [input],
    }
  - {
      type: mcp_tool,
      framework: fastmcp,
      symbol: fastmcp.FastMCP.addTool,
      path: name,
      handler: execute,
      parameters: [input],
    }
  - type: mcp_tool
    framework: agent tool
    symbol: "{ai,@langchain/core/tools,@openai/agents}.tool"
    path: name
    handler: [execute, 0]
    parameters: [input]
  - type: cron
    framework: cron
    symbol: "{node-cron.schedule,cron.CronJob,cron.CronJob.from,node-schedule.scheduleJob,agenda.define,agenda.Agenda.define,croner.Cron}"
    path: [0, name, cronTime]
    handler: [onTick, all]
    parameters: []
  - {
      type: queue,
      framework: bull,
      symbol: "{bullmq.Worker,bull.process,bee-queue.process}",
      handler: all,
      parameters: [input],
    }
  - { type: queue, framework: amqp, symbol: "*.consume", package: amqp|rabbit, handler: all, parameters: [input] }
  - {
      type: queue,
      framework: kafka,
      symbol: "*.run",
      package: ^kafkajs,
      path: [],
      handler: eachMessage,
      parameters: [input],
    }
  - {
      type: queue,
      framework: sqs,
      symbol: sqs-consumer.Consumer.create,
      path: queueUrl,
      handler: handleMessage,
      parameters: [input],
    }
  - { type: cli, framework: commander, symbol: "*.action", package: ^(commander|cac)\b, path: [], parameters: [] }
