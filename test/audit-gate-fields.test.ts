import { describe, expect, it } from 'vitest';
import { app, changed, type Files, route } from './support/gate.js';

interface Application {
  file: string;
  /** `§` stands for the name of a field. Each read gets a route of its own. */
  reads: string[];
  route(name: string, values: string[]): string;
  whole(routes: string, names: string[]): string;
}

const APPLICATIONS: Application[] = [
  {
    file: 'main.go',
    reads: ['r.URL.Query().Get("§")', 'r.URL.Query()["§"][0]', 'r.Header.Get("§")', 'r.Form.Get("§")'],
    route: (name, values) =>
      `func ${name}(w http.ResponseWriter, r *http.Request) { exec.Command("sh", "-c", ${values.join('+')}).Run() }`,
    whole: (routes, names) =>
      `package main\nimport ("net/http"; "os/exec")\n${routes}\nfunc main() {\n${names.map((name) => `http.HandleFunc("/${name}", ${name})\n`).join('')}}`,
  },
  {
    file: 'app.rb',
    reads: ['params[:§]', 'params[:user][:§]', 'params.fetch(:§)', 'params.dig(:user, :§)', "request.params['§']"],
    route: (name, values) => `get '/${name}' do\n  system("ping #{${values.join('} #{')}}")\nend`,
    whole: (routes) => `require 'sinatra'\n${routes}`,
  },
  {
    file: 'Run.cs',
    reads: ['Request.Query["§"].ToString()', 'HttpContext.Request.Form["§"]', 'Request.Headers["§"]', 'body.User.§'],
    route: (name, values) =>
      `[HttpPost("/${name}")] public void ${name}([FromBody] Body body) { Process.Start("sh", "-c " + ${values.join(' + ')}); }`,
    whole: (routes) =>
      `using Microsoft.AspNetCore.Mvc;\nusing System.Diagnostics;\npublic class RunController : Controller {\n${routes}\n}`,
  },
  {
    file: 'main.rs',
    reads: ['query.get("§").unwrap()', 'query["§"]', 'headers.get("§").unwrap().to_str().unwrap()'],
    route: (name, values) =>
      `async fn ${name}(Query(query): Query<HashMap<String, String>>, headers: HeaderMap) { Command::new("sh").arg("-c").arg(format!("${'{} '.repeat(values.length)}", ${values.join(', ')})).output(); }`,
    whole: (routes, names) =>
      `use axum::{extract::Query, http::HeaderMap, routing::get, Router};\nuse std::{collections::HashMap, process::Command};\n${routes}\nfn main() { let app = Router::new()${names.map((name) => `.route("/${name}", get(${name}))`).join('')}; }`,
  },
  {
    file: 'app.js',
    reads: ['req.body.user.§', 'req.query.§.trim()', "req.get('§')", "new URL(req.url).searchParams.get('§')"],
    route: (name, values) => `app.post('/${name}', (req) => { exec('ls ' + ${values.join(' + ')}); });`,
    whole: (routes) => `const app = require('express')();\nconst { exec } = require('child_process');\n${routes}`,
  },
  {
    file: 'app.py',
    reads: ["request.get_json()['§']", "request.json['user'].get('§')", "request.args.getlist('§')[0]"],
    route: (name, values) => `@app.route('/${name}')\ndef ${name}():\n    os.system('ls ' + ${values.join(' + ')})`,
    whole: (routes) => `import os\nfrom flask import Flask, request\napp = Flask(__name__)\n${routes}`,
  },
];

const namesOf = ({ file, reads }: Application): string[] => reads.map((_, index) => file.slice(-2) + index);

function reading(...fields: string[]): Files {
  return Object.fromEntries(
    APPLICATIONS.map((application) => {
      const names = namesOf(application);
      const routes = application.reads.map((read, index) =>
        application.route(
          names[index]!,
          fields.map((field) => read.replace('§', field)),
        ),
      );
      return [application.file, `${application.whole(routes.join('\n'), names)}\n`];
    }),
  );
}

describe.each(['diff', 'baseline'])('under --%s', (kind) => {
  it('a further field that reaches a known flaw is new', async () => {
    const { findings } = await changed(kind, reading('host'), reading('host', 'count'));
    const added = findings.flatMap(({ paths = [] }) => paths.filter((path) => path.new));
    const routes = new Set(added.map(({ entry = '' }) => entry.replace(/.*\//, '')));
    expect([...routes].sort()).toEqual(APPLICATIONS.flatMap(namesOf).sort());
  });

  const many = (count: number): string[] => Array.from({ length: count }, (_, index) => `req.query.p${index}`);
  const joining = (reads: string[]): Files => app(route('a', `const all = ${reads.join(' + ')}; exec(all.trim())`));

  it.each([
    [6, 'req.query.more'],
    [7, 'req.query.more'],
    [30, 'req.body.more'],
  ])('a further input is new after %i others: %s', async (count, read) => {
    const { findings } = await changed(kind, joining(many(count)), joining([...many(count), read]));
    const added = findings.flatMap(({ paths = [] }) => paths.filter((path) => path.new));
    expect(added).toMatchObject([{ part: expect.stringContaining(read.slice('req'.length)) }]);
  });

  it('many inputs in another order, or fewer of them, are not', async () => {
    expect((await changed(kind, joining(many(12)), joining(many(11).reverse()))).findings).toEqual([]);
  });

  const running = (...calls: string[]): Files =>
    app(
      "const { execFile } = require('child_process');",
      "app.get('/a', (req, res) => {",
      ...calls.map((call) => `  ${call}, (error, output) => {\n    res.json(output);\n  });`),
      '});',
    );
  const [PLAIN, REWORDED] = ['exec(req.query.x', "execFile('sh', ['-c', req.query.x]"];

  it('a flaw that is reworded as another call is neither new nor fixed', async () => {
    const { findings, fixed, known } = await changed(kind, running(PLAIN), running(REWORDED));
    expect([findings, fixed, known.length]).toEqual([[], [], 1]);
  });

  it('such a call beside the mended one is new', async () => {
    expect((await changed(kind, running(PLAIN), running("exec('ls'", REWORDED))).findings).toHaveLength(1);
  });

  it('a field that is read twice is not new', async () => {
    expect((await changed(kind, reading('host'), reading('host', 'host'))).findings).toEqual([]);
  });
});
