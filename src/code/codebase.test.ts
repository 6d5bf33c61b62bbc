import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyse } from '../../test/support/engine.js';
import { scratchStore } from '../../test/support/scratch.js';
import { Codebase } from './codebase.js';
import { loadRules } from './rules/load.js';

/** Each file in the forms that an edit may leave it in. Absent is one of them. */
const FORMS: Record<string, (string | undefined)[]> = {
  'app.js': [
    `const { run } = require('./run'); const app = require('express')();\napp.get('/a', (req) => run(req.query.a));`,
    `const { run } = require('./run'); const app = require('express')();\n\napp.get('/b', (req) => run('ls'));`,
  ],
  'run.js': [
    `const { clean } = require('./clean');\nexports.run = (a) => require('child_process').exec(clean(a));`,
    `const { clean } = require('./clean');\n\n\nexports.run = (a) => require('child_process').exec(clean(a));`,
  ],
  'clean.js': ['exports.clean = (a) => a;', 'exports.clean = (a) => Number(a);', 'exports.clean = Number;', undefined],
  'Web.java': [
    `package a; import org.springframework.web.bind.annotation.*;
     @RestController class Web { Job job; @GetMapping("/a") void go(@RequestParam String a) { job.start(a); } }`,
  ],
  'Job.java': ['package a; interface Job { void start(String a); }', undefined],
  'Shell.java': [
    'package a; class Shell implements Job { public void start(String a) { Runtime.getRuntime().exec(a); } }',
    'package a; class Shell { public void start(String a) { Runtime.getRuntime().exec(a); } }',
    undefined,
  ],
  'site.py': [
    `from flask import Flask, request, render_template\napp = Flask(__name__)\n@app.get('/')\ndef home():\n    return render_template('home.html', name=request.args['a'])`,
  ],
  'templates/home.html': ['{{ name }}', '\n{{ name|safe }}', undefined],
};

test('after any edits, the cached result is the one that a fresh analysis gives', async () => {
  const { cache } = scratchStore();
  const trees = fc.record(
    Object.fromEntries(Object.entries(FORMS).map(([path, forms]) => [path, fc.constantFrom(...forms)])),
  );
  const outcomes = new Set<number>();
  const property = fc.asyncProperty(trees, async (tree) => {
    const files = Object.fromEntries(Object.entries(tree).filter(([, text]) => text !== undefined)) as Record<
      string,
      string
    >;
    const { codebase: _cached, ...cached } = await analyse(files, { cache });
    const { codebase: _fresh, ...fresh } = await analyse(files);
    expect(JSON.parse(JSON.stringify(cached))).toEqual(JSON.parse(JSON.stringify(fresh)));
    outcomes.add(fresh.flaws.length);
  });
  await fc.assert(property, { numRuns: 30 });
  expect(outcomes.size).toBeGreaterThan(2);
});

test('JavaScript that is cut and spliced anywhere still gives one verdict for each sink', async () => {
  const source = `import fs, { readFile as read } from 'fs'; const app = require('express')();
    @sealed export default class A extends B { static #n = 1; constructor(private db: Db, ...rest) { super(); } *all() { yield* this.db; } }
    app.get('/:a', async ({ query: { a = 1, ...others } }, res) => { outer: for (const [k, v] of Object.entries(others)) {
      try { switch (k) { case 'a': continue outer; default: read(\`/\${v?.x ?? a}\`); } } catch ({ message }) { res.send(message); } finally { eval(a); } } });`;
  const offset = fc.nat(source.length);
  const property = fc.asyncProperty(offset, offset, offset, async (cut, from, to) => {
    const { sinks, addedSinks, verdicts } = await analyse({
      'app.ts': source.slice(0, cut) + source.slice(from, to) + source.slice(cut + 3),
    });
    expect(verdicts.map(({ id }) => id)).toEqual([...sinks, ...addedSinks].map(({ id }) => id));
  });
  await fc.assert(property);
});

test('a slip in a rules file names its line', async () => {
  const rules = 'sinks:\n  - symbol: a.b\n    category: sqll\n';
  await expect(analyse({ 'a.js': '' }, { rules })).rejects.toThrow(/rules\.yaml:3: .*"sqll" is unknown/);
});

test('a rules file with no rules is refused', async () => {
  await expect(analyse({ 'a.js': '' }, { rules: '# nothing yet\n' })).rejects.toThrow('holds no rules');
});

test('progress is told during a file, and not only before it', async () => {
  const text = Array.from({ length: 30 }, (_, at) => `function f${at}(a) { return a; }`).join('\n');
  const counts: number[] = [];
  const codebase = await Codebase.open([{ path: 'a.js', hash: 'a', read: () => text }], {
    rules: loadRules([]),
    onStage: (stage, done) => void (stage === 'analysis' && counts.push(done)),
  });
  await codebase.analyse([], []);
  expect(counts.filter((done) => done === 0).length).toBeGreaterThan(30);
  expect(counts.at(-1)).toBe(1);
});
