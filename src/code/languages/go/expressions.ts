import type { Argument, Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { EITHER } from '../../ir/tail.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerFunction } from './functions.js';
import { lowerLiteral } from './literals.js';
import { PANIC, type Scope } from './scope.js';
import { isPredeclaredType, lowerPackage, lowerType, underlying, zeroItems, zeroValue } from './types.js';

export function lowerExpr(node: SyntaxNode | undefined, scope: Scope): Expr {
  if (!node) return make.NULL;
  const { builder } = scope;
  const part = (field: string): Expr => lowerExpr(node.child(field), scope);
  switch (node.type) {
    case 'identifier':
      return builder.isDeclared(node.text) ? builder.name(node.text) : lowerPackage(node.text, scope);
    case 'interpreted_string_literal':
    case 'rune_literal':
      return make.constant(make.unescapeText(node.text.slice(1, -1)));
    case 'raw_string_literal':
      return make.constant(node.text.slice(1, -1));
    case 'int_literal':
    case 'float_literal':
    case 'imaginary_literal':
      return make.numberLiteral(node.text);
    case 'true':
    case 'false':
      return make.constant(node.type === 'true');
    case 'nil':
      return make.NULL;
    case 'iota':
      return make.constant(scope.iota ?? 0);
    case 'parenthesized_expression':
    case 'expression_statement':
      return lowerExpr(node.children[0], scope);
    case 'selector_expression': {
      const field = node.child('field') ?? node;
      return make.member(inPlace(part('operand')), field.text, builder.at(field));
    }
    case 'index_expression':
      return make.index(inPlace(part('operand')), part('index'), builder.at(node.child('index') ?? node));
    case 'slice_expression': {
      const start = node.child('start') ? part('start') : make.constant(0);
      const bounds = node.child('end') ? [start, part('end')] : [start];
      return make.builtin('view', [part('operand'), ...bounds], builder.at(node));
    }
    case 'call_expression':
      return lowerCall(node, scope);
    case 'composite_literal':
      return lowerLiteral(node.child('body') ?? node, node.child('type'), scope);
    case 'func_literal':
      return { kind: 'function', index: lowerFunction(node, scope, { name: '', lexicalThis: true }) };
    case 'type_assertion_expression':
      return make.typed(lowerType(node.child('type'), scope), part('operand'));
    case 'type_conversion_expression': {
      // `f[A, B](x)` parses as a conversion, and is far more often a call.
      const type = node.child('type');
      const callee = type?.type === 'generic_type' && !isLocalType(type, scope) ? lowerType(type, scope) : undefined;
      return callee ? make.call(callee, [part('operand')], builder.at(node.child('operand') ?? node)) : part('operand');
    }
    case 'type_instantiation_expression':
      return lowerType(node.children[0], scope) ?? make.unknown();
    case 'binary_expression':
      // Only nil counts as false, and a test of truth keeps what a validating function said of its argument.
      if (node.child('right')?.type === 'nil') return make.not(node.has('==') ? part('left') : make.not(part('left')));
      return make.binary(make.operatorOf(node.tokens[0]), part('left'), part('right'));
    case 'unary_expression':
      return lowerUnary(node, scope);
    default:
      return make.unknown(node.children.map((child) => lowerExpr(child, scope)));
  }
}

/** What a pointer points at, or a literal, as a place and not as a copy. */
export function inPlace(expr: Expr): Expr {
  return expr.kind === 'builtin' && expr.operation === 'copy_value' ? (expr.args[0] as Expr) : expr;
}

/** A pointer to a new struct is the struct itself, which is then never copied. */
export function pointedAt(expr: Expr): Expr {
  return expr.kind === 'map' || expr.kind === 'list' ? { ...expr, byValue: undefined } : inPlace(expr);
}

function lowerUnary(node: SyntaxNode, scope: Scope): Expr {
  const value = lowerExpr(node.child('operand'), scope);
  switch (node.tokens[0]) {
    case '!':
      return make.not(value);
    case '&':
      return make.address(pointedAt(value));
    case '*':
      return make.builtin('copy_value', [{ kind: 'dereference', value }], scope.builder.at(node));
    case '<-':
      // A channel is a list. Goroutines may send in any order.
      return make.builtin('take', [value], scope.builder.at(node));
    case '+':
      return value;
    default:
      return make.binary(node.tokens[0] === '-' ? '-' : 'other', make.constant(0), value);
  }
}

function isLocalType(node: SyntaxNode, scope: Scope): boolean {
  return scope.types.has((node.type === 'generic_type' ? (node.children[0] ?? node) : node).text);
}

function lowerCall(node: SyntaxNode, scope: Scope): Expr {
  const { builder } = scope;
  const target = withoutTypeArguments(node.child('function') ?? node.children[0], scope);
  const list = node.child('arguments');
  const nodes = list?.children ?? [];
  if (!target) return make.unknown();
  if (target.type === 'identifier') {
    if (isLocalType(target, scope)) return make.typed(lowerType(target, scope), lowerExpr(nodes[0], scope));
    const predeclared = builder.isDeclared(target.text) ? undefined : lowerPredeclared(target, nodes, scope);
    if (predeclared) return predeclared;
  }
  const pointed = target.type === 'parenthesized_expression' && target.children[0]?.has('*');
  const pointee = pointed ? target.children[0]?.child('operand') : undefined;
  if (pointee && nodes.length === 1 && /^(\w+\.)?[A-Z]\w*$/.test(pointee.text) && !isVariable(pointee, scope)) {
    return make.typed(lowerExpr(pointee, scope), lowerExpr(nodes[0], scope));
  }
  const named = target.type === 'selector_expression' ? target.child('field') : undefined;
  const at = builder.at(named ?? (target.children.length === 0 ? target : (list ?? node)));
  return { kind: 'call', callee: lowerExpr(target, scope), args: lowerArguments(nodes, scope), at };
}

/** `new` takes a type or a value, and the grammar reads `name`, `*name`, `user.Name` and `names[i]` as types. */
function valueAfterNew(node: SyntaxNode | undefined, scope: Scope): Expr | undefined {
  const { builder } = scope;
  if (!node) return undefined;
  if (node.type === 'type_identifier' || node.type === 'package_identifier')
    return builder.isDeclared(node.text) && !isLocalType(node, scope) ? builder.name(node.text) : undefined;
  if (!node.type.endsWith('_type')) return lowerExpr(node, scope);
  const [first, second] = node.children;
  const inner = /^(pointer|qualified|generic|parenthesized)_/.test(node.type) ? valueAfterNew(first, scope) : undefined;
  if (!inner || !second) return inner;
  const at = builder.at(second);
  return node.type === 'qualified_type' ? make.member(inner, second.text, at) : make.builtin('element', [inner], at);
}

function isVariable(node: SyntaxNode, scope: Scope): boolean {
  return scope.builder.isDeclared((node.child('operand') ?? node).text);
}

/** `decode[User](r)` and `handlers[name](r)` look alike. A type argument is no variable and is named like a type. */
function withoutTypeArguments(node: SyntaxNode | undefined, scope: Scope): SyntaxNode | undefined {
  const index = node?.type === 'index_expression' ? node.child('index') : undefined;
  if (!index || isVariable(index, scope)) return node;
  const isType = isPredeclaredType(index.text) || isLocalType(index, scope) || /^\*?(\w+\.)?[A-Z]\w*$/.test(index.text);
  const operand = node?.child('operand');
  return isType && operand && !isVariable(operand, scope) ? operand : node;
}

function lowerArguments(nodes: readonly SyntaxNode[], scope: Scope): Argument[] {
  return nodes.map((node) =>
    node.type === 'variadic_argument'
      ? { value: lowerExpr(node.children[0], scope), spread: 'items' }
      : { value: lowerExpr(node, scope) },
  );
}

/** The functions and conversions that need no import. */
function lowerPredeclared(name: SyntaxNode, nodes: readonly SyntaxNode[], scope: Scope): Expr | undefined {
  const { builder } = scope;
  const at = builder.at(name);
  const values = (): Expr[] => nodes.map((node) => lowerExpr(node, scope));
  switch (name.text) {
    case 'make': {
      const shape = underlying(nodes[0], scope);
      if (shape?.type === 'channel_type') return make.builtin('new_set', [], at);
      if (shape?.type !== 'slice_type')
        return shape?.type === 'qualified_type' ? { kind: 'map', entries: [] } : pointedAt(zeroValue(nodes[0], scope));
      const items = nodes[1]?.text === '0' ? make.list([]) : zeroItems(shape, scope);
      return make.builtin('appended', [make.NULL, items], at);
    }
    case 'new': {
      const first = valueAfterNew(nodes[0], scope) ?? zeroValue(nodes[0], scope);
      if (first.kind === 'map') return pointedAt(first);
      return builder.sequence(() => ({ kind: 'address', target: builder.temporary(first, at) }));
    }
    case 'append': {
      const [first, ...added] = lowerArguments(nodes, scope);
      return make.builtin('appended', [first?.value ?? make.NULL, { kind: 'list', items: added }], at);
    }
    case 'copy': {
      const [target = make.NULL, source = make.NULL] = values();
      const item = builder.assign(make.index(target, EITHER, at), make.builtin('element', [source], at), at);
      return { kind: 'block', body: [{ kind: 'evaluate', value: item, at }], value: EITHER };
    }
    case 'delete':
      return make.builtin('remove', values(), at);
    case 'clear':
      // A slice keeps its length, and holds zeros.
      return make.builtin('mix', [...values(), EITHER], at);
    case 'byte':
      return make.roughly(lowerExpr(nodes[0], scope), at);
    case 'any':
      return make.builtin('wrapped', values(), at);
    case 'len':
    case 'cap':
      return make.builtin('length', values(), at);
    case 'close':
      return make.NULL;
    case 'panic':
      return { kind: 'block', body: [{ kind: 'throw', value: lowerExpr(nodes[0], scope), at }], value: make.NULL };
    case 'recover':
      return builder.isDeclared(PANIC) ? builder.name(PANIC) : make.unknown();
    case 'string':
      return make.builtin(/^(rune|byte)\(/.test(nodes[0]?.text ?? '') ? 'from_code' : 'to_text', values(), at);
    default:
      return isPredeclaredType(name.text) ? make.typed(lowerType(name, scope), lowerExpr(nodes[0], scope)) : undefined;
  }
}
