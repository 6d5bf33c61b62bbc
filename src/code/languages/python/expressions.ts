import type { Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { constantText, lastName } from '../../ir/walk.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerArguments, lowerCall } from './calls.js';
import { lowerComprehension } from './comprehensions.js';
import { showEscapingOption } from './frameworks/escaping.js';
import { lowerLambda } from './functions.js';
import { lowerArithmetic, lowerComparison, lowerUnary } from './operators.js';
import { readName, type Scope, writeName } from './scope.js';
import { lowerString } from './strings.js';
import { lowerAssignment, lowerAugmented } from './targets.js';

export function lowerExpr(node: SyntaxNode | undefined, scope: Scope): Expr {
  if (!node) return make.NULL;
  const { builder } = scope;
  const part = (field: string): Expr => lowerExpr(node.child(field), scope);
  switch (node.type) {
    case 'identifier':
      return readName(node.text, builder.at(node), scope);
    case 'string':
    case 'concatenated_string':
      return lowerString(node, scope);
    case 'integer':
    case 'float':
      return make.numberLiteral(node.text);
    case 'true':
    case 'false':
      return make.constant(node.type === 'true');
    case 'none':
    case 'ellipsis':
      return make.NULL;
    case 'parenthesized_expression':
    case 'type':
      return lowerExpr(node.children[0], scope);
    case 'await':
      return make.awaited(lowerExpr(node.children[0], scope), builder.at(node));
    case 'attribute': {
      const attribute = node.child('attribute') ?? node;
      if (scope.hasFixedPath && node.text === 'request.path') return make.unknown();
      if (attribute.text === '__dict__') return make.builtin('fields', [part('object')], builder.at(attribute));
      return make.member(part('object'), attribute.text, builder.at(attribute));
    }
    case 'subscript':
      return lowerSubscript(node, scope);
    case 'call':
      return lowerCall(node, scope);
    case 'list':
    case 'tuple':
    case 'expression_list':
    case 'pattern_list':
      return { kind: 'list', items: lowerArguments(node, scope) };
    case 'set':
      return make.builtin('new_set', [{ kind: 'list', items: lowerArguments(node, scope) }], builder.at(node));
    case 'dictionary':
      return { kind: 'map', entries: node.children.map((entry) => lowerEntry(entry, scope)) };
    case 'list_comprehension':
    case 'set_comprehension':
    case 'dictionary_comprehension':
    case 'generator_expression':
      return lowerComprehension(node, scope);
    case 'lambda':
      return lowerLambda(node, scope);
    case 'binary_operator': {
      // The operator's own place, since `a | b | c` makes two calls that start together.
      const at = builder.at({ start: node.child('left')?.end ?? node.start });
      return lowerArithmetic(node.tokens[0] ?? '', part('left'), part('right'), at);
    }
    case 'boolean_operator':
      return make.binary(make.operatorOf(node.tokens[0]), part('left'), part('right'));
    case 'comparison_operator':
      return lowerComparison(node, scope);
    case 'not_operator':
      return make.not(part('argument'));
    case 'unary_operator':
      return lowerUnary(node, scope);
    case 'conditional_expression': {
      const [whenTrue, test, whenFalse] = node.children;
      return make.conditional(lowerExpr(test, scope), lowerExpr(whenTrue, scope), lowerExpr(whenFalse, scope));
    }
    case 'named_expression':
      return writeName(node.child('name')?.text ?? '', part('value'), builder.at(node), scope);
    case 'assignment':
      return lowerAssignment(node, scope);
    case 'augmented_assignment':
      return lowerAugmented(node, scope);
    case 'yield':
      return lowerYield(node, scope);
    default:
      return make.unknown(node.children.map((child) => lowerExpr(child, scope)));
  }
}

function lowerEntry(node: SyntaxNode, scope: Scope): { key?: Expr; value: Expr } {
  if (node.type !== 'pair') return { value: lowerExpr(node.children[0], scope) };
  const key = lowerExpr(node.child('key'), scope);
  return {
    key,
    value: showEscapingOption(constantText(key), lowerExpr(node.child('value'), scope), scope.builder.at(node)),
  };
}

function lowerSubscript(node: SyntaxNode, scope: Scope): Expr {
  const object = lowerExpr(node.child('value'), scope);
  const keys = node.all('subscript');
  const [key = node] = keys;
  const at = scope.builder.at(key);
  if (keys.length !== 1) {
    const items = keys.map((each) => lowerExpr(each, scope));
    // As a call, `Annotated[User, Depends(f)]` keeps its parts for the framework that reads them.
    if (lastName(object) === 'Annotated') return make.call(object, items, scope.builder.at(node));
    return make.index(object, make.list(items), at);
  }
  if (object.kind === 'call' && /^(globals|locals)$/.test(lastName(object))) {
    return make.call(
      make.member(object, 'get', at),
      [lowerExpr(key, scope)],
      scope.builder.at({ start: node.end - 1 }),
    );
  }
  if (key.type === 'slice') return lowerSlice(object, key, scope);
  return make.index(object, lowerExpr(key, scope), at);
}

function lowerSlice(object: Expr, slice: SyntaxNode, scope: Scope): Expr {
  const bounds: (Expr | undefined)[] = [];
  let place = 0;
  let end = slice.start;
  for (const bound of slice.children) {
    // Counting colons tells `[:2]` from `[2:]`.
    place += slice.source.slice(end, bound.start).split(':').length - 1;
    end = bound.end;
    bounds[place] = lowerExpr(bound, scope);
  }
  const [start = make.constant(0), stop, step] = bounds;
  const at = scope.builder.at(slice);
  if (step) return make.call(make.symbol('reversed'), [object], at);
  return make.builtin('slice', stop ? [object, start, stop] : [object, start], at);
}

function lowerYield(node: SyntaxNode, scope: Scope): Expr {
  const { builder } = scope;
  const at = builder.at(node);
  const value = lowerExpr(node.children[0], scope);
  if (scope.yieldsInto) return writeName(scope.yieldsInto, value, at, scope);
  return builder.sequence(() => {
    const held = builder.temporary(value, at);
    builder.emit({ kind: 'yield', value: node.has('from') ? make.builtin('element', [held], at) : held, at });
    // In a coroutine of the older style, `yield` awaits its value.
    return make.unknown([held]);
  });
}
