import { describe, expect, it } from 'vitest';
import { analyse, expectMarked } from '../../../test/support/engine.js';

describe("routes in a user's rules", () => {
  it("declares the project's own router, with its groups, mounts and middleware", async () => {
    const { routes, entryPoints } = await expectMarked(
      {
        'router.js': `export class Router {
          on(method, path, ...steps) { this.table.push([method, path, steps]); }
          group(prefix, body) { body(this); }
          attach(prefix, other) { this.children[prefix] = other; }
          before(step) { this.steps.push(step); }
        }`,
        'app.js': `import { exec } from 'node:child_process';
          import { Router } from './router.js';
          const [root, jobs] = [new Router(), new Router()];
          function signedIn() {}
          function isAdmin() {}
          jobs.on('GET', '/open', (call, reply) => exec(reply.command)); // undecided
          jobs.before(signedIn);
          jobs.group('/admin', () => {
            jobs.on(['POST', 'PUT'], '/run', isAdmin, (call) => exec(call.line)); // flaw: command-injection
          });
          root.attach('/jobs', jobs);`,
      },
      {
        rules: `
          routes: [{ symbol: Router.on, methods: 0, path: 1, parameters: [input] }]
          mounts: [{ symbol: Router.group, body: 1 }, { symbol: Router.attach, router: 1 }]
          middleware: [{ symbol: Router.before }]`,
      },
    );
    expect(routes).toEqual(['GET /jobs/open', 'POST /jobs/admin/run', 'PUT /jobs/admin/run']);
    expect(entryPoints.map(({ middleware }) => middleware.join())).toEqual([
      '',
      'signedIn,isAdmin',
      'signedIn,isAdmin',
    ]);
  });

  it('declares a decorator, and a function that is given its handler', async () => {
    const { routes } = await expectMarked(
      {
        'web.py': 'TABLE = {}\ndef page(path, verbs=None):\n    return lambda view: TABLE.setdefault(path, view)',
        'views.py': `import os, bus
from web import page
@page('/ping', verbs=['POST'])
def ping(host):
    os.system(host)  # flaw: command-injection
def start():
    bus.listen('jobs', lambda job: os.system(job))  # flaw: command-injection`,
      },
      { rules: 'routes: [{ symbol: web.page, method: GET, methods: verbs }, { symbol: bus.listen, type: queue }]' },
    );
    expect(routes).toEqual(['POST /ping', 'queue jobs']);
  });

  it('declares annotations, and what they bind', async () => {
    const { routes } = await expectMarked(
      {
        'Files.java': `import com.acme.*;
          @Area("/files") class Files {
            @Action(url = "/read", verb = Verb.PUT) void read(@Sent String name, String home) {
              new java.io.FileReader(name); // flaw: path-traversal
              new java.io.FileReader(home); // undecided
            }
          }`,
        'Other.java': 'import org.other.Action;\nclass Other { @Action(url = "/no") void run() {} }',
      },
      {
        rules: `
          routes: [{ annotation: com.acme.Action, path: url, methods: verb, further: declared }]
          mounts: [{ annotation: com.acme.Area }]
          bindings: [{ annotation: com.acme.Sent, is: input }]`,
      },
    );
    expect(routes).toEqual(['PUT /files/read']);
  });

  it('refuses a route with neither a symbol nor an annotation', async () => {
    await expect(analyse({}, { rules: 'routes: [{ path: 0 }]' })).rejects.toThrow(/either symbol or annotation/);
  });
});

it("a route that is chained after Elysia's group lies outside it", async () => {
  const { routes } = await analyse({
    'app.ts': `import { Elysia } from 'elysia';
new Elysia().group('/g', (group) => group.get('/in', () => 'a')).get('/after', () => 'b').listen(3000);`,
  });
  expect(routes).toEqual(['GET /after', 'GET /g/in']);
});
