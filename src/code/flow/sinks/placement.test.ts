import { describe, expect, it } from 'vitest';
import { analyse, expectMarked } from '../../../../test/support/engine.js';

const express = (text: string) => ({
  'app.js': `const app = require('express')();\nconst { exec } = require('child_process');\nconst fs = require('fs');\n${text}`,
});

describe('where a finding lies', () => {
  it('is each call that gives a helper finished text', async () => {
    const { flaws } = await expectMarked(
      express(`
function run(command) { return new Promise((done) => exec(command + ' 2>&1', done)); }
function log(command) { return run(command); }
function start(job) { exec(job.command); }
function read(name) { return fs.readFileSync(name); }
function listing(name) { return 'ls ' + name; }
app.get('/a', (req) => {
  const command = \`ls \${req.query.x}\`;
  run(command); // flaw: command-injection
  run(command); // flaw: command-injection
  log(['cat', req.query.x].join(' ')); // flaw: command-injection
  run(listing(req.query.x)); // flaw: command-injection
  const job = { command: 'du ' + req.query.x };
  start(job); // flaw: command-injection
  read(require('path').join('/srv', req.query.x)); // flaw: path-traversal
  run('uptime');
});`),
    );
    for (const { file, line, path } of flaws) {
      expect(path).toContainEqual(expect.objectContaining({ file, line }));
      expect(path.at(-1)?.note).toContain('reaches');
    }
  });

  it('is the sink if its function builds the text, or the input arrives whole', () =>
    expectMarked(
      express(`
function list(name) {
  exec('ls ' + name); // flaw: command-injection
}
function run(command) {
  exec(command); // flaw: command-injection
}
function listing(name) { return 'ls ' + name; }
function later(work) { work(); }
app.get('/a', (req) => list(req.query.x));
app.get('/b', (req) => list('old-' + req.query.x));
app.get('/c', (req) => run(req.query.x));
app.get('/d', (req) => run(\`\${req.query.x}\`));
app.get('/e', (req) => {
  exec(listing(req.query.x)); // flaw: command-injection
  const command = 'cat ' + req.query.x;
  later(() => {
    exec(command); // flaw: command-injection
  });
});`),
    ));

  it('is the call in other languages too', () =>
    expectMarked({
      'app.py': `import os
from flask import Flask, request
app = Flask(__name__)
def run(command):
    os.system(command)
@app.route('/a')
def a():
    run('ls %s' % request.args['x'])  # flaw: command-injection
    run('ls {}'.format(request.args['x']))  # flaw: command-injection
    run(f"ls {request.args['x']}")  # flaw: command-injection
`,
      'page.php': `<?php
function run($command) { system($command); }
run('ls ' . $_GET['x']); // flaw: command-injection
run(sprintf('ls %s', $_GET['x'])); // flaw: command-injection
`,
      'Jobs.java': `import org.springframework.web.bind.annotation.*;
@RestController class Jobs {
  void run(String command) throws Exception { Runtime.getRuntime().exec(command); }
  @GetMapping("/a") void a(@RequestParam String x) throws Exception {
    StringBuilder text = new StringBuilder("ls ");
    text.append(x);
    run(text.toString()); // flaw: command-injection
    run(String.format("ls %s", x)); // flaw: command-injection
  }
}`,
    }));
});

describe('the ways to a finding', () => {
  it('name every entry point, those that share a handler too', async () => {
    const { flaws } = await analyse(
      express(`
function run(command) { exec(command); }
function shared(req) { run(req.query.x); }
app.get('/a', shared);
app.post('/b', shared);
app.get('/c', (req) => run(req.body.x));
app.get('/safe', () => run('ls'));`),
    );
    expect(flaws.map(({ entryPoints }) => entryPoints?.map(({ path }) => path).sort())).toEqual([['/a', '/b', '/c']]);
  });

  it('count each caller of a helper, however costly it is and however often it got the same input', async () => {
    const routes = [1, 2, 3, 4].map((n) => `app.get('/${n}', (req) => { const x = req.query.x; run(x);\nrun(x); });`);
    const { flaws } = await analyse(
      express(`function run(command) { let n = 0; ${'n = n + 1; '.repeat(200)} exec(command); }\n${routes.join('\n')}`),
    );
    expect(flaws.map(({ ways }) => ways?.length)).toEqual([8]);
  });
});
