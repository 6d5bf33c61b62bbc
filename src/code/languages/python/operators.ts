import { allOf } from '../../ir/chains.js';
import type { Expr, Position } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerExpr } from './expressions.js';
import type { Scope } from './scope.js';

/** `|`, `&` and `^` also merge maps, sets and query conditions, so their result is a number only beside one. */
export function lowerArithmetic(token: string, left: Expr, right: Expr, at: Position): Expr {
  if (!/^[|&^]$/.test(token) || isNumber(left) || isNumber(right))
    return make.binary(make.operatorOf(token), left, right);
  if (left.kind === 'map' || right.kind === 'map') return { kind: 'map', entries: [{ value: left }, { value: right }] };
  return make.call(make.symbol(token === '&' ? 'operator.and_' : 'operator.or_'), [left, right], at);
}

function isNumber(expr: Expr): boolean {
  return expr.kind === 'constant' && typeof expr.value === 'number';
}

/** `a < b < c` is `a < b and b < c`. */
export function lowerComparison(node: SyntaxNode, scope: Scope): Expr {
  const { builder } = scope;
  return builder.sequence(() => {
    const last = node.children.length - 1;
    const operands = node.children.map((child, position) => {
      const value = lowerExpr(child, scope);
      const shared = position > 0 && position < last && value.kind !== 'name' && value.kind !== 'constant';
      return shared ? builder.temporary(value, builder.at(child)) : value;
    });
    const tests = operands
      .slice(1)
      .map((right, position) => compare(node.tokens[position], operands[position] as Expr, right));
    return tests.length > 0 ? allOf(tests) : make.unknown(operands);
  });
}

function compare(token: string | undefined, left: Expr, right: Expr): Expr {
  if (token === 'not in') return make.not(make.binary('in', left, right));
  if (token === 'is' || token === 'is not') return make.binary(token === 'is' ? '==' : '!=', left, right);
  return make.binary(make.operatorOf(token), left, right);
}

export function lowerUnary(node: SyntaxNode, scope: Scope): Expr {
  const value = lowerExpr(node.child('argument'), scope);
  if (node.has('-') && value.kind === 'constant' && typeof value.value === 'number') return make.constant(-value.value);
  return make.binary(node.has('-') ? '-' : 'other', make.constant(0), value);
}
