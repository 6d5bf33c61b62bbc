import { expect, it } from 'vitest';
import { analyse } from '../../../../test/support/engine.js';

const PROGRAMS = {
  'a.py': `import flask\nfrom starlette.responses import Response\napp = flask.Flask(__name__)
@app.route('/')\ndef view():\n    x = flask.request.args['x']\n    §`,
  'a.js': "require('express')().get('/', (req, res) => { const x = req.query.x; § });",
  'a.php':
    "<?php use Symfony\\Component\\HttpFoundation\\Response; use Symfony\\Component\\Yaml\\Yaml; $x = $_GET['x']; §",
  'a.rb': "require 'sinatra'\nget '/' do\n  x = params[:x]\n  §\nend\n",
  'A.java': `import org.springframework.web.bind.annotation.*; import org.springframework.http.*; import org.jooq.impl.DSL;
@RestController class A { @GetMapping("/") ResponseEntity<String> a(@RequestParam String x, @RequestParam boolean b) { § } }`,
  'A.cs': `using Microsoft.AspNetCore.Mvc;
public class AController : Controller { [HttpGet("/")] public void Show(string x) { § } }`,
};

it.each<[keyof typeof PROGRAMS, string, string, boolean]>([
  ['a.py', "return '', 302, {'Location': x}", 'redirect', true],
  ['a.py', "return '', {'Refresh': '0; url=' + x}", 'redirect', true],
  ['a.py', "return '', 302, {'Location': '/a?b=' + x}", 'redirect', false],
  ['a.py', "return {'location': x}, 200", 'redirect', false],
  ['a.py', "return flask.Response(status=302, headers={'Location': x})", 'redirect', true],
  ['a.py', "return flask.make_response('', 302, {'Location': x})", 'redirect', true],
  ['a.py', "return Response(status_code=302, headers={'location': x})", 'redirect', true],
  ['a.js', 'res.set({ Location: x });', 'redirect', true],
  ['a.js', 'const headers = { Location: x }; res.writeHead(302, headers);', 'redirect', true],
  ['a.js', "res.set('Refresh', '0;url=' + x);", 'redirect', true],
  ['a.js', 'return new Response(null, { status: 302, headers: { Location: x } });', 'redirect', true],
  ['a.js', 'res.set({ ETag: x });', 'redirect', false],
  ['a.php', "return new Response('', 302, ['Location' => $x]);", 'redirect', true],
  ['a.js', 'return { statusCode: 302, headers: { Location: x } };', 'redirect', true],
  ['a.rb', "[302, { 'Location' => x }, []]", 'redirect', true],
  ['a.rb', "headers 'Location' => x", 'redirect', true],
  ['a.rb', "response.headers['Location'] = x", 'redirect', true],
  ['A.java', 'return ResponseEntity.status(302).header(HttpHeaders.LOCATION, x).build();', 'redirect', true],
  ['A.cs', 'Response.Headers["Location"] = x;', 'redirect', true],
  [
    'A.java',
    'return ResponseEntity.ok().contentType(b ? MediaType.TEXT_PLAIN : MediaType.TEXT_HTML).body(x);',
    'html',
    true,
  ],
  ['A.java', 'return ResponseEntity.ok().contentType(MediaType.TEXT_PLAIN).body(x);', 'html', false],
  ['A.java', 'DSL.using(source).fetch("select " + x); return null;', 'sql', true],
  ['a.php', "header('Content-Type: text/plain'); if ($x) { header('Content-Type: ' . $x); } echo $x;", 'html', true],
  ['a.php', "header('Content-Type: text/plain'); header('Vary: ' . $x); echo $x;", 'html', false],
  ['a.php', 'Yaml::parse($x, Yaml::PARSE_OBJECT);', 'deserialize', true],
  ['a.php', 'Yaml::parse($x, Yaml::PARSE_DATETIME | Yaml::PARSE_OBJECT);', 'deserialize', true],
  ['a.php', 'Yaml::parse($x);', 'deserialize', false],
])('%s: %s leaves a sink for %s open: %s', async (path, code, kind, isOpen) => {
  const { verdicts } = await analyse({ [path]: PROGRAMS[path].replace('§', () => code) });
  expect(verdicts.some(({ category, verdict }) => category === kind && verdict !== 'cleared')).toBe(isOpen);
});
