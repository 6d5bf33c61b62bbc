import { expect, test } from 'vitest';
import { analyse } from '../../../../test/support/engine.js';

test('a reason is true of its line', async () => {
  const { verdicts } = await analyse({
    'a.py': `import tornado.web, yaml
class Page(tornado.web.RequestHandler):
    def get(self):
        self.write({'a': self.get_argument('a')})
        self.write({'a': 1})
        yaml.load(self.get_argument('a'), Loader=yaml.SafeLoader)
tornado.web.Application([('/', Page)])`,
    'a.go': `package main
import ("fmt"; "io")
func usage(out io.Writer, text string) { fmt.Fprintln(out, text) }`,
    'a.js': `const { Hono } = require('hono');
new Hono().get('/', (c) => { c.req.query('a');
  pool.query('select 1'); });`,
  });
  expect(Object.fromEntries(verdicts.map(({ file, line, reason }) => [`${file}:${line}`, reason]))).toEqual({
    'a.py:4': expect.stringContaining('what varies is inside a list or an object'),
    'a.py:5': 'constant: the value is made of constants',
    'a.py:6': expect.stringContaining('the value does not reach a deserialiser'),
    'a.go:3': expect.stringMatching(/text.*not known whether what the call writes is sent as HTML/),
    'a.js:2': expect.stringMatching(/^other receiver/),
    'a.js:3': expect.stringMatching(/^constant/),
  });
});

test("a redirect has its library's name, and no other header is one", async () => {
  const { sinks, addedSinks, notSinks, flaws } = await analyse({
    'a.js': `const Koa = require('koa'); const VARY = 'Vary';
new Koa().use((ctx) => ctx.redirect(ctx.query.to));
require('http').createServer((req, res) => {
  res.setHeader('Access-Control-Allow-Origin', 'https://example.com');
  res.setHeader(VARY, req.headers.a);
  res.setHeader('Location', req.headers.a);
});`,
  });
  const listed = [...sinks, ...addedSinks].filter(({ id }) => !notSinks.includes(id));
  expect(listed.map(({ line, sink_symbol }) => [line, sink_symbol])).toEqual([
    [2, 'koa.Context.redirect'],
    [6, expect.stringContaining('setHeader')],
  ]);
  expect(flaws.map(({ line }) => line).sort()).toEqual([2, 6]);
});
