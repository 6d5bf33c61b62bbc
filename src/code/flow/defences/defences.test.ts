// Each line is a handler's body, after the verdict that its sinks must get: the worst of them, where it has several.
import { expect, test } from 'vitest';
import { analyse, expectMarked } from '../../../../test/support/engine.js';
import { expectVerdicts, go, javascript, lines, php, python } from '../../../../test/support/verdict-tables.js';

test('JavaScript: pages', () =>
  expectVerdicts(
    javascript,
    String.raw`
    cleared   res.send('<p title="' + esc(x) + '">' + esc(x));
    reached   res.send('<p title=' + esc(x) + '>');
    reached   res.send('<a href="' + esc(x) + '">');
    cleared   res.send('<a href="/find?q=' + esc(x) + '">');
    reached   res.send('<a onclick="go(\'' + esc(x) + '\')">');
    reached   res.send("<a title='" + encodeURIComponent(x) + "'>");
    reached   res.send('<script>a = ' + JSON.stringify(x) + '</script>');
    cleared   res.send('<script>a = ' + JSON.stringify(x).replace(/</g, '\\u003c') + '</script>');
    cleared   res.send('<script>a = ' + require('serialize-javascript')(x) + '</script>');
    cleared   res.send('<div>' + require('xss')(x) + '</div>');
    reached   res.send('<div title="' + require('sanitize-html')(x) + '">');
    undecided res.send(require('sanitize-html')(x, { allowedTags: false }));
    reached   res.send(x.replace(/<script>/gi, ''));
    reached   res.send(x.replace(/<[^>]*>/g, ''));
    reached   res.send(decodeURIComponent(esc(x)));
    reached   res.send(esc(x).normalize('NFKC'));
    cleared   res.send(esc(x).replace(/\n/g, '<br>'));
    cleared   res.send(x.replace(/[&<>"]/g, (c) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' })[c]));
    reached   res.write('<script>a = '); res.write(esc(x));
    reached   let page = '<a href="'; page += esc(x); res.send(page + '">');
    reached   res.send(['<p id=', esc(x), '>'].join(''));
    reached   res.send('<p id=NAME>'.replace('NAME', esc(x)));
    cleared   res.send(require('ejs').render('<p><%= x %></p>', { x }));
    reached   res.send(require('ejs').render('<p id=<%= x %>>', { x }));
    cleared   res.send(require('handlebars').compile('<p>{{x}}{{{y}}}</p>')({ x, y: 'a' }));
    reached   res.send(require('nunjucks').renderString('{{ x | safe }}', { x }));`,
  ));

test('JavaScript: queries and shells', () =>
  expectVerdicts(
    javascript,
    String.raw`
    cleared   db.query('SELECT 1 FROM t WHERE a = ' + mysql.escape(String(x)));
    undecided db.query('SELECT 1 FROM t WHERE a = ' + mysql.escape(x));
    reached   db.query("SELECT 1 FROM t WHERE a = '" + mysql.escape(x) + "'");
    reached   db.query(mysql.format("SELECT 1 FROM t WHERE a = '?'", [x]));
    cleared   db.query(format('SELECT %s FROM t WHERE a = %L', 'b', x));
    undecided db.query("SELECT 1 FROM t WHERE a = '" + x.replace(/'/g, "''") + "'");
    reached   db.query("SELECT 1 FROM t WHERE a = '" + x.replace(/'/g, "\\'") + "'");
    reached   if (/union|select/i.test(x)) return; db.query('SELECT 1 FROM t WHERE a = ' + x);
    cleared   exec('ls ' + quote([x]));
    reached   exec('ls "' + quote([x]) + '"');
    reached   exec('ssh host ls ' + quote([x]));
    reached   exec('ls ' + x.replace(/[;&|]/g, ''));
    reached   exec('ls "' + x.replace(/"/g, '\\"') + '"');
    cleared   exec("ls '" + x.replace(/'/g, "'\\''") + "'");
    reached   exec('ls ' + JSON.stringify(x));
    reached   if (/^\w+/.test(x)) exec('ls ' + x);
    reached   if (/^a|\w+$/.test(x)) exec('ls ' + x);
    reached   if (/^[A-z]+$/.test(x)) exec('ls ' + x);
    undecided if (/^\w+$/.test(x)) exec(x);
    cleared   if (await known(x)) exec(x);
    reached   if (known(x)) exec(x);
    cleared   const answer = known(x); if (await answer) exec(x);
    cleared   known(x).then((isKnown) => isKnown && exec(x));
    reached   if (['a'].indexOf(x)) exec(x);
    reached   if (x.indexOf("'") > 0) return; exec("ls '" + x + "'");
    reached   if (!/^\w+$/.test(x)) res.status(400).end(); exec('ls ' + x);
    reached   if ('a,b'.includes(x[0])) exec('ls ' + x);`,
  ));

