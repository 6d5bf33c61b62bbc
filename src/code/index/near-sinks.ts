// Which functions lie close above a sink, going by names alone. A wrong answer costs time or leaves a sink undecided, and
// clears none.
import type { FileFacts } from '../inventory/facts.js';
import { MAX_IDLE_CALL_DEPTH } from '../limits.js';

const RENDERS = /^(?:render\w*|view|ExecuteTemplate)$/i;

/** The names whose call may lead to a sink in so few further calls that a function on its own would follow them. */
export function namesNearSinks(files: readonly FileFacts[]): Set<string> {
  const names = new Set<string>();
  const functions = files.flatMap(({ functions, classes }) =>
    functions.map((facts) => ({ ...facts, className: facts.constructs && classes[facts.owner ?? -1]?.name })),
  );
  let level = functions.filter(({ holdsSink, callees }) => holdsSink || callees?.some((name) => RENDERS.test(name)));
  for (let depth = 1; depth < MAX_IDLE_CALL_DEPTH; depth++) {
    for (const { name, className } of level) names.add(className || name);
    names.delete('');
    level = functions.filter(({ callees }) => callees?.some((name) => names.has(name)));
  }
  return names;
}

export function rendersByName(name: string): boolean {
  return RENDERS.test(name);
}
