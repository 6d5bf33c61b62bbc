import { describe, expect, it } from 'vitest';
import { analyse, expectMarked } from '../../../../test/support/engine.js';

type Files = Record<string, string>;

/** The gravest verdict among the sinks for HTML, in the files whose names fit. */
async function verdictOf(files: Files, where = /./): Promise<string> {
  const { verdicts } = await analyse(files);
  const found = verdicts.filter(({ file, category }) => category === 'html' && where.test(file));
  return ['reached', 'undecided', 'cleared'].find((name) => found.some(({ verdict }) => verdict === name)) ?? 'none';
}

const flask = (reply: string, setUp = ''): string => `
from flask import Flask, render_template, request
from jinja2 import Environment, Template, select_autoescape
app = Flask(__name__)
${setUp}
@app.route('/')
def view():
    x = request.args['x']
    return ${reply}`;

describe('the render decides whether a template escapes', () => {
  const own = (name: string): string => `env.get_template('${name}').render(x=x)`;
  it.each([
    ['a.html', "render_template('a.html', x=x)", '', 'safe'],
    ['a.j2', "render_template('a.j2', x=x)", '', 'reached'],
    ['a.html.j2', "render_template('a.html.j2', x=x)", '', 'reached'],
    ['a.txt', "render_template('a.txt', x=x)", '', 'undecided'],
    ['a.j2', "render_template('a.j2', x=x)", 'app.jinja_env.autoescape = pick()', 'undecided'],
    ['a.html', own('a.html'), 'env = Environment()', 'reached'],
    ['a.j2', own('a.j2'), 'env = Environment(autoescape=True)', 'safe'],
    ['a.html', own('a.html'), 'env = Environment(autoescape=select_autoescape())', 'safe'],
    ['a.j2', own('a.j2'), "env = Environment(autoescape=select_autoescape(['html']))", 'reached'],
    ['a.j2', own('a.j2'), "env = Environment(autoescape=select_autoescape(['j2']))", 'safe'],
    ['a.html', own('a.html'), 'env = Environment(autoescape=pick())', 'undecided'],
    ['a.html', "Template('<p>{{ x }}</p>').render(x=x)", '', 'reached'],
  ])('%s by %s after "%s" is %s', async (name, reply, setUp, expected) => {
    const verdict = await verdictOf({ 'app.py': flask(reply, setUp), [`templates/${name}`]: '<p>{{ x }}</p>' });
    expect(verdict.replace(/cleared|none/, 'safe')).toBe(expected);
  });

  it.each([
    ["['autoescape' => false]", 'reached'],
    ['[]', 'none'],
  ])('Twig with the options %s is %s', async (options, expected) => {
    const page = `<?php $twig = new \\Twig\\Environment($loader, ${options}); echo $twig->render('a.twig', ['x' => $_GET['x']]);`;
    expect(await verdictOf({ 'a.php': page, 'templates/a.twig': '<p>{{ x }}</p>' }, /twig/)).toBe(expected);
  });

  it('does not clear what Handlebars compiled with options', async () => {
    const reply = "res.send(require('handlebars').compile('<p>{{x}}</p>', { noEscape: true })({ x: req.query.x }))";
    expect(await verdictOf({ 'a.js': `require('express')().get('/', (req, res) => ${reply});` })).not.toBe('cleared');
  });
});