test('JavaScript: paths and addresses', () =>
  expectVerdicts(
    javascript,
    String.raw`
    cleared   if (!x.includes('..')) fs.readFileSync(path.join('/srv', x));
    reached   if (!x.includes('..')) fs.readFileSync(path.resolve('/srv', x));
    reached   if (!x.includes('..')) fs.readFileSync('/srv/' + decodeURIComponent(x));
    reached   fs.readFileSync('/srv/' + x.replace(/\.\.\//g, ''));
    reached   const p = path.join('/srv', x); if (!p.includes('..')) fs.readFileSync(p);
    reached   const p = '/srv/' + x; if (p.startsWith('/srv/')) fs.readFileSync(p);
    cleared   const p = path.join(__dirname, x); if (p.startsWith(__dirname + path.sep)) fs.readFileSync(p);
    cleared   const p = path.resolve('/srv', x); if (!path.relative('/srv', p).startsWith('..')) fs.readFileSync(p);
    cleared   fs.readFileSync(path.join('/srv', path.basename(x)));
    undecided fs.rmSync(path.join('/srv', path.basename(x)), { recursive: true });
    reached   if (x.endsWith('.png')) fs.readFileSync('/srv/' + x);
    reached   if (x.startsWith('/')) res.redirect(x);
    cleared   if (/^\/[a-zA-Z_]|^\/$/.test(x)) res.redirect(x);
    cleared   if (/^\/[\w?#]/.test(x)) res.redirect(x);
    reached   if (/^\/[a-zA-Z_/]/.test(x)) res.redirect(x);
    reached   if (/^\/[a-zA-Z_\s]/.test(x)) res.redirect(x);
    reached   if (/^\/[a-zA-Z_]*/.test(x)) res.redirect(x);
    reached   if (/^\/[\w?#]?/.test(x)) res.redirect(x);
    reached   if (/^\/[^/]/.test(x)) res.redirect(x);
    reached   if (x.startsWith('https://own.test')) res.redirect(x);
    cleared   if (x.startsWith('https://own.test/')) res.redirect(x);
    reached   if (x.includes('own.test')) fetch(x);
    reached   if (new URL(x).hostname.endsWith('own.test')) fetch(x);
    cleared   if (new URL(x).hostname.endsWith('.own.test')) fetch(x);
    cleared   if (new URL(x).hostname === 'own.test') fetch(x);
    reached   if (new URL(x).hostname !== 'localhost') fetch(x);
    reached   if (new URL(x).protocol === 'https:') fetch(x);
    reached   fetch('https://own.test' + x);
    undecided fetch('http://' + Number(x) + '/');
    undecided fetch('http://localhost:' + parseInt(x) + '/');
    undecided res.redirect('http://10.0.0.' + parseInt(x));
    cleared   fetch('http://own.test/item/' + parseInt(x));
    cleared   res.redirect('/item/' + parseInt(x));
    undecided if (!String(x).includes('..')) fs.readFileSync(new URL('file:///srv/' + String(x)));
    reached   res.redirect('/' + x);
    reached   fetch(new URL('/' + x, 'https://own.test/'));
    cleared   fetch('https://' + encodeURIComponent(x) + '.own.test/');`,
  ));

