import { afterEach, describe, expect, test, vi } from 'vitest';
import { analyse, expectMarked } from '../../../test/support/engine.js';
import { sha256 } from '../../core/hash.js';
import { Codebase } from '../codebase.js';
import { language as python } from '../languages/python/language.js';
import { loadRules } from '../rules/load.js';
import { maskSource } from '../secrets/mask.js';

const EXPRESS = `const app = require('express')();\nconst { exec } = require('child_process');\n`;

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

describe('masking does not change what code means', () => {
  test('input that is put into a secret is still followed', () =>
    expectMarked({
      'a.php': `<?php\n$id = $_GET['id'];\n$secret = "tenant1_$id";\nsystem("vault read $secret"); // flaw: command-injection`,
      'a.py': `import os\nfrom flask import Flask, request\napp = Flask(__name__)
@app.route('/a')
def a():
    p = request.args['p']
    os.system(f"psql postgres://app:Xy7{p}@db/x")  # flaw: command-injection
    os.system("mysql --password=Xy7%s" % p)  # flaw: command-injection
    os.system("mysql -pXy7{0}a1".format(p))  # flaw: command-injection`,
      'a.js': `${EXPRESS}app.get('/a', (req) => exec(\`mysql --password=Xy7\${req.query.a.trim()}\`)); // flaw: command-injection`,
      'a.rb': `class A < ActionController::Base\n  def show\n    system("PGPASSWORD=Xy7#{params[:a]} psql") # flaw: command-injection\n  end\nend`,
    }));

  test('a secret decides no branch, and is still a constant', () =>
    expectMarked({
      'a.js': `${EXPRESS}const oldToken = 'q7Lm2xV9rT4k', newToken = 'z3Hd8wB5nC6j', pin = 4111111111111111;
app.get('/a', (req) => {
  if (oldToken !== newToken) exec(req.query.a); // flaw: command-injection
  if (pin > 5) exec(req.query.a); // flaw: command-injection
  exec('mysql --password=' + newToken); // cleared
  if (req.query.b === oldToken) exec(req.query.b); // cleared
});`,
    }));

  test('a route with a secret in its path is listed without it', async () => {
    const { routes, flaws } = await analyse({
      'a.js': `${EXPRESS}app.post('/hooks/q7Lm2xV9rT4kz3Hd8wB5nC6j', (req) => exec(req.query.a));`,
      'A.java': `import org.springframework.web.bind.annotation.*;
@RestController class A { @GetMapping("/hooks/q7Lm2xV9rT4kz3Hd8wB5nC6j") void a(@RequestParam String c) { Runtime.getRuntime().exec(c); } }`,
    });
    expect(routes).toEqual(['GET /hooks/[masked]', 'POST /hooks/[masked]']);
    expect(flaws.filter(({ cwe }) => cwe === 78)).toHaveLength(2);
  });

  test('a quote shows the variable inside a secret', () => {
    expect(maskSource('a.php', `$secret = "tenant1_$id"; $password = 'Pa$word1';`)).toBe(
      `$secret = "[masked]$id"; $password = '[masked]';`,
    );
  });

  test('a test of a type is no secret', async () => {
    const { flaws } = await analyse({
      'a.js': `if (typeof o.secret === 'function' || typeof o.password === 'bigint') f();`,
    });
    expect(flaws).toEqual([]);
  });
});

describe('a parse error', () => {
  test('leaves no sink cleared that it can affect, in its file or in another', async () => {
    const { verdicts } = await expectMarked({
      'broken.js': `${EXPRESS}const { run } = require('./other');
let shared = 'ls';
exports.pick = function pick(req) {
  let command = 'ls';
  command @@ req.query.a; run @@ (req.query.a);
  exec(command); // undecided
  return command;
};
function beside() {
  exec(shared); // undecided
  exec('ls'); // cleared
}`,
      'other.js': `${EXPRESS}const { pick } = require('./broken');
function run(command) {
  exec(command); // undecided
}
function apart(command) {
  exec(command); // cleared
}
app.get('/a', (req) => {
  exec(pick(req)); // undecided
});
app.get('/b', () => { run('ls'); apart('ls'); });
exports.run = run;`,
    });
    expect(verdicts.find(({ file, line }) => file === 'broken.js' && line === 8)?.cause).toBe('not_parsed');
  });

  test('outside any function may have misplaced the whole file', () =>
    expectMarked({ 'a.py': `import os\nx = = 1\ndef f():\n    os.system('ls')  # undecided\n` }));
});

test.each([new TypeError('x is undefined'), new RangeError('Invalid array length')])(
  'a lowering that throws %s is a fault of the engine',
  async (error) => {
    vi.stubEnv('PROBATIVE_DEBUG', '');
    vi.spyOn(python, 'lower').mockImplementation(() => {
      throw error;
    });
    const text = 'import os\nos.system(x)\n';
    const codebase = await Codebase.open([{ path: 'a.py', hash: sha256(text), read: () => text }], {
      rules: loadRules([]),
    });
    expect(codebase.inventory().blindSpots).toMatchObject([{ file: 'a.py', kind: 'engine_fault' }]);
    expect((await codebase.analyse([], codebase.searchText('a.py'))).verdicts).toMatchObject([
      { line: 2, cause: 'engine_fault' },
    ]);
  },
);
