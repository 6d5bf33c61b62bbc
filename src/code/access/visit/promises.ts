// Calls whose promise, if they give one, is tested in place of its result.
import type { Expr, Statement } from '../../ir/ir.js';
import { walkStatements } from '../../ir/walk.js';

/** The value whose truth decides a test. */
export function testedBy(test: Expr): Expr {
  return test.kind === 'not' ? testedBy(test.value) : test;
}

const held = new WeakMap<Statement, Expr | undefined>();

/** The call in `const session = getSession(); if (!session) …`. */
export function heldUnawaited(body: readonly Statement[], index: number): Expr | undefined {
  const statement = body[index];
  if (statement?.kind !== 'evaluate' || statement.value.kind !== 'assign') return undefined;
  const { target, value } = statement.value;
  if (target.kind !== 'name' || value.kind !== 'call' || value.awaited) return undefined;
  if (!held.has(statement)) held.set(statement, isOnlyTested(target.name, body.slice(index + 1)) ? value : undefined);
  return held.get(statement);
}

/** Its first use is a test of its truth, and nothing waits for it later. */
function isOnlyTested(name: string, rest: readonly Statement[]): boolean {
  const isIt = (expr: Expr | undefined): boolean => expr?.kind === 'name' && expr.name === name;
  const has = (statements: readonly Statement[], matches: (expr: Expr) => boolean): boolean => {
    let found = false;
    walkStatements(statements, {
      expr(expr) {
        found ||= matches(expr);
      },
    });
    return found;
  };
  const waits = (expr: Expr): boolean =>
    (expr.kind === 'builtin' && expr.operation === 'awaited' && isIt(expr.args[0])) ||
    (expr.kind === 'member' && expr.name === 'then' && isIt(expr.object));
  const test = rest.findIndex((each) => each.kind === 'if' && isIt(testedBy(each.test)));
  return test >= 0 && !has(rest.slice(0, test), isIt) && !has(rest, waits);
}