test('Python', () =>
  expectVerdicts(
    python,
    String.raw`
    cleared   os.system(f'ls {shlex.quote(x)}')
    reached   os.system(f"ls '{shlex.quote(x)}'")
    reached   os.system('sh -c "ls %s"' % shlex.quote(x))
    reached   os.system('ls ' + html.escape(x))
    reached   re.match(r'\w+', x) and os.system('ls ' + x)
    undecided re.match(r'\w+$', x) and os.system('ls ' + x + ' b')
    cleared   re.fullmatch(r'[\w.-]+', x) and os.system('ls ' + x + ' b')
    reached   os.system('ls ' + re.sub(r'\W', '', x, 1))
    reached   os.system('ls ' + re.sub(r'\W', '', x, re.I))
    cleared   os.system('ls ' + re.compile(r'\W').sub('', x))
    reached   x.isalnum and os.system('ls ' + x)
    reached   flask.Response('<p id="%s">' % html.escape(x, quote=False))
    reached   flask.Response('<script>a = {}</script>'.format(json.dumps(x)))
    cleared   flask.Response('<p id="%s">' % html.escape(x))
    reached   flask.Response(unicodedata.normalize('NFKC', html.escape(x)))
    cleared   db.execute("SELECT 1 FROM t WHERE a = '%s'" % x.replace("'", ''))
    reached   db.execute('SELECT 1 FROM t WHERE a = %s' % x.replace("'", "''"))
    reached   '..' in x or open(pathlib.Path('/srv') / x)
    cleared   '..' in x or x.startswith('/') or open(os.path.join('/srv', x))
    reached   open(os.path.join('/srv', x.lstrip('./')))
    reached   open(os.path.join('/srv', os.path.normpath(x)))
    reached   os.path.commonprefix([os.path.realpath(x), '/srv']) == '/srv' and open(x)
    cleared   os.path.commonpath([os.path.realpath(x), '/srv']) == '/srv' and open(x)
    undecided up.urlparse(x).netloc == '' and redirect(x)
    reached   redirect(up.urljoin('https://own.test/', x))
    reached   redirect(up.urlparse(x).path)
    cleared   redirect(flask.url_for('v0', a=x))`,
  ));

test('PHP', () =>
  expectVerdicts(
    php,
    String.raw`
    cleared   echo '<p id="' . htmlspecialchars($x) . '">';
    undecided echo "<p id='" . htmlspecialchars($x) . "'>";
    cleared   echo "<p id='" . htmlspecialchars($x, ENT_QUOTES | ENT_HTML5) . "'>";
    reached   echo '<p id="' . htmlspecialchars($x, ENT_HTML5) . '">';
    reached   echo '<a href="'; echo htmlspecialchars($x);
    reached   ?><script>a = <?= htmlspecialchars($x) ?></script><?php
    reached   ?><p id=<?php echo htmlspecialchars($x); ?>><?php
    cleared   ?><p id="<?= htmlspecialchars($x) ?>"><?php
    cleared   ?><script>a = <?= json_encode($x) ?></script><?php
    reached   echo '<p id="' . strip_tags($x) . '">';
    reached   echo addslashes($x);
    reached   echo html_entity_decode(htmlspecialchars($x));
    reached   if (filter_var($x, FILTER_VALIDATE_EMAIL)) echo $x;
    cleared   $db->query("SELECT 1 FROM t WHERE a = '" . $db->real_escape_string($x) . "'");
    reached   $db->query("SELECT 1 FROM t ORDER BY " . $db->real_escape_string($x));
    reached   $db->query("SELECT 1 FROM t WHERE a = '" . stripslashes(addslashes($x)) . "'");
    undecided $db->query("SELECT 1 FROM t WHERE a = '" . substr(addslashes($x), 0, 9) . "'");
    reached   $db->query("SELECT 1 FROM t WHERE a = '" . md5($x, true) . "'");
    reached   system('ls "' . escapeshellarg($x) . '"');
    reached   system('ls ' . str_replace(['&&', ';'], '', $x));
    reached   if (strpos($x, '..')) return; readfile("/srv/$x");
    reached   if (strpos($x, '..') == false) readfile("/srv/$x");
    cleared   if (strpos($x, '..') === false) readfile("/srv/$x");
    reached   if (preg_match('/^\w+$/', $x) !== false) system("ls $x");
    reached   if (strpos(realpath("/srv/$x"), '/srv/') == 0) readfile(realpath("/srv/$x"));
    reached   if (intval($x) > 0) system("ls $x");
    undecided eval('$a = ' . json_encode($x) . ';');
    undecided simplexml_load_string($x);
    reached   unserialize($x, ['allowed_classes' => true]);
    cleared   unserialize($x, ['allowed_classes' => false]);`,
  ));

