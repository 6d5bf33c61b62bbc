import type { Expr, Position } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { update } from '../../ir/updates.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { inPlace, lowerExpr } from './expressions.js';
import type { Scope } from './scope.js';
import { isStatus } from './status.js';
import { lowerType, zeroValue } from './types.js';

/** `a, b := …`, `a, b = …`, `a += …`, and the same in a `select`. */
export function lowerAssignment(node: SyntaxNode, scope: Scope): void {
  const { builder } = scope;
  const at = builder.at(node);
  const targets = node.child('left')?.children ?? [];
  const right = node.child('right');
  const sources = right?.type === 'expression_list' ? right.children : right ? [right] : [];
  const operator = node.tokens[0] ?? '=';
  if (operator !== '=' && operator !== ':=') {
    const change = (current: Expr): Expr =>
      make.binary(make.operatorOf(operator.slice(0, -1)), current, lowerExpr(sources[0], scope));
    builder.evaluate(update(builder, inPlace(lowerExpr(targets[0], scope)), change, at), at);
    return;
  }
  valuesFor(targets, sources, scope, at).forEach((value, position) => {
    bind(targets[position], value, operator === ':=', scope, at);
  });
}

export function bind(target: SyntaxNode | undefined, value: Expr, declares: boolean, scope: Scope, at: Position): void {
  const { builder } = scope;
  if (!target || target.text === '_') builder.evaluate(value, at);
  else if (declares) builder.evaluate(builder.initialise(target.text, value, at), at);
  else builder.evaluate(builder.assign(inPlace(lowerExpr(target, scope)), value, at), at);
}

/** One value for each target. What must happen before the first is assigned is emitted. */
function valuesFor(targets: readonly SyntaxNode[], sources: readonly SyntaxNode[], scope: Scope, at: Position): Expr[] {
  const { builder } = scope;
  const values = sources.map((source) => lowerExpr(source, scope));
  const [only] = values;
  if (targets.length <= 1 || !only) return values;
  if (values.length > 1) return values.map((value) => builder.temporary(value, at));
  if (only.kind === 'index') {
    const object = builder.temporary(only.object, at);
    const key = only.index.kind === 'name' ? only.index : builder.temporary(only.index, at);
    // Whether the key is there comes first: `v, ok := m[v]` changes the key.
    const present = builder.temporary(make.builtin('contains', [object, key], at), at);
    return [make.index(object, key, only.at), present];
  }
  if (only.kind !== 'call') return [only, make.unknown()];
  const results = builder.temporary(only, at);
  return targets.map((target, position) => {
    const isLast = position === targets.length - 1;
    const status = isLast && isStatus(target, scope);
    return make.builtin('result', [results, ...[position, status, isLast].map(make.constant)], at);
  });
}

/** The specifications of a `var` or `const`. A constant with no value repeats the one before it. */
export function specifications(node: SyntaxNode): { names: SyntaxNode[]; from: SyntaxNode; iota: number }[] {
  let previous: SyntaxNode | undefined;
  return (node.find('var_spec_list') ?? node).children.map((specification, iota) => {
    const from = specification.type === 'const_spec' && !specification.child('value') ? previous : specification;
    previous = from;
    return { names: specification.all('name'), from: from ?? specification, iota };
  });
}

export function lowerVariables(node: SyntaxNode, scope: Scope): void {
  const { builder } = scope;
  for (const { names, from, iota } of specifications(node)) {
    const at = builder.at(names[0] ?? from);
    const type = lowerType(from.child('type'), scope);
    const values = valuesFor(names, from.child('value')?.children ?? [], { ...scope, iota }, at);
    names.forEach((name, position) => {
      const value = values[position] ?? zeroValue(from.child('type'), scope);
      builder.evaluate(builder.initialise(name.text, value, at, type), at);
    });
  }
}
