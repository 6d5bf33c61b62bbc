import { describe, expect, it } from 'vitest';
import { analyse, expectMarked } from '../../../test/support/engine.js';

const EXPRESS = `const app = require('express')();
const { exec } = require('child_process');`;

describe('a file of another language', () => {
  it('erases no entry point', async () => {
    const { routes } = await expectMarked({
      'script.py': 'x = 1',
      'tools.ts': `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
        import { execSync } from 'child_process';
        new McpServer({}).registerTool('run', {}, (args) => execSync(args.command)); // flaw: command-injection`,
    });
    expect(routes).toEqual(['mcp_tool run']);
  });

  it('casts no doubt on a name that it happens to share', async () => {
    await expectMarked({
      'other.py': 'def change(job, thing):\n    job.command = thing\n    thing.launch(job)',
      'app.js': `${EXPRESS}
        const job = { command: 'ls' };
        function launch(line) { exec(line); } // cleared
        app.get('/', () => { launch('ls'); exec(job.command); }); // cleared`,
    });
  });

  it('is no template of this one', async () => {
    await expectMarked({
      'page.erb': '<%= raw name %>',
      'views/page.ejs': '<%- name %> <!-- flaw: cross-site-scripting -->',
      'app.js': `${EXPRESS}\napp.get('/', (req, res) => res.render('page', { name: req.query.name }));`,
    });
  });
});

describe("a project's class under a library's name", () => {
  it('leaves the rules of a class that Ruby reopens', async () => {
    await expectMarked({
      'config/initializers/patches.rb': `module ActionController
          class Base
            def self.session=(*args); end
          end
        end
        module ActionDispatch
          module Routing
            class Mapper
              def extra; end
            end
          end
        end
        class File
          def self.shell(line)
            system(line) # flaw: command-injection
          end
        end
        class CGI; end
        class String
          def shout; upcase; end
        end
        module ActiveRecord
          class Base
            def self.where(*args); all; end
          end
        end`,
      'config/routes.rb': "Rails.application.routes.draw do\n  get 'a', to: 'things#show'\nend",
      'app/models/thing.rb': 'class Thing < ActiveRecord::Base\nend',
      'app/controllers/things_controller.rb': `class ThingsController < ActionController::Base
          def show
            system("ls #{params[:c]}") # flaw: command-injection
            File.read(params[:f]) # flaw: path-traversal
            File.shell(params[:s])
            params[:h].html_safe # flaw: cross-site-scripting
            CGI.escapeHTML(params[:h]).html_safe # cleared
            Thing.where("name = #{params[:n]}") # flaw: sql-injection
          end
        end`,
    }).then(({ routes }) => expect(routes).toEqual(['GET /a']));
  });

  it("leaves Sinatra's input when its module is extended", async () => {
    await expectMarked({
      'lib/extension.rb': 'module Sinatra\n  module Extra\n    def extra; end\n  end\nend',
      'app.rb': "require 'sinatra'\nget '/a' do\n  system(params[:c]) # flaw: command-injection\n  ''\nend",
    });
  });

  it("leaves the routes and input behind an editor's stubs of Laravel", async () => {
    const { routes } = await expectMarked({
      '_ide_helper.php': `<?php
        namespace Illuminate\\Support\\Facades { class Route { public static function get($uri, $action = null) {} } }
        namespace Illuminate\\Http { class Request { public function input($key) { return null; } } }`,
      'routes/web.php': `<?php
        use Illuminate\\Support\\Facades\\Route;
        Route::get('/a', function (\\Illuminate\\Http\\Request $request) {
          system($request->input('c')); // flaw: command-injection
        });`,
    });
    expect(routes).toEqual(['GET /a']);
  });

  it("leaves the input of a copy of Java's servlet API", async () => {
    await expectMarked({
      'javax/servlet/http/HttpServletRequest.java': `package javax.servlet.http;
        public interface HttpServletRequest { String getParameter(String name); }`,
      'Run.java': `import javax.servlet.http.*;
        @WebServlet("/a") class Run extends HttpServlet {
          void doGet(HttpServletRequest request, HttpServletResponse response) throws Exception {
            Runtime.getRuntime().exec(request.getParameter("c")); // flaw: command-injection
          }
        }`,
    });
  });

  it('leaves the rules of a type to which Rust, C# or TypeScript adds', async () => {
    await expectMarked({
      'src/main.rs': `use actix_web::{get, HttpRequest};
        use std::process::Command;
        trait Extra { fn extra(&self) -> u8; }
        impl Extra for HttpRequest { fn extra(&self) -> u8 { 1 } }
        impl Extra for Command { fn extra(&self) -> u8 { 1 } }
        #[get("/a")]
        async fn run(request: HttpRequest) {
          Command::new(request.query_string()).spawn(); // flaw: command-injection
        }`,
      'Extra.cs': `namespace Microsoft.AspNetCore.Mvc { public static class Extra { public static int One(this Controller c) => 1; } }
        namespace System.Diagnostics { public class Timing {} }`,
      'RunController.cs': `using Microsoft.AspNetCore.Mvc;
        using System.Diagnostics;
        public class RunController : Controller {
          public void Go() { Process.Start(Request.Query["c"]); } // flaw: command-injection
        }`,
      'tsconfig.json': '{ "compilerOptions": { "baseUrl": ".", "paths": { "*": ["types/*"] } } }',
      'types/express/index.d.ts': "declare module 'express' { interface Request { user: string } }",
      'app.ts': `${EXPRESS}\napp.get('/', (req) => exec(req.query.c)); // flaw: command-injection`,
    });
  });
});

