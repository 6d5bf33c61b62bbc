// Configuration that is written as a chain of calls, in a function that start-up does not run.
import type { Closure } from '../../flow/values/values.js';
import type { Argument, Expr, Statement } from '../../ir/ir.js';
import { lastName, walkStatements } from '../../ir/walk.js';
import { evaluate, setVariable } from '../visit/expressions.js';
import { inScopeOf } from '../visit/metadata.js';
import type { Term } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';

export interface WrittenCall {
  name: string;
  callee: Expr;
  args: Argument[];
  file: string;
  at: number;
}

/** In the order in which they run. A call comes after those in the functions that it is given. */
export function callsIn({ file, ir }: Closure, withLambdas = true): WrittenCall[] {
  const calls: WrittenCall[] = [];
  const walk = (body: readonly Statement[]): void =>
    walkStatements(body, {
      expr(expr) {
        if (expr.kind === 'function' && withLambdas) walk(file.ir.functions[expr.index]?.body ?? []);
        if (expr.kind === 'call')
          calls.push({ name: lastName(expr), callee: expr.callee, args: expr.args, file: file.path, at: expr.at });
      },
    });
  walk(ir.body);
  return calls;
}

/** The arguments, given the function's variables that hold literals. */
export function argumentsAt(visit: Visit, closure: Closure, { args }: Pick<WrittenCall, 'args'>): Term[] {
  return inScopeOf(visit, closure, () => {
    visit.frame.variables.self = closure.owner && visit.world.instance(closure.owner);
    for (const statement of args.some(({ value }) => value.kind === 'name') ? closure.ir.body : []) {
      const assigned = statement.kind === 'evaluate' && statement.value.kind === 'assign' ? statement.value : undefined;
      const isNamed = args.some(
        ({ value }) => value.kind === 'name' && assigned?.target.kind === 'name' && value.name === assigned.target.name,
      );
      if (isNamed && assigned?.target.kind === 'name')
        setVariable(visit, assigned.target.name, evaluate(visit, assigned.value), true);
    }
    return args.map(({ value }) => evaluate(visit, value));
  });
}
