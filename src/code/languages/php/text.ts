// String literals and concatenation.
import type { Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { constantText } from '../../ir/walk.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerExpr } from './expressions.js';
import { rightFirst } from './order.js';
import type { Scope } from './scope.js';
import { lowerSubscript } from './variables.js';

export function singleQuoted(node: SyntaxNode): string {
  return node.text.replace(/^[bB]?'|'$/g, '').replace(/\\([\\'])/g, '$1');
}

/** A double-quoted string, a heredoc or a command in backticks. */
export function lowerInterpolated(node: SyntaxNode, scope: Scope): Expr {
  const parts = (node.child('value') ?? node).children.flatMap((part): Expr[] => {
    if (part.type.startsWith('heredoc_')) return [];
    if (part.type === 'escape_sequence') return [make.constant(make.unescapeText(part.text))];
    if (part.type === 'string_content' || part.type === 'nowdoc_string')
      return [{ kind: 'constant', value: part.text }];
    const braced = part.source[part.start - 1] === '{';
    return [part.type === 'subscript_expression' ? lowerSubscript(part, scope, !braced) : lowerExpr(part, scope)];
  });
  return concatenation(parts);
}

/** `a . b . c`, as one list of parts. */
export function lowerConcatenation(node: SyntaxNode, scope: Scope): Expr {
  const operands: (SyntaxNode | undefined)[] = [];
  let left: SyntaxNode | undefined = node;
  for (; left?.type === 'binary_expression' && left.has('.'); left = left.child('left'))
    operands.push(left.child('right'));
  const parts = [left, ...operands.reverse()].map((operand) => {
    const part = lowerExpr(operand, scope);
    // In `Users::class . ':show'` the class stands for its name.
    return part.kind === 'symbol' &&
      operand?.type === 'class_constant_access_expression' &&
      /::class$/i.test(operand.text)
      ? make.constant(part.name.replaceAll('.', '\\'))
      : part;
  });
  const [first, second] = parts;
  if (first?.kind === 'name' && second) parts.splice(0, 2, ...rightFirst(first, second, scope, scope.builder.at(node)));
  return concatenation(parts);
}

export function concatenation(given: Expr[]): Expr {
  const merged: Expr[] = [];
  for (const part of given.flatMap((item) => (item.kind === 'concat' ? item.parts : [item]))) {
    const [before, text] = [constantText(merged.at(-1)), constantText(part)];
    if (before !== undefined && text !== undefined)
      merged[merged.length - 1] = { kind: 'constant', value: before + text };
    else merged.push(part);
  }
  const parts = merged.map((part) => (part.kind === 'constant' ? make.constant(part.value) : part));
  if (parts.length === 0) return make.constant('');
  return parts.length === 1 && parts[0]?.kind === 'constant' ? parts[0] : { kind: 'concat', parts };
}