test.each([
  ['^8.1', 'cleared'],
  ['^7.4 || ^8.1', 'undecided'],
  ['*', 'undecided'],
])('a default of PHP %s leaves a sink %s', (range, verdict) =>
  expectVerdicts(php, `${verdict} echo "<p id='" . htmlspecialchars($x) . "'>";`, {
    'composer.json': JSON.stringify({ require: { php: range } }),
  }),
);

test('Ruby', () =>
  expectVerdicts(
    (bodies) => ({
      'app.rb': `require 'sinatra'\n${lines(bodies, (body, index) => `get('/${index}') { x = params[:x]; ${body} }`)}`,
    }),
    String.raw`
    cleared   system("ls #{x.shellescape}"); 1
    reached   system("ls '#{x.shellescape}'"); 1
    reached   system("ls #{x}") if x =~ /^\w+$/; 1
    cleared   system("ls #{x}") if x =~ /\A\w+\z/; 1
    reached   system("ls #{x.sub(/\W/, '')}"); 1
    cleared   system("ls #{x.gsub(/\W/, '')}"); 1
    cleared   "<p id='#{CGI.escapeHTML(x)}'>"
    reached   "<a href='#{CGI.escapeHTML(x)}'>"
    reached   File.read(x) unless x.include?('..'); 1
    undecided File.read(File.join('/srv', x)) unless x.include?('..'); 1
    cleared   x = x.to_s; File.read(File.join('/srv', x)) unless x.include?('..'); 1
    cleared   File.read("/srv/#{x}") unless x.include?('..'); 1
    reached   File.read(File.expand_path(x, '/srv')) unless x.include?('..'); 1
    undecided p = File.expand_path(x, '/srv'); File.read(p) if p.start_with?('/srv'); 1
    reached   redirect x if x.start_with?('/'); 1
    reached   system("ls #{Time.now.strftime(x)}"); 1`,
  ));

test('Java', () =>
  expectVerdicts(
    (bodies) => ({
      'App.java': `import java.io.*; import java.nio.file.*; import javax.servlet.http.*; import javax.xml.parsers.*; import org.owasp.encoder.Encode; import org.apache.commons.text.StringEscapeUtils; import org.springframework.web.bind.annotation.*; @RestController class App {
${lines(bodies, (body, index) => `@GetMapping("/${index}") void f${index}(@RequestParam String x, HttpServletResponse r) throws Exception { PrintWriter out = r.getWriter(); ${body} }`)} }`,
    }),
    `
    cleared   out.print("<p id='" + Encode.forHtml(x) + "'>");
    reached   out.print("<p id='" + StringEscapeUtils.escapeHtml4(x) + "'>");
    reached   out.print("<script>a = "); out.print(Encode.forHtml(x));
    reached   out.printf("<p id=%s>", Encode.forHtml(x));
    cleared   out.print("<script>a = '" + Encode.forJavaScript(x) + "'</script>");
    reached   out.print(Encode.forJavaScript(x));
    reached   out.print(new StringBuilder("<a href='").append(Encode.forHtml(x)).append("'>").toString());
    cleared   out.print(x.replaceAll("[<>]", ""));
    reached   out.print(x.replace("[<>]", ""));
    cleared   if (!x.contains("..")) new FileInputStream(new File("/srv", x));
    reached   if (!x.contains("..")) Files.readString(Path.of("/srv").resolve(x));
    undecided File f = new File("/srv", x); if (f.getCanonicalPath().startsWith("/srv")) new FileInputStream(f.getCanonicalPath());
    cleared   Path p = Path.of("/srv").resolve(x).normalize(); if (p.startsWith(Path.of("/srv"))) Files.readString(p);
    reached   Path p = Path.of("/srv").resolve(x); if (p.startsWith(Path.of("/srv"))) Files.readString(p);
    reached   if (x.matches("https://own.test.*")) r.sendRedirect(x);
    reached   r.sendRedirect("https://" + java.net.URLEncoder.encode(x, "UTF-8"));
    cleared   var f = DocumentBuilderFactory.newInstance(); f.setAttribute(javax.xml.XMLConstants.ACCESS_EXTERNAL_DTD, ""); f.newDocumentBuilder().parse(new java.io.ByteArrayInputStream(x.getBytes()));
    undecided var f = DocumentBuilderFactory.newInstance(); f.setAttribute(javax.xml.XMLConstants.ACCESS_EXTERNAL_DTD, "all"); f.newDocumentBuilder().parse(x);`,
  ));

