import { expect, test } from 'vitest';
import { analyse } from '../../../../test/support/engine.js';

test('a reason is true of its line', async () => {
  const { verdicts } = await analyse({
    'a.py': `import tornado.web, yaml
class Page(tornado.web.RequestHandler):
    def get(self):
        self.write({'a': self.get_argument('a')})
        self.write({'a': 1})
        yaml.load(self.get_argument('a'), Loader=yaml.SafeLoader)
tornado.web.Application([('/', Page)])`,
    'a.go': `package main
import ("fmt"; "io")
func usage(out io.Writer, text string) { fmt.Fprintln(out, text) }`,
    'a.js': `const { Hono } = require('hono');
new Hono().get('/', (c) => { c.req.query('a');
  pool.query('select 1'); });`,
  });
  expect(Object.fromEntries(verdicts.map(({ file, line, reason }) => [`${file}:${line}`, reason]))).toEqual({
    'a.py:4': expect.stringContaining('what varies is inside a list or an object'),
    'a.py:5': 'constant: the value is made of constants',
    'a.py:6': expect.stringContaining('the value does not reach a deserialiser'),
    'a.go:3': expect.stringMatching(/text.*not known whether what the call writes is sent as HTML/),
    'a.js:2': expect.stringMatching(/^other receiver/),
    'a.js:3': expect.stringMatching(/^constant/),
  });
});

test("a redirect has its library's name, and no other header is one", async () => {
  const { sinks, addedSinks, notSinks, flaws } = await analyse({
    'a.js': `const Koa = require('koa'); const VARY = 'Vary';
new Koa().use((ctx) => ctx.redirect(ctx.query.to));
require('http').createServer((req, res) => {
  res.setHeader('Access-Control-Allow-Origin', 'https://example.com');
  res.setHeader(VARY, req.headers.a);
  res.setHeader('Location', req.headers.a);
});`,
  });
  const listed = [...sinks, ...addedSinks].filter(({ id }) => !notSinks.includes(id));
  expect(listed.map(({ line, sink_symbol }) => [line, sink_symbol])).toEqual([
    [2, 'koa.Context.redirect'],
    [6, expect.stringContaining('setHeader')],
  ]);
  expect(flaws.map(({ line }) => line).sort()).toEqual([2, 6]);
});

test('what a handler returns casts no doubt on the call that is its last expression', async () => {
  const { verdicts } = await analyse({
    'config/routes.rb': `Rails.application.routes.draw do
  get '/a', to: 'notes#a'
  get '/b', to: 'notes#b'
end`,
    'app/controllers/notes_controller.rb': `class NotesController < ApplicationController
  def a
    redirect_to('/news')
  end
  def b
    redirect_to(params[:to])
  end
end`,
    'a.js': `require('express')().get('/', (req, res) => res.redirect('/news'));`,
  });
  expect(Object.fromEntries(verdicts.map(({ file, line, verdict }) => [`${file}:${line}`, verdict]))).toEqual({
    'app/controllers/notes_controller.rb:3': 'cleared',
    'app/controllers/notes_controller.rb:6': 'reached',
    'a.js:1': 'cleared',
  });
});

test('a reason claims no binding, cleaning or constant that its line lacks', async () => {
  const { verdicts } = await analyse({
    'a.php': `<?php $link = new mysqli(); mysqli_query($link, 'select 1');
$link->execute_query('select ?', [$_GET['a']]);
assert($_GET['a'] !== null);
$command = 'ls'; if (is_callable($command)) system($command);
$name = ''; is_callable($_GET['a'], true, $name); system($name);`,
    'a.rb': `class Note < ApplicationRecord; end
newest = Arel.sql('id desc')
Note.order(newest)`,
  });
  expect(Object.fromEntries(verdicts.map(({ file, line, reason }) => [`${file}:${line}`, reason]))).toEqual({
    'a.php:1': expect.stringMatching(/^constant/),
    'a.php:2': expect.stringMatching(/^parameterised/),
    'a.php:3': 'safe type: the value is true or false',
    'a.php:4': expect.stringMatching(/^constant/),
    'a.php:5': expect.stringMatching(/^input from _GET/),
    'a.rb:2': expect.stringMatching(/^constant/),
    'a.rb:3': 'safe type: the value is made by Arel.sql, which is judged on its own',
  });
});

const reasonsOf = async (files: Record<string, string>): Promise<Record<string, string>> =>
  Object.fromEntries((await analyse(files)).verdicts.map(({ file, line, reason }) => [`${file}:${line}`, reason]));

test("a Rails helper goes by its own name, and a form's menu is no query", async () => {
  expect(
    await reasonsOf({
      'config/routes.rb': `Rails.application.routes.draw { get '/', to: 'notes#index' }`,
      'app/controllers/notes_controller.rb': `class NotesController < ApplicationController
  def index; end
  def leave; redirect_to notes_path; end
end`,
      'app/views/notes/index.html.erb': `<%= raw notes_path %>
<%= form.select params[:field], choices %>
<%= f.select :kind, choices %><%= select :note, :kind, choices %>
<% notes.select(params[:columns]) %>`,
      'a.rb': `form.select :order, choices
form.select(columns)`,
    }),
  ).toEqual({
    'app/controllers/notes_controller.rb:3': expect.stringContaining('comes from notes_path()'),
    'app/views/notes/index.html.erb:1': expect.stringContaining('the helper or local notes_path'),
    'app/views/notes/index.html.erb:4': expect.stringMatching(/^input from/),
    'a.rb:2': expect.stringMatching(/^the value comes from/),
  });
});

