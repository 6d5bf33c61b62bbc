// A wrapper that only hands a query's text and its values to a library, each as an argument of its own, binds those values.
import { type LoadedFile, splitFunctionId } from '../index/program.js';
import { isLiteral } from '../inventory/unmodelled.js';
import type { CallExpr, Expr, FunctionIR } from '../ir/ir.js';
import { positionOf } from '../ir/position.js';
import { lastName, type Visitor, walkExpr, walkStatements } from '../ir/walk.js';
import type { Sink } from '../project-map.js';
import type { CallGraph, FunctionNode } from '../results.js';

/** More values than these, given one by one, leave the call in doubt. */
const MAX_REST = 32;

/** Positions and keywords, as a rule gives them. `judged` holds those of the text. */
export function boundArgumentsOf(
  node: FunctionNode,
  judged: ReadonlySet<unknown>,
  project: { files: ReadonlyMap<string, LoadedFile>; graph: CallGraph; inventory: readonly Sink[] },
): (string | number)[] {
  const { path, index } = splitFunctionId(node.id);
  const file = project.files.get(path);
  const own = file?.ir.functions[index];
  const text = own?.parameters.find(({ name }, position) => judged.has(name) || judged.has(position));
  if (!file || !own || !text) return [];
  const calls = within(own).filter((expr) => expr.kind === 'call');
  const [call, ...others] = calls.filter(({ args }) => args.some(({ value }) => holds(value, isName(text.name))));
  if (!call || others.length > 0 || isPassedOn(call, own)) return [];

  const name = lastName(call);
  const isQuery = project.inventory.some(
    (sink) => sink.category === 'sql' && sink.file === path && positionOf(sink.line, sink.column) === call.at,
  );
  const isForeign =
    file.facts.functions[index]?.unmodelled?.some((symbol) => `.${symbol}`.endsWith(`.${name}`)) &&
    !node.callees.some((id) => project.graph.node(id)?.name.split('.').at(-1) === name);
  if (!isQuery && !isForeign) return [];

  const after = call.args.slice(call.args.findIndex(({ value }) => holds(value, isName(text.name))) + 1);
  const used = withNested(file, index).flatMap(within);
  return own.parameters.flatMap(({ name: parameter, rest }, position) => {
    const isBound =
      after.some(({ value }) => isName(parameter)(withoutDefault(value))) &&
      used.filter(isName(parameter)).length === 1;
    if (!isBound) return [];
    return rest === 'items' ? Array.from({ length: MAX_REST }, (_, more) => position + more) : [parameter, position];
  });
}

/** A call whose result goes further may only build the text. */
function isPassedOn(call: CallExpr, own: FunctionIR): boolean {
  const kept = new Set<string>();
  const isResult = (expr: Expr): boolean => expr === call || (expr.kind === 'name' && kept.has(expr.name));
  return within(own).some((expr) => {
    if (expr.kind === 'call') return expr !== call && expr.args.some(({ value }) => holds(value, isResult));
    if (expr.kind !== 'assign' || !holds(expr.value, isResult)) return false;
    if (expr.target.kind !== 'name') return true;
    kept.add(expr.target.name);
    return false;
  });
}

/** `values` for `values || []`. */
function withoutDefault(expr: Expr): Expr {
  return expr.kind === 'binary' && ['||', '??'].includes(expr.operator) && isLiteral(expr.right) ? expr.left : expr;
}

function isName(name: string): (expr: Expr) => boolean {
  return (expr) => expr.kind === 'name' && expr.name === name;
}

function holds(value: Expr, test: (expr: Expr) => boolean): boolean {
  return collect((visitor) => walkExpr(value, visitor)).some(test);
}

function withNested(file: LoadedFile, index: number): FunctionIR[] {
  return file.ir.functions.flatMap((each, at) =>
    at === index ? each : each.parent === index ? withNested(file, at) : [],
  );
}

function within({ body }: FunctionIR): Expr[] {
  return collect((visitor) => walkStatements(body, visitor));
}

function collect(walk: (visitor: Visitor) => void): Expr[] {
  const all: Expr[] = [];
  walk({ expr: (expr) => void all.push(expr) });
  return all;
}
