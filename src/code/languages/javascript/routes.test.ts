import { expect, test } from 'vitest';
import { analyse } from '../../../../test/support/engine.js';

const routesOf = async (files) => (await analyse(files)).routes;

test('Koa routers keep their prefixes when they are nested', async () => {
  const routes = await routesOf({
    'app.js': `const Koa = require('koa'); const Router = require('@koa/router'); const users = require('./users');
      const api = new Router({ prefix: '/api' }); api.use('/v1', users.routes(), users.allowedMethods());
      new Koa().use(api.routes());`,
    'users.js': `const router = require('koa-router')(); router.prefix('/users');
      router.get('user', '/:id', (ctx) => {}).post('/new', (ctx) => {}); module.exports = router;`,
  });
  expect(routes).toEqual(['GET /api/v1/users/:id', 'POST /api/v1/users/new']);
});

test('Fastify plugins are registered under their prefixes', async () => {
  const routes = await routesOf({
    'server.ts': `import Fastify from 'fastify'; import notes from './notes.js';
      export function build() { const app = Fastify(); app.register(notes, { prefix: '/notes' }); app.get('/health', { schema: {} }, async () => 'ok'); }`,
    'notes.ts': `export default async function (fastify) {
      fastify.route({ method: ['PUT', 'PATCH'], url: '/:id', handler(request, reply) {} });
      fastify.register(async (inner) => { inner.delete('/all', { handler: async () => {} }); }, { prefix: '/admin' }); }`,
  });
  expect(routes).toEqual(['DELETE /notes/admin/all', 'GET /health', 'PATCH /notes/:id', 'PUT /notes/:id']);
});

test('Hono applications are mounted under a base path', async () => {
  const routes = await routesOf({
    'index.ts': `import { Hono } from 'hono'; import { books } from './books';
      const app = new Hono().basePath('/api'); app.route('/books', books); app.on(['PUT'], '/cache', (c) => c.text(''));`,
    'books.ts': `import { Hono } from 'hono'; export const books = new Hono().get('/:id', (c) => c.json({})).all('/echo', (c) => c.json({}));`,
  });
  expect(routes).toEqual(['ANY /api/books/echo', 'GET /api/books/:id', 'PUT /api/cache']);
});

test('NestJS joins the global, controller and method paths, and names guards', async () => {
  const { routes, entryPoints } = await analyse({
    'main.ts': `import { NestFactory } from '@nestjs/core';
      async function bootstrap() { const app = await NestFactory.create(Root); app.setGlobalPrefix('api'); } bootstrap();`,
    'cats.controller.ts': `import { Controller, Get, Post, UseGuards } from '@nestjs/common'; const BASE = 'cats';
      @Controller(BASE) export class Cats { @Get() all() {} @UseGuards(Login) @Post(':id/feed') feed() {} @Cron('0 * * * *') tidy() {} helper() {} }`,
  });
  expect(routes).toEqual(['GET /api/cats', 'POST /api/cats/:id/feed', 'cron 0 * * * *']);
  expect(entryPoints.find(({ method }) => method === 'POST')?.middleware).toContain('Login');
});

test('Next.js routes come from the paths of files', async () => {
  const routes = await routesOf({
    'package.json': '{ "dependencies": { "next": "15" } }',
    'src/app/(shop)/api/items/[id]/route.ts':
      'export async function GET() {} const remove = () => {}; export { remove as DELETE };',
    'pages/api/login/index.js': 'export default function handler(req, res) {}',
    'src/app/api/items/helper.ts': 'export function GET() {}',
  });
  expect(routes).toEqual(['ANY /api/login', 'DELETE /api/items/[id]', 'GET /api/items/[id]']);
});

test('a plain Node.js server has the routes that it compares the URL with', async () => {
  const routes = await routesOf({
    'server.js': `require('node:http').createServer((req, res) => { const { pathname } = new URL(req.url, 'http://x');
      if (req.method === 'POST' && pathname === '/login') {} else if (pathname === '/status') {} });`,
    'bare.js': `require('http').createServer((req, res) => res.end());`,
  });
  expect(routes).toEqual(['ANY /', 'ANY /status', 'POST /login']);
});

test('resolvers, sockets, jobs, queues and MCP tools are entry points', async () => {
  const routes = await routesOf({
    'all.js': `import { ApolloServer } from '@apollo/server'; import { Server } from 'socket.io'; import cron from 'node-cron';
      import { Worker } from 'bullmq'; import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
      new ApolloServer({ resolvers: { Query: { user: (_, args) => args.id } } });
      new Server().on('connection', (socket) => { socket.on('chat', (text) => {}); socket.on('disconnect', () => {}); });
      cron.schedule('* * * * *', () => {});
      new Worker('mail', async (job) => {});
      new McpServer({}).registerTool('read', {}, async ({ path }) => {});`,
  });
  expect(routes).toEqual([
    'cron * * * * *',
    'graphql user',
    'mcp_tool read',
    'queue mail',
    'websocket chat',
    'websocket connection',
  ]);
});

test('calls that only look like routes are none', async () => {
  const routes = await routesOf({
    'client.js': `const axios = require('axios'); const app = require('express')(); const cache = new Map();
      axios.get('/api/users', {}); cache.get('/a'); app.get('env'); $.get('/b', function (data) {});
      function load(api) { api.get('/c', (data) => data); }`,
  });
  expect(routes).toEqual([]);
});
