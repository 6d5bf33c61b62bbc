import { describe, expect, it } from 'vitest';
import { analyse, expectMarked } from '../../../../test/support/engine.js';

const routesOf = async (files: Record<string, string>): Promise<string[]> => (await analyse(files)).routes;

describe('entry points in Python', () => {
  it('finds resources of Flask-RESTful and Flask-RESTX under their prefixes', async () => {
    const routes = await routesOf({
      'app.py': `
from flask import Blueprint, Flask
from flask_restful import Api
import flask_restx
from resources.items import Item, ns
app = Flask(__name__)
version = Blueprint('v1', __name__, url_prefix='/v1')
api = Api(version, prefix='/store')
api.add_resource(Item, '/items/<int:id>', '/things/<int:id>')
app.register_blueprint(version)
documented = flask_restx.Api(app)
documented.add_namespace(ns)`,
      'resources/items.py': `
from flask_restx import Namespace, Resource
ns = Namespace('cats')
class Item(Resource):
    def delete(self, id): pass
@ns.route('/<name>')
class Cat(Resource):
    @ns.doc('one')
    def get(self, name): pass`,
    });
    expect(routes).toEqual(['DELETE /v1/store/items/<int:id>', 'DELETE /v1/store/things/<int:id>', 'GET /cats/<name>']);
  });

  it('finds routes on an application that is only a parameter', async () => {
    await expectMarked({
      'pages.py': `
import os
from flask import request
def init(app):
    @app.errorhandler(404)
    def missing(error):
        return f'<p>{request.path}', 404  # flaw: cross-site-scripting
    @app.get('/<name>')
    def greet(name):
        users.find_one({'name': name})  # cleared
        return name  # flaw: cross-site-scripting
    @app.route('/ping', methods=['POST'])
    def ping():
        os.system('ping ' + request.form['host'])  # flaw: command-injection
        return f"<b>{request.form['host']}</b>"  # flaw: cross-site-scripting`,
    });
  });

  it("takes Connexion's routes and guards from the OpenAPI document", async () => {
    const { entryPoints } = await expectMarked({
      'app.py': "import connexion\napp = connexion.App(__name__, specification_dir='spec')\napp.add_api('api.yaml')",
      'spec/api.yaml': `
servers: [{ url: 'https://example.com/v2' }]
paths:
  /files/{name}:
    get: { operationId: handlers.files.read, security: [{ key: [] }] }`,
      'handlers/files.py': 'def read(name):\n    return open(name).read()  # flaw: path-traversal',
    });
    expect(entryPoints).toMatchObject([
      { method: 'GET', path: '/v2/files/{name}', middleware: ['authentication:key'] },
    ]);
  });

  it('joins the prefixes of FastAPI routers, and tells input from dependencies', async () => {
    const { routes, entryPoints } = await expectMarked({
      'app/main.py': `
from fastapi import Depends, FastAPI, WebSocket
from .config import settings
from .routers import users
from .deps import audit
app = FastAPI()
app.include_router(users.router, prefix=f"{settings.API}/v1", dependencies=[Depends(audit)])
@app.websocket('/live')
async def live(socket: WebSocket):
    eval(await socket.receive_text())  # flaw: code-injection`,
      'app/config.py':
        "from pydantic_settings import BaseSettings\nclass Settings(BaseSettings):\n    API: str = '/api'\nsettings = Settings()",
      'app/deps.py': `
import os
from typing import Annotated
from fastapi import Depends, Header, Query
def audit(agent: str = Header(None)):
    os.system('logger ' + agent)  # flaw: command-injection
def current_user(): return load()
def paging(sort: str = Query('id')):
    return {'sort': sort}
CurrentUser = Annotated[str, Depends(current_user)]`,
      'app/routers/users.py': `
import os, sqlite3
from enum import Enum
from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse
from pydantic import BaseModel
from ..deps import CurrentUser, paging
router = APIRouter(prefix='/users')
class Order(str, Enum):
    name = 'name'
class Search(BaseModel):
    text: str
    limit: int = 10
@router.post('/search')
def search(body: Search, page: int, order: Order, user: CurrentUser):
    db = sqlite3.connect('x')
    db.execute(f"select 1 where a = '{body.text}'")  # flaw: sql-injection
    db.execute(f"select 1 order by {order.value} limit {body.limit} offset {page}")  # cleared
    os.system(user)  # undecided
    return f"<p>{body.text}</p>"
@router.get('/{name}', response_class=HTMLResponse)
async def show(name: str, request: Request, page=Depends(paging)):
    eval(page['sort'])  # flaw: code-injection
    os.system((await request.json())['a'])  # flaw: command-injection
    return f"<p>{name}</p>"  # flaw: cross-site-scripting`,
    });
    expect(routes).toEqual(['GET /api/v1/users/{name}', 'POST /api/v1/users/search', 'websocket /live']);
    expect(entryPoints.find(({ method }) => method === 'POST')?.middleware).toEqual(['audit', 'current_user']);
  });

  it("reads Starlette's table of routes", async () => {
    const routes = await routesOf({
      'app.py': `
from starlette.applications import Starlette
from starlette.routing import Mount, Route
async def home(request): pass
app = Starlette(routes=[Route('/', home), Mount('/a', routes=[Route('/b', home, methods=['PUT'])])])`,
    });
    expect(routes).toEqual(['GET /', 'PUT /a/b']);
  });

  it('finds aiohttp routes in tables, lists, views and sub-applications', async () => {
    const { routes } = await expectMarked({
      'main.py': `
from aiohttp import web
from views import Item, routes, status
def setup(app):
    app.router.add_route('*', '/any', status)
    app.router.add_view('/item', Item)
async def make():
    app, admin = web.Application(), web.Application()
    admin.add_routes(routes)
    admin.router.add_post('/status', status)
    app.add_routes([web.get('/status', status)])
    app.add_subapp('/admin', admin)
    setup(app)
    return app`,
      'views.py': `
from aiohttp import web
routes = web.RouteTableDef()
@routes.get('/users/{id}')
async def user(incoming):
    raise web.HTTPFound(incoming.query['next'])  # flaw: open-redirect
async def status(request):
    return web.Response(text=request.query['a'])
class Item(web.View):
    async def put(self):
        return web.Response(text=await self.request.text(), content_type='text/html')  # flaw: cross-site-scripting`,
    });
    expect(routes).toEqual(['ANY /any', 'GET /admin/users/{id}', 'GET /status', 'POST /admin/status', 'PUT /item']);
  });

  it('finds Tornado handlers, also through a subclass of the application', async () => {
    const { routes } = await expectMarked({
      'server.py': `
import tornado.web
from handlers import Chat, Page
class Application(tornado.web.Application):
    def __init__(self):
        super().__init__([(r'/page/(.*)', Page)], debug=False)
def main():
    Application().listen(80)
def other():
    return tornado.web.Application([tornado.web.url(r'/chat', Chat)])`,
      'handlers.py': `
import tornado.web, tornado.websocket
class Base(tornado.web.RequestHandler): pass
class Page(Base):
    def get(self, name):
        self.write('<h1>' + name)  # flaw: cross-site-scripting
        self.write({'name': name})
        self.redirect(self.get_argument('next'))  # flaw: open-redirect
class Chat(tornado.websocket.WebSocketHandler):
    def on_message(self, message):
        eval(message)  # flaw: code-injection`,
    });
    expect(routes).toEqual(['GET /page/(.*)', 'websocket /chat']);
  });

  it('finds the methods of an http.server handler', async () => {
    const { routes } = await expectMarked({
      'server.py': `
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, urlparse
class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        query = parse_qs(urlparse(self.path).query)
        self.wfile.write(f"<p>{query['q'][0]}</p>".encode())  # flaw: cross-site-scripting`,
    });
    expect(routes).toEqual(['GET /*']);
  });

  it('finds routes of Bottle, Sanic, Falcon, Pyramid and Quart', async () => {
    const routes = await routesOf({
      'a.py': "from bottle import route\n@route('/bottle', method='POST')\ndef view(): pass",
      'b.py': `
from sanic import Blueprint, Sanic
part = Blueprint('part', url_prefix='/sanic')
@part.put('/x')
async def view(request): pass
Sanic('app').blueprint(part)`,
      'c.py':
        "import falcon\nclass Thing:\n    def on_get(self, req, resp): pass\nfalcon.App().add_route('/falcon', Thing())",
      'd.py': `
from pyramid.config import Configurator
from pyramid.view import view_config
@view_config(route_name='home', request_method='GET')
def home(request): pass
def main():
    with Configurator() as config:
        config.add_route('home', '/pyramid')`,
      'e.py': "from quart import Quart\napp = Quart(__name__)\n@app.websocket('/quart')\nasync def view(): pass",
    });
    expect(routes).toEqual(['GET /falcon', 'GET /pyramid', 'POST /bottle', 'PUT /sanic/x', 'websocket /quart']);
  });

  it('gives Django views their request and the parts of the path', async () => {
    await expectMarked({
      'shop/urls.py': `
from django.urls import path
from . import views
urlpatterns = [path('a/<int:id>/<name>', views.show), path('b', views.Search.as_view()), path('c', views.Api.as_view())]`,
      'shop/views.py': `
from django.db import connection, models
from django.views.generic import ListView
from rest_framework.views import APIView
class Item(models.Model): pass
def show(req, id, name):
    with connection.cursor() as cursor:
        cursor.execute('select %s' % id)  # cleared
        cursor.execute('select %s' % name)  # flaw: sql-injection
        cursor.execute('select %s', [req.GET['a']])  # cleared
class Search(ListView):
    def get_queryset(self):
        return Item.objects.raw('select ' + self.request.GET['q'])  # flaw: sql-injection
    def get_context_data(self):
        Item.objects.filter(a=1).extra(where=[self.request.GET['q']])  # flaw: sql-injection
class Api(APIView):
    def post(self, request):
        eval(request.data['a'])  # flaw: code-injection`,
    });
  });

  it('finds GraphQL resolvers, and takes their arguments as input', async () => {
    const { routes } = await expectMarked({
      'one.py': `
import graphene
class Rename(graphene.Mutation):
    def mutate(root, info, name):
        eval(name)  # flaw: code-injection
class Mutation(graphene.ObjectType):
    rename_user = Rename.Field()
class Query(graphene.ObjectType):
    def resolve_all_users(self, info, **filters):
        eval(filters.get('name'))  # flaw: code-injection`,
      'two.py': `
import strawberry
@strawberry.type
class Query:
    @strawberry.field
    def book(self, title: str, year: int) -> str:
        eval(year)  # cleared
        eval(title)  # flaw: code-injection`,
      'three.py': `
from ariadne import QueryType
query = QueryType()
@query.field('hello')
def hello(_, info, name):
    eval(name)  # flaw: code-injection`,
    });
    expect(routes).toEqual(
      ['Mutation.renameUser', 'Query.allUsers', 'Query.book', 'Query.hello'].map((name) => `graphql ${name}`),
    );
  });

  it('finds tools, sockets, queues, jobs, commands and services', async () => {
    const { routes } = await expectMarked({
      'tools.py': `
import subprocess
from mcp.server.fastmcp import Context, FastMCP
mcp = FastMCP('files')
@mcp.tool()
def search(pattern: str, lines: int, ctx: Context):
    subprocess.run(f'head -{lines}', shell=True)  # cleared
    subprocess.run(f'grep {pattern}', shell=True)  # flaw: command-injection`,
      'low.py':
        "from mcp.server import Server\nserver = Server('x')\n@server.call_tool()\nasync def dispatch(name, arguments): pass",
      'sockets.py': "from flask_socketio import SocketIO\nio = SocketIO()\n@io.on('say')\ndef say(text): pass",
      'work.py': `
import click, pika, schedule
from apscheduler.schedulers.background import BackgroundScheduler
from celery import Celery, shared_task
app = Celery()
@app.task(name='mail.send')
def send(): pass
@shared_task
def resize(): pass
def sweep(): pass
def report(): pass
def received(channel, method, properties, body): pass
BackgroundScheduler().add_job(sweep, 'interval')
schedule.every().day.at('10:00').do(report)
pika.BlockingConnection().channel().basic_consume(queue='orders', on_message_callback=received)
@click.group()
def cli(): pass
@cli.command()
def migrate(): pass`,
      'rpc.py':
        'import greeter_pb2_grpc\nclass Greeter(greeter_pb2_grpc.GreeterServicer):\n    def SayHello(self, request, context): pass',
    });
    expect(routes).toEqual([
      'cli migrate',
      'cron report',
      'cron sweep',
      'mcp_tool dispatch',
      'mcp_tool search',
      'queue mail.send',
      'queue orders',
      'queue resize',
      'rpc Greeter/SayHello',
      'websocket say',
    ]);
  });
});
