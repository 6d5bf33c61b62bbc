import type { Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';

/** A string, a character or a text block, as written with its quotes. */
export function textValue(literal: string): string {
  if (!literal.startsWith('"""')) return make.unescapeText(literal.slice(1, -1));
  const lines = literal.slice(3, -3).split(/\r?\n/).slice(1);
  const significant = lines.filter((line, index) => line.trim() !== '' || index === lines.length - 1);
  const indent = significant.reduce((least, line) => Math.min(least, line.length - line.trimStart().length), Infinity);
  return make.unescapeText(lines.map((line) => line.slice(indent)).join('\n'));
}

export function integerValue(literal: string): Expr {
  const digits = literal.replace(/[_lL]/g, '');
  return make.constant(Number(/^0\d/.test(digits) ? `0o${digits}` : digits));
}
