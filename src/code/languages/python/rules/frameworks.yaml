# Short names for the objects that entry points are registered on. A long chain of names that no rule knows is cut off.
language: python

aliases:
  - { symbol: ["django.views.generic{,.base,.edit,.list,.detail,.dates}", django.contrib.auth.views], is: django.views }
  - { symbol: django.conf.urls.i18n, is: django.urls }
  - { symbol: "rest_framework.routers.{Simple,Default}Router", is: rest_framework.Router }
  - { symbol: "rest_framework_nested.routers.{Simple,Default}Router", is: rest_framework.Router }
  - { symbol: "mcp.server{,.fastmcp,.fastmcp.server,.mcpserver}.{FastMCP,MCPServer}", is: mcp.FastMCP }
  - { symbol: ["fastmcp{,.server}.FastMCP"], is: mcp.FastMCP }
  - { symbol: "mcp.server{,.lowlevel,.lowlevel.server}.Server", is: mcp.Server }
  - symbol:
      - "apscheduler.schedulers.{background.Background,blocking.Blocking,asyncio.AsyncIO,tornado.Tornado}Scheduler"
      - flask_apscheduler.APScheduler
    is: apscheduler.Scheduler
  - { symbol: "schedule.{every,Job.at,Job.to,Job.until,Job.tag}", is: schedule.Job }
  - symbol: "schedule.Job.{second,minute,hour,day,week}{,s}"
    is: schedule.Job
  - { symbol: "schedule.Job.{mon,tues,wednes,thurs,fri,satur,sun}day", is: schedule.Job }
  - { symbol: "pika.{Blocking,Select}Connection.channel", is: pika.Channel }
  - { symbol: "aio_pika.{connect,connect_robust}.channel.declare_queue", is: aio_pika.Queue }
  - { symbol: "faststream.{kafka.Kafka,rabbit.Rabbit,nats.Nats,redis.Redis}Broker", is: faststream.Broker }
  - { symbol: "aiohttp.web.Application.router.add_resource", is: aiohttp.web.Resource }
  - { symbol: pyramid.config.Configurator, is: pyramid.Configurator }
  - { symbol: starlette.applications.Starlette, is: starlette.Starlette }

builtins:
  # These only note a function for later. It is analysed as the entry point that it becomes, and not as a callback.
  - symbol:
      - "django.urls.{path,re_path,url}"
      - "flask.{Flask,Blueprint}.add_url_rule"
      - "fastapi.{FastAPI,APIRouter}.add_api_route"
      - "starlette.routing.{,WebSocket}Route"
      - "aiohttp.web{.,.Application.router.add_}{get,post,put,patch,delete,route}"
    does: identity
