import { join } from 'node:path';
import { expect, test } from 'vitest';
import { probative } from '../support/cli.js';
import { callTool, inOrder } from '../support/model-server/index.mjs';
import { scratchFolder } from '../support/scratch.js';
import { fileServer, project, through } from './project.js';

const FILES = {
  'one.py': 'PORT = 8080\n',
  'src/app.py': `import os\n\n@app.route('/users')\ndef login(name):\n    os.system(\n        "id " + name)\n    return a == b\n`,
  '.env': 'DB_PASSWORD=hunter2hunter2\n',
  'app/[id]/page.tsx': 'one\n',
  '配置.py': 'one\n',
  '文档/my notes.md': 'one\n',
};

async function verdictOn(answer: string, scope = {}) {
  const { run } = await project(FILES);
  const { finished, detail } = await run(() => answer, { budget: { recoveries: 0 }, scope });
  return finished ? 'accepted' : detail;
}

test.each([
  ['The port is set at one.py:99.', 'the file has 1 line'],
  ['See `one.py:1-3`.', 'the file has 1 line'],
  ['It is on line 99 of `one.py`.', 'the file has 1 line'],
  ['In one.py, line 99, the port is set.', 'the file has 1 line'],
  ['**one.py** (lines 2 to 4)', 'the file has 1 line'],
  ['[here](one.py#L99)', 'the file has 1 line'],
  ['端口在one.py第99行设置。', 'the file has 1 line'],
  ['`文档/my notes.md:2`', 'the file has 1 line'],
  ['See one.py:1,99.', 'the file has 1 line'],
  ['Lines 1 and 99 of one.py set it.', 'the file has 1 line'],
  ['See one.py, lines 1, 5 and 99.', 'the file has 1 line'],
  ['见one.py第1、99行。', 'the file has 1 line'],
  ['In one.py, the port is set on line 99.', 'the file has 1 line'],
  ['| File | Line |\n|--|--|\n| src/app.py | 2 |\n| `one.py` | 99 |', 'the file has 1 line'],
  ['See app/[id]/page.tsx:2.', 'the file has 1 line'],
  ['见配置.py第2行。', 'the file has 1 line'],
  ['It is not safe: app.py:70.', 'the file has 7 lines'],
  ['See one.py(99).', 'the file has 1 line'],
  ['`one.py(99,5)`: error', 'the file has 1 line'],
  ['See one.py @ line 99', 'the file has 1 line'],
  ['See one.py [line 99]', 'the file has 1 line'],
  ['See one.py, ll. 98-99', 'the file has 1 line'],
  ['one.py (line: 99)', 'the file has 1 line'],
  ['See ghost.py(3).', 'no such file'],
  ['See App.js:20.', 'no such file'],
  ['See src/node.js:20.', 'no such file'],
  ['See src/auth.py:3.', 'no such file'],
  ['The port is set in `config/settings.py`.', 'no such file'],
  ['one.py:1: `PORT = 9090`', 'the quote is not in the file'],
  ['`PORT = 9090` (one.py:1)', 'the quote is not in the file'],
  ['one.py says "PORT = 9090".', 'the quote is not in the file'],
  ['one.py line 1 sets `DEBUG`.', 'the quote is not in the file'],
  ['src/app.py:7 has `return a != b`', 'the quote is not in the file'],
  ['In one.py:1:\n\n```python\nPORT = 9090\n```', 'the quote is not in the file'],
  ['one.py:1\n> "PORT = 9090"', 'the quote is not in the file'],
  ['src/app.py:1 reads `def login(name):`', 'the quote is on line 4'],
])('%j is sent back', async (answer, fault) => {
  expect(await verdictOn(answer)).toContain(fault);
});

test('the verdict does not tell a right guess at a secret from a wrong one', async () => {
  const [right, wrong] = [
    await verdictOn('.env:1 reads `hunter2hunter2`'),
    await verdictOn('.env:1 reads `hunter3hunter3`'),
  ];
  expect([right, wrong]).toEqual([expect.stringContaining('the quote is not in the file'), right]);
});

test.each([
  'one.py:1: `PORT=8080`, and ./src/app.py:4:1 says "def login(name):".',
  '`os.system("id " + name)` at app.py:5 runs it, in `login()` (src/app.py:6).',
  '- src/app.py:3 — `GET /users`\n- src/app.py:5-6: `os.system(...)`\n- `os.system()` in src/app.py:5',
  'src/app.py:4-5:\n```python\n4: def login(name):\n    os.system(  # <-- here\n    ...\n```',
  'Change one.py:1:\n```python\nPORT = 9090\n```',
  'src/app.py:5 should use `subprocess.run`. There is no check in `auth.py`. Add it in src/guard.py.',
  'It listens at example.com:8080, 127.0.0.1:80 and http://a.test/x.js:3, in Node.js, from node:20. See `req.query`.',
  'The image is Node.js:20, with Vue.js:3 and next.js:14.',
  'See res.json(404), console.log(99), history.go(2) and one.py(1,40).',
  '.env:1 reads `DB_PASSWORD=[masked:0123abcd]`.',
  'See app/[id]/page.tsx:1, my notes.md:1 and 配置.py:1. 见配置.py第1行。',
  'See one.py:1, 99 times. Lines 1 and 7 of src/app.py. See src/app.py, lines 1-2 and 30 other places.',
  'The port in one.py is used on line 5 of src/app.py. In one.py is a port that fails on line 40 of the log.',
  '| File | Bytes | Line |\n|--|--|--|\n| one.py | 99 | 1 |',
  'one.py:1 `PORT = 8080`, src/app.py:1 `import os`',
  '`PORT = 8080` (one.py:1), `import os` (src/app.py:1)',
])('%j is accepted', async (answer) => {
  expect(await verdictOn(answer)).toBe('accepted');
});

test('the check tells nothing of a file outside the scope', async () => {
  expect(await verdictOn('one.py:99', { paths: ['src'] })).toContain('no such file');
});

test('a file is held to what a server showed of it, or to what it was before the run changed it', async () => {
  const path = join(scratchFolder({ 'far.py': 'A = 1\n' }), 'far.py');
  const { root, run, server } = await project(FILES, (own) => ({
    here: fileServer(own),
    there: fileServer(join(path, '..')),
  }));
  const script = inOrder(
    callTool('read_file', { path: 'one.py' }),
    through('here__write_file', { path: join(root, 'one.py'), content: '' }),
    through('there__read_text_file', { path }),
    'far.py:2',
    'one.py:1: `PORT = 8080`, and far.py:1: `A = 1`',
  );
  expect(await run(script, { settings: { allow: ['*'] } })).toMatchObject({ finished: true, steps: 5 });
  expect(server.requests[4]!.lastText).toContain('far.py:2 (the file has 1 line)');
});

test('a model that keeps to a false citation gives exit code 3, and no answer', async () => {
  const { root, server } = await project(FILES);
  server.script = () => 'See one.py:99.';
  const model = ['--model', 'openai-compatible/m', '--base-url', server.url];
  const { code, stdout, stderr } = await probative(['run', 'Which port?', ...model], { cwd: root });
  expect([code, stdout, stderr]).toEqual([3, '', expect.stringContaining('one.py:99 (the file has 1 line)')]);
});
