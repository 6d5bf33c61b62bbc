import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { auditJson, expressApp, flawedRoute } from './support/audit.js';
import { probative } from './support/cli.js';
import { scratchFolder } from './support/scratch.js';

describe('an application whose input was not found', () => {
  it('has a blind spot for each language that lost it, above the findings', async () => {
    const folder = scratchFolder({
      'app.js': expressApp(flawedRoute('a')),
      'requirements.txt': 'flask\n',
      'web.py': 'import flask\napp = flask.Flask(__name__)\nload_routes(app)\n',
      // A test's own server says nothing of the application's input.
      'spec/server.rb': "require 'sinatra'\nget('/') { 'ready' }\n",
      'main.go': `package main
        import "net/http"
        func main() { http.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {}) }`,
    });
    const { report } = await auditJson(folder);
    expect(report.project_map.coverage_report.blind_spots.map(({ file, kind }) => [file, kind])).toEqual([
      ['main.go', 'no_input'],
      ['web.py', 'no_entry_point'],
    ]);
    for (const format of ['text', 'markdown', 'html']) {
      const { stdout } = await probative(['audit', '.', '--format', format], { cwd: folder });
      const top = stdout.slice(0, stdout.indexOf('Command injection'));
      expect(top, format).toContain(
        'Blind spot: the project uses flask, but no entry point was found, so flaws that need input may be missed',
      );
      expect(top, format).toContain('Blind spot: no input was seen to be read at 1 entry point');
    }
  });

  it('has one where most handlers of a file were not found', async () => {
    const routes = (count) => Array.from({ length: count }, (_, n) => `app.get('/${n}', load().serve${n});`);
    const folder = scratchFolder({
      'many.js': expressApp(flawedRoute('a'), ...routes(5)),
      'few.js': expressApp(flawedRoute('a'), ...routes(2)),
    });
    const { report } = await auditJson(folder);
    expect(report.project_map.coverage_report.blind_spots).toMatchObject([
      { file: 'many.js', kind: 'no_input', reason: expect.stringContaining('5 of 6 entry points') },
    ]);
  });
});

const APPLICATIONS = {
  'app.js': expressApp("app.get('/', (req, res) => {", '  const line = req.query.a;', '  return exec(line);', '});'),
  'views.py': 'import os\ndef show(request):\n    line = request.GET["a"]\n    return os.system(line)\n',
  'urls.py': 'from django.urls import path\nimport views\nurlpatterns = [path("", views.show)]\n',
  'main.go': `package main
import "net/http"
func main() { http.HandleFunc("/", show) }
func show(w http.ResponseWriter, r *http.Request) {
  target := r.FormValue("a")
  http.Get(target)
}`,
  'Show.java': `import org.springframework.web.bind.annotation.*;
@RestController class Show {
  @GetMapping("/") void show(String a) throws Exception { String line = a; Runtime.getRuntime().exec(line); }
}`,
  'ShowController.cs': `using Microsoft.AspNetCore.Mvc;
public class ShowController : Controller {
  public void Show(string a) { var line = a; System.Diagnostics.Process.Start(line); }
}`,
  'routes/web.php': "<?php\nRoute::get('/', [ShowController::class, 'show']);\n",
  'ShowController.php': '<?php\nclass ShowController { public function show($a) { $line = $a; system($line); } }\n',
  'config/routes.rb': "Rails.application.routes.draw do\n  get 'a', to: 'things#show'\nend\n",
  'app/controllers/things_controller.rb':
    'class ThingsController < ActionController::Base\n  def show\n    line = params[:a]\n    system(line)\n  end\nend\n',
  'src/main.rs': `use actix_web::{get, web::Query};
#[get("/")]
async fn show(a: String) -> String { let line = a; std::process::Command::new(line).spawn(); String::new() }`,
};

function instrument(name: string, ...args: string[]) {
  const script = fileURLToPath(new URL(`../bench/${name}.mjs`, import.meta.url));
  const { status, stdout, stderr } = spawnSync(process.execPath, [script, ...args], { encoding: 'utf8' });
  return { status, output: stdout + stderr };
}

describe('planting flaws', () => {
  it('plants two in a handler of each language, and the audit finds them from its route', () => {
    const { status, output } = instrument('audit-planted', scratchFolder(APPLICATIONS));
    expect(output).toContain('all: 16 planted, 16 found (100.0%), 16 of them from an entry point, 0 cleared');
    expect(status).toBe(0);
  });

  it('fails when one is cleared', () => {
    const folder = scratchFolder({
      'app.js': expressApp("app.get('/', (req, res) => { if (true) return; res.end(); });"),
    });
    const { status, output } = instrument('audit-planted', folder);
    expect(output).toMatch(/2 planted, 1 found .* 1 cleared\n {2}app\.js:\d+ cleared: dead branch/);
    expect(status).toBe(1);
  });
});

describe('renaming and padding', () => {
  it('renames a local in each language, and changes nothing', () => {
    const { status, output } = instrument('audit-invariance', scratchFolder(APPLICATIONS));
    expect(output).toMatch(/8 locals renamed, 0 languages added; 0 of \d+ verdicts and 0 of 8 entry points changed/);
    expect(status).toBe(0);
  });

  it('keeps a name that is more than a local, and pads with every other language', () => {
    const kept = scratchFolder({});
    const source = 'function f(a) { const b = a, c = b; return { b, c: c.c }; }';
    const { output } = instrument('audit-invariance', scratchFolder({ 'a.js': source }), '--keep', kept);
    expect(output).toContain('1 locals renamed, 7 languages added');
    const copy = join(kept, readdirSync(kept)[0] as string);
    expect(readFileSync(join(copy, 'a.js'), 'utf8')).toBe(
      'function f(a) { const b = a, zq1 = b; return { b, c: zq1.c }; }',
    );
  });
});
