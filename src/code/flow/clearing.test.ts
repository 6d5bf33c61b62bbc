// `cleared` is a promise. Each case here is one in which the analysis once made it without the right to.
import { describe, expect, test } from 'vitest';
import { analyse, expectMarked } from '../../../test/support/engine.js';

const JS = `const app = require('express')(); const { exec } = require('child_process'); const fs = require('fs'); const db = require('mysql').createConnection();`;
const js = (body: string, outside = '') => ({
  'app.js': `${JS}\n${outside}\napp.get('/', async (req, res) => { const input = req.query.a;\n${body}\n});`,
});
const PYTHON = `import os, re, subprocess, helpers\nfrom flask import Flask, request\napp = Flask(__name__)`;
const python = (body: string, outside = '') => ({
  'app.py': `${PYTHON}\n${outside}\n@app.route('/')\ndef view():\n${body.replace(/^/gm, '    ')}\n`,
});
const BAD = 'flaw: command-injection';
const repeat = (count: number, piece: (index: number) => string, between = ' ') =>
  Array.from({ length: count }, (_, index) => piece(index)).join(between);

describe('a guard on one piece of the input does not vouch for', () => {
  test.each([
    [
      'another piece of a split',
      js(
        `const [kind, rest] = input.split(' '); if (kind !== 'run') return;\nexec(rest); // ${BAD}\nexec(kind); // cleared`,
      ),
    ],
    [
      'another slice',
      js(
        `if (input.slice(0, 4) !== 'run:') return;\nexec(input.slice(4)); // ${BAD}\nexec(input.slice(0, 4)); // cleared`,
      ),
    ],
    [
      'another field of a copy',
      js(
        `const all = { ...req.body }; if (all.kind !== 'run') return;\nexec(all.command); // ${BAD}\nexec(all.kind); // cleared`,
      ),
    ],
    [
      'another field that a library picks',
      js(
        `const pick = require('picker'); if (pick(req.body, 'kind') !== 'run') return;\nexec(pick(req.body, 'command')); // ${BAD}`,
      ),
    ],
    [
      'another parameter of a spread',
      python(
        'run(**request.json)',
        `def run(kind, command):\n    if kind == 'run':\n        os.system(command) # ${BAD}`,
      ),
    ],
    [
      'another result of the same library call',
      js(
        `const settings = require('settings'); if (settings.read('mode') !== 'on') return;\nexec(settings.read('command')); // undecided`,
      ),
    ],
  ])('%s', (_name, files) => expectMarked(files));
});

describe('half a guard is none:', () => {
  test.each([
    [
      'a ban on two slashes, without a first one',
      js(
        `if (input.startsWith('//')) return;\nres.redirect(input); // flaw: open-redirect\nif (input.startsWith('/'))\nres.redirect(input); // undecided\nif (typeof input === 'string' && input.startsWith('/') && !/[\\\\\\s]/.test(input))\nres.redirect(input); // cleared`,
      ),
    ],
    [
      'a replacement of the first match only',
      js(
        `res.send(input.replace('<', '')); // flaw: cross-site-scripting\nres.send(req.query.b.replace(/</, '')); // flaw: cross-site-scripting\nres.send(input.replace(/</g, '')); // cleared\nres.send(input.replaceAll('<', '')); // cleared`,
      ),
    ],
    [
      'a pattern whose anchors hold at every line',
      js(
        `if (/^\\w+$/m.test(input))\nexec(input); // ${BAD}\nif (/^\\w+$/i.test(input))\nexec('ls ' + input); // cleared`,
      ),
    ],
    [
      'the same, as an option',
      python(
        `name = request.args['a']\nif re.search(r'^\\w+$', name, re.MULTILINE):\n    os.system(name) # ${BAD}\nif re.compile(r'^\\w+$', re.M).match(name):\n    os.system(name) # ${BAD}\nif re.search(r'^\\w+$', name, re.I):\n    os.system('ls ' + name) # cleared`,
      ),
    ],
    [
      'a pattern that is named like a member of every object',
      js(`if (/constructor/.test(input)) return;\nres.send(input); // flaw: cross-site-scripting`),
    ],
    [
      'a class of every printable character',
      {
        'a.php': `<?php if (preg_match('/^[[:print:]]+$/', $_GET['a']))\necho $_GET['a']; // flaw: cross-site-scripting`,
      },
    ],
    [
      'a ban on quotes, for a value that stands outside any',
      js(
        `const bare = input.replaceAll("'", '');\ndb.query("SELECT 1 FROM t WHERE a = 'x' AND id = " + bare); // flaw: sql-injection\nconst quoted = "'" + bare + "'";\ndb.query('SELECT 1 FROM t WHERE id = ' + quoted); // cleared`,
      ),
    ],
    [
      'words and spaces, for a value that stands outside quotes',
      js(
        `if (!/^[\\w ]+$/.test(input)) return;\ndb.query(\`SELECT a FROM t WHERE id = \${input}\`); // flaw: sql-injection\ndb.query(\`SELECT a FROM t WHERE id = '\${input}'\`); // cleared`,
      ),
    ],
  ])('%s', (_name, files) => expectMarked(files));
});

