// An ERB template that is written as a string. Its code is not parsed, so only tags that write one variable are followed.
import type { Argument, Expr, Position } from '../../../ir/ir.js';
import { call, constant, index, member, symbol, THIS } from '../../../ir/make.js';

const PLAIN_TAG = /<%(==?)\s*(?:(@?[a-z_]\w*)|params\[[:'"](\w+)['"]?\])\s*-?%>/g;

/** A call of the output sink for each tag that writes a local, an instance variable or a parameter. */
export function inlineOutputs(template: string, others: readonly Argument[], at: Position): Expr[] {
  const locals = others.find(({ name }) => name === 'locals')?.value;
  return [...template.matchAll(PLAIN_TAG)].flatMap(([, mark, variable = '', parameter]) => {
    const written = (value: Expr): Expr =>
      call(symbol(mark === '=' ? 'ERB.output' : 'ERB.output_inverted'), [value], at);
    if (parameter) return written(index(call(symbol('Sinatra.params'), [], at), constant(parameter), at));
    if (variable.startsWith('@')) return written(member(THIS, variable, at));
    return locals ? written(index(locals, constant(variable), at)) : [];
  });
}
