// For the trials that give the engine source code.
import { sha256 } from '../../dist/core/hash.js';

export const many = (count, item, separator = '') =>
  Array.from({ length: count }, (_, index) => item(index)).join(separator);

/** Runs the whole engine on files given as text. It loads on first use, so that listing the limits stays quick. */
export async function analyse(files, ruleFiles = []) {
  const { Codebase } = await import('../../dist/code/codebase.js');
  const { loadRules } = await import('../../dist/code/rules/load.js');
  const sources = Object.entries(files).map(([path, text]) => ({ path, hash: sha256(text), read: () => text }));
  const codebase = await Codebase.open(sources, { rules: loadRules(ruleFiles) });
  const inventory = codebase.inventory();
  const entryPoints = codebase.entryPoints();
  const analysis = await codebase.analyse(entryPoints, inventory.sinks);
  return { ...analysis, entryPoints, blindSpots: [...inventory.blindSpots, ...analysis.blindSpots] };
}
