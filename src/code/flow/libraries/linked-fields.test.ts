import { test } from 'vitest';
import { expectVerdicts, go, javascript, php, ruby } from '../../../../test/support/verdict-tables.js';

const fixed = "const u = new URL('https://a.test/b');";

test('a change to one field of a URL shows in the others', () =>
  expectVerdicts(
    javascript,
    `
    open      ${fixed} u.host = x; axios.get(u.href);
    open      ${fixed} u.hostname = x; res.redirect(u.origin + '/a');
    open      ${fixed} u.search = x; exec('curl ' + u.href);
    open      ${fixed} u.search = x; exec('echo ' + u.searchParams.get('q'));
    open      ${fixed} u.host = lib.host(); axios.get(u.href);
    open      ${fixed} u.pathname = '/c'; u.href = x; exec('curl ' + u.pathname);
    open      ${fixed} const move = (to) => { to.host = x; }; move(u); axios.get(u.href);
    open      ${fixed} u[req.query.part] = x; axios.get(u.href);
    open      ${fixed} u.host = x; const { href } = u; axios.get(href);
    open      const u = new URL(x); if (u.hostname !== 'a.test') return; u.hostname = req.query.h; axios.get(u.href);
    cleared   ${fixed} u.host = 'b.test'; axios.get(u.href);
    cleared   ${fixed} const before = u.origin; u.host = x; axios.get(before + '/a');
    open      const t = new (require('thing'))(); t.host = 'a'; t.href = x; exec(t.host);
    cleared   const o = { a: 'ls' }; o.b = x; exec(o.a);`,
  ));

test('what is put into a member of a URL is in the URL', () =>
  expectVerdicts(
    javascript,
    `
    open      ${fixed} u.searchParams.set('q', x); res.send('<p>' + decodeURIComponent(u.search));
    open      ${fixed} u.searchParams.append('q', x); res.send('<p>' + decodeURIComponent(u.toString()));
    open      ${fixed} const { searchParams } = u; searchParams.set('q', x); exec(decodeURIComponent(\`curl \${u}\`));
    undecided ${fixed} u.searchParams.set('q', x); axios.get(u.toString());
    cleared   ${fixed} u.searchParams.set('q', 'a'); axios.get(u.href);`,
  ));

test('the same holds in other languages', async () => {
  await expectVerdicts(ruby, `open u = URI('https://a.test/b'); u.host = x; redirect u.origin`);
  await expectVerdicts(
    go,
    `open q, _ := http.NewRequest("GET", "https://a.test", nil); q.Header.Set("A", x); exec.Command("sh", "-c", fmt.Sprint(q)).Run()`,
  );
  await expectVerdicts(
    php,
    `
    open      $e = new DOMElement('p'); $e->nodeValue = $x; system($e->textContent);
    cleared   $o = new stdClass(); $o->a = 'ls'; $o->b = $x; system($o->a);`,
  );
});
