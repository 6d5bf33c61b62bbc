import { expect, test } from 'vitest';
import { analyse, expectMarked } from '../../../../test/support/engine.js';

const EXPRESS = `const app = require('express')();
const Order = require('mongoose').model('Order', schema);
function requireAuth(req, res, next) { return req.user ? next() : res.sendStatus(401); }
`;
const check = (files: Record<string, string>) => expectMarked(files, { ignore: /nosql/ });

test('a route that lacks the guard of its siblings is reported, with one of them as evidence', async () => {
  const { flaws } = await check({
    'app.js': `${EXPRESS}
app.get('/orders', requireAuth, (req, res) => res.json([]));
app.post('/orders', requireAuth, (req, res) => res.json([]));
app.delete('/orders', async (req, res) => res.json(await Order.deleteMany({}))); // flaw: missing-authentication
app.get('/health', (req, res) => res.json({}));`,
  });
  expect(flaws[0]?.path[0]).toMatchObject({ line: 5, note: 'GET /orders is guarded' });
});

test('GET changes no data in a branch that only another method takes', async () => {
  const view = (name: string, body: string): string =>
    `@app.route('/${name}', methods=['GET', 'POST'])\ndef ${name}():\n${body}\n`;
  const { flaws } = await analyse({
    'app.py': `from flask import Flask, request
from flask_login import login_required
app = Flask(__name__)
@app.get('/mine')
@login_required
def mine(): return ''
${view('branch', `    if request.method == 'POST' and request.form:\n        db.session.commit()`)}
${view('early', `    if request.method in ('GET', 'HEAD'):\n        return ''\n    db.session.commit()`)}
${view('sent', `    if form.validate_on_submit():\n        db.session.commit()`)}
${view('always', `    if request.method == 'POST' or request.args:\n        db.session.commit()`)}`,
  });
  expect(flaws.flatMap(({ message }) => /(\w+ \S+) changes data/.exec(message)?.[1] ?? []).sort()).toEqual([
    'GET /always',
    'POST /branch',
    'POST /early',
    'POST /sent',
  ]);
});

test('a guard on the router covers its routes, and a project with no accounts needs none', async () => {
  const remove = `app.delete('/orders', async (req, res) => res.json(await Order.deleteMany({})));`;
  await check({
    'app.js': `${EXPRESS}app.use(requireAuth);\napp.get('/orders', (req, res) => res.json([]));\n${remove}`,
  });
  await check({ 'app.js': EXPRESS + remove });
});

test('a record chosen by the request must be tied to the caller', async () => {
  await check({
    'app.js': `${EXPRESS}app.use(requireAuth);
app.get('/a/:id', async (req, res) => {
  res.json(await Order.findById(req.params.id)); // flaw: missing-owner-check
});
app.get('/b/:id', async (req, res) => {
  res.json(await Order.findOne({ _id: req.params.id, owner: req.user.id }));
});
app.get('/c/:id', async (req, res) => {
  const order = await Order.findById(req.params.id);
  if (order.owner !== req.user.id) return res.sendStatus(404);
  res.json(order);
});
app.get('/d/:id', requireRole('clerk'), async (req, res) => res.json(await Order.findById(req.params.id)));
function requireRole(role) { return (req, res, next) => (req.user.role === role ? next() : res.sendStatus(403)); }`,
    'views.py': `
from flask import Flask
from flask_login import current_user, login_required
from models import Note
app = Flask(__name__)
@app.route('/notes/<int:note_id>')
@login_required
def show(note_id):
    return {'text': Note.query.get_or_404(note_id).text}  # flaw: missing-owner-check
@app.route('/mine/<int:note_id>')
@login_required
def mine(note_id):
    return {'text': Note.query.filter_by(id=note_id, owner=current_user).first().text}`,
  });
});

