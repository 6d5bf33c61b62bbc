# Requests and responses. Koa's and Fastify's are close enough to Express's to share its names.
aliases:
  - {
      symbol: "{express.Router,express.Express,express.Application,express-promise-router,restify.createServer,polka}",
      is: express,
    }
  - { symbol: "{@koa/router,koa-router}", is: koa.Router }
  - { symbol: "{fastify.fastify,fastify.FastifyInstance}", is: fastify }
  - { symbol: "{hono.Hono,@hono/zod-openapi.OpenAPIHono}", is: hono }
  - {
      symbol: "{http.IncomingMessage,fastify.FastifyRequest,next.NextApiRequest,koa.Context.request,koa.Context.req,express.Request.raw}",
      is: express.Request,
    }
  - { symbol: "{http.ServerResponse,fastify.FastifyReply,next.NextApiResponse,koa.Context.res}", is: express.Response }
  - { symbol: next.PageContext.req, is: express.Request }
  - { symbol: next.PageContext.res, is: express.Response }
  - { symbol: koa.Context.response, is: koa.Context }
  - { symbol: "{next/server.NextRequest,hono.Context.req.raw}", is: Request }
  - { symbol: "{next/server.NextResponse}", is: Response }
  - { symbol: "{openai.OpenAI,openai.AzureOpenAI}", is: openai }
  - { symbol: "{@anthropic-ai/sdk.Anthropic}", is: "@anthropic-ai/sdk" }

returns:
  - {
      symbol: "express.Response.{status,code,type,set,header,setHeader,writeHead,cookie,contentType,append}",
      type: express.Response,
    }

likely_handlers:
  - { parameters: ["^_?(req|request)$", "^_?(res|resp|response|reply)$"], types: [express.Request, express.Response] }

sources:
  - { symbol: "express.Request.{query,body,cookies,files,file,param,payload}" }
  - { symbol: "express.Request.{params,headers,header,get,url,originalUrl,path,hostname,host,rawBody}", traits: text }
  - { symbol: "express.Request.on", when: { equals: data }, traits: text }
  - { symbol: "{koa.Context.query,next.PageContext.query,next.PageContext.params,socket.Client.handshake}" }
  - { symbol: socket.Client.on, unless: { matches: "^(disconnect|close|error)" } }
  - {
      symbol: "koa.Context.{params,headers,header,get,querystring,url,originalUrl,href,path,hostname,host,cookies.get}",
      traits: text,
    }
  - { symbol: "{hono.Context.req,Request}.{json,parseBody,valid,body}" }
  - {
      symbol: "{hono.Context.req,Request}.{param,query,queries,header,headers,text,formData,url,path,nextUrl,cookies}",
      traits: text,
    }
  - {
      symbol: "{hono/cookie.getCookie,next/headers.headers,next/headers.cookies,next/navigation.useSearchParams}",
      traits: text,
    }
  - { symbol: "{react-router-dom,react-router}.{useSearchParams,useParams,useLocation}", traits: text }
  - { symbol: "vue-router.useRoute.{query,params,hash}", traits: text }
  # Whoever can put text in front of a model can steer what it says.
  - symbol:
      - "openai.{chat.completions,completions,responses}.create"
      - "@anthropic-ai/sdk.messages.{create,stream}"
      - "ai.{generateText,streamText,generateObject}"
      - "{ollama.chat,ollama.generate,*.generateContent,@langchain/openai.ChatOpenAI.invoke,@langchain/anthropic.ChatAnthropic.invoke}"

sinks:
  - symbol: "express.Response.{send,write,end}"
    category: html
    stream: true
    shallow: true
    by_name: "^(res|resp|response|reply)$"
    unless:
      {
        argument: receiver,
        history: '^(type|contentType|set|header|setHeader|writeHead)\(.*(json|text/plain|\btext\)|\btxt\)|csv|event-stream|octet-stream)',
      }
  - { symbol: koa.Context.body, category: html, assigned: true, shallow: true, when: { is: text }, by_name: "^ctx$" }
  - { symbol: hono.Context.html, category: html, by_name: "^(c|ctx)$" }
  - symbol: Response
    category: html
    when: { argument: 1, field: headers, matches: "text/html|image/svg" }
    unsure_when: { argument: 1, field: headers, matches: content-type }
    unsure_unless:
      {
        argument: 1,
        field: headers,
        matches: "content-type=[^,]*(json|plain|csv|event.stream|pdf|zip|css|javascript|image.[^s]|application.octet)",
      }
  - { symbol: nest.return, category: html, shallow: true, when: { is: text } }

  - {
      symbol: "express.Response.{redirect,location}",
      category: redirect,
      argument: last,
      by_name: "^(res|resp|response|reply)$",
    }
  - { symbol: koa.Context.redirect, category: redirect, argument: [0, 1], by_name: "^ctx$" }
  - { symbol: hono.Context.redirect, category: redirect, by_name: "^c$" }
  - { symbol: "{Response.redirect,next/navigation.redirect}", category: redirect }
  - {
      symbol:
        [
          "express.Response.{set,header,setHeader,append}",
          "{koa.Context.set,hono.Context.header,Headers.set,Response.headers.set}",
        ],
      category: redirect,
      argument: 1,
      when: { matches: "^(location|refresh)$" },
    }
  - symbol: [express.Response.writeHead, "hono.Context.{body,text,newResponse}"]
    category: redirect
    argument: last
    field: &redirecting [Location, location, Refresh, refresh]
    when: { argument: last, matches: &redirects "[{,](location|refresh)=" }
    unless: { argument: [0, 1], matches: "^20[12]$" }
  - symbol: ["express.Response.{set,header,headers}", koa.Context.set, Headers]
    category: redirect
    field: *redirecting
    when: { matches: *redirects }
  - symbol: [Response, next/server.NextResponse]
    category: redirect
    argument: 1
    field: *redirecting
    when: { argument: 1, field: headers, matches: *redirects }
    unless: { argument: 1, field: status, equals: [201, 202] }

  - symbol: "express.Response.{sendFile,sendfile,download}"
    category: path
    by_name: "^(res|resp|response|reply)$"
    unless: { argument: [1, 2], field: root, present: true }
    unsure_when: { argument: [1, 2], field: root, equals: / }
  - {
      symbol: "express.Response.{sendFile,sendfile,download}",
      category: path,
      argument: [1, 2],
      field: root,
      when: { argument: [1, 2], field: root, present: true },
    }
  # Engines take their own options from the variables.
  - {
      symbol: express.Response.render,
      category: path,
      argument: 1,
      shallow: true,
      safe_when: [number, text, part],
      confidence: low,
    }
  - { symbol: express.Response.render, category: path, by_name: "^(res|resp|response)$" }

renders:
  - { symbol: "{express.Response.render,express.Response.view,koa.Context.render}" }
