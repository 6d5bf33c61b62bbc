// What a template may be given, and where its output stands.
import { test } from 'vitest';
import { expectMarked } from '../../../../test/support/engine.js';

test('Express: variables that input overrides, and views that it names', () =>
  expectMarked({
    'app.js': `const app = require('express')();
app.get('/a', (req, res) => res.render('spread', { title: 'a', ...req.query }));
app.get('/b', (req, res) => res.render('assigned', Object.assign({ title: 'a' }, req.query)));
app.get('/c', (req, res) => { res.render('chosen', { note: 'a' }); res.render('other', { title: 'a' }); });
app.get('/d/:page', (req, res) => res.render(req.params.page, { note: req.query.note })); // flaw: path-traversal`,
    'views/spread.ejs': '<p><%- title %></p> <!-- flaw: cross-site-scripting -->',
    'views/assigned.ejs': '<p><%- title %></p> <!-- flaw: cross-site-scripting -->',
    'views/chosen.ejs': '<p><%- note %></p> <!-- flaw: cross-site-scripting -->',
    'views/other.ejs': '<p><%- title %></p> <!-- cleared -->',
  }));

test('Flask: a computed name, a keyword that cannot be overridden, and the inside of a tag', () =>
  expectMarked({
    'app.py': `from flask import Flask, request, render_template
app = Flask(__name__)
@app.route('/a')
def a(): return render_template('pages/about.html', note='a')
@app.route('/b/<page>')
def b(page): return render_template(f'pages/{page}.html', note=request.args['note'])
@app.route('/c')
def c(): return render_template('keyword.html', title='a', **request.args)
@app.route('/d')
def d(): return render_template('merged.html', **{'title': 'a', **request.args})
@app.route('/e')
def e(): return render_template('tag.html', extra=request.args['extra'])`,
    'templates/pages/about.html': '<p>{{ note|safe }}</p> <!-- flaw: cross-site-scripting -->',
    'templates/keyword.html': '<p>{{ title|safe }}</p> <!-- cleared -->',
    'templates/merged.html': '<p>{{ title|safe }}</p> <!-- flaw: cross-site-scripting -->',
    'templates/tag.html': `<input {{ extra }}> <!-- flaw: cross-site-scripting -->
<input {{ 'checked' if extra }}> <!-- cleared -->`,
  }));

test('percent-encoding does not hold in a javascript: address', () =>
  expectMarked({
    'page.php': `<a href="javascript:go('<?= rawurlencode($_GET['a']) ?>')">a</a> <!-- flaw: cross-site-scripting -->
<a onclick="go('<?= rawurlencode($_GET['a']) ?>')">a</a> <!-- cleared -->`,
  }));
