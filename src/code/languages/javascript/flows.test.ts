import { expect, test } from 'vitest';
import { expectMarked } from '../../../../test/support/engine.js';

const handler = (body, imports = '') => ({
  'app.js': `const app = require('express')(); const fs = require('fs'); const path = require('path'); ${imports}
app.post('/', async (req, res) => {
${body}
});`,
});

test.each([
  [
    'command',
    `const { exec: run, execFile, spawn } = require('node:child_process');`,
    `
    run('ping ' + req.query.host); // flaw: command-injection
    spawn('sh', ['-c', req.query.line]); // flaw: command-injection
    execFile('ping', [req.query.host]); // undecided
    run('sleep ' + Number(req.query.seconds)); // cleared`,
  ],
  [
    'code',
    '',
    `
    eval(req.body.sum); // flaw: code-injection
    eval('1 + 1'); // cleared`,
  ],
  [
    'SQL',
    `const pool = require('mysql2/promise').createPool({});`,
    `
    pool.query(\`SELECT * FROM a WHERE b = '\${req.params.b}'\`); // flaw: sql-injection
    pool.query('SELECT * FROM a WHERE b = ?', [req.params.b]); // cleared
    pool.query({ sql: 'SELECT ?', values: [req.params.b] }); // cleared
    pool.query('SELECT ' + pool.escape(req.params.b)); // cleared`,
  ],
  [
    'NoSQL',
    `const User = require('mongoose').model('User');`,
    `
    User.findOne({ name: req.body.name }); // flaw: nosql-injection
    User.find({ $where: 'this.age > ' + req.params.age }); // flaw: nosql-injection
    User.findOne({ name: String(req.body.name) }); // cleared
    if (typeof req.body.mail !== 'string') return;
    User.findOne({ mail: req.body.mail }); // cleared`,
  ],
  [
    'LDAP and XPath',
    `const client = require('ldapjs').createClient({}); const xpath = require('xpath');`,
    `
    client.search('o=a', { filter: '(uid=' + req.params.id + ')' }); // flaw: ldap-injection
    client.search('o=a', { filter: '(uid=a)', sizeLimit: req.params.n }); // cleared
    xpath.select("//a[@b='" + req.query.b + "']", doc); // flaw: xpath-injection
    xpath.select('//a', req.body); // cleared`,
  ],
  [
    'path',
    '',
    `
    fs.readFileSync(path.join(__dirname, req.query.a)); // flaw: path-traversal
    fs.readFileSync(path.join(__dirname, path.basename(req.query.b))); // cleared
    res.sendFile(req.query.c, { root: __dirname }); // cleared
    const joined = '/srv/' + req.query.d;
    if (joined.startsWith('/srv/')) fs.unlinkSync(joined); // flaw: path-traversal
    const resolved = path.resolve('/srv', req.query.e);
    if (resolved.startsWith('/srv/')) fs.unlinkSync(resolved); // cleared`,
  ],
  [
    'request and redirect',
    '',
    `
    await fetch(req.query.a); // flaw: server-side-request-forgery
    await fetch('https://api.example.com/users/' + req.query.b); // cleared
    await fetch('https://api.example.com' + req.query.c); // flaw: server-side-request-forgery
    if (['example.com'].includes(new URL(req.query.d).hostname)) await fetch(req.query.d); // cleared
    res.redirect('/' + req.query.e); // flaw: open-redirect
    res.redirect(302, '/items/' + req.query.f); // cleared`,
  ],
  [
    'HTML',
    `const escapeHtml = require('escape-html');`,
    `
    res.status(404).send('<b>' + req.query.a + '</b>'); // flaw: cross-site-scripting
    res.send('<b>' + escapeHtml(req.query.a) + '</b>'); // cleared
    res.send({ echo: req.query.a }); // cleared
    require('child_process').exec(escapeHtml(req.query.a)); // flaw: command-injection`,
  ],
  [
    'template, deserialisation, XML and regex',
    `const ejs = require('ejs'); const xml = require('libxmljs');`,
    `
    ejs.render(req.body.a); // flaw: template-injection
    ejs.render('<%= a %>', req.body); // cleared
    require('node-serialize').unserialize(req.cookies.b); // flaw: unsafe-deserialization
    xml.parseXml(req.body.c, { noent: true }); // flaw: xml-external-entities
    xml.parseXml(req.body.c, { noent: false }); // cleared
    new RegExp(req.query.d); // flaw: regex-injection
    new RegExp(require('escape-string-regexp')(req.query.d)); // cleared`,
  ],
])('%s sinks are reported, and their safe twins cleared', async (_name, imports, body) => {
  await expectMarked(handler(body, imports));
});