describe('a type whose methods fill many files', () => {
  it('keeps them all as handlers', async () => {
    const numbers = [...Array(45).keys()];
    const method = (n) => `package main
      import "net/http"
      func (s *server) page${n}(w http.ResponseWriter, r *http.Request) {}`;
    const { entryPoints } = await analyse({
      ...Object.fromEntries(numbers.map((n) => [`page${n}.go`, method(n)])),
      'main.go': `package main
        import "net/http"
        type server struct{}
        func main() { s := &server{}; ${numbers.map((n) => `http.HandleFunc("/${n}", s.page${n})`).join('; ')} }`,
    });
    expect(entryPoints.filter(({ handler }) => handler)).toHaveLength(45);
  });
});

describe('a method that is too deep to follow', () => {
  it('may have set the fields that were unset, by name or not', async () => {
    await expectMarked({
      'app.js': `${EXPRESS}
        class Job {
          a() { this.b(); } b() { this.c(); } c() { this.d(); } d() { this.e(); }
          e() { this.ready = true; }
        }
        app.get('/', (req) => {
          const job = new Job();
          job.name = 'a';
          job.a();
          if (job.ready) exec(req.query.a); // flaw: command-injection
          if (job.never) exec(req.query.b); // cleared
        });`,
      'run.php': `<?php class Job {
          public $name = 'a'; public $ready;
          function a($o) { $this->b($o); } function b($o) { $this->c($o); } function c($o) { $this->d($o); }
          function d($o) { $this->e($o); }
          function e($o) { foreach ($o as $key => $value) $this->$key = $value; }
        }
        $job = new Job();
        $job->a(['ready' => true]);
        if ($job->ready) system($_GET['a']); // flaw: command-injection`,
    });
  });
});

describe('routes that are off by default', () => {
  it('are listed however JavaScript skips them, and keep their prefixes', async () => {
    const { routes } = await expectMarked({
      'config.js': "module.exports = { admin: false, mode: 'plain' };",
      'app.js': `${EXPRESS}
        const config = require('./config');
        const tools = require('express').Router();
        tools.get('/list', () => {});
        if (config.admin) {
          const runner = { run: (line) => exec(line) }; // flaw: command-injection
          app.get('/if', (req) => runner.run(req.query.c));
          app.use('/tools', tools);
        }
        config.admin && app.get('/and', () => {});
        switch (config.mode) { case 'debug': app.get('/case', () => {}); }
        const table = [];
        if (config.admin) table.push('/pushed');
        for (const path of table) app.get(path, () => {});
        function late(router) {
          if (!config.admin) return;
          router.get('/late', () => {});
        }
        late(app);
        if (false) app.get('/never', () => {});`,
    });
    expect(routes).toEqual(['GET /and', 'GET /case', 'GET /if', 'GET /late', 'GET /pushed', 'GET /tools/list']);
  });

  it('add no variant of a route that is on, and no middleware to it', async () => {
    const { entryPoints } = await analyse({
      'app.js': `${EXPRESS}
        const config = { guarded: false };
        function guard(req, res, next) { next(); }
        if (config.guarded) app.use(guard);
        for (const row of [{ verb: 'get', path: '/a', serve() {} }, { verb: 'post', path: '/b', serve() {} }]) {
          if (row.verb === 'get') app.get(row.path, row.serve);
          else app.post(row.path, row.serve);
        }`,
    });
    expect(entryPoints.map(({ method, path, middleware }) => [method, path, middleware])).toEqual([
      ['GET', '/a', []],
      ['POST', '/b', []],
    ]);
  });

  it('are listed in every other language', async () => {
    const { routes } = await analyse({
      'web.py': `from flask import Flask
def create(admin=False):
    app = Flask(__name__)
    if admin:
        @app.route('/flask')
        def run(): pass
    return app
app = create()`,
      'urls.py': `from django.urls import path
ADMIN = False
def view(request): pass
urlpatterns = []
if ADMIN:
    urlpatterns += [path('django', view)]`,
      'main.go': `package main
        import "net/http"
        type options struct { api bool }
        func main() {
          settings := options{api: false}
          if settings.api { http.HandleFunc("/go", func(w http.ResponseWriter, r *http.Request) {}) }
        }`,
      'config/routes.rb': "Rails.application.routes.draw do\n  admin = false\n  get 'rails', to: 'a#b' if admin\nend",
      'routes/web.php': `<?php use Illuminate\\Support\\Facades\\Route;
        $admin = false;
        if ($admin) { Route::get('/laravel', function () {}); }`,
      'Main.java': `import static spark.Spark.*;
        class Main { static boolean admin = false;
          public static void main(String[] args) { if (admin) get("/spark", (request, response) -> ""); } }`,
      'Program.cs': `var app = WebApplication.Create();
        var admin = false;
        if (admin) app.MapGet("/minimal", () => "");`,
      'src/main.rs': `use axum::{routing::get, Router};
        async fn run() {}
        fn main() { let admin = false; let mut app = Router::new(); if admin { app = app.route("/axum", get(run)); } }`,
    });
    expect(routes.map((route) => route.split('/')[1]).sort()).toEqual(
      ['axum', 'django', 'flask', 'go', 'laravel', 'minimal', 'rails', 'spark'].sort(),
    );
  });
});

