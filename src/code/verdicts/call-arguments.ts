import type { LoadedFile } from '../index/program.js';
import { isLiteral } from '../inventory/unmodelled.js';
import type { CallExpr } from '../ir/ir.js';
import { positionOf } from '../ir/position.js';
import { walkStatements } from '../ir/walk.js';
import type { Sink } from '../project-map.js';

/** For each argument of the sink's call that is no literal, the names by which a rule can mean it. */
export function variableArgumentsOf({ line, column }: Sink, file: LoadedFile | undefined): (string | number)[][] {
  const at = positionOf(line, column);
  let args: CallExpr['args'] = [];
  for (const { body } of file?.ir.functions ?? [])
    walkStatements(body, {
      expr(expr) {
        if (expr.kind === 'call' && expr.at === at) args = expr.args;
      },
    });
  return args.flatMap(({ value, name, spread }, position) => {
    if (isLiteral(value)) return [];
    return [spread ? ['all'] : ['all', name ?? position, ...(position === args.length - 1 ? ['last'] : [])]];
  });
}
