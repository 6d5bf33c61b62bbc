// A defence holds of the text as it was. What is done to it afterwards, or stands beside it, can end that.
import { expect, test } from 'vitest';
import { analyse } from '../../../../test/support/engine.js';
import { expectVerdicts, go, java, javascript, php, python, ruby } from '../../../../test/support/verdict-tables.js';
import { parseText } from '../../syntax/parse.js';

test('JavaScript', () =>
  expectVerdicts(
    javascript,
    `
    undecided const u = new URL(x); if (u.origin === 'https://a.test') res.redirect(u.pathname);
    cleared   const u = new URL(x); if (u.origin === 'https://a.test') res.redirect(u.href);
    undecided exec('echo ' + quote([x]).slice(0, 50));
    cleared   exec('echo ' + quote([x.slice(0, 50)]));
    undecided res.send('<img alt="X">'.replace('X', esc(x)));
    cleared   res.send('<img alt="X">'.replace('X', encodeURIComponent(x)));
    open      const re = /[^a-z]/g; re.test(lib.a); if (re.test(x)) return; exec('id ' + x);
    undecided const [a, b] = [req.params.a, req.params.b]; if (!a.includes('..') && !b.includes('..')) fs.readFileSync('/srv/' + a + '.' + b);
    open      exec('$(echo ' + quote([x]) + ')');
    open      exec('ls # ' + quote([x]));
    reached   res.send('<div x-data="' + esc(x) + '">');
    undecided exec('node a.js', { env: { NODE_OPTIONS: x } });
    undecided exec('make', { cwd: x });
    cleared   const p = req.body.list; if (p[0] === 'ok') exec(p[0]);
    open      const p = req.query.a.split(','); if (p[0] === 'ok') exec(p.reverse()[0]);
    open      const p = req.query.a.split(','); if (p[0] === 'ok') { p.shift(); exec(p[0]); }
    open      const p = req.body.list; if (p[0] === 'ok') { p.sort(); exec(p[0]); }
    open      const p = req.body.list; if (p[0] === 'ok') { p.splice(0, 1); exec(p[0]); }
    open      const p = req.body.list; if (p[1] === 'ok') { p.unshift('a'); exec(p[1]); }
    open      const p = req.body.list; const a = p[0]; p.shift(); if (p[0] === 'ok') exec(a);
    open      const p = req.query.a.split(','); const o = { a: p[0] }; p.reverse(); if (p[0] === 'ok') exec(o.a);
    open      const p = req.query.a.split(','); const a = p.shift(); if (p[0] === 'ok') exec(a);
    cleared   const p = req.body.list; const a = p[0]; p.shift(); if (a === 'ok') exec(a);
    undecided res.redirect(path.normalize('/app/' + x));
    cleared   res.redirect('/app/' + x);`,
  ));

test('Python', () =>
  expectVerdicts(
    python,
    `
    undecided os.system('echo ' + shlex.quote(x).strip("'"))
    undecided os.system(('echo ' + shlex.quote(x) + ' {}').format('a'))
    open      x.startswith('/app/') and redirect(x.removeprefix('/app/'))
    cleared   x.startswith('/app/') and redirect(x)
    undecided '..' in x or x.startswith('/') or open(os.path.join('/srv', x.strip()))
    cleared   '..' in x or x.startswith('/') or open(os.path.join('/srv', x))
    undecided '..' in x or x.startswith('/') or open(os.path.expanduser(x))
    open      (p := x.split(','))[0] == 'ok' and (p.pop(0), os.system(p[0]))
    open      (p := x.split(','))[0] == 'ok' and (p.reverse(), os.system(p[0]))
    undecided flask.Markup('<a href="{}">').format(x)
    cleared   flask.Markup('<b title="{}">{}</b>').format(x, x)`,
  ));

test('Ruby', () =>
  expectVerdicts(
    ruby,
    String.raw`
    reached   s = x.shellescape; s.concat(params[:b]); system("echo #{s}")
    undecided s = x.shellescape; s.delete!('a'); system("echo #{s}")
    cleared   s = x.shellescape; system("echo #{s}")
    undecided system("echo '#{x.gsub("'", "'\\''")}'")
    undecided system('make', chdir: x)
    open      p = x.split(','); if p[0] == 'ok' then p.shift; system(p[0]) end
    open      p = x.split(','); if p[0] == 'ok' then p.reverse!; system(p[0]) end
    open      p = x.split(','); a = p[0]; p.shift; system(a) if p[0] == 'ok'
    reached   out = []; out<<x; system(out.join(' '))`,
  ));

test('PHP', () =>
  expectVerdicts(
    php,
    `
    undecided system('echo ' . trim(escapeshellarg($x), "'"));
    open      $p = explode(',', $x); if ($p[0] === 'ok') { array_shift($p); system($p[0]); }
    open      $p = $_GET['list']; if ($p[0] === 'ok') { sort($p); system($p[0]); }
    open      $p = $_GET['list']; $a = $p[0]; array_shift($p); if ($p[0] === 'ok') system($a);
    open      $p = $_GET['list']; $a = $p[0]; sort($p); if ($p[0] === 'ok') system($a);
    cleared   system('echo ' . trim(escapeshellarg($x)));
    undecided system(sprintf('echo %.20s', escapeshellarg($x)));
    undecided echo '<a title="' . filter_var($x, FILTER_SANITIZE_STRING, FILTER_FLAG_NO_ENCODE_QUOTES) . '">';`,
  ));

test('Go', () =>
  expectVerdicts(
    go,
    `
    undecided http.Redirect(w, r, "/app/"+x, 302)
    cleared   http.Redirect(w, r, "/app?q="+x, 302)
    undecided c := exec.Command("make"); c.Dir = x; c.Run()
    undecided c := exec.Command("make"); c.Env = append(c.Env, "BASH_ENV="+x); c.Run()`,
  ));

test('Java', () => {
  const parser = 'DocumentBuilderFactory f = DocumentBuilderFactory.newInstance();';
  const noEntities = ['general', 'parameter']
    .map((kind) => `f.setFeature("http://xml.org/sax/features/external-${kind}-entities", false);`)
    .join(' ');
  const parse = 'f.newDocumentBuilder().parse(req.getInputStream());';
  return expectVerdicts(
    java,
    `
    undecided ${parser} ${noEntities} ${parse}
    cleared   ${parser} ${noEntities} f.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false); ${parse}
    undecided ${parser} f.setFeature(DOCTYPE, true); f.newDocumentBuilder().parse(x);
    reached   StringBuilder s = new StringBuilder(org.owasp.encoder.Encode.forHtml(x)); s.insert(0, "<a href='"); res.getWriter().write(s + "'>");`,
  );
});

test('code that hides in a Java comment, or stands on a line of Pug, is not passed over', async () => {
  const { sinks } = await analyse({ 'page.pug': '- eval(code)\n' });
  expect(sinks.map(({ category }) => category)).toEqual(['code']);
  const faultsIn = async (comment: string) => (await parseText('java', `class A { ${comment}\n }`)).faults;
  expect(await faultsIn('// \\u000a static { run(); }')).toHaveLength(1);
  expect(await faultsIn('// \\u00e9')).toEqual([]);
});