describe('a setting', () => {
  it('proves no branch dead, while a constant of the file does', async () => {
    await expectMarked({
      'config.js': "module.exports = { shell: false, mode: 'plain', tool: 'ls' };",
      'app.js': `${EXPRESS}
        const config = require('./config');
        const NEVER = false;
        const Kind = { SAFE: 1, RAW: 2 };
        const run = (kind, line) => { if (kind === Kind.RAW) exec(line); }; // cleared
        app.get('/', (req) => {
          if (config.shell) exec(req.query.a); // flaw: command-injection
          if (config.mode === 'debug') exec(req.query.b); // flaw: command-injection
          if (NEVER) exec(req.query.c); // cleared
          exec(config.tool); // cleared
          run(Kind.SAFE, req.query.d);
        });`,
    });
  });

  it('is known for one in every language', async () => {
    await expectMarked({
      'settings.py': 'SHELL = False',
      'web.py': `import os, settings
from flask import Flask, request
from pydantic_settings import BaseSettings
class Settings(BaseSettings):
    shell: bool = False
app = Flask(__name__)
@app.route('/')
def run():
    if settings.SHELL:
        os.system(request.args['a'])  # flaw: command-injection
    if Settings().shell:
        os.system(request.args['b'])  # flaw: command-injection`,
      'main.go': `package main
        import ("flag"; "net/http"; "os/exec")
        type options struct { shell bool }
        var current = &options{shell: false}
        var debug = false
        func main() { flag.BoolVar(&debug, "debug", false, "") }
        func run(w http.ResponseWriter, r *http.Request) {
          if current.shell { exec.Command(r.FormValue("a")) } // flaw: command-injection
          if debug { exec.Command(r.FormValue("b")) } // flaw: command-injection
        }`,
      'Run.java': `import org.springframework.web.bind.annotation.*;
        @RestController class Run {
          static final boolean NEVER = false;
          @Value("\${shell:false}") boolean shell = false;
          @Value("\${tool}") String tool = "ls";
          @GetMapping("/") void run(String a) throws Exception {
            if (shell) Runtime.getRuntime().exec(a); // flaw: command-injection
            if (NEVER) Runtime.getRuntime().exec(a); // cleared
            Runtime.getRuntime().exec(tool); // undecided
          }
        }`,
      'RunController.cs': `public class Switches { public bool Shell { get; set; } = false; }
        public class RunController : Controller {
          Switches switches;
          public void Go(string a) { if (switches.Shell) System.Diagnostics.Process.Start(a); } // flaw: command-injection
        }`,
      'config.php': "<?php define('SHELL', false); $config = ['shell' => false];",
      'run.php': `<?php require 'config.php';
        if (SHELL) system($_GET['a']); // flaw: command-injection
        if ($config['shell']) system($_GET['b']); // flaw: command-injection`,
      'switches.rb': 'SWITCHES = { shell: false }',
      'app.rb': `require 'sinatra'
        get '/' do
          system(params[:a]) if SWITCHES[:shell] # flaw: command-injection
          ''
        end`,
    });
  });
});
