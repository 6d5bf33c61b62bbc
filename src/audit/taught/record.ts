// What a later comparison must know of the project's own rules. A rule that makes one of the project's functions a sink
// says which argument is dangerous in that function as it was written. After an edit there, the flaw may lie inside it.
import type { Snapshot } from '../../code/files/snapshot.js';
import type { Sink } from '../../code/project-map.js';
import type { CallGraph, FunctionNode } from '../../code/results.js';
import { canonicalJson, compareText, sha256 } from '../../core/hash.js';
import { groupBy } from '../../core/lists.js';
import type { Policy } from '../policy/policy.js';
import type { TaughtRecord } from '../report/report.js';
import { symbolsOf } from './matches.js';

const DIGEST_LENGTH = 16;

/** Nothing if no rule is uncommitted, and none makes a sink of the project's own code. */
export function taughtRecordOf(
  { rules, pendingRules }: Pick<Policy, 'rules' | 'pendingRules'>,
  inventory: readonly Sink[],
  snapshot: Snapshot,
  graph: CallGraph,
): TaughtRecord | undefined {
  const inForce = rules.user.flatMap(({ file }) => file.sinks.map((rule) => ({ section: 'sinks', rule })));
  const symbols = [...inForce, ...pendingRules].filter(({ section }) => section === 'sinks').flatMap(symbolsOf);
  const owners = symbols.filter((symbol) => symbol.endsWith('*')).map(lastName);
  const ofOwners = inventory
    .map(({ sink_symbol: symbol }) => symbol)
    .filter((symbol) => owners.some((owner) => symbol.includes(owner)));
  const names = [...new Set([...symbols, ...ofOwners].map(lastName))];
  const functions = names.length > 0 ? snapshot.files.flatMap(({ path }) => graph.functionsIn(path).slice(1)) : [];
  const definitions = groupBy(functions, ({ name }) => lastName(name));
  const calls = groupBy(inventory, ({ sink_symbol: symbol }) => lastName(symbol));
  const sinks = names.flatMap((name) => {
    const defined = definitions.get(name);
    if (!defined) return [];
    return { name, digest: digestOfCode(defined, snapshot, graph), ids: (calls.get(name) ?? []).map(({ id }) => id) };
  });
  const uncommitted = pendingRules.map(digestOf);
  return uncommitted.length + sinks.length > 0 ? { uncommitted, sinks } : undefined;
}

function lastName(symbol: string): string {
  return symbol.match(/[\p{L}\p{N}_]+/gu)?.at(-1) ?? '';
}

/** Of the masked text of these functions, and of all that they call. */
function digestOfCode(functions: readonly FunctionNode[], snapshot: Snapshot, graph: CallGraph): string {
  const ids = new Set(functions.map(({ id }) => id));
  const texts: string[] = [];
  for (const id of ids) {
    const node = graph.node(id);
    if (!node) continue;
    for (const callee of node.callees) ids.add(callee);
    texts.push((snapshot.lines(node.file) ?? []).slice(node.line - 1, node.end_line).join('\n'));
  }
  return digestOf(texts.sort(compareText));
}

function digestOf(value: unknown): string {
  return sha256(canonicalJson(value)).slice(0, DIGEST_LENGTH);
}
