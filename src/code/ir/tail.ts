// For languages in which everything is an expression. Guards and returns are followed best as statements.
import type { Builder } from './builder.js';
import type { Expr, Position, Statement } from './ir.js';
import { NULL } from './make.js';

/** Emits an expression whose value is dropped or returned, with its blocks and conditionals turned into statements. */
export function emitAs(builder: Builder, kind: 'evaluate' | 'return', value: Expr, at: Position): void {
  if (value.kind === 'block') {
    for (const statement of value.body) builder.emit(statement);
    emitAs(builder, kind, value.value, value.body.findLast(isPlace)?.at ?? at);
  } else if (value.kind === 'conditional') {
    const branch = (side: Expr): Statement[] => builder.collect(() => emitAs(builder, kind, side, at));
    builder.emit({
      kind: 'if',
      test: value.test,
      whenTrue: branch(value.whenTrue),
      whenFalse: branch(value.whenFalse),
      at,
    });
  } else if (kind === 'return' || value.kind !== 'constant') builder.emit({ kind, value, at });
}

/** Keeps the position of a block's last expression, which becomes that of its return. */
export function placed(builder: Builder, value: Expr, at: Position): Expr {
  builder.evaluate(NULL, at);
  return value;
}

function isPlace(statement: Statement): boolean {
  return statement.kind === 'evaluate' && statement.value === NULL;
}

/** A statement where an expression is needed. */
export function asExpression(statement: Statement): Expr {
  return { kind: 'block', body: [statement], value: NULL };
}

/** A test that may go either way, and says nothing of any value. */
export const EITHER: Expr = { kind: 'binary', operator: 'instanceof', left: NULL, right: NULL };