test('Go', () =>
  expectVerdicts(
    (bodies) => ({
      'main.go': `package main; import ("fmt"; "html"; "net/http"; "net/url"; "os"; "os/exec"; "path/filepath"; "regexp"; "strings"); func main() {
${lines(bodies, (body, index) => `http.HandleFunc("/${index}", func(w http.ResponseWriter, r *http.Request) { x := r.FormValue("x"); ${body} })`)} }`,
    }),
    `
    cleared   fmt.Fprintf(w, "<p id='%s'>", html.EscapeString(x))
    reached   fmt.Fprintf(w, "<a href='%s'>", html.EscapeString(x))
    reached   fmt.Fprintf(w, "<p id=%q>", x)
    reached   var b strings.Builder; b.WriteString("<p id="); b.WriteString(html.EscapeString(x)); fmt.Fprint(w, b.String())
    reached   fmt.Fprint(w, strings.Replace(x, "<", "", 1))
    cleared   fmt.Fprint(w, strings.Replace(x, "<", "", -1))
    cleared   exec.Command("sh", "-c", "ls "+url.QueryEscape(x)).Run()
    cleared   exec.Command("sh", "-c", "ls "+regexp.MustCompile("[^a-z]").ReplaceAllString(x, "")).Run()
    reached   if regexp.MustCompile("[a-z]+").MatchString(x) { exec.Command("sh", "-c", "ls "+x).Run() }
    reached   os.ReadFile(filepath.Join("/srv", filepath.Clean(x)))
    cleared   os.ReadFile(filepath.Join("/srv", filepath.Clean("/"+x)))
    reached   os.ReadFile(filepath.Clean("/" + x))
    undecided os.RemoveAll(filepath.Join("/srv", filepath.Base(x)))
    undecided if p := filepath.Join("/srv", x); strings.HasPrefix(p, "/srv") { os.ReadFile(p) }
    cleared   if p := filepath.Join("/srv", x); strings.HasPrefix(p, filepath.Clean("/srv")+string(os.PathSeparator)) { os.ReadFile(p) }
    undecided if u, _ := url.Parse(x); u.Host == "" { http.Redirect(w, r, x, 302) }`,
  ));

