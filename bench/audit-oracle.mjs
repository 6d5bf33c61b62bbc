// The execution oracle: generated programs run under the real runtimes, and no sink that the canary reaches may be cleared.
// Usage: node bench/audit-oracle.mjs [LANGUAGE...] [--programs 5000] [--seed 1] [--show 10] [--no-shrink]
import { parseArgs } from 'node:util';
import { Codebase } from '../dist/code/codebase.js';
import { loadRules } from '../dist/code/rules/load.js';
import { sha256 } from '../dist/core/hash.js';
import { featuresOf, loadGrammar } from './oracle/grammar.mjs';
import { describe, shrink, trial } from './oracle/oracle.mjs';
import { LANGUAGES, versionOf } from './oracle/runtimes.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    programs: { type: 'string', default: '5000' },
    seed: { type: 'string', default: '1' },
    show: { type: 'string', default: '10' },
    'no-shrink': { type: 'boolean' },
  },
});
const [count, seed, show] = [values.programs, values.seed, values.show].map(Number);
if (![count, seed, show].every(Number.isSafeInteger) || !positionals.every((name) => LANGUAGES.includes(name))) {
  console.error(`--programs, --seed and --show take whole numbers. The languages are ${LANGUAGES.join(', ')}.`);
  process.exit(2);
}

const rules = loadRules([]);
async function verdictsOf(path, text) {
  const codebase = await Codebase.open([{ path, hash: sha256(text), read: () => text }], { rules });
  const { verdicts } = await codebase.analyse(codebase.entryPoints(), codebase.inventory().sinks);
  return verdicts.filter(({ category }) => category === 'command');
}

/** Smallest first, without those that hold all the productions of a smaller one: they likely share its cause. */
function distinct(failures) {
  const kept = [];
  const described = failures.map((failure) => ({ failure, features: featuresOf(failure.program.body) }));
  for (const one of described.sort((left, right) => left.features.length - right.features.length)) {
    const covers = ({ features }) =>
      features.length > 0 ? features.every((feature) => one.features.includes(feature)) : one.features.length === 0;
    if (!kept.some(covers)) kept.push(one);
  }
  return kept.map(({ failure }) => failure);
}

const share = (part, whole) => `${part} of ${whole} (${Math.round((100 * part) / whole)}%)`;
for (const language of positionals.length > 0 ? positionals : LANGUAGES) {
  const version = versionOf(language);
  if (!version) {
    console.log(`${language}: NOT RUN, because its runtime is not on the PATH`);
    process.exitCode = 1;
    continue;
  }
  const grammar = loadGrammar(language);
  const { totals, failures, rejected } = await trial(grammar, { seed, count }, verdictsOf);
  console.log(
    `${language} (${version}), seed ${seed}: ${totals.programs} programs, ${totals.wrong} wrong verdicts in ${failures.length}; ` +
      `found ${share(totals.found, totals.arrived)} that the canary reached; ` +
      `cleared ${share(totals.cleared, totals.harmless)} that it did not; ${totals.probes} probes`,
  );
  if (rejected.length > 0)
    console.log(`The compiler's ${rejected.length} complaints begin:\n${rejected.slice(0, show).join('\n')}`);
  const chosen = distinct(failures).slice(0, show);
  for (const failure of values['no-shrink'] ? chosen : distinct(await shrink(grammar, chosen, verdictsOf)))
    console.log(`\n${describe(grammar, failure)}`);
  if (failures.length > 0 || totals.programs < count) process.exitCode = 1;
}
