import { describe, expect, it } from 'vitest';
import { expectMarked } from '../../../../test/support/engine.js';

const FLAW = '<!-- flaw: cross-site-scripting -->';
const flaskApp = (setUp = ''): string => `
from flask import Flask, render_template, request
app = Flask(__name__)
${setUp}
@app.route('/')
def view():
    text = request.args['a']
    return render_template('page.html', text=text, fixed='a', rows=[{'name': text, 'id': 1}], table={'a': text})`;

describe('Jinja and Django templates', () => {
  it('reports input that is written without escaping', () =>
    expectMarked({
      'app.py': flaskApp(),
      'templates/page.html': `
{{ text }} {{ text|upper }}
{{ text|safe }} ${FLAW}
{{ fixed|safe }} <!-- cleared -->
{{ text|e|safe }} <!-- cleared -->
{{ text|tojson|safe }} <!-- cleared -->
{{ missing|default(text)|safe }} ${FLAW}
{{ ('<b>' ~ text)|safe if text else '' }} ${FLAW}
{{ request.args.get('q')|safe }} ${FLAW}
{% for row in rows if row.id %}
  {{ row.id|safe }} <!-- cleared -->
  {{- row['name']|safe -}} ${FLAW}
{% else %}none{% endfor %}
{% for key, value in table.items() %}{{ value|safe }}{% endfor %} ${FLAW}
{% set copy = text %}{{ copy|safe }} ${FLAW}
{% autoescape false %}
  {{ text }} ${FLAW}
  {{ text|e }} <!-- cleared -->
{% endautoescape %}
{% macro bold(inner, size=1) %}{{ inner|safe }}{% endmacro %} ${FLAW}
{{ bold(text) }}
<a title={{ text }}> ${FLAW}
<a title="{{ text }}" href="/a?b={{ text }}">
<a href="{{ text }}"> ${FLAW}
<a onclick="go('{{ text }}')" href="{{ url_for('view', a=text)|safe }}"> ${FLAW}
<script>
  var quoted = "{{ text }}", data = {{ text|tojson }};
  var raw = "{{ text|safe }}"; ${FLAW.replace('<!--', '//')}
  var bare = {{ text }}; ${FLAW.replace('<!--', '//')}
  document.querySelector('p').innerHTML = 'A line that is long enough to show a shift.';
  document.title = 'a';
</script>
{# {{ text|safe }} #} {% raw %}{{ text|safe }}{% endraw %}`,
    }));

  it('follows includes, parents and imported macros', () =>
    expectMarked({
      'app.py': flaskApp(),
      'templates/page.html': `{% extends "base.html" %}{% from "macros.html" import badge %}{% import "macros.html" as ui %}
{% block body %}{% for row in rows %}{% include "parts/row.html" %}{% endfor %}{{ badge(text) }}{{ ui.note(text) }}{% endblock %}`,
      'templates/base.html': `{{ text|safe }} ${FLAW}\n{% block body %}{% endblock %}`,
      'templates/parts/row.html': `{{ row.name|safe }} ${FLAW}`,
      'templates/macros.html': `{% macro badge(label) %}{{ label|safe }}{% endmacro %} ${FLAW}
{% macro note(label) %}{{ label|safe }}{% endmacro %} ${FLAW}`,
    }));

  it("reads Django's filters and tags, and stored values", () =>
    expectMarked({
      'views.py': `
from django.db import models
from django.shortcuts import render
class Post(models.Model): pass
def view(request):
    return render(request, 'blog/page.html', {'q': request.GET['q'], 'posts': Post.objects.all()})`,
      'templates/blog/page.html': `{% load static %}
{{ q|default:"none"|safe }} ${FLAW}
{{ q|safe|force_escape }}
{% for post in posts reversed %}{{ post.body|safe }}{% empty %}{% endfor %} ${FLAW}
{% with q=q|lower %}{% autoescape off %}{{ q }}{% endautoescape %}{% endwith %} ${FLAW}
{% include "blog/part.html" with other=q %}
{% comment %}{{ q|safe }}{% endcomment %}`,
      'templates/blog/part.html': `{{ other|safe }} ${FLAW}`,
    }));

  it('reports plain outputs once the project turns escaping off', () =>
    expectMarked({
      'app.py': flaskApp('app.jinja_env.autoescape = False'),
      'templates/page.html': `{{ text }} ${FLAW}\n{{ text|e }}\n{% autoescape true %}{{ text }}{% endautoescape %}`,
    }));

  it('renders what a decorated aiohttp handler returns', () =>
    expectMarked({
      'app.py': `
import aiohttp_jinja2
from aiohttp import web
@aiohttp_jinja2.template('page.jinja2')
async def view(request):
    return {'name': request.query['name']}
app = web.Application()
aiohttp_jinja2.setup(app, autoescape=False)
app.router.add_get('/', view)`,
      'templates/page.jinja2': `{{ name }} ${FLAW}`,
    }));
});

it("a template on the server has none of a browser's globals", async () => {
  const { verdicts } = await expectMarked({
    'app.py': flaskApp(),
    'templates/page.html': `{{ self.title()|safe }} <!-- undecided -->
{{ location.hash|safe }} <!-- undecided -->
{% include 'part.html' with document=text %}`,
    'templates/part.html': `{{ document|safe }} ${FLAW}`,
  });
  expect(verdicts.find(({ file }) => file.endsWith('page.html'))?.reason).toContain('the template variable self');
});
