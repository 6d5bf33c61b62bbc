import { expect, test } from 'vitest';
import { analyse } from '../../../test/support/engine.js';

const FASTIFY = `require('fastify')().get('/', (request) => eval(request.query.a));`;
const EXPRESS = `require('express')().get('/', (req) => eval(req.query.a));`;

test.each([
  ['Fastify', { 'a.js': FASTIFY }],
  ['Fastify beside Express', { 'a.js': FASTIFY, 'b.js': EXPRESS }],
  ['Koa', { 'a.js': `const Koa = require('koa'); new Koa().use((ctx) => eval(ctx.request.query.a));` }],
  ['node:http', { 'a.js': `require('node:http').createServer((req, res) => res.end(req.url));` }],
  ['Next.js', { 'pages/api/a.js': 'export default function handler(req, res) { res.send(req.query.a); }' }],
  [
    'Quart',
    {
      'a.py': `from quart import Quart, request
app = Quart(__name__)
@app.route('/')
async def view(): eval(request.args['a'])`,
    },
  ],
])('the request of %s is not named after another library', async (_name, files) => {
  const { flaws, verdicts } = await analyse(files);
  const prose = [
    ...flaws.flatMap(({ message, path }) => [message, ...path.map(({ note }) => note)]),
    ...verdicts.map(({ reason }) => reason),
  ];
  expect(flaws[0]?.message).toMatch(/from request\.(query|url|args)/i);
  expect(prose.join('\n')).not.toMatch(/express\.|flask\./);
});

test('Express keeps its name, and what a baseline compares is the same for every framework', async () => {
  const [own, borrowed] = [await analyse({ 'a.js': EXPRESS }), await analyse({ 'a.js': FASTIFY })];
  expect(own.flaws[0]?.message).toContain('from express.Request.query');
  expect(borrowed.flaws[0]?.ways?.[0]?.source).toBe('express.Request.query');
});

test('reading a request is no SQL sink, and a query beside it still is', async () => {
  const { verdicts, notSinks } = await analyse({
    'a.js': `const { Hono } = require('hono');
new Hono().get('/', (c) => {
  const id = c.req.query('id');
  return c.env.DB.query('select ' + id);
});`,
  });
  const listed = verdicts.filter(({ id }) => !notSinks.includes(id));
  expect(listed.map(({ line, verdict }) => [line, verdict])).toEqual([[4, 'reached']]);
});

test('a call of what was loaded or compiled is not listed as loading or compiling', async () => {
  const { sinks, addedSinks } = await analyse({
    'a.js': `const plugin = require(process.env.PLUGIN);
plugin({ data });
const made = new Function(process.env.CODE);
made({ data });`,
  });
  expect([...sinks, ...addedSinks].map(({ line }) => line)).toEqual([1, 3]);
});