describe('escaped output is judged for its place', () => {
  const express = (name: string): Files => ({
    'app.js': `require('express')().get('/', (req, res) => res.render('${name}', { x: req.query.x }));`,
  });
  const spring: Files = {
    'A.java': `import org.springframework.web.bind.annotation.*; import org.springframework.ui.Model;
@org.springframework.stereotype.Controller class A {
  @GetMapping("/") String a(@RequestParam String x, Model model) { model.addAttribute("x", x); return "a"; } }`,
  };
  const rails: Files = {
    'config/routes.rb': "Rails.application.routes.draw do\n  get '/a', to: 'a#show'\nend\n",
    'app/controllers/a_controller.rb': 'class AController < ActionController::Base\n  def show\n  end\nend\n',
  };
  const sinatra: Files = { 'app.rb': "require 'sinatra'\nset :erb, escape_html: true\nget '/' do\n  erb :a\nend\n" };
  const laravel: Files = {
    'routes/web.php': "<?php Route::get('/', function () { return view('a', ['x' => request('x')]); });",
  };
  const razor: Files = {
    'AController.cs': `using Microsoft.AspNetCore.Mvc;
public class AController : Controller { [HttpGet("/")] public IActionResult Show(string x) { ViewBag.X = x; return View(); } }`,
  };

  describe.each<[string, string, Files]>([
    ['templates/a.html', '{{ x }}', { 'app.py': flask("render_template('a.html', x=x)") }],
    ['views/a.ejs', '<%= x %>', express('a')],
    ['views/a.hbs', '{{x}}', express('a')],
    ['templates/a.ftlh', '${x}', spring],
    ['templates/a.vm', '$esc.html($x)', spring],
    ['a.jsp', '<c:out value="${param.x}"/>', {}],
    ['app/views/a/show.html.erb', '<%= params[:x] %>', rails],
    ['views/a.erb', '<%= params[:x] %>', sinatra],
    ['resources/views/a.blade.php', '{{ $x }}', laravel],
    ['Views/A/Show.cshtml', '@ViewBag.X', razor],
  ])('%s', (path, tag, files) => {
    it('is a flaw in a link, a bare attribute, a handler and a script, and no sink elsewhere', async () => {
      const lines = [
        '<a href="§">a</a>',
        '<input value=§ >',
        `<p onclick="go('§')">a</p>`,
        '<script>var a = § ;</script>',
        '<a title="§" href="/a?b=§">§</a>',
      ];
      const { verdicts } = await analyse({ ...files, [path]: lines.join('\n').replaceAll('§', () => tag) });
      const found = verdicts.filter(({ file }) => file === path).map(({ line, verdict }) => `${line} ${verdict}`);
      expect(found).toEqual(['1 reached', '2 reached', '3 reached', '4 reached']);
    });
  });

  it.each<[string, string, Files, string]>([
    [
      'templates/a.html',
      '<p data-a="{{ x|tojson }}">',
      { 'app.py': flask("render_template('a.html', x=x)") },
      'reached',
    ],
    [
      'templates/a.html',
      "<p data-a='{{ x|tojson }}'>",
      { 'app.py': flask("render_template('a.html', x=x)") },
      'cleared',
    ],
    ['app/views/a/show.html.erb', '<p title="<%= sanitize params[:x] %>">', rails, 'reached'],
    ['app/views/a/show.html.erb', '<p title="<%= strip_tags(params[:x]) %>">', rails, 'reached'],
    ['app/views/a/show.html.erb', '<p><%= sanitize params[:x] %></p>', rails, 'none'],
    ['views/a.pug', 'a(href=x) go', express('a'), 'reached'],
    ['views/a.pug', "a(href='/a?b=' + x, title=x) go", express('a'), 'none'],
    ['views/a.pug', 'script.\n  var a = #{x};', express('a'), 'reached'],
    ['templates/a.html', '<a th:href="${x}">a</a>', spring, 'reached'],
    ['templates/a.html', '<a th:href="@{/a(b=${x})}" th:title="${x}">a</a>', spring, 'none'],
  ])('%s with %s', async (path, page, files, expected) => {
    expect(await verdictOf({ ...files, [path]: page }, /\.(pug|html)/)).toBe(expected);
  });

  it.each([
    ['var a = {{ x|tojson }};', 'cleared'],
    ['var a = "{{ x|escapejs }}";', 'cleared'],
    ['p.innerHTML = "Hi " + {{ x|tojson }};', 'undecided'],
    ['p.innerHTML = {{ x|tojson|safe }};', 'undecided'],
    ['window.location = {{ x|tojson }};', 'undecided'],
    ['eval("{{ x|escapejs }}");', 'undecided'],
  ])('the script %s is %s', async (script, expected) => {
    const files = {
      'app.py': flask("render_template('a.html', x=x)"),
      'templates/a.html': `<script>${script}</script>`,
    };
    expect(await verdictOf(files, /a\.html/)).toBe(expected);
  });
});

it("Laravel's link helpers add nothing of their own, and keep a whole address", () =>
  expectMarked({
    'routes/web.php': `<?php
Route::get('/a', function (Illuminate\\Http\\Request $r) { return view('a', ['q' => $r->input('q')]); });
Route::get('/b', function (Illuminate\\Http\\Request $r) { return redirect(asset($r->input('q'))); }); // flaw: open-redirect`,
    'resources/views/a.blade.php': `<a href="{{ url('/x') }}"> <!-- cleared -->
<a href="{{ url('/x/' . $q) }}"> <!-- cleared -->
<a href="{{ URL::to('/x') }}"> <!-- cleared -->
<a href="{{ url($q) }}"> <!-- flaw: cross-site-scripting -->
<a href="{{ url()->previous() }}"> <!-- undecided -->
{!! csrf_field() !!} <!-- cleared -->`,
  }));
