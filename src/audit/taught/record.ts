// What a later comparison must know of the project's own rules. A rule that makes one of the project's functions a sink
// says which argument is dangerous in that function as it was written. After an edit there, the flaw may lie inside it.
// Nor does the rule say that the other arguments are harmless.
import type { Codebase } from '../../code/codebase.js';
import type { Snapshot } from '../../code/files/snapshot.js';
import { languageOfPath } from '../../code/names/file-kinds.js';
import { nameOf } from '../../code/names/path-parts.js';
import type { Sink } from '../../code/project-map.js';
import type { CallGraph, FunctionNode } from '../../code/results.js';
import { canonicalJson, compareText, sha256 } from '../../core/hash.js';
import { fieldsOf } from '../../core/json.js';
import { groupBy } from '../../core/lists.js';
import type { Policy } from '../policy/policy.js';
import type { TaughtRecord } from '../report/report.js';
import { symbolsOf } from './matches.js';
import type { TaughtRule } from './rules-file.js';

const DIGEST_LENGTH = 16;

/** Nothing if no rule is uncommitted, and none makes a sink of the project's own code. */
export function taughtRecordOf(
  { rules, pendingRules }: Pick<Policy, 'rules' | 'pendingRules'>,
  inventory: readonly Sink[],
  snapshot: Snapshot,
  codebase: Codebase,
): TaughtRecord | undefined {
  const inForce = rules.user.flatMap(({ file }) => file.sinks.map((rule) => ({ section: 'sinks', rule })));
  const sinkRules = [...inForce, ...pendingRules].filter(({ section }) => section === 'sinks');
  const named = sinkRules.flatMap((rule) => {
    const { argument = 0, category } = fieldsOf(rule.rule);
    return namesOfSinks(rule, inventory).map((name) => ({ name, argument, category }));
  });
  const uncommitted = pendingRules.map(digestOf);
  if (named.length === 0) return uncommitted.length > 0 ? { uncommitted, sinks: [] } : undefined;
  const graph = codebase.callGraph();
  const functions = snapshot.files.flatMap(({ path }) => graph.functionsIn(path).slice(1));
  const definitions = groupBy(functions, ({ name }) => lastName(name));
  const calls = groupBy(inventory, ({ sink_symbol: symbol }) => lastName(symbol));
  const textOf = (node?: FunctionNode): string =>
    node ? (snapshot.lines(node.file) ?? []).slice(node.line - 1, node.end_line).join('\n') : '';
  let valuesReadBy: ReturnType<Codebase['sharedValueFinder']> | undefined;

  const sinks = [...groupBy(named, ({ name }) => name)].flatMap(([name, ofRules]) => {
    const defined = definitions.get(name);
    if (!defined) return [];
    const run = withCallees(defined, graph);
    valuesReadBy ??= codebase.sharedValueFinder();
    const { codes, texts } = valuesReadBy(idsOf(run), idsOf(defined));
    const settings = dataFilesNamed(texts, snapshot).map((path) => digestOf(snapshot.lines(path) ?? []));
    const judged = new Set(ofRules.flatMap(({ argument }) => argument));
    const bound = ofRules.every(({ category }) => category === 'sql')
      ? boundBy(defined, judged, codebase, inventory)
      : [];
    const own = calls.get(name) ?? [];
    const wider = own.filter((sink) => {
      const known = new Set([...judged, ...(bound.length > 0 && !codebase.lacksPlaceholder(sink) ? bound : [])]);
      return codebase.variableArguments(sink).some((names) => !names.some((each) => known.has(each)));
    });
    return {
      name,
      digest: digestOf([...run.map(textOf), ...codes, ...settings].sort(compareText)),
      ids: own.map(({ id }) => id),
      wider_calls: wider.map(({ id, file, line }) => ({ id, digest: digestOf(textOf(graph.functionAt(file, line))) })),
    };
  });
  return uncommitted.length + sinks.length > 0 ? { uncommitted, sinks } : undefined;
}

function idsOf(functions: readonly FunctionNode[]): string[] {
  return functions.map(({ id }) => id);
}

/** An import may leave out the ending `.json`. */
function dataFilesNamed(texts: ReadonlySet<string>, { files }: Snapshot): string[] {
  const names = new Set([...texts].map(nameOf).flatMap((name) => [name, `${name}.json`]));
  return files.flatMap(({ path, readAs }) => (names.has(nameOf(path)) && !languageOfPath(readAs) ? path : []));
}

/** The arguments that every function of that name binds apart from the query's text. */
function boundBy(
  defined: readonly FunctionNode[],
  judged: ReadonlySet<unknown>,
  codebase: Codebase,
  inventory: readonly Sink[],
): (string | number)[] {
  const [first = [], ...others] = defined.map((node) => codebase.boundArguments(node, judged, inventory));
  return first.filter((argument) => others.every((bound) => bound.includes(argument)));
}

function namesOfSinks(rule: TaughtRule, inventory: readonly Sink[]): string[] {
  const symbols = symbolsOf(rule);
  const owners = symbols.filter((symbol) => symbol.endsWith('*')).map(lastName);
  const ofOwners = inventory
    .map(({ sink_symbol: symbol }) => symbol)
    .filter((symbol) => owners.some((owner) => symbol.includes(owner)));
  return [...new Set([...symbols, ...ofOwners].map(lastName))];
}

function lastName(symbol: string): string {
  return symbol.match(/[\p{L}\p{N}_]+/gu)?.at(-1) ?? '';
}

function withCallees(functions: readonly FunctionNode[], graph: CallGraph): FunctionNode[] {
  const ids = new Set(idsOf(functions));
  for (const id of ids) for (const callee of graph.node(id)?.callees ?? []) ids.add(callee);
  return [...ids].flatMap((id) => graph.node(id) ?? []);
}

function digestOf(value: unknown): string {
  return sha256(canonicalJson(value)).slice(0, DIGEST_LENGTH);
}
