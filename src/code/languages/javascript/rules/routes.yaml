language: javascript

routes:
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
