// A sink is more than the one value that its rule names: options, earlier settings and the program behind it count too.
import { test } from 'vitest';
import { expectMarked } from '../../../../test/support/engine.js';
import { expectVerdicts, go, java, javascript, php, python, ruby } from '../../../../test/support/verdict-tables.js';

test('a safe option counts only on every path, and in time', async () => {
  const parser = 'DocumentBuilderFactory f = DocumentBuilderFactory.newInstance();';
  const parse = 'f.newDocumentBuilder().parse(req.getInputStream());';
  await expectVerdicts(
    java,
    `
    cleared   ${parser} f.setFeature(DOCTYPE, true); ${parse}
    undecided ${parser} if (on) f.setFeature(DOCTYPE, true); ${parse}
    undecided ${parser} f.setFeature(DOCTYPE, on ? true : false); ${parse}
    reached   ${parser} f.setFeature(DOCTYPE, true); f.setFeature(DOCTYPE, false); ${parse}
    reached   ${parser} f.setFeature(DOCTYPE, true); f.setXIncludeAware(true); ${parse}
    undecided ${parser} DocumentBuilder b = f.newDocumentBuilder(); f.setFeature(DOCTYPE, true); b.parse(req.getInputStream());`,
  );
  await expectVerdicts(
    javascript,
    `
    cleared   res.type('text/plain'); res.send('a' + x);
    open      res.type('text/plain'); if (lib.on) res.type('html'); res.send('a' + x);`,
  );
  await expectVerdicts(
    go,
    `
    cleared   w.Header().Set("Content-Type", "text/plain"); w.WriteHeader(404); fmt.Fprintf(w, "<p>%s", x)
    reached   w.WriteHeader(404); w.Header().Set("Content-Type", "text/plain"); fmt.Fprintf(w, "<p>%s", x)`,
  );
  await expectVerdicts(
    python,
    `
    undecided flask.Response('<a title="' + html.escape(x, quote=bool(os.getpid())) + '">')
    cleared   flask.Response('<a title="' + html.escape(x, quote=True) + '">')`,
  );
});

test('a quoted word is still read by its program', () =>
  expectVerdicts(
    python,
    `
    cleared   os.system('ls -l ' + shlex.quote(x))
    cleared   os.system('report > ' + shlex.quote(x))
    undecided os.system('awk ' + shlex.quote(x))
    undecided os.system('git clone ' + shlex.quote(x))
    undecided os.system('mysql -e ' + shlex.quote('select ' + x))
    undecided os.system('echo ' + shlex.quote(x) + ' | sh')
    cleared   os.system('echo ' + shlex.quote(x) + ' | wc')
    cleared   re.fullmatch('[a-z]+', x) and os.system('git checkout ' + x)
    undecided re.fullmatch('[a-z-]+', x) and os.system('git checkout ' + x)
    cleared   re.fullmatch('[a-z-]+', x) and os.system('git checkout -- ' + x)
    undecided os.system('eval $JOB')
    cleared   os.system('ls $HOME')`,
  ));

test('options that input chooses', async () => {
  await expectVerdicts(
    javascript,
    `
    reached   axios.get('/status', { baseURL: x });
    cleared   axios.get('https://a.test/', { params: { url: 'a' }, timeout: 1 });
    cleared   axios.post('https://a.test/', { url: x });
    reached   require('http').get({ host: 'a.test', ...req.body });
    reached   res.sendFile('a.txt', { root: x });
    undecided res.sendFile(x, { root: '/' });
    cleared   res.sendFile(x, { root: '/srv' });
    undecided exec('make', { env: { ...process.env, ...req.body } });
    cleared   exec('make', { env: { NAME: x } });
    undecided spawn('ls', [], req.body.options);`,
  );
  await expectVerdicts(
    python,
    `
    reached   requests.get('https://a.test/', proxies={'https': x})
    open      requests.get('https://a.test/', **request.json)
    open      httpx.Client(base_url=x).get('/status')
    cleared   requests.get('https://a.test/', params=request.json)`,
  );
  await expectVerdicts(
    java,
    `
    reached   List<String> l = new ArrayList<>(); ProcessBuilder b = new ProcessBuilder(l); l.add("sh"); l.add("-c"); l.add(x); b.start();
    reached   ProcessBuilder b = new ProcessBuilder(); b.command().addAll(List.of("sh", "-c", x)); b.start();
    undecided http.getForObject("http://{host}/status", String.class, x);
    cleared   http.getForObject("http://a.test/{id}", String.class, x);`,
  );
  await expectVerdicts(
    go,
    `
    undecided c := exec.Command("make"); c.Env = append(c.Env, x); c.Run()
    cleared   c := exec.Command("make"); c.Env = append(c.Env, "NAME="+x); c.Run()
    reached   q, _ := http.NewRequest("GET", "https://a.test/", nil); q.URL.Host = x
    undecided http.Redirect(w, r, r.URL.Path+"/", 302)`,
  );
});

