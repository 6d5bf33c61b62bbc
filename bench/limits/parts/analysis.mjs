import { MAX_OPTION_DEPTH, MAX_PATTERN_POSITIONS } from '../../../dist/code/checks/limits.js';
import * as bounds from '../../../dist/code/limits.js';
import { limit, repeat } from '../support.mjs';

export const title = 'Analysis';
export const order = 2;

const EXEC = "require('child_process').exec";
const handler = (body) => `require('express')().get('/', (req) => { const input = req.query.a;\n${body}\n});`;
/** Code that takes this many steps. */
const busy = (steps) => `[${repeat(Math.ceil(steps / 50), () => 'n,'.repeat(50))}];`;

async function analyse(text, path = 'app.js') {
  const { Codebase } = await import('../../../dist/code/codebase.js');
  const { loadRules } = await import('../../../dist/code/rules/load.js');
  const codebase = await Codebase.open([{ path, hash: path, read: () => text }], { rules: loadRules([]) });
  const [inventory, entryPoints] = [codebase.inventory(), codebase.entryPoints()];
  const result = await codebase.analyse(entryPoints, inventory.sinks);
  return { ...result, entryPoints, blindSpots: [...inventory.blindSpots, ...result.blindSpots] };
}

/** The code has one command sink. Within the limit it gets one verdict, and past it another, with a blind spot if one is named. */
async function changesVerdict(text, { within, past = 'undecided', spot, path }) {
  const { verdicts, blindSpots } = await analyse(text, path);
  const [{ verdict, reason }, other] = verdicts.filter(({ category }) => category === 'command');
  const isSpotted = blindSpots.some((found) => found.kind === 'bound' && spot?.test(found.reason));
  if (!other && verdict === within && !isSpotted) return false;
  if (!other && verdict === past && isSpotted === Boolean(spot)) return true;
  throw new Error(`${verdicts.length} sinks, ${verdict} (${reason}), with ${JSON.stringify(blindSpots)}`);
}

const STOPS = 'A blind spot, and its sinks are undecided';
const UNDECIDED = 'A sink that gets the value is undecided';

