// "Not HTML" and "other receiver" are claims too.
import { test } from 'vitest';
import { expectMarked } from '../../../../test/support/engine.js';
import { expectVerdicts, javascript, python } from '../../../../test/support/verdict-tables.js';

test('a response is cleared by its type only if that is known to be no page', async () => {
  await expectVerdicts(
    python,
    `
    undecided flask.Response(json.dumps({'a': x}))
    cleared   flask.Response(json.dumps({'a': x}), mimetype='application/json')
    undecided flask.Response(x, mimetype=mimetypes.guess_type(x)[0])`,
  );
  await expectVerdicts(
    javascript,
    `
    undecided new Response(x, { headers: { 'Content-Type': req.query.type } });
    reached   new Response('<svg>' + x, { headers: { 'Content-Type': 'image/svg+xml' } });`,
  );
  await expectMarked({
    'main.rs': `use actix_web::{get, web::Path, HttpResponse};
#[get("/{x}")] async fn page(x: Path<String>) {
  HttpResponse::Ok().content_type(mime::TEXT_HTML).body(format!("<p>{x}")); // flaw: cross-site-scripting
  HttpResponse::Ok().content_type(mime_guess::from_path(&*x).first_or_octet_stream()).body(x.clone()); // undecided
  HttpResponse::Ok().content_type("text/plain").body(x.clone()); // cleared
}`,
  });
});

test("a method that a library's rules leave out may still be a sink", () =>
  expectVerdicts(
    javascript,
    `
    reached   new (require('bun:sqlite').Database)('a').query('select ' + x);
    undecided new (require('better-sqlite3'))('a').execute('select ' + x);`,
  ));
