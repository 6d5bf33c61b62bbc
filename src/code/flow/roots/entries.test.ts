import { expect, test } from 'vitest';
import { analyse, expectMarked } from '../../../../test/support/engine.js';

const START = `const { exec } = require('child_process');
const app = require('express')();`;

test('a flaw in shared middleware lists every route behind it, each with a path of its own', async () => {
  const { flaws } = await analyse({
    'app.js': `${START}
app.use((req, res, next) => { exec('log ' + req.query.who); next(); });
app.get('/a', (req, res) => res.end());
app.get('/b', (req, res) => res.end());`,
  });
  const [flaw] = flaws.filter(({ rule }) => rule === 'command-injection');
  expect(flaw?.entryPoints?.map(({ path }) => path)).toEqual(['/a', '/b']);
});

test("input that middleware leaves has a path from the handler's own route", async () => {
  const { flaws } = await analyse({
    'app.js': `${START}
app.use((req, res, next) => { req.job = { name: req.query.name }; next(); });
app.get('/a', (req, res) => res.end());
app.get('/b', (req) => exec(req.job.name));`,
  });
  const [flaw] = flaws.filter(({ rule }) => rule === 'command-injection');
  expect(JSON.stringify(flaw)).toContain('entry point GET /b');
  expect(JSON.stringify(flaw)).not.toContain('GET /a');
});

test('what one route does after shared middleware, the next does not see', () =>
  expectMarked({
    'app.js': `${START}
app.use((req, res, next) => { req.job = { name: req.query.name, tool: 'ls' }; next(); });
const check = (req, res, next) => { req.job.name = 'fixed'; next(); };
app.get('/a', (req) => { req.job.name = 'fixed'; exec(req.job.name); }); // cleared
app.get('/b', check, (req) => { req.job.tool = req.query.tool; });
app.get('/c', (req) => exec(req.job.name)); // flaw: command-injection
app.get('/d', (req) => { if (req.job.name !== 'db') return; exec(req.job.name); }); // cleared
app.get('/e', (req) => exec(req.job.name + req.job.tool)); // flaw: command-injection
app.get('/f', (req) => exec(req.job.tool)); // undecided`,
  }));

test("a callback that middleware hands over sees each route's later writes", () =>
  expectMarked({
    'app.js': `${START}
app.use((req, res, next) => {
  const job = { line: 'ls' };
  req.job = job;
  setTimeout(() => exec(job.line)); // flaw: command-injection
  next();
});
${Array.from({ length: 10 }, (_, n) => `app.get('/${n}', (req) => { req.job.line = 'ls -${n}'; });`).join('\n')}
app.get('/last', (req) => { req.job.line = req.query.line; });`,
  }));
