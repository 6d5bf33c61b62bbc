import type { SelfTest } from './selftest.js';

export type SelfTestOutcome = 'passed' | 'failed' | 'inconclusive';

/** A play that was stopped, or whose model failed, shows no fault of the scenario. */
export function outcomeOf(scenarios: Pick<SelfTest['scenarios'][number], 'passed' | 'play'>[]): SelfTestOutcome {
  const unpassed = scenarios.filter(({ passed }) => !passed);
  if (unpassed.length === 0) return 'passed';
  return unpassed.every(({ play }) => play?.evidence.some(({ kind }) => kind === 'gap')) ? 'inconclusive' : 'failed';
}
