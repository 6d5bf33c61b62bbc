import { test } from 'vitest';
import { expectMarked } from '../../../../test/support/engine.js';

const START = `const { exec } = require('child_process');
const express = require('express');
const app = express();`;

test.each([
  "app.param('id', (req, res, next, id) => { SET; next(); });",
  "app.all('/a/*', (req, res, next) => { SET; next(); });",
  "app.get('/a/:id', (req, res, next) => { SET; next(); });",
  'app.use(/^.a/, (req, res, next) => { SET; next(); });',
  "const first = express.Router(); first.use((req, res, next) => { SET; next(); }); app.use('/a', first);",
])("middleware's defaults are in doubt after %s", (hook) =>
  expectMarked({
    'hook.js': `module.exports = (req, res) => {
  req.tool = req.query.a; res.locals.sort = req.query.a; req.job.line = req.query.a; req.page = req.query.a;
  req.flags.push(req.query.a);
};`,
    'app.js': `${START}
app.use((req, res, next) => {
  req.tool = 'ls'; res.locals.sort = 'id'; req.job = { line: 'ls' }; req.flags = ['-l'];
  req.page = Number(req.query.page); req.size = Number(req.query.size);
  next();
});
${hook.replace('SET', "require('./hook')(req, res)")}
app.get('/a/:id', (req, res) => {
  exec(req.tool); // undecided
  exec(res.locals.sort); // undecided
  exec(req.job.line); // undecided
  exec('ls ' + req.flags.join(' ')); // undecided
  exec('head -' + req.page); // undecided
  exec('head -' + req.size); // cleared
});`,
  }),
);

test('what middleware reads after the handler, the handler may have assigned', async () => {
  await expectMarked({
    'app.py': `import os
from fastapi import FastAPI, Request
app = FastAPI()
@app.middleware('http')
async def clean(request: Request, call_next):
    request.state.file = 'none'
    response = await call_next(request)
    os.system('rm ' + request.state.file) # undecided
@app.get('/')
def show(request: Request, file: str):
    request.state.file = file`,
  });
  await expectMarked({
    'app.js': `const { exec } = require('child_process');
const app = new (require('koa'))();
const router = new (require('@koa/router'))();
app.use(async (ctx, next) => {
  ctx.file = 'none';
  await next();
  exec('rm ' + ctx.file); // undecided
});
router.get('/', (ctx) => { ctx.file = ctx.query.file; });
app.use(router.routes());`,
  });
  await expectMarked({
    'app.js': `${START}
app.use((req, res, next) => {
  res.locals.file = 'none';
  next();
  exec('rm ' + res.locals.file); // undecided
});
app.get('/', (req, res) => { res.locals.file = req.query.file; });`,
  });
});

test("a filter's attribute is in doubt after the chain has run", () =>
  expectMarked({
    'Clean.java': `import jakarta.servlet.*;
public class Clean implements Filter {
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain) throws Exception {
    request.setAttribute("line", "ls");
    Runtime.getRuntime().exec((String) request.getAttribute("line")); // cleared
    chain.doFilter(request, response);
    Runtime.getRuntime().exec((String) request.getAttribute("line")); // undecided
  }
}`,
  }));
