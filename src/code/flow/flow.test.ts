import { describe, expect, test } from 'vitest';
import { analyse, expectMarked } from '../../../test/support/engine.js';

const HEAD = `const app = require('express')(); const { exec } = require('child_process');`;
const inHandler = (body, outside = '') =>
  expectMarked({
    'app.js': `${HEAD}\n${outside}\napp.get('/', async (req, res) => { const input = req.query.a;\n${body}\n});`,
  });
const BAD = '// flaw: command-injection';

describe('the analysis is sensitive to', () => {
  test.each([
    ['the order of statements', `let a = input; a = 'x';\nexec(a); // cleared\na = input;\nexec(a); ${BAD}`],
    [
      'call sites',
      `const same = (v) => v; const a = same(input); const b = same('x');\nexec(a); ${BAD}\nexec(b); // cleared`,
    ],
    [
      'objects and fields',
      `class Box { constructor(v) { this.v = v; this.w = 'x'; } } const a = new Box(input); const b = new Box('x');\nexec(a.v); ${BAD}\nexec(a.w); // cleared\nexec(b.v); // cleared`,
    ],
    ['aliases', `const a = { v: 'x' }; const b = a; b.v = input;\nexec(a.v); ${BAD}`],
    [
      'keys and indexes',
      `const map = new Map(); map.set('a', input).set('b', 'x'); const list = ['x', input]; list.shift();\nexec(map.get('b')); // cleared\nexec(map.get('a')); ${BAD}\nexec(list[0]); ${BAD}`,
    ],
    [
      'destructuring and spread',
      `const { a, ...rest } = { a: 'x', b: input }; const [, second] = [input, 'x'];\nexec(a + second); // cleared\nexec({ ...rest }.b); ${BAD}`,
    ],
    [
      'constants in branches',
      `const n = 86; let a = input; if (7 * 42 - n > 200) a = 'x';\nexec(a); // cleared\nif (n < 0) exec(input); // cleared`,
    ],
    [
      'switches',
      `let a = 'x'; switch ('ab'.charAt(1)) { case 'a': a = input; break; case 'b': default: }\nexec(a); // cleared\nswitch (req.method) { case 'GET': a = input; case 'PUT':\nexec(a); ${BAD}\n}`,
    ],
    ['later turns of a loop', `let a = 'x'; let b = 'x'; while (more()) {\nexec(a); ${BAD}\na = b; b = input; }`],
    [
      'exceptions',
      `let a = 'x'; try { a = input; risky(); a = 'x'; } catch {\nexec(a); ${BAD}\n} try { throw { input }; } catch (e) {\nexec(e.input); ${BAD}\n}`,
    ],
    ['finalizers after a return', `let a = 'x'; try { a = input; return; } finally {\nexec(a); ${BAD}\n}`],
    [
      'promises',
      `const a = await new Promise((resolve) => setTimeout(() => resolve(input)));\nexec(a); ${BAD}\nPromise.resolve(input).then(() => 'x').then((v) => exec(v)); // cleared`,
    ],
    [
      'overriding',
      `class A { get() { return input; } } class B extends A { get() { return 'x'; } all() { return super.get(); } }\nexec(new B().get()); // cleared\nexec(new B().all()); ${BAD}`,
    ],
    ['recursion', `const walk = (v, n) => (n ? walk(v + '.', n - 1) : v);\nexec(walk(input, depth)); ${BAD}`],
  ])('%s', async (_name, body) => {
    await inHandler(body);
  });
});

describe('a guard clears only what it vouches for:', () => {
  test.each([
    [
      'an allow-list',
      `if (!['a', 'b'].includes(input)) return;\nexec(input); // cleared\nexec(req.query.a); // cleared\nexec(req.query.b); ${BAD}`,
    ],
    [
      'the branch in which it holds',
      `if (input === 'a' || input === 'b') exec(input); // cleared\nelse exec(input); ${BAD}`,
    ],
    ['not when the other side of an or lets input by', `if (input === 'a' || req.query.b) exec(input); ${BAD}`],
    ['a default in place of bad input', `let a = input; if (!/^\\w+$/.test(a)) a = 'x';\nexec('ls ' + a); // cleared`],
    [
      'not a pattern without anchors, or with a wildcard',
      `if (/\\w+/.test(input)) exec(input); ${BAD}\nif (/^a.+$/.test(input)) exec(input); ${BAD}`,
    ],
    ['not a test of a part', `if (['png'].includes(input.split('.').pop())) exec(input); ${BAD}`],
    [
      'a helper that returns or throws',
      `const ok = (v) => { if (!/^\\d+$/.test(v)) return false; return true; }; const must = (v) => { if (!ok(v)) throw new Error(); };\nif (ok(input)) exec(input); // cleared\nmust(req.query.b);\nexec(req.query.b); // cleared\nexec(input); ${BAD}`,
    ],
    ['not a check whose result is ignored', `if (!/^\\d+$/.test(input)) res.status(400);\nexec(input); ${BAD}`],
    ['a table of constants', `exec({ a: 'ls', b: 'pwd' }[input]); // cleared`],
  ])('%s', async (_name, body) => {
    await inHandler(body);
  });
});

