// Reflection can write a static field of any class, and the code names neither.

import type { CallExpr, FileIR } from '../ir/ir.js';
import { lastName, walkStatements } from '../ir/walk.js';

/** Noted for a file that may do so. */
export const ANY_STATIC_FIELD = 'static.*';

const FINDS_FIELD = /^(?:(?:get|find)(?:Declared|Runtime)?(?:Field|Propert(?:y|ie))s?|Reflection(?:Class|Property))$/i;
const WRITES_STATIC = /^(?:set|write)(?:Declared)?Static(?:Field|PropertyValue)$/i;
const WRITES_FIELD = /^set(?:Value|Field|Int|Long|Boolean)?$/i;

export function writesByReflection(ir: FileIR): boolean {
  const calls: CallExpr[] = [];
  for (const { body } of ir.functions)
    walkStatements(body, {
      expr(expr) {
        if (expr.kind === 'call') calls.push(expr);
      },
    });
  const named = (pattern: RegExp): CallExpr[] => calls.filter(({ callee }) => pattern.test(lastName(callee)));
  const writes = named(WRITES_FIELD);
  // The field may have been found in another file. A static one is written with null for its object.
  const hasNoObject = ({ args }: CallExpr): boolean =>
    args.slice(0, -1).some(({ value }) => value.kind === 'constant' && value.value === null);
  return (
    named(WRITES_STATIC).length > 0 || writes.some(hasNoObject) || (writes.length > 0 && named(FINDS_FIELD).length > 0)
  );
}
