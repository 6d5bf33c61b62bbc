import type { Expr } from '../ir/ir.js';
import { lastName } from '../ir/walk.js';

const LOG_STREAM = /^[$_]?(?:\w*std(?:err|out)|console|(?:(?:access|error)_?)?log(?:ger|_?(?:file|stream|writer))?)$/i;

/** Standard output, standard error or a log, by its name: `os.Stderr`, `logFile`, `log.Writer()`. */
export function isLogStream(expr: Expr | undefined): boolean {
  if (!expr) return false;
  if (expr.kind !== 'call') return LOG_STREAM.test(lastName(expr));
  const { callee } = expr;
  return isLogStream(callee.kind === 'member' && callee.name === 'Writer' ? callee.object : callee);
}
