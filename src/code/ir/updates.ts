// Assignments that read their target first, such as `+=` and `++`. Its object and its key are evaluated once.
import type { Builder } from './builder.js';
import type { Expr, Position } from './ir.js';
import { binary, constant } from './make.js';

function isPlain(expr: Expr): boolean {
  if (expr.kind === 'member') return isPlain(expr.object);
  if (expr.kind === 'index') return isPlain(expr.object) && isPlain(expr.index);
  return /^(name|constant|symbol|super|import)$/.test(expr.kind);
}

export function update(builder: Builder, target: Expr, change: (current: Expr) => Expr, at: Position): Expr {
  return builder.sequence(() => {
    const once = (part: Expr): Expr => (isPlain(part) ? part : builder.temporary(part, at));
    let place = target;
    if (target.kind === 'member') place = { ...target, object: once(target.object) };
    if (target.kind === 'index') place = { ...target, object: once(target.object), index: once(target.index) };
    return builder.assign(place, change(place), at);
  });
}

/** `++` or `--`. Subtraction stands for both, since it never joins text. */
export function stepBy(builder: Builder, target: Expr, step: number, isPostfix: boolean, at: Position): Expr {
  const assigned = update(builder, target, (current) => binary('-', current, constant(-step)), at);
  return isPostfix ? binary('-', assigned, constant(step)) : assigned;
}
