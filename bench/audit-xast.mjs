// Scores the engine on xAST's pairs. Usage: node bench/audit-xast.mjs CHECKOUT [js python3 java go php] [--verbose]
// A scene counts when its whole `compose` expression holds: every true case is flagged and no false one is.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Codebase } from '../dist/code/codebase.js';
import { loadRules } from '../dist/code/rules/load.js';
import { sha256 } from '../dist/core/hash.js';

const MARKER = { rule: 'marker', title: 'Marker', cwe: 20, severity: 'low', message: 'the marker sink', fix: 'None.' };
/** The suite's marker sources and sinks, as a user would declare them. */
const MARKERS = {
  js: { sources: [{ variable: 'taint_src' }], sink: '__taint_sink' },
  python3: { sources: [{ variable: 'taint_src' }], sink: 'taint_sink' },
  go: { sources: [{ variable: '__taint_src' }], sink: '{__,}taint_sink' },
  php: { sources: [{ variable: ['$taint_src', 'taint_src'] }], sink: '__taint_sink' },
  java: { sources: [], sink: 'java.lang.Runtime.exec' },
};

const [checkout, ...rest] = process.argv.slice(2);
if (!checkout) throw new Error('Usage: node bench/audit-xast.mjs CHECKOUT [LANGUAGE...] [--verbose]');
const chosen = rest.filter((word) => !word.startsWith('--'));

async function flaggedFiles(root, paths, { sources, sink }) {
  const folder = mkdtempSync(join(tmpdir(), 'xast-'));
  const rulesFile = join(folder, 'rules.json');
  const sinks = [{ symbol: sink, category: 'marker', argument: 'all' }];
  writeFileSync(rulesFile, JSON.stringify({ categories: { marker: MARKER }, sources, sinks }));
  const rules = loadRules([rulesFile]);
  rmSync(folder, { recursive: true });
  const files = paths.map((path) => {
    const text = readFileSync(join(root, path), 'utf8').replaceAll('\r\n', '\n');
    return { path, hash: sha256(text), read: () => text };
  });
  const codebase = await Codebase.open(files, { rules });
  const { flaws } = await codebase.analyse(codebase.entryPoints(), codebase.inventory().sinks);
  return flaws
    .filter(({ rule, sinkId }) => rule === 'marker' || (sources.length === 0 && sinkId))
    .flatMap(({ path }) => path.map(({ file }) => file));
}

for (const language of chosen.length > 0 ? chosen : Object.keys(MARKERS)) {
  const root = join(checkout, `sast-${language}`);
  const paths = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) =>
      join(entry.parentPath, entry.name)
        .slice(root.length + 1)
        .replaceAll('\\', '/'),
    );
  const flagged = [...new Set(await flaggedFiles(root, paths, MARKERS[language]))];
  let [right, scenes] = [0, 0];
  for (const config of paths.filter((path) => path.endsWith('config.json'))) {
    const composes = [...readFileSync(join(root, config), 'utf8').matchAll(/"compose"\s*:\s*"([^"]+)"/g)].map(
      ([, text]) => text,
    );
    const isFlagged = (name) => {
      const stem = name.replace(/\.\w+$/, '');
      return flagged.some(
        (file) =>
          file.startsWith(`${dirname(config)}/`) &&
          (file.replace(/\.\w+$/, '').endsWith(`/${stem}`) || file.includes(`/${stem}/`)),
      );
    };
    for (const compose of composes) {
      const outcome = compose.replace(/[\w./-]+/g, (name) => (isFlagged(name) ? '1' : '0'));
      const holds = evaluate(outcome.replace(/\s/g, ''));
      scenes++;
      right += Number(holds);
      if (!holds && rest.includes('--verbose'))
        console.log(`  ${dirname(config).split('/').slice(-2).join('/')}: ${compose}  =>  ${outcome}`);
    }
  }
  console.log(`${language.padEnd(8)} ${right} of ${scenes} pairs, ${((100 * right) / scenes).toFixed(1)}%`);
}

/** Reduces an expression over 0, 1, !, &&, || and parentheses. */
function evaluate(expression) {
  const steps = [
    [/\(([01])\)/, (_, bit) => bit],
    [/!([01])/, (_, bit) => 1 - bit],
    [/([01])&&([01])/, (_, left, right) => left & right],
    [/(?<!&&)([01])\|\|([01])(?!&&)/, (_, left, right) => left | right],
  ];
  const step = steps.find(([pattern]) => pattern.test(expression));
  return step ? evaluate(expression.replace(...step)) : expression === '1';
}
