import type { LoadedFile } from '../index/program.js';
import { isLiteral } from '../inventory/unmodelled.js';
import type { CallExpr } from '../ir/ir.js';
import { positionOf } from '../ir/position.js';
import { constantText, walkStatements } from '../ir/walk.js';
import type { Sink } from '../project-map.js';

const PLACEHOLDER = /\?|%[s(]|[$:@]\w/;

/** For each argument of the sink's call that is no literal, the names by which a rule can mean it. */
export function variableArgumentsOf(sink: Sink, file: LoadedFile | undefined): (string | number)[][] {
  const args = argumentsAt(sink, file);
  return args.flatMap(({ value, name, spread }, position) => {
    if (isLiteral(value)) return [];
    return [spread ? ['all'] : ['all', name ?? position, ...(position === args.length - 1 ? ['last'] : [])]];
  });
}

/** The call spells out its query, and that has no place for a value. */
export function lacksPlaceholder(sink: Sink, file: LoadedFile | undefined): boolean {
  const texts = argumentsAt(sink, file).flatMap(({ value }) => constantText(value) ?? []);
  return texts.length > 0 && !texts.some((text) => PLACEHOLDER.test(text));
}

function argumentsAt({ line, column }: Sink, file: LoadedFile | undefined): CallExpr['args'] {
  const at = positionOf(line, column);
  let args: CallExpr['args'] = [];
  for (const { body } of file?.ir.functions ?? [])
    walkStatements(body, {
      expr(expr) {
        if (expr.kind === 'call' && expr.at === at) args = expr.args;
      },
    });
  return args;
}
