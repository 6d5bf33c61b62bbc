// Generated programs run under the real interpreter, and no sink that the canary reaches may be cleared.
import { expect, test } from 'vitest';
import { loadGrammar } from '../bench/oracle/grammar.mjs';
import { describe, trial } from '../bench/oracle/oracle.mjs';
import { analyse } from './support/engine.js';

async function verdictsOf(path: string, text: string) {
  return (await analyse({ [path]: text })).verdicts.filter(({ category }) => category === 'command');
}

test.each(['javascript', 'python'])(
  'no sink that the canary reaches is cleared in %s, and most others are',
  async (language) => {
    const grammar = loadGrammar(language);
    const { totals, failures } = await trial(grammar, { seed: 1, count: 300 }, verdictsOf);
    expect(failures.map((failure) => describe(grammar, failure))).toEqual([]);
    expect(totals.programs).toBe(300);
    expect(totals.found / totals.arrived).toBeGreaterThan(0.9);
    expect(totals.cleared / totals.harmless).toBeGreaterThan(0.7);
  },
  180_000,
);

test('the oracle catches an engine that clears everything', async () => {
  const clearsAll = async (path: string, text: string) =>
    (await verdictsOf(path, text)).map((one) => ({ ...one, verdict: 'cleared', reason: 'constant' }));
  const { totals } = await trial(loadGrammar('javascript'), { seed: 1, count: 20 }, clearsAll);
  expect(totals.arrived).toBeGreaterThan(0);
  expect(totals.wrong).toBe(totals.arrived + totals.probes);
}, 60_000);