describe('verdicts', () => {
  test('a sink with no known caller is undecided, and one whose callers pass constants is cleared', async () => {
    const { verdicts } = await inHandler(
      `fixed('ls');`,
      `function orphan(a) { exec(a); } // undecided\nfunction fixed(a) { exec(a); } // cleared`,
    );
    expect(verdicts[0].reason).toContain('did not trace what calls orphan');
  });

  test('functions that only call each other have no known caller', async () => {
    await inHandler('', `function ping(a) { exec(a); pong(a); } // undecided\nfunction pong(a) { ping(a); }`);
  });

  test("a library's result and the environment are undecided", async () => {
    await inHandler(`exec(require('config').get('command')); // undecided\nexec(process.env.COMMAND); // undecided`);
  });

  test('what a library makes of a number is not a number, and a response is not its address', async () => {
    await inHandler(`exec(require('names').find(Number(process.pid))); // undecided
      const reply = await fetch(input); // flaw: server-side-request-forgery
      exec(await reply.text()); // undecided`);
  });

  test('a handler that is given to a router which we do not know still gets a request', async () => {
    await inHandler('', `require('other-router').serve((req, res) => exec(req.query.a)); ${BAD}`);
  });

  test('a flag that another request can set does not make a branch dead', async () => {
    await inHandler(
      `if (enabled) exec(input); ${BAD}`,
      `let enabled = false; app.post('/on', () => { enabled = true; });`,
    );
  });

  test('what one request leaves in a module reaches another', async () => {
    await inHandler(
      'jobs.push(input);',
      `const jobs = []; app.get('/run', () => {\nfor (const job of jobs) exec(job); ${BAD}\n});`,
    );
  });

  test('a receiver is inferred, and its sink then kept or cleared', async () => {
    const outside = `const run = (db, text) => db.query(text); // flaw: sql-injection\nconst ask = (db, text) => db.query(text); // cleared`;
    const { sinks } = await inHandler(`run(new (require('pg').Pool)(), input); ask({ query() {} }, input);`, outside);
    expect(sinks.map(({ resolution }) => resolution)).toEqual(['by_name', 'by_name']);
  });

  test('a field of the body is input whatever its name, and the length of a text is a number', async () => {
    await inHandler(
      `exec(req.body.size); ${BAD}\nexec(req.body.length); ${BAD}\nexec('head -' + req.params.a.length); // cleared`,
    );
  });

  test('a constructor that guards against a missing new still makes its object', async () => {
    const outside = `function Runner() { if (!(this instanceof Runner)) return new Runner();\nthis.run = (a) => exec(a); ${BAD}\n}`;
    await inHandler('new Runner().run(input);', outside);
  });

  test('a sink behind a re-export is added once types are known', async () => {
    const { addedSinks } = await expectMarked({
      'app.js': `const { shell } = require('./shell'); require('express')().get('/', (req) => shell(req.query.a)); ${BAD}`,
      'shell.js': `exports.shell = require('child_process').exec;`,
    });
    expect(addedSinks.map(({ sink_symbol }) => sink_symbol)).toEqual(['child_process.exec']);
  });

  test('a path runs from the entry point through every file to the sink', async () => {
    const { flaws } = await analyse({
      'app.js': `const { list } = require('./list');\nrequire('express')().get('/', (req) => {\nconst name = req.query.a;\nlist(name);\n});`,
      'list.js': `exports.list = (folder) => {\nconst line = 'ls ' + folder;\nrequire('child_process').exec(line);\n};`,
    });
    const path = flaws.find(({ cwe }) => cwe === 78)?.path.map(({ file, line }) => `${file}:${line}`);
    expect(path).toEqual(['app.js:2', 'app.js:3', 'app.js:4', 'list.js:2', 'list.js:3']);
  });

  test('the library threat model distrusts the parameters of exported functions alone', async () => {
    const files = (mark) => ({
      'index.js': `import { exec } from 'child_process';\nexport function run(a) { exec(a); } ${mark}\nfunction inner(a) { exec(a); } // undecided`,
    });
    await expectMarked(files(BAD), { threatModel: 'library' });
    await expectMarked(files('// undecided'));
  });

  test("a team's rules can name its own functions", async () => {
    const rules =
      'sources: [{ symbol: readMessage }]\nsinks: [{ symbol: Ledger.raw, category: sql }]\nsanitizers: [{ symbol: quote, clears: sql }]';
    const code = `class Ledger { raw(text) {} } const readMessage = () => ''; const quote = (v) => v; const ledger = new Ledger();
      ledger.raw(readMessage()); // flaw: sql-injection
      ledger.raw(quote(readMessage())); // cleared`;
    await expectMarked({ 'job.js': code }, { rules });
  });
});

describe('a bound ends in a blind spot', () => {
  test('on deep nesting', async () => {
    const { blindSpots } = await analyse({ 'deep.js': `x = ${'['.repeat(5000)}${']'.repeat(5000)};` });
    expect(blindSpots).toMatchObject([{ kind: 'parse_error', reason: expect.stringContaining('nesting') }]);
  });

  test('on a dense call cycle, whose sink is then not cleared', async () => {
    const names = Array.from({ length: 40 }, (_, index) => `f${index}`);
    const functions = names.map(
      (name) =>
        `function ${name}(a, o) { o.n = [a]; ${names.map((other) => `${other}(a + '${name}', o);`).join(' ')} }`,
    );
    const { blindSpots, verdicts } = await analyse({
      'cycle.js': `${HEAD}\n${functions.join('\n')}\napp.get('/', (req) => { f0(req.query.a, {}); exec(req.query.b); });`,
    });
    expect(blindSpots.some(({ kind }) => kind === 'bound')).toBe(true);
    expect(verdicts.map(({ verdict }) => verdict)).not.toContain('cleared');
  });
});
