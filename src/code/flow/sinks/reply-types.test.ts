// A reply's first type clears nothing once it may get another.
import { test } from 'vitest';
import { expectMarked } from '../../../../test/support/engine.js';
import { expectVerdicts, go, java, javascript, php, python } from '../../../../test/support/verdict-tables.js';

test('a reply that is made as plain text may be given another type afterwards', async () => {
  const reply = `flask.Response(x, mimetype='text/plain')`;
  const hook = (line: string) => ({ 'hook.py': `def finish(reply, wanted):\n    ${line}\n` });
  await expectVerdicts(python, `undecided ${reply}`, hook(`reply.headers['Content-Type'] = wanted`));
  await expectVerdicts(python, `undecided ${reply}`, hook(`reply.mimetype = 'text/html'`));
  await expectVerdicts(python, `cleared ${reply}`, hook(`reply.mimetype = 'text/csv'`));
});

test('every type that a reply is given counts, and no other header does', async () => {
  await expectVerdicts(
    javascript,
    `
    open    res.type('text/plain'); if (req.query.t) res.type(req.query.t); res.send(x);
    open    res.set('Link', '</feed.json>'); res.send('<p>' + x);
    open    res.writeHead(200, { 'Content-Type': 'text/html', 'X-Export': 'a.csv' }); res.end('<p>' + x);
    open    res.type('txt'); res.set(req.query.headers); res.send(x);
    cleared res.type('txt'); res.set('X-Content-Type-Options', 'nosniff'); res.send(x);`,
  );
  await expectVerdicts(
    go,
    `
    open    w.Header().Set("Content-Type", "text/plain"); w.Header().Set("Content-Type", x); fmt.Fprint(w, x)
    open    w.Header().Set("Content-Type", "text/plain"); w.Header().Del("Content-Type"); fmt.Fprint(w, x)
    cleared w.Header().Set("Content-Type", "text/plain"); fmt.Fprint(w, x)`,
  );
  await expectVerdicts(
    java,
    `
    open    res.setContentType("text/plain"); res.setHeader("Content-Type", x); res.getWriter().write(x);
    open    res.setContentType("text/plain"); res.getWriter().write(x); res.setContentType(x);
    cleared res.setContentType("text/plain"); res.setHeader(org.springframework.http.HttpHeaders.ETAG, x); res.getWriter().write(x);`,
  );
  await expectVerdicts(
    php,
    `open new Symfony\\Component\\HttpFoundation\\Response($x, 200, ['Content-Type' => $_GET['t'] ?? 'text/plain']);`,
  );
});

test('an object is no safe type in a reply that may be a page', async () => {
  await expectVerdicts(
    javascript,
    `
    open    res.set('Content-Type', 'text/html'); res.send({ x });
    open    res.type(req.query.t); res.send([x]);
    cleared res.type('html'); res.send({ count: Number(x) });
    cleared res.send({ x });`,
  );
  const reply = `flask.make_response({'a': x})`;
  await expectVerdicts(python, `open ${reply}.headers.set('Content-Type', 'text/html')`);
  await expectVerdicts(python, `cleared ${reply}.headers.set('Content-Type', 'text/csv')`);
});

test('a helper that marks text as safe, or makes a link of it, is a sink', async () => {
  await expectVerdicts(javascript, `reached const hbs = require('hbs'); new hbs.SafeString('<b>' + x);`);
  await expectMarked({
    'app/controllers/pages_controller.rb': `class PagesController < ActionController::Base
  def show
    @next = params[:next]
  end
end`,
    'app/views/pages/show.html.erb': `<% link = content_tag(:a, 'Next', href: @next) # flaw: cross-site-scripting
%>`,
  });
});