export const limits = [
  limit('Steps from an entry point', bounds.MAX_STEPS_FROM_ENTRY, STOPS, 2000, (size) =>
    changesVerdict(handler(`${busy(size)} ${EXEC}(input);`), { within: 'reached', spot: /step limit/ }),
  ),
  limit('Steps from any other function', bounds.MAX_STEPS_FROM_FUNCTION, STOPS, 500, (size) =>
    changesVerdict(`function run(n) { const command = 'ls'; ${busy(size)} ${EXEC}(command); }`, {
      within: 'cleared',
      spot: /step limit/,
    }),
  ),
  limit(
    'Steps of one script in a folder such as `static`',
    bounds.MAX_STEPS_OF_ASSET,
    'A blind spot. Only functions that hold a sink are still analysed',
    2000,
    async (size) => {
      const functions = Array.from({ length: size / 1000 }, (_, at) => `function f${at}(n) { ${busy(1000)} }`);
      const { blindSpots } = await analyse(functions.join('\n'), 'static/a.js');
      return blindSpots.some(({ reason }) => reason.includes('costly'));
    },
    { beyond: bounds.MAX_STEPS_OF_ASSET + 5000 },
  ),
  limit(
    "Steps of one file's entry points, for input that one leaves to reach the others",
    bounds.MAX_STEPS_RUN_AGAIN,
    'A sink that reads the shared variable is undecided',
    2000,
    (size) =>
      changesVerdict(`let last = 'ls'; ${handler(`${busy(size)} last = input;`)}\n${handler(`${EXEC}(last);`)}`, {
        within: 'reached',
      }),
  ),
  limit(
    "Steps of one file's start-up code",
    bounds.MAX_STEPS_OF_START_UP,
    'A blind spot. Routes that it registers later are missed',
    4000,
    async (size) => {
      const { entryPoints, blindSpots } = await analyse(`const n = 1; ${busy(size)} ${handler('')}`);
      const isSpotted = blindSpots.some(({ reason }) => /top-level code stopped/.test(reason));
      if (entryPoints.length !== (isSpotted ? 0 : 1)) throw new Error('A route was lost with no blind spot.');
      return isSpotted;
    },
  ),
  limit(
    'Expressions and statements inside each other, across calls',
    bounds.MAX_EVALUATION_DEPTH,
    STOPS,
    50,
    (size) => {
      const functions = repeat(
        5,
        (n) => `function f${n}(x) { return ${'!'.repeat(Math.ceil(size / 5))}f${n + 1}(x); }`,
      );
      return changesVerdict(`${functions}\nfunction f5(x) {}\n${handler(`f0(input); ${EXEC}(input);`)}`, {
        within: 'reached',
        spot: /nesting limit/,
      });
    },
  ),
  limit(
    'Nested calls that carry input, the handler included',
    bounds.MAX_CALL_DEPTH,
    'A blind spot, and the sinks below are undecided',
    4,
    (size) => {
      const chain = repeat(size - 2, (n) => `function f${n}(x) { f${n + 1}(x); }`);
      return changesVerdict(`${chain}\nfunction f${size - 2}(x) { ${EXEC}(x); }\n${handler('f0(input);')}`, {
        within: 'reached',
        spot: /nested too deep/,
      });
    },
  ),
  limit(
    'Nested calls that carry none',
    bounds.MAX_IDLE_CALL_DEPTH,
    'The callee is analysed on its own, and a sink that gets its result is undecided',
    2,
    (size) => {
      const chain = repeat(size - 1, (n) => `function f${n}() { return f${n + 1}(); }`);
      const text = `${chain}\nfunction f${size - 1}() { return 'ls'; }\n${handler(`${EXEC}(f0());`)}`;
      return changesVerdict(text, { within: 'cleared' });
    },
  ),
  limit(
    'Steps into a call that is given no part of a request',
    bounds.MAX_STEPS_OF_DETOUR,
    'Its further calls are analysed on their own, and a sink that gets their result is undecided',
    50,
    (size) => {
      const text = `function inner() { return 'ls'; }\nfunction outer() { [${'n,'.repeat(size - 10)}]; return inner(); }`;
      return changesVerdict(`${text}\n${handler(`${EXEC}(outer());`)}`, { within: 'cleared' });
    },
    { beyond: bounds.MAX_STEPS_OF_DETOUR + 20 },
  ),
  limit(
    'Functions that one call may mean',
    bounds.MAX_CALL_TARGETS,
    'A blind spot, and the sinks in the others are undecided',
    2,
    (size) => {
      const table = `const table = [${repeat(size - 1, () => '(x) => 1,')} (x) => ${EXEC}(x)];`;
      return changesVerdict(`${table}\n${handler('table[req.query.b](input);')}`, {
        within: 'reached',
        spot: /targets/,
      });
    },
  ),
  limit(
    "Functions that a computed name, such as `'do_' + action`, may mean",
    bounds.MAX_CHOSEN_FUNCTIONS,
    'None is followed, and their sinks are undecided',
    10,
    (size) => {
      const methods = repeat(size - 1, (n) => `    def do_${n}(self, x): pass`);
      const text = `import os, flask\nclass Jobs:\n${methods}\n    def do_run(self, x): os.system(x)
def view(): getattr(Jobs(), 'do_' + flask.request.args['a'])(flask.request.args['b'])`;
      return changesVerdict(text, { within: 'reached', path: 'app.py' });
    },
  ),
  limit(
    'Classes above one class',
    bounds.MAX_ANCESTORS,
    'A sink that gets a member of the others is undecided',
    3,
    (size) => {
      const classes = repeat(size, (n) => `class C${n + 1} extends C${n} {}`);
      const text = `class C0 { get command() { return 'ls'; } }\n${classes}\n${handler(`${EXEC}(new C${size}().command);`)}`;
      return changesVerdict(text, { within: 'cleared' });
    },
  ),
  limit(
    'Turns of a loop in which input moves to another variable',
    bounds.MAX_SETTLING_TURNS + 1,
    'A sink that gets a variable of the loop is undecided',
    2,
    (size) => {
      const turn = `${repeat(size - 1, (n) => `v${n} = v${n + 1};`)} v${size - 1} = input;`;
      const text = handler(`${repeat(size, (n) => `let v${n} = 'ls';`)} while (more()) { ${turn} } ${EXEC}(v0);`);
      return changesVerdict(text, { within: 'reached' });
    },
  ),
  limit(
    'Fields in a copy of an object',
    bounds.MAX_COPIED_CELLS,
    'The copy and its original count as one',
    2,
    (size) => {
      const fields = repeat(size, (n) => `f${n}: 'ls'`, ', ');
      const text = handler(`const job = { ${fields} }; structuredClone(job).f0 = input; ${EXEC}(job.f0);`);
      return changesVerdict(text, { within: 'cleared', past: 'reached' });
    },
  ),
  limit('Objects that one value may be', bounds.MAX_SHAPES, UNDECIDED, 2, (size) => {
    const choices = repeat(size - 1, (n) => `if (is(${n})) job = { command: 'ls' };`);
    return changesVerdict(handler(`let job = { command: 'ls' }; ${choices} ${EXEC}(job.command);`), {
      within: 'cleared',
    });
  }),
  limit('Inputs in one value', bounds.MAX_MARKS, 'They merge, and a guard on them no longer counts', 2, (size) => {
    const command = repeat(size, (n) => `req.query.p${n}`, ' + ');
    const text = handler(`const command = ${command}; if (/^\\w+$/.test(command)) ${EXEC}(command);`);
    return changesVerdict(text, { within: 'cleared', past: 'reached' });
  }),
  limit(
    'Merged inputs that keep their names',
    bounds.MAX_MERGED_INPUTS,
    'A further one is not new',
    2,
    async (size) => {
      const inputs = size + bounds.MAX_MARKS - 1;
      const { flaws } = await analyse(
        handler(`let all = ''; ${repeat(inputs, (n) => `all += req.query.p${n};`)} ${EXEC}(all);`),
      );
      return flaws[0].ways.length < inputs;
    },
  ),
  limit(
    'Unknown values in one value',
    bounds.MAX_UNKNOWN_MARKS,
    'They merge, and a guard on them no longer counts',
    1,
    (size) => {
      const command = repeat(size, (n) => `require('a').f${n}()`, ' + ');
      const text = handler(`const name = ${command}; if (/^\\w+$/.test(name)) ${EXEC}('ls ' + name);`);
      return changesVerdict(text, { within: 'cleared', past: 'undecided' });
    },
  ),
  limit('Depth of the objects that are searched for input', bounds.MAX_OBJECT_DEPTH, UNDECIDED, 3, (size) =>
    changesVerdict(handler(`${EXEC}(${'['.repeat(size)}input${']'.repeat(size)});`), { within: 'reached' }),
  ),
  limit('Objects in one such search', bounds.MAX_SEARCHED_OBJECTS, UNDECIDED, 10, (size) =>
    changesVerdict(handler(`${EXEC}([${"['ls'],".repeat(size - 2)} [input]]);`), { within: 'reached' }),
  ),
  limit(
    'Items of a list that are told apart',
    bounds.MAX_LISTED_ITEMS,
    'Any item may be one of the later ones',
    10,
    (size) =>
      changesVerdict(handler(`${EXEC}([${"'ls',".repeat(size - 1)} input][0]);`), {
        within: 'cleared',
        past: 'reached',
      }),
  ),
  limit('Characters of a text around escaped input', bounds.MAX_TEXT_LENGTH, UNDECIDED, 200, (size) => {
    const line = `'ls ${'a'.repeat(Math.floor(size / 2))}' + '${'a'.repeat(Math.ceil(size / 2) - 4)} '`;
    const quoted = "require('shell-escape')(input)";
    return changesVerdict(handler(`${EXEC}(${line} + ${quoted});`), { within: 'cleared' });
  }),
  limit('Places of different kinds in which one input stands in a text', bounds.MAX_PLACES, UNDECIDED, 2, (size) => {
    const [starts, ends] = [
      ['ls ', 'ls a.', 'ls ${1 * input}'],
      ['', '/', '.', ' a'],
    ];
    const place = (index) => `\`${starts[index % 3]}\${word}${ends[Math.floor(index / 3) % 4]}\``;
    const lines = repeat(size, (index) => `if (req.query.k${index}) line = ${place(index)};`);
    const body = `const word = require('shell-escape')(input); let line = 'ls';\n${lines}\n${EXEC}(line);`;
    return changesVerdict(handler(body), { within: 'cleared' });
  }),
  limit(
    'Characters of a constant',
    bounds.MAX_CONSTANT_LENGTH,
    'Only its start is known, so it decides no branch and is no guard',
    30,
    (size) => {
      const text = handler(`const mode = '${'a'.repeat(size)}'; if (mode === 'b') ${EXEC}(input);`);
      return changesVerdict(text, { within: 'cleared', past: 'reached' });
    },
  ),
  limit(
    'Paths of a route whose router is mounted many times',
    bounds.MAX_ROUTE_PLACES,
    'A blind spot. Its handler is still analysed',
    2,
    async (size) => {
      const mounts = repeat(size, (n) => `app.use('/v${n}', router);`);
      const { entryPoints, flaws } = await analyse(`const express = require('express'), app = express();
const router = express.Router(); router.get('/', (req) => ${EXEC}(req.query.a));\n${mounts}`);
      if (flaws.length !== 1) throw new Error('The handler was not analysed.');
      return entryPoints.length < size;
    },
  ),
  limit(
    'Characters that a regular expression matches at',
    MAX_PATTERN_POSITIONS,
    'A blind spot, if input may be matched against it',
    15,
    async (size) => {
      const { flaws } = await analyse(handler(`/(a+)+${'b'.repeat(size - 1)}/.test(input);`));
      return !flaws.some(({ rule }) => rule === 'catastrophic-regex');
    },
  ),
  limit(
    'Depth of the options that are searched for an unsafe setting',
    MAX_OPTION_DEPTH,
    'A blind spot, if a deeper key names such a setting',
    2,
    async (size) => {
      const { flaws } = await analyse(
        `connect(${'{ a: '.repeat(size - 1)}{ rejectUnauthorized: false }${'}'.repeat(size - 1)});`,
      );
      return !flaws.some(({ rule }) => rule === 'tls-verification-off');
    },
  ),
];

export const notes = `A step is one expression or statement. Bounds count steps and never time, so that results repeat. As a function uses up its
steps, calls are followed less deep: down to 3 with input, and to none without. No bound clears a sink.
Two shapes take time that grows with the square of their size: a chain of classes that each extend the last, and a type
with thousands of \`impl\` blocks or partial declarations.`;
