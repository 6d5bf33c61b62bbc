// A plain MCP server has one handler for all its tools, which tells them apart by their names.
import type { Value } from '../flow/values/values.js';
import { sourceName } from '../ir/builder.js';
import type { Expr, FunctionIR, Position, Statement } from '../ir/ir.js';
import { lineOf } from '../ir/position.js';
import { constantText, lastName, walkExpr, walkStatements } from '../ir/walk.js';
import type { Route, Wiring } from './framework.js';

interface Branch {
  name: string;
  at: Position;
  lines: Route['lines'];
}

/** Adds `route` once for each tool that its handler tests for or that `listed` names, and else as it is. */
export function addTools(route: Route, listed: readonly string[], wiring: Wiring): void {
  const handler = wiring.functionOf(route.handler);
  if (!handler) return;
  const branches = branchesOf(handler.ir, handler.file, handler.ir.parameters.length > 1 ? 0 : -1, wiring);
  const others = listed.filter((name) => !branches.some((branch) => branch.name === name));
  for (const { name, at, lines } of branches) wiring.route({ ...route, path: name, file: handler.file, at, lines });
  for (const path of new Set(others)) wiring.route({ ...route, path });
  if (branches.length + others.length === 0) wiring.route(route);
}

/** The names in what a handler of `tools/list` gives. */
export function listedTools(lister: Value | undefined, wiring: Wiring): string[] {
  const given = lister && wiring.functionOf(lister) && wiring.invoke(lister, []);
  const tools =
    wiring.items(given) ?? wiring.items(wiring.member(given, 'tools') ?? wiring.madeBy(given)?.named.get('tools'));
  return (tools ?? []).flatMap((tool) =>
    wiring.texts(wiring.member(tool, 'name') ?? wiring.madeBy(tool)?.named.get('name')),
  );
}

/** `position` is that of the parameter which holds the name. A handler with no test may hand the name to another function of its file. */
function branchesOf(ir: FunctionIR, file: string, position: number, wiring: Wiring, mayHandOn = true): Branch[] {
  // The variables that hold the name, among them those that a lowering made.
  const holders = new Set([ir.parameters[position]?.name]);
  const handed: [name: string, position: number][] = [];
  const isName = (expr: Expr): boolean =>
    (expr.kind === 'name' && holders.has(expr.name)) ||
    (expr.kind === 'typed' && isName(expr.value)) ||
    (expr.kind === 'name' && /^(tool_?)?name$/i.test(sourceName(expr.name))) ||
    (expr.kind === 'member' && expr.name === 'name' && lastName(expr.object) === 'params');
  const textOf = (expr: Expr): string | undefined =>
    constantText(expr) ??
    wiring.text(wiring.evaluate(expr.kind === 'member' && expr.name === 'value' ? expr.object : expr, file));
  const branches: Branch[] = [];
  const add = (test: Expr, body: readonly Statement[], at: Position): void => {
    const name = test.kind === 'call' ? undefined : textOf(test);
    if (name && !branches.some((branch) => branch.name === name))
      branches.push({ name, at, lines: { line: lineOf(at), end_line: lastLineOf(body, at) } });
  };
  walkStatements(ir.body, {
    expr(expr) {
      const given = expr.kind === 'call' ? expr.args.findIndex(({ value }) => isName(value)) : -1;
      if (given >= 0) handed.push([lastName(expr), given]);
      if (expr.kind === 'assign' && expr.target.kind === 'name' && isName(expr.value)) holders.add(expr.target.name);
    },
    statement(statement) {
      if (statement.kind === 'switch' && isName(statement.subject)) {
        for (const [index, { tests }] of statement.cases.entries()) {
          const body = statement.cases.slice(index).find((each) => each.body.length > 0)?.body ?? [];
          for (const test of tests) add(test, body, body[0]?.at ?? statement.at);
        }
      }
      if (statement.kind !== 'if') return;
      walkExpr(statement.test, {
        expr(test) {
          if (test.kind !== 'binary' || !isName(test.left)) return;
          if (test.operator === '==') add(test.right, statement.whenTrue, statement.at);
          if (test.operator === 'in' && test.right.kind === 'list')
            for (const { value } of test.right.items) add(value, statement.whenTrue, statement.at);
        },
      });
    },
  });
  if (branches.length > 0 || !mayHandOn) return branches;
  return handed.flatMap(([name, given]) => {
    const callee = name ? wiring.files.get(file)?.ir.functions.find((each) => each.name === name) : undefined;
    return callee ? branchesOf(callee, file, given, wiring, false) : [];
  });
}

function lastLineOf(body: readonly Statement[], start: Position): number {
  let last = start;
  const note = (node: Expr | Statement): void => {
    if ('at' in node) last = Math.max(last, node.at);
  };
  walkStatements(body, { expr: note, statement: note });
  return lineOf(last);
}