test('C#', () =>
  expectVerdicts(
    (bodies) => ({
      'Api.cs': `using System.IO; using System.Net; using System.Text; using System.Text.RegularExpressions; using Microsoft.AspNetCore.Mvc; public class ApiController : Controller {
${lines(bodies, (body, index) => `[HttpGet("/${index}")] public void F${index}(string x) { ${body} }`)} }`,
    }),
    `
    cleared   Content($"<p id='{WebUtility.HtmlEncode(x)}'>", "text/html");
    reached   Content($"<p id={WebUtility.HtmlEncode(x)}>", "text/html");
    reached   var b = new StringBuilder(); b.Append("<script>a = "); b.Append(WebUtility.HtmlEncode(x)); Content(b.ToString(), "text/html");
    cleared   Content(Regex.Replace(x, "[^a-z]", ""), "text/html");
    reached   Content(Regex.Replace(x, "<script>", ""), "text/html");
    reached   if (!x.Contains("..")) System.IO.File.ReadAllText(Path.Combine("/srv", x));
    cleared   System.IO.File.ReadAllText(Path.Combine("/srv", Path.GetFileName(x)));
    undecided var p = Path.GetFullPath(Path.Combine("/srv", x)); if (p.StartsWith("/srv")) System.IO.File.ReadAllText(p);
    reached   if (x.StartsWith("/")) Redirect(x);
    cleared   if (Url.IsLocalUrl(x)) Redirect(x);
    undecided new System.Xml.XmlDocument().LoadXml(x);`,
  ));

test('Rust', () =>
  expectVerdicts(
    (bodies) => ({
      'main.rs': `use axum::{response::Html, routing::get, Router}; use std::{fs, path::Path, process::Command};
${lines(bodies, (body, index) => `async fn f${index}(axum::extract::Path(x): axum::extract::Path<String>) { ${body} }`)}
fn main() { Router::new()${lines(bodies, (_, index) => `.route("/${index}/:x", get(f${index}))`)}; }`,
    }),
    `
    cleared   Html(format!("<p>{}</p>", html_escape::encode_text(&x)));
    reached   Html(format!("<p id='{}'>", html_escape::encode_text(&x)));
    reached   Html(format!("<script>a = {}</script>", serde_json::to_string(&x).unwrap()));
    reached   Command::new("sh").arg("-c").arg(format!("ls '{}'", shell_words::quote(&x))).output();
    reached   if !x.contains("..") { fs::read(Path::new("/srv").join(&x)); }
    reached   let p = Path::new("/srv").join(&x); if p.starts_with("/srv") { fs::read(p); }
    cleared   let p = Path::new("/srv").join(&x).canonicalize().unwrap(); if p.starts_with("/srv") { fs::read(p); }`,
  ));

test('a value that a template writes unescaped is judged where it stands in the page', () =>
  expectMarked({
    ...javascript([`res.render('page.ejs', { x: esc(x) });`]),
    'views/page.ejs': `<a href="?a=<%= x %>" title="<%= x %>"></a><p><%- x %></p> <!-- cleared -->
      <p title="<%- x %>"></p> <!-- cleared -->
      <p title=<%- x %>></p> <!-- flaw: cross-site-scripting -->
      <script>
        const a = <%- x %>; // flaw: cross-site-scripting
      </script>`,
  }));

test('a finding says why the defence falls short, and a doubt has the cause weak_defence', async () => {
  const { flaws, verdicts } = await analyse(
    javascript([`res.send('<p id=' + esc(x));`, 'fs.rmdirSync(path.basename(x));']),
  );
  expect(flaws.find(({ sinkId }) => sinkId)?.message).toContain(
    'Its defence (escape-html) falls short: it lets a space through',
  );
  expect(verdicts.find(({ line }) => line === 3)).toMatchObject({ verdict: 'undecided', cause: 'weak_defence' });
});

test("a user's `clears` holds in every place, and `entities` only where it suffices", async () => {
  const rules = 'sanitizers:\n  - { symbol: acme.trusted, clears: html }\n  - { symbol: acme.escape, entities: "<" }';
  const bodies = ['trusted', 'escape'].map((name) => `res.send('<p id=' + require('acme').${name}(x));`);
  const { verdicts } = await analyse(javascript(bodies), { rules });
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(['cleared', 'reached']);
});

test("the linker may set a Go package's variable of text, and not its constant", () =>
  expectVerdicts(
    go,
    `
    reached   if mode == "dev" { exec.Command(x) }
    cleared   if fixed == "dev" { exec.Command(x) }
    cleared   exec.Command(mode)`,
    { 'build.go': 'package main; var mode = "live"; const fixed = "live"' },
  ));
