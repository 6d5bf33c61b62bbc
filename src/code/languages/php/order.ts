// PHP reads a variable that is an operator's left operand only once the right operand has been evaluated.
import type { Expr, Position } from '../../ir/ir.js';
import { walkExpr } from '../../ir/walk.js';
import type { Scope } from './scope.js';

/** The two operands, such that evaluating them from left to right has that effect. */
export function rightFirst(left: Expr, right: Expr, { builder }: Scope, at: Position): [Expr, Expr] {
  let mayWrite = false;
  walkExpr(builder.weighed(right), {
    expr: ({ kind }) => {
      mayWrite ||= kind === 'assign' || kind === 'call' || kind === 'builtin';
    },
  });
  if (!mayWrite) return [left, right];
  let kept = right;
  const late = builder.sequence(() => {
    kept = builder.temporary(right, at);
    return left;
  });
  return [late, kept];
}
