import type { Expr, Position } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { lastName } from '../../ir/walk.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerKeptGenerator } from './comprehensions.js';
import { lowerExpr } from './expressions.js';
import { showEscapingOption } from './frameworks/escaping.js';
import { lowerArithmetic } from './operators.js';
import { type Scope, writeName } from './scope.js';
import { lowerType } from './types.js';

const SEQUENCES = new Set(['pattern_list', 'tuple_pattern', 'list_pattern', 'expression_list', 'tuple', 'list']);

export function lowerAssignment(node: SyntaxNode, scope: Scope): Expr {
  const { builder } = scope;
  const [left, right] = [node.child('left'), node.child('right')];
  if (!left || !right) return make.NULL;
  const given = right.type === 'generator_expression' ? lowerKeptGenerator(right, scope) : lowerExpr(right, scope);
  const value = make.typed(lowerType(node.child('type'), scope), given);
  if (!SEQUENCES.has(left.type)) return assignOne(left, value, scope);
  return builder.sequence(() => {
    const whole = builder.temporary(value, builder.at(node));
    bindTarget(left, whole, scope);
    return whole;
  });
}

export function lowerAugmented(node: SyntaxNode, scope: Scope): Expr {
  const left = node.child('left') ?? node;
  const at = scope.builder.at({ start: left.end });
  const token = node.tokens[0]?.slice(0, -1) ?? '';
  const [current, right] = [lowerExpr(node.child('left'), scope), lowerExpr(node.child('right'), scope)];
  if (left === node) return right;
  // A list or a map changes in place, so whatever else holds it sees the change.
  if ((token === '+' && right.kind === 'list') || (token === '|' && right.kind === 'map')) {
    return make.builtin('merge', [current, right], at);
  }
  return assignOne(left, make.builtin('in_place', [current, lowerArithmetic(token, current, right, at)], at), scope);
}

function assignOne(target: SyntaxNode, value: Expr, scope: Scope): Expr {
  const at = scope.builder.at(target);
  if (target.type === 'identifier') return writeName(target.text, value, at, scope);
  const place = lowerExpr(target, scope);
  if (target.child('attribute')?.text === '__dict__') return make.builtin('merge', [place, value], at);
  if (place.kind === 'index' && lastName(place.object) === 'session') {
    // Rules cannot name an assignment under a computed key, so it is also shown to them as a call.
    return scope.builder.sequence(() => {
      const [key, stored] = [scope.builder.temporary(place.index, at), scope.builder.temporary(value, at)];
      scope.builder.evaluate(
        make.call(make.symbol('session.write'), [key, stored], scope.builder.at({ start: target.end })),
        at,
      );
      return scope.builder.assign({ ...place, index: key }, stored, at);
    });
  }
  if (place.kind === 'member' || place.kind === 'index') {
    const isOwnField = place.object === make.THIS;
    return scope.builder.assign(
      place,
      isOwnField ? value : showEscapingOption(lastName(place), value, scope.builder.at({ start: target.end })),
      at,
    );
  }
  // A slice: the value's items go somewhere in the list.
  const holder = slicedBy(place);
  return holder ? make.builtin('mix', [holder, value], at) : make.unknown([place, value]);
}

function slicedBy(place: Expr): Expr | undefined {
  return place.kind === 'call' ? place.args[0]?.value : place.kind === 'builtin' ? place.args[0] : undefined;
}

/** Emits the assignments that unpack `value` into a target. `block` is for a comprehension's own variables. */
export function bindTarget(target: SyntaxNode | undefined, value: Expr, scope: Scope, reach?: 'block'): void {
  if (!target) return;
  const { builder } = scope;
  const at = builder.at(target);
  const bracketed = target.type === 'tuple_pattern' && !target.has(',');
  if (bracketed || target.type === 'as_pattern_target' || target.type === 'parenthesized_expression') {
    bindTarget(target.children[0], value, scope, reach);
  } else if (SEQUENCES.has(target.type)) {
    const whole = builder.temporary(make.builtin('items', [value], at), at);
    const starred = target.children.findIndex((item) => item.type.startsWith('list_splat'));
    target.children.forEach((item, position) => {
      const part = itemOf(whole, position, starred, target.children.length, builder.at(item));
      bindTarget(position === starred ? item.children[0] : item, part, scope, reach);
    });
  } else if (reach && target.type === 'identifier') {
    builder.evaluate(builder.initialise(target.text, value, at), at);
  } else {
    builder.evaluate(assignOne(target, value, scope), at);
  }
}

/** What falls to one of `count` targets, of which the one at `starred` takes the remainder. */
export function itemOf(whole: Expr, position: number, starred: number, count: number, at: Position): Expr {
  if (starred < 0 || position < starred) return make.index(whole, make.constant(position), at);
  if (position > starred) return make.index(whole, make.constant(position - count), at);
  const after = count - 1 - position;
  return make.builtin('slice', [whole, make.constant(position), ...(after > 0 ? [make.constant(-after)] : [])], at);
}

export function lowerDelete(target: SyntaxNode, scope: Scope): void {
  const at = scope.builder.at(target);
  if (SEQUENCES.has(target.type)) {
    for (const item of target.children) lowerDelete(item, scope);
    return;
  }
  const place = lowerExpr(target, scope);
  const holder = slicedBy(place);
  scope.builder.evaluate(holder ? make.builtin('mix', [holder], at) : make.removal(place, at), at);
}