describe('input is kept through', () => {
  test.each([
    [
      'a large table of commands',
      js(
        'table[req.query.b](input);',
        `const table = { ${repeat(30, (n) => `a${n}() {},`)}\nrun(command) { exec(command); } }; // ${BAD}`,
      ),
    ],
    ['a union of maps', python(`options = {'a': 'ls'} | request.json\nos.system(options['b']) # ${BAD}`)],
    ['an argument that a format has no place for', js(`exec(require('util').format('ls %s', '-l', input)); // ${BAD}`)],
    [
      'an array that PHP makes on first use',
      { 'a.php': `<?php $a = []; $a['x']['y'] = $_GET['a'];\nsystem($a['x']['y']); // ${BAD}` },
    ],
    [
      'a loop that takes many turns to settle',
      js(
        `let ${repeat(9, (n) => `v${n} = 'x'`, ', ')};\nwhile (more()) { ${repeat(8, (n) => `v${n} = v${n + 1};`)} v8 = input; }\nexec(v0); // undecided`,
      ),
    ],
  ])('%s', (_name, files) => expectMarked(files));
});

describe('a constant is in doubt when', () => {
  test.each([
    [
      'a field is written under a computed name',
      js(
        `class Job { constructor() { this.command = 'ls'; } } const job = new Job(); job[process.argv[2]] = input;\nexec(job.command); // undecided`,
      ),
    ],
    [
      'a library merges input into its object',
      js(
        `const options = { command: 'ls' }; require('library').deepMerge(options, req.body);\nexec(options.command); // undecided`,
      ),
    ],
    [
      'a call that was not followed may have changed its object',
      python(
        `job = Job()\noptions = {'a': 'ls'}\none(job, options)\nos.system(job.command) # undecided\nos.system(options['a']) # undecided`,
        `class Job:\n    def __init__(self): self.command = 'ls'\n    def load(self, options): self.command = options['a'] = request.args['a']\ndef one(a, b): two(a, b)\ndef two(a, b): three(a, b)\ndef three(a, b): a.load(b)`,
      ),
    ],
    [
      'another file fills or replaces its container',
      {
        ...js(
          `exec(state.commands[req.query.b]); // undecided\nexec(state.options.command); // undecided\nexec(state.fixed[req.query.b]); // cleared`,
          `const state = require('./state');`,
        ),
        'state.js': `module.exports = { commands: ['ls'], options: { command: 'ls' }, fixed: ['ls'] };`,
        'admin.js': `const state = require('./state'); require('express')().post('/', (req) => { state.commands.push(req.body.a); state.options = req.body; });`,
      },
    ],
    [
      'an option that makes the call dangerous is not known',
      python(
        `import numpy\nnumpy.load(request.files['a'], allow_pickle=helpers.wanted()) # undecided\nnumpy.load(request.files['a'], allow_pickle=False) # cleared\nsubprocess.run(['ls', request.args['a']], shell=True if helpers.wanted() else False) # ${BAD}`,
      ),
    ],
    [
      'a call has more targets than are followed',
      js(
        `const table = [${repeat(8, () => `() => 'ls',`)} (given) => given];\nexec(table[req.query.b](process.argv[2])); // undecided`,
      ),
    ],
    [
      'its class has more ancestors than are searched',
      js(
        `exec(new C45().command); // undecided`,
        `class C0 { get command() { return process.argv[2]; } } ${repeat(45, (n) => `class C${n + 1} extends C${n} {}`)}`,
      ),
    ],
  ])('%s', (_name, files) => expectMarked(files));
});

describe('the callers that were seen are not all of them when', () => {
  const run = 'def run(command):\n    os.system(command) # undecided\n';
  test('they are tests', () =>
    expectMarked({
      'jobs.py': `import os\n${run}`,
      'tests/test_jobs.py': `from jobs import run\ndef test_run():\n    run('ls')\n`,
    }));

  test('a library was handed the function by a decorator', () =>
    expectMarked({
      'jobs.py': `import os, chat\nbot = chat.Bot()\n@bot.schedule('run')\n${run}def start():\n    run('ls')\n`,
    }));

  test('another function stopped at a bound before its call', async () => {
    const busy = repeat(9000, () => 'n = n + 1;');
    const { verdicts } = await analyse({
      'a.js': `function run(command) {\nrequire('child_process').exec(command); }\nfunction one() { run('ls'); }\nfunction two(n, command) { ${busy} run(command); }`,
    });
    expect(verdicts).toMatchObject([{ line: 2, verdict: 'undecided' }]);
  });
});
