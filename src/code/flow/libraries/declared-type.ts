// The type that the code declares for an argument. It proves what a value is, even where no rule describes that type.
import type { Expr } from '../../ir/ir.js';
import { walkStatements } from '../../ir/walk.js';
import type { Frame } from '../state/machine.js';

export function declaredTypeOf({ file, ir }: Frame, argument: Expr): Expr | undefined {
  const typeOfField = (name: string): Expr | undefined =>
    file.ir.classes[ir.owner ?? -1]?.fields.find((field) => field.name === name)?.type;
  if (argument.kind === 'typed') return argument.type;
  if (argument.kind === 'member')
    return argument.object.kind === 'name' && argument.object.name === 'this' ? typeOfField(argument.name) : undefined;
  if (argument.kind !== 'name') return undefined;
  const types = ir.parameters.filter(({ name }) => name === argument.name).map(({ type }) => type);
  walkStatements(ir.body, {
    expr(expr) {
      if (expr.kind === 'assign' && expr.declare && expr.target.kind === 'name' && expr.target.name === argument.name)
        types.push(expr.value.kind === 'typed' ? expr.value.type : undefined);
    },
  });
  if (types.length > 0) return types.length === 1 ? types[0] : undefined;
  // In a lambda, the name may be a variable of the code around it.
  return ir.lexicalThis ? undefined : typeOfField(argument.name);
}