test('a reason denies no caller, and invents no variable', async () => {
  expect(
    await reasonsOf({
      'a.jsx': `function Box({ html }) { return <div dangerouslySetInnerHTML={{ __html: html }} />; }
export const Page = () => <Box html="<b>a</b>" />;`,
      'go.html': '<p>{{ .title }}</p><script>{{range .servers}} add(); {{end}}</script>',
      'jinja.html': '{{ "{{ .title" }}{{ body | safe }}',
      'a.py': `import sqlalchemy.orm\nsqlalchemy.orm.Session().query(Bill).filter(1 == 2)`,
    }),
  ).toEqual({
    'a.jsx:1': 'the value comes from a parameter of Box, and the analysis did not trace what calls Box',
    'jinja.html:1': expect.stringMatching(/variable body, and the analysis did not trace what renders the template$/),
    'a.py:2': 'safe type: the value is a condition, and not text',
  });
});

test('exposed management endpoints are not called a debug mode', async () => {
  const { flaws } = await analyse({ 'application.properties': 'management.endpoints.web.exposure.include=*\n' });
  expect(flaws.map(({ title }) => title)).toEqual(['A debugging or diagnostic feature is on']);
});

test('a reason names the call that a value comes from, and says when it reads the disk', async () => {
  expect(
    await reasonsOf({
      'a.rb': `system(fetch_it)
def go = system("ls #{another(3)}")
system(
  File.read('a'))
system(ENV['A'])`,
      'a.js': `eval(
  require('fs').readFileSync('a'));`,
    }),
  ).toEqual({
    'a.rb:1': expect.stringContaining('comes from fetch_it()'),
    'a.rb:2': expect.stringContaining('comes from another()'),
    'a.rb:3': expect.stringContaining('reads from the disk'),
    'a.rb:4': expect.stringMatching(/^constant/),
    'a.rb:5': expect.stringContaining('set by whoever runs the program'),
    'a.js:1': expect.stringContaining('reads from the disk'),
    'a.js:2': expect.stringMatching(/^constant/),
  });
});

test("an array's search and a test's matcher are no queries", async () => {
  const { sinks, addedSinks, notSinks } = await analyse({
    'a.js': `function pick(users, id) { return users.find((user) => user.id === id); }
function first(models) { const isOn = (model) => model.on; return models.find(isOn); }
function search(collection, filter) { return collection.find(filter); }`,
    'a.rb': `expect { run }.to change { story.read }.from(false).to(true)
expect { run }.to change_record(story, :name).from('a')
select('a', from: 'group')
stories.from(table)`,
  });
  const listed = [...sinks, ...addedSinks].filter(({ id }) => !notSinks.includes(id));
  expect(listed.map(({ file, line }) => `${file}:${line}`).sort()).toEqual(['a.js:3', 'a.rb:4']);
});

test.each([
  ['from aiohttp import web', 'aiohttp.web.Request'],
  ['from fastapi import FastAPI', 'starlette.requests.Request'],
  ['from flask import Flask', 'flask.request'],
  ['from sanic import Sanic', 'sanic.Request'],
  ['from pyramid.config import Configurator', 'pyramid.request.Request'],
  ['import aiohttp, django', 'django.http.HttpRequest'],
])("after `%s`, a hook's request is that framework's", async (line, type) => {
  const reasons = await reasonsOf({ 'a.py': `${line}\ndef hook(request): eval(request.headers.get('A'))` });
  expect(reasons['a.py:2']).toContain(`input from ${type}.headers`);
});

test('a finding names call_user_func only where the line calls it', async () => {
  const { flaws } = await analyse({
    'a.php': `<?php
$_GET['a']('x');
call_user_func($_GET['b'], 'x');
call_user_func_array($_GET['c'], ['x']);`,
  });
  expect(Object.fromEntries(flaws.map(({ line, message }) => [line, /\((\w+)\)\.$/.exec(message)?.[1]]))).toEqual({
    2: 'variable_function',
    3: 'call_user_func',
    4: 'call_user_func_array',
  });
});

test('a reason blames no logger, renderer or absent script that the source rules out', async () => {
  expect(
    await reasonsOf({
      'a.php': `<?php use Illuminate\\Support\\Facades\\Log;
function remove($id) {
  $path = storage_path('a/' . $id);
  Log::info('Removing', ['path' => $path]);
  unlink($path . '.info');
}`,
      'a.vue': '<template><p v-for="item in items" v-html="item.icon"></p></template>',
      'a.svelte': '{#each items as item}{@html item.icon}{/each}',
      'a.go': `package main
import "os/exec"
func open(url string, isMac bool) {
  args := []string{"cmd", "/c", "start"}
  if isMac { args = []string{"open"} }
  exec.Command(args[0], append(args[1:], url)...).Run()
}`,
    }),
  ).toEqual({
    'a.php:5': expect.stringContaining('the parameter $id of remove'),
    'a.vue:1': 'the value comes from the template variable item',
    'a.svelte:1': 'the value comes from the template variable item',
    'a.go:6': expect.stringContaining('the analysis found no script in this call'),
  });
});
