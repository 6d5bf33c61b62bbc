import type { Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { constantText } from '../../ir/walk.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerExpr } from './expressions.js';
import type { Scope } from './scope.js';

/** A format such as `:d` or `:.2f` throws on anything but a number. */
const NUMERIC_FORMAT = /[bdeEfFgGnoxX%]$/;

/** A literal, an f-string, or several of them side by side. */
export function lowerString(node: SyntaxNode, scope: Scope): Expr {
  const parts: Expr[] = [];
  for (const literal of node.type === 'string' ? [node] : node.children) {
    for (const part of partsOf(literal, scope)) {
      const [before, text] = [constantText(parts.at(-1)), constantText(part)];
      if (before !== undefined && text !== undefined) parts[parts.length - 1] = make.constant(before + text);
      else parts.push(part);
    }
  }
  const [first = make.constant('')] = parts;
  return parts.length <= 1 && constantText(first) !== undefined ? first : { kind: 'concat', parts };
}

function partsOf(literal: SyntaxNode, scope: Scope): Expr[] {
  const prefix = literal.find('string_start')?.text.toLowerCase() ?? '';
  return literal.children.flatMap((child) => {
    if (child.type === 'string_content') {
      const text = prefix.includes('f') ? child.text.replace(/([{}])\1/g, '$1') : child.text;
      return [make.constant(prefix.includes('r') ? text : make.unescapeText(text.replace(/\\\r?\n/g, '')))];
    }
    if (child.type !== 'interpolation') return [];
    const value = lowerExpr(child.child('expression'), scope);
    const numeric = NUMERIC_FORMAT.test(child.child('format_specifier')?.text ?? '');
    const at = scope.builder.at(child);
    const isPlain = child.children.length === 1 && !child.has('=');
    if (isPlain) return [value];
    return [make.roughly(numeric ? make.builtin('to_number', [value], at) : value, at)];
  });
}
