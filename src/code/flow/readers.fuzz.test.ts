import fc from 'fast-check';
import { expect } from 'vitest';
import { analyse } from '../../../test/support/engine.js';
import { fuzz, mutatedText } from '../../../test/support/fuzz.js';
import { lacking, lacks, NO_DEFENCE } from './defences/defence.js';
import { readForbidden, readMatch } from './defences/matching.js';
import { newMark } from './values/marks.js';
import { format } from './values/text.js';
import { constantValue, opaque } from './values/values.js';

const GUARDS = [/^[a-z0-9_-]{1,20}$/, /^(?:\w+\.)*\w+$|^\d+$/, /^[\w ]+(,[A-F\d]+)?$/, /[^\w.-]/, /\W+/];
const ATTACKS = { ';': ['a;id', ';'], '<': ['<b>', 'a<'], '/': ['../a', '/'], '\\': ['..\\a'] };

fuzz('patterns that guard input', mutatedText(GUARDS.map(({ source }) => source)), (source) => {
  const matching = readMatch(source, { start: false, end: false, byLine: false, strictEnd: true }).defence;
  const forbidden = readForbidden(source);
  const failing = forbidden ? lacking(forbidden.characters) : NO_DEFENCE;
  let pattern: RegExp;
  try {
    pattern = new RegExp(source);
  } catch {
    return;
  }
  // These mean other things in JavaScript, and a repeated piece can keep its matcher busy.
  if (/^[/#~@%]|\\[AzZp]/.test(source) || source.length > 100) return;
  for (const [character, attacks] of Object.entries(ATTACKS))
    for (const attack of attacks)
      expect(lacks(pattern.test(attack) ? matching : failing, character), attack).toBe(false);
});

const FORMATS = ['ls %s %-5d %2$s', 'a {} b {0!r:>4} {name} {{}}', '%(name)s 100%% %[1]v %n'];

fuzz('format strings', fc.tuple(mutatedText(FORMATS), fc.nat(2)), ([template, position]) => {
  const input = opaque([newMark('request', 'input', 'input')]);
  const args = ['a', 'b', 'c'].map(constantValue).with(position, input);
  expect(format(constantValue(template), args, new Map()).marks.map(({ origin }) => origin)).toContain('request');
});

/** Each takes `x` and leaves it in `y`, whatever the unknown `maybe()` gives. */
const CARRIERS = [
  'y = x;',
  "y = 'a' + x;",
  "y = maybe() ? 'a' : x;",
  "y = ['a', x][1];",
  "y = { ...{ a: x }, b: 'b' }.a;",
  'y = ((given) => given)(x);',
  'y = new (class { constructor(v) { this.v = v; } get w() { return this.v; } })(x).w;',
  'try { throw x; } catch (thrown) { y = thrown; }',
  'try { maybe(); y = x; } finally { maybe(); }',
  "{ let a = 'a', b = 'b'; while (maybe()) { a = b; b = x; } y = a; }",
  '{ const list = []; for (const item of [1, 2]) list.push(x); y = list.pop(); }',
  '{ const map = {}; map[maybe()] = x; y = map.a; }',
  "switch (maybe()) { case 1: y = 'a'; break; case 2: y = x; default: }",
  "{ const [kind, rest] = x.split(' '); if (kind !== 'a') return; y = rest; }",
  'await Promise.resolve(x).then((value) => { y = value; });',
  '[x].forEach((item) => { y = item; });',
  "y = require('library').change(x);",
];

fuzz(
  'programs that carry input to a sink',
  fc.array(fc.constantFrom(...CARRIERS), { minLength: 1, maxLength: 12 }),
  async (steps) => {
    const body = steps.map((step) => `y = 'safe'; ${step} x = y;`).join('\n');
    const { verdicts } = await analyse({
      'app.js': `require('express')().get('/', async (req) => { let x = req.query.a, y;\n${body}\nrequire('child_process').exec(x); });`,
    });
    expect(verdicts.map(({ verdict }) => verdict)).toEqual(['reached']);
  },
  { share: 0.3 },
);