test('a bound value is not always apart from the query', () =>
  expectVerdicts(
    javascript,
    `
    cleared   db.query('SELECT 1 FROM t WHERE a = ?', [req.params.a]);
    cleared   db.execute('SELECT 1 FROM t WHERE a = ?', [x]);
    undecided db.query('SELECT 1 FROM t WHERE a = ?', [x]);
    undecided db.query("SELECT 1 FROM t WHERE a = '?'", [req.params.a]);
    undecided db.query('EXEC(?)', [req.params.a]);
    reached   db.query('SELECT 1 FROM t ORDER BY ?', [mysql.raw(x)]);
    reached   lib.collection('a').find({ $where: require('mongo-sanitize')(x) });
    cleared   lib.collection('a').find({ a: require('mongo-sanitize')(x) });`,
  ));

test('escaping ends where the text is decoded, moved or read again', async () => {
  await expectVerdicts(
    javascript,
    String.raw`
    undecided res.send('<p>' + Buffer.from(esc(x), 'base64'));
    undecided res.send('<p>' + JSON.parse('"' + esc(x) + '"'));
    open      res.send('<p>' + lib.plain(require('xss')(lib.a + x)));
    reached   res.send('<p>a</p><a href="' + esc(x) + '">');
    reached   res.send('<script src="/' + esc(x) + '"></script>');
    undecided res.send('<a href="{u}">'.replace(/{(\w+)}/g, () => esc(x)));
    undecided res.send('<script>el.innerHTML = ' + require('serialize-javascript')(x) + '</script>');
    undecided res.send('<meta http-equiv="refresh" content="0;url=' + esc(x) + '">');`,
  );
  await expectVerdicts(
    python,
    `
    undecided flask.Response(string.Template('<a href="$u">').substitute(u=html.escape(x)))
    undecided flask.Response(html.escape(x).encode().decode('unicode_escape'))`,
  );
  await expectVerdicts(
    php,
    `
    undecided echo strtr('<a href="{u}">', ['{u}' => htmlspecialchars($x)]);
    undecided echo iconv('UTF-8', 'ASCII//TRANSLIT', htmlspecialchars($x));
    reached   echo stripcslashes(htmlspecialchars($x));
    undecided include basename($x);`,
  );
  await expectVerdicts(
    go,
    `
    reached   _ = template.JS(html.EscapeString(x))
    reached   _ = template.URL(html.EscapeString(x))
    cleared   _ = template.HTML(html.EscapeString(x))
    reached   s, _ := strconv.Unquote(html.EscapeString(x)); fmt.Fprint(w, "<p>"+s)
    undecided fmt.Fprint(w, strings.NewReplacer("{u}", html.EscapeString(x)).Replace("<a href='{u}'>"))`,
  );
  await expectVerdicts(java, 'open res.getWriter().print(Jsoup.parse(Jsoup.clean(x, Safelist.none())).text());');
  await expectVerdicts(ruby, `reached halt 200, '<a href="%{u}">' % { u: CGI.escapeHTML(x) }`);
});

test('a constant may be replaced under a name that is computed', async () => {
  await expectVerdicts(
    javascript,
    `open const o = { line: 'ls' }; require('lodash').set(o, req.body.k, x); exec(o.line);`,
  );
  await expectVerdicts(php, `undecided $line = 'ls'; include getenv('A'); system($line);`);
  await expectMarked({
    'app.py': `import os, flask
app = flask.Flask('a')
class Job:
    line = 'ls'
@app.post('/a')
def a():
    job = Job()
    for name, value in flask.request.json.items(): setattr(job, name, value)
    os.system(job.line)  # flaw: command-injection
@app.post('/b')
def b():
    job = Job()
    job.__dict__ = flask.request.json
    os.system(job.line)  # flaw: command-injection
`,
  });
});

test('a fixed command may run a file that its request wrote', async () => {
  await expectVerdicts(
    python,
    `
    undecided [open("/tmp/job.sh", "w").write(x), os.system("sh /tmp/job.sh")]
    undecided [open("job.sh", "w").write(x), subprocess.run(["sh", "./job.sh"])]
    cleared   [open("/tmp/log", "w").write(x), os.system("sh /srv/job.sh")]`,
  );
  await expectVerdicts(
    javascript,
    `
    undecided fs.writeFileSync('/tmp/job.sh', x); exec('bash </tmp/job.sh');
    cleared   exec('bash </tmp/job.sh');`,
  );
  await expectVerdicts(php, `undecided file_put_contents('/tmp/job.sh', $x); system('sh /tmp/job.sh');`);
});
