import type { Builder } from '../../ir/builder.js';
import { firstOf } from '../../ir/chains.js';
import type { Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerExpr } from './expressions.js';
import { lowerType } from './types.js';

/** Emits the pattern's variables, and gives its test. */
export function lowerPattern(node: SyntaxNode | undefined, subject: Expr, builder: Builder): Expr {
  if (!node) return make.TRUE;
  const inner = (position: number): Expr => lowerPattern(node.children[position], subject, builder);
  switch (node.type) {
    case 'discard':
      return make.TRUE;
    case 'constant_pattern':
      return lowerConstantPattern(node.children[0], subject, builder);
    case 'negated_pattern': {
      // The grammar reads `a is not null && b` as `a is not (null && b)`.
      const joined = node.find('constant_pattern')?.find('binary_expression');
      if (!joined) return make.not(inner(0));
      return lowerConstantPattern(joined, subject, builder, '!=');
    }
    case 'or_pattern':
    case 'and_pattern':
      return make.binary(node.type === 'or_pattern' ? '||' : '&&', inner(0), inner(1));
    case 'parenthesized_pattern':
      return inner(0);
    default: {
      const name = node.child('name');
      const at = builder.at(node);
      if (name)
        builder.evaluate(builder.initialise(name.text, subject, at, lowerType(node.child('type'), builder)), at);
      return make.unknown();
    }
  }
}

function lowerConstantPattern(
  node: SyntaxNode | undefined,
  subject: Expr,
  builder: Builder,
  operator: '==' | '!=' = '==',
): Expr {
  if (node?.type === 'binary_expression' && (node.has('&&') || node.has('||'))) {
    const left = lowerConstantPattern(node.child('left'), subject, builder, operator);
    return make.binary(make.operatorOf(node.tokens[0]), left, lowerExpr(node.child('right'), builder));
  }
  // A bare name is more often a type than a constant.
  return node?.type === 'identifier' ? make.unknown() : make.binary(operator, subject, lowerExpr(node, builder));
}

export function lowerSwitchExpression(node: SyntaxNode, builder: Builder): Expr {
  return builder.sequence(() => {
    const value = lowerExpr(node.children[0], builder);
    const subject = value.kind === 'name' ? value : builder.temporary(value, builder.at(node));
    const arms = node.filter('switch_expression_arm').map((arm) =>
      builder.scoped(() => {
        const matches = lowerPattern(arm.children[0], subject, builder);
        const guard = arm.find('when_clause');
        const test = guard ? make.binary('&&', matches, lowerExpr(guard, builder)) : matches;
        return { test, value: lowerExpr(arm.children.at(-1), builder) };
      }),
    );
    return firstOf(builder, arms, make.NULL, builder.at(node));
  });
}

/** A name, or a tuple of them. `declares` is false on the left of an assignment. */
export function bindVariables(
  node: SyntaxNode | undefined,
  value: Expr,
  builder: Builder,
  declares = false,
  type?: Expr,
): void {
  if (!node) return;
  const at = builder.at(node);
  if (node.type.startsWith('tuple_')) {
    const whole = builder.temporary(make.builtin('items', [value], at), at);
    node.children.forEach((child, position) => {
      bindVariables(child, make.index(whole, make.constant(position), at), builder, declares);
    });
  } else if (node.type === 'argument') bindVariables(node.children.at(-1), value, builder, declares);
  else if (node.type === 'declaration_expression') bindVariables(node.child('name'), value, builder, true);
  else if (declares) builder.evaluate(builder.initialise(node.text.replace(/^@/, ''), value, at, type), at);
  else builder.evaluate(builder.assign(lowerExpr(node, builder), value, at), at);
}
