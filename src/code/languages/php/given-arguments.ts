// `func_get_args` and its kin, which read a call's arguments without their names.
import type { Argument, Expr, Parameter } from '../../ir/ir.js';
import * as make from '../../ir/make.js';

export const READS_ARGUMENTS = /\bfunc_(?:get_args?|num_args)\b/i;
/** Collects what the declared parameters do not take. No source can spell its name. */
export const FURTHER_ARGUMENTS: Parameter = { name: '$further arguments', rest: 'items' };

/** A parameter with a default may not have been given, so the list has one form for each length that it may have. */
export function givenArguments(parameters: readonly Parameter[]): Expr {
  const items = parameters.map(
    ({ name, rest }): Argument => ({ value: { kind: 'name', name }, ...(rest && { spread: rest }) }),
  );
  return parameters.reduce<Expr>(
    (longer, parameter, position) =>
      parameter.default
        ? make.conditional(make.unknown(), longer, { kind: 'list', items: items.slice(0, position) })
        : longer,
    { kind: 'list', items },
  );
}
