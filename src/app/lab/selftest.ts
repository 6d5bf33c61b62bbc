import type { Budget } from '../../agent/agent.js';
import type { ModelOptions } from '../../agent/model/connect.js';
import { loadBundles } from '../../lab/materials/workspace.js';
import { type SelfTest, selfTest } from '../../lab/selftest/selftest.js';

export interface SelfTestOptions {
  scenarios?: readonly string[];
  /** Without it, the rules are walked and no model plays. */
  model?: ModelOptions;
  budget?: Partial<Budget>;
  signal?: AbortSignal;
}

/** Takes no store, because it works in a temporary one of its own. */
export async function selfTestWorkspace(folder: string, options: SelfTestOptions = {}): Promise<SelfTest> {
  const bundles = loadBundles(folder, options.scenarios);
  if (!options.model) return selfTest(bundles);
  const { connectModel } = await import('../../agent/model/connect.js');
  return selfTest(bundles, {
    model: await connectModel(options.model),
    budget: options.budget,
    signal: options.signal,
  });
}
