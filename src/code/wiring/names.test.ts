import { describe, expect, it } from 'vitest';
import { expectMarked } from '../../../test/support/engine.js';

describe("a project's own names", () => {
  it('do not make Spring supply a form', async () => {
    await expectMarked({
      'Forms.java': `import org.springframework.web.bind.annotation.*;
        import org.springframework.security.core.Authentication;
        @RestController class Forms {
          static class AuthenticationForm { String name; }
          static class Sort { String name; }
          @PostMapping("/a") void a(AuthenticationForm form, Sort sort, @AuthCode @RequestParam String code, Authentication who) throws Exception {
            Runtime.getRuntime().exec(form.name); // flaw: command-injection
            Runtime.getRuntime().exec(sort.name); // flaw: command-injection
            Runtime.getRuntime().exec(code); // flaw: command-injection
            Runtime.getRuntime().exec(who.getName()); // undecided
          }
        }`,
      'Jobs.java': `import org.springframework.kafka.annotation.KafkaListener;
        class Jobs {
          static class BuildContext { String line; }
          @KafkaListener(topics = "a") void on(BuildContext build) throws Exception {
            Runtime.getRuntime().exec(build.line); // flaw: command-injection
          }
        }`,
    });
  });

  it('do not decide what is a MyBatis mapper', async () => {
    const { codebase } = await expectMarked({
      'pom.xml': '<project/>',
      'Shelf.xml': `<mapper namespace="shop.Shelf">
        <select id="find">select id from books where title = '\${title}'</select> <!-- flaw: sql-injection -->
        <select id="sort">select id from books order by \${order}</select> <!-- cleared -->
        </mapper>`,
      'Shelf.java':
        'package shop; interface Shelf { String find(String title); String sort(String title, String order); }',
      'Books.java': `package shop;
        import org.springframework.web.bind.annotation.*;
        @RestController class Books {
          Shelf shelf;
          @GetMapping("/a") void a(@RequestParam String title) { shelf.find(title); shelf.sort(title, "id"); }
        }`,
    });
    expect(codebase.scanned().find(({ path }) => path === 'pom.xml')?.language).toBeUndefined();
  });

  it('do not make a service of a model in ASP.NET', async () => {
    await expectMarked({
      'Program.cs': `using System.Diagnostics;
        var app = WebApplication.Create();
        app.MapPost("/a", (SearchContext search) => Process.Start(search.Text)); // flaw: command-injection
        app.MapPost("/b", (ProjectManager person) => Process.Start(person.Name)); // flaw: command-injection
        app.MapPost("/c", (ToolService tools) => Process.Start(tools.Tool())); // undecided
        app.MapGet("/d", c => Process.Start(c.Request.Query["c"])); // flaw: command-injection
        public class SearchContext { public string Text { get; set; } }
        public record ProjectManager(string Name);
        public class ToolService { readonly string tool = "ls"; public string Tool() => tool; }`,
    });
  });

  it("do not hide the arguments of Python's tools, resolvers and views", async () => {
    await expectMarked({
      'tools.py': `import os
from mcp.server.fastmcp import FastMCP, Context
server = FastMCP('a')
@server.tool()
def run(config: str, context: str, session: Context):
    os.system(config)  # flaw: command-injection
    os.system(context)  # flaw: command-injection
    os.system(session.client_id)  # undecided`,
      'schema.py': `import os, graphene
class Query(graphene.ObjectType):
    def resolve_a(self, details, parent):
        os.system(parent)  # flaw: command-injection
    @staticmethod
    def resolve_b(above, details, root):
        os.system(above.name)  # undecided
        os.system(root)  # flaw: command-injection`,
      'web.py': `import os, functools
from flask import Flask, Blueprint
app = Flask(__name__)
def signed_in(view):
    @functools.wraps(view)
    def wrapper(*args, **kwargs):
        return view(load(), *args, **kwargs)
    return wrapper
pages = Blueprint('pages', __name__, url_prefix='/<user>')
@pages.route('/a')
@signed_in
def show(member, user):
    os.system(member.home)  # undecided
    os.system(user)  # flaw: command-injection
app.register_blueprint(pages)`,
    });
  });

  it("do not say which of Go's results is a status", async () => {
    await expectMarked({
      'main.go': `package main
        import ("net/http"; "os"; "os/exec"; "path")
        func split(w http.ResponseWriter, r *http.Request) {
          _, found := path.Split(r.FormValue("a"))
          exec.Command(found) // flaw: command-injection
        }
        func check(w http.ResponseWriter, r *http.Request) {
          _, trouble := http.ParseTime(r.FormValue("a"))
          if trouble != nil { exec.Command(trouble.Error()) } // undecided
        }`,
    });
  });

  it('do not say whether Go ranges over keys or values', async () => {
    await expectMarked({
      'main.go': `package main
        import ("net/http"; "os/exec")
        func run(w http.ResponseWriter, r *http.Request) {
          for tool := range map[string]bool{r.FormValue("a"): true} { exec.Command(tool) } // flaw: command-injection
          queue := make(chan string, 1)
          queue <- r.FormValue("b")
          for name := range queue { exec.Command(name) } // flaw: command-injection
        }`,
    });
  });

  it("do not hide the properties of Laravel's request", async () => {
    await expectMarked({
      'routes/web.php': `<?php use Illuminate\\Http\\Request;
        Route::get('/a', function (Request $incoming, Job $job) {
          system($incoming->line); // flaw: command-injection
          system(request()->line); // flaw: command-injection
          system($job->line); // undecided
        });`,
    });
  });

  it("do not hide JavaScript's routers and handlers", async () => {
    const { routes } = await expectMarked(
      {
        'handlers.js': `const { exec } = require('child_process');
        exports.show = (incoming, outgoing) => outgoing.send(exec(incoming.query.c).pid); // flaw: command-injection`,
        'plug.js': `const handlers = require('./handlers');
        module.exports = (web) => { web.get('/given', handlers.show); };`,
        'client.js': "module.exports = (web) => { web.get('/fetched', (error, answer) => answer.json()); };",
        'start.js': `const express = require('express');
        const handlers = require('./handlers');
        exports.start = () => { const web = express(); web.get('/made', handlers.show); };`,
      },
      { ignore: /cross-site/ },
    );
    expect(routes).toEqual(['GET /given', 'GET /made']);
  });
});
