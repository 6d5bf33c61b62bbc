import { describe, expect, it } from 'vitest';
import { changed, type Files } from './support/gate.js';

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

  it('a field that is read twice is not', async () => {
    expect((await changed(kind, reading('host'), reading('host', 'host'))).findings).toEqual([]);
  });
});