test('comments and strings hold no sinks', async () => {
  const { sinks } = await expectMarked(
    handler(`// eval(req.body.a)\n const text = "require('child_process').exec(x)"; /a/.exec(req.body.a);`),
  );
  expect(sinks).toEqual([]);
});

test('injected services are followed through interfaces', async () => {
  await expectMarked({
    'controller.ts': `import { Controller, Get, Param, ParseIntPipe } from '@nestjs/common'; import { Finder } from './finder';
      @Controller() export class Users { constructor(private readonly finder: Finder) {}
        @Get(':name') byName(@Param('name') name: string) { return this.finder.byName(name); } }`,
    'finder.ts': `import { DataSource } from 'typeorm'; export interface Finder { byName(name: string): void }
      export class SqlFinder implements Finder { constructor(private db: DataSource) {}
        byName(name: string) { return this.db.query('SELECT ' + name); } // flaw: sql-injection
      }`,
  });
});

test("MCP arguments and a model's output are untrusted", async () => {
  await expectMarked({
    'agent.js': `import { execSync } from 'child_process'; import OpenAI from 'openai'; import { McpServer } from '@modelcontextprotocol/server';
      new McpServer({}).tool('ls', {}, ({ folder }) => execSync('ls ' + folder)); // flaw: command-injection
      const reply = await new OpenAI().chat.completions.create({});
      eval(reply.choices[0].message.content); // flaw: code-injection`,
  });
});

test("each template engine's escaping is known", async () => {
  await expectMarked({
    ...handler(
      `for (const view of ['a', 'b', 'c']) res.render(view, { name: req.query.name, items: [{ text: req.body.text }], title: 'Fixed' });`,
    ),
    'views/a.ejs': `<%= name %>
      <%- title %> <!-- cleared -->
      <% items.forEach((item) => { %>
        <%- item.text %> <!-- flaw: cross-site-scripting -->
      <% }) %>
      <%- include('part', { inner: name }) %>`,
    'views/part.ejs': '<%- inner %> <!-- flaw: cross-site-scripting -->',
    'views/b.hbs': `{{name}}
      {{{title}}} <!-- cleared -->
      {{#each items}}
        {{{text}}} <!-- flaw: cross-site-scripting -->
      {{/each}}`,
    'views/c.pug': `p= name
p #{name}
each item in items
  li !{item.text} <!-- flaw: cross-site-scripting -->
p!= title`,
  });
});

test("a page's script has DOM sinks on its own lines", async () => {
  await expectMarked({
    'index.html': `<h1>{{{title}}}</h1>
      <script>
        const name = decodeURIComponent(location.hash.slice(1));
        document.getElementById('a').innerHTML = name; // flaw: cross-site-scripting
        document.getElementById('b').textContent = name;
        document.getElementById('c').innerHTML = '<hr>'; // cleared
      </script>`,
  });
});

test('stored values count in a page, and leave other sinks undecided', async () => {
  const { flaws } = await expectMarked(
    handler(
      `const { rows } = await db.query('SELECT 1');
       res.send('<p>' + rows[0].bio); // flaw: cross-site-scripting
       db.query('SELECT ' + rows[0].bio); // undecided`,
      `const db = new (require('pg').Pool)();`,
    ),
  );
  expect(flaws.find(({ cwe }) => cwe === 79)?.confidence).toBe('low');
});

test('`await` before a bracket is no call', () =>
  expectMarked({
    'a.js': `async function f() { (await (await import('child_process')).default).exec(location.hash); // flaw: command-injection
      eval(await (await 'fixed').trim()); } // cleared`,
  }));
