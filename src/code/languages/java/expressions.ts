import type { Argument, Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { Operation } from '../../ir/operations.js';
import { stepBy, update } from '../../ir/updates.js';
import { constantText } from '../../ir/walk.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerCreation } from './classes.js';
import { lowerLambda, lowerMethodReference } from './functions.js';
import { integerValue, textValue } from './literals.js';
import { bindPattern, lowerSwitchExpression } from './switches.js';
import { isTypeName, lowerType, lowerTypeName } from './types.js';
import type { Unit } from './unit.js';

/** The slots of a new array that are kept apart, in one dimension and in all together. */
const MAX_ARRAY_SLOTS = 16;
const MAX_ARRAY_CELLS = 64;
/** `pattern.matcher(text).matches()` is one test, though it is written as two calls. */
const MATCHER_TESTS = new Map<string, Operation>([
  ['matches', 'matches_whole'],
  ['lookingAt', 'matches_start'],
  ['find', 'matches'],
]);
const REDIRECT_VIEW = 'redirect:';

export function lowerExpr(node: SyntaxNode | undefined, unit: Unit): Expr {
  if (!node) return make.NULL;
  const { builder } = unit;
  switch (node.type) {
    case 'identifier':
      return builder.name(node.text);
    case 'method_invocation':
      return lowerInvocation(node, unit);
    case 'string_literal':
    case 'character_literal':
      return make.constant(textValue(node.text));
    case 'field_access':
      return lowerFieldAccess(node, unit);
    case 'binary_expression':
      return lowerBinary(node, unit);
    case 'parenthesized_expression':
    case 'expression_statement':
      return lowerExpr(node.children[0], unit);
    case 'this':
      return make.THIS;
    case 'super':
      return { kind: 'super' };
    case 'null_literal':
      return make.NULL;
    case 'true':
    case 'false':
      return make.constant(node.type === 'true');
    case 'decimal_integer_literal':
    case 'hex_integer_literal':
    case 'octal_integer_literal':
    case 'binary_integer_literal':
      return integerValue(node.text);
    case 'decimal_floating_point_literal':
      return make.numberLiteral(node.text);
    case 'object_creation_expression':
      return lowerCreation(node, unit);
    case 'assignment_expression':
      return lowerAssignment(node, unit);
    case 'update_expression':
      return lowerUpdate(node, unit);
    case 'unary_expression':
      return lowerUnary(node, unit);
    case 'cast_expression':
      if (node.child('type')?.text === 'byte')
        return make.roughly(lowerExpr(node.child('value'), unit), builder.at(node));
      if (node.child('type')?.text === 'char')
        return make.builtin('from_code', [lowerExpr(node.child('value'), unit)], builder.at(node));
      return make.typed(lowerType(node.child('type'), unit), lowerExpr(node.child('value'), unit));
    case 'ternary_expression': {
      const test = lowerExpr(node.child('condition'), unit);
      const whenTrue = lowerExpr(node.child('consequence'), unit);
      return make.conditional(test, whenTrue, lowerExpr(node.child('alternative'), unit));
    }
    case 'array_access': {
      const index = node.child('index') ?? node;
      return make.index(lowerExpr(node.child('array'), unit), lowerExpr(node.child('index'), unit), builder.at(index));
    }
    case 'array_initializer':
    case 'element_value_array_initializer':
      return { kind: 'list', items: lowerArguments(node, unit) };
    case 'array_creation_expression':
      return node.child('value') ? lowerExpr(node.child('value'), unit) : newArray(node.all('dimensions'), unit);
    case 'instanceof_expression':
      return lowerInstanceOf(node, unit);
    case 'lambda_expression':
      return lowerLambda(node, unit);
    case 'method_reference':
      return lowerMethodReference(node, unit);
    case 'switch_expression':
      return lowerSwitchExpression(node, unit);
    case 'class_literal':
      return lowerTypeName(node.children[0], unit);
    default:
      return make.unknown(node.children.map((child) => lowerExpr(child, unit)));
  }
}

export function lowerArguments(node: SyntaxNode | undefined, unit: Unit): Argument[] {
  return (node?.children ?? []).map((child) => ({ value: lowerExpr(child, unit) }));
}

/** Inside a collection's initialiser, these hide the methods of the class around it. */
const COLLECTION_METHOD =
  /^(add(All|First|Last|Element)?|put(All|IfAbsent)?|set(Property)?|push|offer|get|remove|clear|merge|size|forEach)$/;

function lowerInvocation(node: SyntaxNode, unit: Unit): Expr {
  const nameNode = node.child('name') ?? node;
  const name = nameNode.text;
  const at = unit.builder.at(nameNode);
  const object = node.find('super') ?? node.child('object');
  let callee: Expr = { kind: 'name', name };
  if (object && !isOuterThis(object)) callee = make.member(lowerExpr(object, unit), name, at);
  else if (!object && unit.initialised && COLLECTION_METHOD.test(name))
    callee = make.member(unit.initialised, name, at);
  // Methods and variables have separate namespaces.
  else if (unit.builder.isDeclared(name)) callee = make.member(make.THIS, name, at);
  else if (name.startsWith('__')) callee = unit.builder.name(name);
  const test = MATCHER_TESTS.get(name);
  const matcher = test && callee.kind === 'member' && callee.object.kind === 'call' ? callee.object : undefined;
  if (test && matcher?.callee.kind === 'member' && matcher.callee.name === 'matcher') {
    return make.builtin(test, [matcher.callee.object, ...matcher.args.map(({ value }) => value)], at);
  }
  return { kind: 'call', callee, args: lowerArguments(node.child('arguments'), unit), at };
}

function isOuterThis(node: SyntaxNode): boolean {
  return node.type === 'field_access' && node.child('field')?.type === 'this';
}

function lowerFieldAccess(node: SyntaxNode, unit: Unit): Expr {
  const field = node.child('field') ?? node;
  const object = node.find('super') ?? node.child('object');
  if (field.type === 'this') return make.typed(lowerType(object, unit), make.unknown());
  const name = field.text;
  if (object && isOuterThis(object)) return { kind: 'name', name };
  const packageName = object && isTypeName(name) ? packageOf(object, unit) : undefined;
  if (packageName) return make.symbol(`${packageName}.${name}`);
  return make.member(lowerExpr(object, unit), name, unit.builder.at(field));
}

function packageOf(node: SyntaxNode, unit: Unit): string | undefined {
  if (node.type === 'identifier') {
    const name = node.text;
    return unit.packageRoots.has(name) && !unit.builder.isDeclared(name) ? name : undefined;
  }
  const [object, field] = node.type === 'field_access' ? node.children : [];
  if (!object || !field || isTypeName(field.text)) return undefined;
  const outer = packageOf(object, unit);
  return outer && `${outer}.${field.text}`;
}

function lowerBinary(node: SyntaxNode, unit: Unit): Expr {
  const operator = make.operatorOf(node.tokens[0]);
  const left = lowerExpr(node.child('left'), unit);
  const right = lowerExpr(node.child('right'), unit);
  if (operator !== '+') return make.binary(operator, left, right);

  const redirected = left.kind === 'call' && left.callee === REDIRECT ? left.args[0] : undefined;
  if (redirected) {
    redirected.value = join(redirected.value, right);
    return left;
  }
  const start = constantText(left);
  if (start?.startsWith(REDIRECT_VIEW)) {
    const target = join(make.constant(start.slice(REDIRECT_VIEW.length)), right);
    return make.call(REDIRECT, [target], unit.builder.at(node));
  }
  // A character is added as a number, unless the other side is text.
  const isLiteral = (field: string): boolean => node.child(field)?.type === 'string_literal';
  const isText = left.kind === 'concat' || isLiteral('left') || isLiteral('right');
  return isText ? join(left, right) : make.binary('+', left, right);
}

/** In Spring, a view name that starts with `redirect:` is a redirect, wherever it is put together. */
const REDIRECT = make.symbol('org.springframework.web.servlet.view.RedirectView');

function join(left: Expr, right: Expr): Expr {
  if (left.kind !== 'concat') return { kind: 'concat', parts: [left, right] };
  left.parts.push(right);
  return left;
}

function lowerAssignment(node: SyntaxNode, unit: Unit): Expr {
  const target = lowerExpr(node.child('left'), unit);
  const right = lowerExpr(node.child('right'), unit);
  const operator = node.tokens[0]?.slice(0, -1);
  const at = unit.builder.at(node);
  if (!operator) return unit.builder.assign(target, right, at);
  return update(unit.builder, target, (current) => make.binary(make.operatorOf(operator), current, right), at);
}

function lowerUpdate(node: SyntaxNode, unit: Unit): Expr {
  const target = lowerExpr(node.children[0], unit);

  const isPostfix = node.children[0]?.start === node.start;
  return stepBy(unit.builder, target, node.has('++') ? 1 : -1, isPostfix, unit.builder.at(node));
}

function lowerUnary(node: SyntaxNode, unit: Unit): Expr {
  const value = lowerExpr(node.child('operand'), unit);
  if (node.has('!')) return make.not(value);
  return node.has('+') ? value : make.binary(node.has('-') ? '-' : 'other', make.constant(0), value);
}

function newArray(dimensions: SyntaxNode[], unit: Unit, outerSlots = 1): Expr {
  const [first, ...inner] = dimensions;
  if (first?.type !== 'dimensions_expr') return make.NULL;
  const size = lowerExpr(first.children.at(-1), unit);
  const slots = size.kind === 'constant' && inner.length < 3 ? Number(size.value) : Number.NaN;
  const keptApart = slots >= 0 && slots <= MAX_ARRAY_SLOTS && slots * outerSlots <= MAX_ARRAY_CELLS;
  const slot = newArray(inner, unit, keptApart ? slots * outerSlots : outerSlots);
  if (keptApart) return make.list(Array.from({ length: slots }, () => slot));
  const at = unit.builder.at(first);
  const body = unit.builder.collect(() => unit.builder.evaluate(size, at));
  return { kind: 'block', body, value: make.builtin('shuffle', [make.list([make.builtin('shared', [slot], at)])], at) };
}

function lowerInstanceOf(node: SyntaxNode, unit: Unit): Expr {
  const { builder } = unit;
  const tested = lowerExpr(node.child('left'), unit);
  const pattern = node.child('pattern');
  const type = lowerTypeName(node.child('right') ?? pattern?.children[0], unit);
  const name = node.child('name');
  if (!name && !pattern) return make.binary('instanceof', tested, type);
  return builder.sequence(() => {
    const at = builder.at(node);
    const value = builder.temporary(tested, at);
    if (name) builder.evaluate(builder.initialise(name.text, value, at, lowerType(node.child('right'), unit)), at);
    else bindPattern(pattern, value, unit);
    return make.binary('instanceof', value, type);
  });
}