test('a permission in the decorators of a class counts as an owner check', async () => {
  await check({
    'views.py': `
from flask import Flask
from flask.views import MethodView
app = Flask(__name__)
class Remove(MethodView):
    decorators = [login_required, requires(IsModerator)]
    def delete(self, note_id):
        Note.query.filter_by(id=note_id).delete()
class RemoveAny(MethodView):
    decorators = [login_required]
    def delete(self, note_id):
        Note.query.filter_by(id=note_id).delete()  # flaw: missing-owner-check
app.add_url_rule('/a/<note_id>', view_func=Remove.as_view('a'))
app.add_url_rule('/b/<note_id>', view_func=RemoveAny.as_view('b'))`,
  });
});

test('a login needs a limiter', async () => {
  const login = `app.post('/login', async (req, res) => res.json(await bcrypt.compare(req.body.password, (await Order.findOne({})).hash)));`;
  await check({ 'app.js': `${EXPRESS}${login} // flaw: login-without-rate-limit` });
  await check({ 'app.js': `${EXPRESS}app.use(require('express-rate-limit')({ limit: 5 }));\n${login}` });
});

test('a form that trusts a session cookie needs a CSRF defence', async () => {
  const form = `app.post('/orders', requireAuth, (req, res) => Order.create({ owner: req.session.userId }));`;
  await check({ 'app.js': `${EXPRESS}${form} // flaw: csrf-protection-off` });
  await check({ 'app.js': `${EXPRESS}app.use(require('csurf')());\n${form}` });
});

test('many routes with no guard in sight are one finding', async () => {
  const routes = Array.from(
    { length: 8 },
    (_, index) => `app.delete('/kind${index}', async (req, res) => res.json(await Order.deleteMany({})));`,
  );
  const { flaws } = await check({
    'guarded.js': `${EXPRESS}app.get('/orders', requireAuth, (req, res) => res.json([]));`,
    'open.js': `${EXPRESS}${routes[0]} // flaw: missing-authentication\n${routes.slice(1).join('\n')}`,
  });
  expect(flaws[0]?.message).toContain('7 more routes');
});

test('a guard that requires a staff member counts as one', async () => {
  await check({
    'app.js': `${EXPRESS}const { staffMemberRequired } = require('guards');
app.get('/orders', requireAuth, (req, res) => res.json([]));
app.post('/orders', requireAuth, (req, res) => res.json([]));
app.delete('/orders', staffMemberRequired, async (req, res) => res.json(await Order.deleteMany({})));`,
  });
});

test('an owner check may lie in a service, and access may not rest on what the client says', async () => {
  await check({
    'app.js': `${EXPRESS}const orders = require('./orders');
app.get('/a/:id', requireAuth, async (req, res) => res.json(await orders.anyones(req.params.id, req.user)));
app.get('/b/:id', requireAuth, async (req, res) => res.json(await orders.own(req.params.id, req.user)));
app.get('/c', requireAuth, (req, res) => {
  if (req.cookies.role !== 'admin') return res.sendStatus(403); // flaw: client-controlled-access
  res.json([]);
});
app.get('/d', requireAuth, (req, res) => {
  if (req.signedCookies.role !== 'admin') return res.sendStatus(403);
  res.json([]);
});`,
    'orders.js': `const Order = require('orm');
exports.anyones = (id) => Order.findById(id); // flaw: missing-owner-check
exports.own = async (id, user) => { const order = await Order.findById(id); if (order.owner !== user.id) throw new Error('no'); return order; };`,
  });
});

test('a route behind a shared wrapper is reported where it is declared', () =>
  check({
    'wrap.js': 'module.exports = (handler) => (req, res, next) => handler(req, res).catch(next);',
    'app.js': `${EXPRESS}
const wrap = require('./wrap');
app.get('/orders', requireAuth, wrap(async (req, res) => res.json([])));
app.post('/orders', requireAuth, wrap(async (req, res) => res.json([])));
app.put('/orders', requireAuth, wrap(async (req, res) => res.json([])));
app.delete('/orders', wrap(async (req, res) => res.json(await Order.deleteMany({})))); // flaw: missing-authentication`,
  }));
