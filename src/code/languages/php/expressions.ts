import type { Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { EITHER } from '../../ir/tail.js';
import { constantText, lastName } from '../../ir/walk.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerConstruction, lowerFunctionCall, lowerMethodCall } from './calls.js';
import { lowerComparison, lowerComparisonWithFalse } from './conditions.js';
import { lowerClosure } from './functions.js';
import { lowerExit, printed } from './intrinsics.js';
import { lowerClassName, lowerConstant } from './names.js';
import { rightFirst } from './order.js';
import { LARAVEL_REQUEST, type Scope } from './scope.js';
import { concatenation, lowerConcatenation, lowerInterpolated, singleQuoted } from './text.js';
import {
  assignTo,
  lowerDynamicVariable,
  lowerReference,
  lowerSubscript,
  readVariable,
  variableName,
} from './variables.js';

export function lowerExpr(node: SyntaxNode | undefined, scope: Scope): Expr {
  if (!node) return make.NULL;
  const { builder } = scope;
  const part = (field: string): Expr => lowerExpr(node.child(field), scope);
  switch (node.type) {
    case 'variable_name':
      return readVariable(variableName(node), scope, builder.at(node));
    case 'dynamic_variable_name':
      return lowerDynamicVariable(node, scope);
    case 'name':
    case 'qualified_name':
      return /^(die|exit)$/i.test(node.text) ? lowerExit(node, undefined, scope) : lowerConstant(node, scope);
    case 'string':
      return make.constant(singleQuoted(node));
    case 'encapsed_string':
    case 'heredoc':
    case 'nowdoc':
      return lowerInterpolated(node, scope);
    case 'shell_command_expression':
      return make.call(make.symbol('shell_exec'), [lowerInterpolated(node, scope)], builder.at(node));
    case 'integer':
    case 'float':
      return make.numberLiteral(node.text);
    case 'boolean':
      return make.constant(node.text.toLowerCase() === 'true');
    case 'null':
      return make.NULL;
    case 'parenthesized_expression':
    case 'error_suppression_expression':
      return lowerExpr(node.children[0], scope);
    case 'by_ref':
      return make.address(lowerExpr(node.children[0], scope));
    case 'clone_expression':
      return make.builtin('copy', [lowerExpr(node.children[0], scope)], builder.at(node));
    case 'subscript_expression':
      return lowerSubscript(node, scope);
    case 'member_access_expression':
    case 'nullsafe_member_access_expression':
    case 'scoped_property_access_expression':
      return lowerProperty(node, scope);
    case 'class_constant_access_expression': {
      const name = node.children[1] ?? node;
      const owner = lowerOwner(node.children[0], scope);
      // `User::class` stands for the class itself, which is all that its name is used for.
      return name.text.toLowerCase() === 'class' ? owner : make.member(owner, name.text, builder.at(name));
    }
    case 'function_call_expression':
      return lowerFunctionCall(node, scope);
    case 'member_call_expression':
    case 'nullsafe_member_call_expression':
    case 'scoped_call_expression':
      return lowerMethodCall(node, scope);
    case 'object_creation_expression':
      return lowerConstruction(node, scope);
    case 'array_creation_expression':
      return lowerArray(node, scope);
    case 'anonymous_function':
    case 'arrow_function':
      return lowerClosure(node, scope);
    case 'binary_expression':
      return lowerBinary(node, scope);
    case 'unary_op_expression':
      if (node.has('!')) return make.not(part('argument'));
      return make.binary(node.has('-') ? '-' : 'other', make.constant(0), part('argument'));
    case 'cast_expression':
      return lowerCast(node, scope);
    case 'conditional_expression':
      if (!node.child('body')) return make.binary('||', part('condition'), part('alternative'));
      return make.conditional(part('condition'), part('body'), part('alternative'));
    case 'match_expression':
      return builder.sequence(() => lowerMatch(node, scope));
    case 'assignment_expression':
      return assignTo(node.child('left'), part('right'), scope, builder.at(node));
    case 'reference_assignment_expression':
      return lowerReference(node, scope);
    case 'augmented_assignment_expression':
      return assignTo(node.child('left'), lowerAugmented(node, scope), scope, builder.at(node));
    case 'update_expression': {
      const step = (operand: Expr, by: number): Expr =>
        make.builtin('step', [operand, make.constant(by)], builder.at(node));
      const value = step(part('argument'), node.has('++') ? 1 : -1);
      const assigned = assignTo(node.child('argument'), value, scope, builder.at(node));
      const postfix = node.child('argument')?.start === node.start;
      return postfix ? step(assigned, node.has('++') ? -1 : 1) : assigned;
    }
    case 'print_intrinsic':
      return printed('print', [lowerExpr(node.children[0], scope)], node, scope);
    case 'include_expression':
    case 'include_once_expression':
    case 'require_expression':
    case 'require_once_expression':
      return builder.sequence(() => {
        const at = builder.at(node);
        const written = lowerExpr(node.children[0], scope);
        // Where the folder is unknown, the end of the path may still name one file.
        const ending =
          written.kind === 'concat' ? written.parts.slice(-1).filter(({ kind }) => kind === 'constant') : [];
        const path = builder.temporary(written, at);
        builder.evaluate(make.call(make.symbol(node.type.replace('_expression', '')), [path], at), at);
        return make.builtin('include', [path, ...ending], at);
      });
    case 'throw_expression':
      return builder.sequence(() => {
        builder.emit({ kind: 'throw', value: lowerExpr(node.children[0], scope), at: builder.at(node) });
        return make.NULL;
      });
    case 'yield_expression':
      return builder.sequence(() => lowerYield(node, scope));
    default:
      return make.unknown(node.children.map((child) => lowerExpr(child, scope)));
  }
}

/** What stands before `::`. */
export function lowerOwner(node: SyntaxNode | undefined, scope: Scope): Expr {
  const named = node && /^(name|qualified_name|relative_name|relative_scope)$/.test(node.type);
  return named ? lowerClassName(node, scope) : lowerExpr(node, scope);
}

function lowerProperty(node: SyntaxNode, scope: Scope): Expr {
  const name = node.child('name') ?? node;
  const at = scope.builder.at(name);
  const owner = node.child('scope');
  const key = variableName(name);
  if (owner && name.type === 'dynamic_variable_name')
    return {
      kind: 'index',
      object: lowerOwner(owner, scope),
      index: lowerExpr(name.children[0], scope),
      field: true,
      at,
    };
  if (owner) return make.member(lowerOwner(owner, scope), key, at);
  const object = lowerExpr(node.child('object'), scope);
  // Laravel's request gives its input as properties.
  if (name.type === 'name' && isLaravelRequest(object, scope) && !REQUEST_BAGS.test(key)) {
    return make.call(make.member(object, 'input', at), [make.constant(key)], at);
  }
  return name.type === 'name'
    ? make.member(object, key, at)
    : { kind: 'index', object, index: lowerExpr(name, scope), field: true, at };
}

const REQUEST_BAGS = /^(attributes|files|server)$/;

/** By its type or by the helper that gives it. A variable with neither may be one by its name. */
function isLaravelRequest(object: Expr, { namespace, requests }: Scope): boolean {
  if (object.kind === 'call')
    return object.callee.kind !== 'member' && object.args.length === 0 && lastName(object.callee) === 'request';
  if (object.kind !== 'name') return false;
  if (requests?.includes(object.name)) return true;
  return (
    /^\$req(uest)?$/.test(object.name) && [...namespace.classes.values()].some((name) => LARAVEL_REQUEST.test(name))
  );
}

function lowerArray(node: SyntaxNode, scope: Scope): Expr {
  let position = 0;
  let isCounted = true;
  const entries = node.children.map(({ children }) => {
    const [first, second] = children;
    if (first?.type === 'variadic_unpacking') return { value: lowerExpr(first.children[0], scope) };
    // After a key that may be a number, the next free position is not known.
    if (!second) return { key: isCounted ? make.constant(position++) : EITHER, value: lowerExpr(first, scope) };
    const key = lowerExpr(first, scope);
    isCounted &&= /^\D/.test(constantText(key) ?? '');
    return { key, value: lowerExpr(second, scope) };
  });
  if (node.children.some((element) => element.has('=>'))) return { kind: 'map', entries };
  return { kind: 'list', items: entries.map(({ key, value }) => (key ? { value } : { value, spread: 'items' })) };
}

function lowerBinary(node: SyntaxNode, scope: Scope): Expr {
  const token = node.tokens[0]?.toLowerCase();
  if (token === '.') return lowerConcatenation(node, scope);
  const comparison = lowerComparison(node, scope) ?? lowerComparisonWithFalse(node, scope);
  if (comparison) return comparison;
  const left = lowerExpr(node.child('left'), scope);
  if (token === 'instanceof') return make.binary(token, left, lowerOwner(node.child('right'), scope));
  const right = lowerExpr(node.child('right'), scope);
  const isLazy = /^(?:&&|\|\||\?\?|and|or)$/.test(token ?? '');
  if (left.kind !== 'name' || isLazy) return arithmetic(token, left, right, node, scope);
  return arithmetic(token, ...rightFirst(left, right, scope, scope.builder.at(node)), node, scope);
}

function lowerAugmented(node: SyntaxNode, scope: Scope): Expr {
  const written: [Expr, Expr] = [lowerExpr(node.child('left'), scope), lowerExpr(node.child('right'), scope)];
  const token = node.tokens[0]?.slice(0, -1);
  const [left, right] = token === '??' ? written : rightFirst(...written, scope, scope.builder.at(node));
  return token === '.' ? concatenation([left, right]) : arithmetic(token, left, right, node, scope);
}

/** `+` never joins text. It adds numbers, or unites arrays. */
function arithmetic(token: string | undefined, left: Expr, right: Expr, node: SyntaxNode, scope: Scope): Expr {
  const at = scope.builder.at(node);
  const either = (...kinds: Expr['kind'][]): boolean => kinds.includes(left.kind) || kinds.includes(right.kind);

  // Rules look for a flag such as LIBXML_NOENT among those that are combined.
  const flags =
    token === '|' ? [left, right].flatMap((side) => (side.kind === 'list' ? side.items : [{ value: side }])) : [];
  if (flags.length > 0 && flags.every(({ value }) => value.kind === 'symbol')) return { kind: 'list', items: flags };
  const result = make.binary(make.operatorOf(token), left, right);
  const numeric =
    token === '+'
      ? either('constant', 'binary') && !either('map', 'list')
      : token === '/' || token === '%' || token === '*';
  return numeric ? make.builtin('to_number', [result], at) : result;
}

function lowerCast(node: SyntaxNode, scope: Scope): Expr {
  const value = lowerExpr(node.child('value'), scope);
  const at = scope.builder.at(node);
  const type = node.child('type')?.text.toLowerCase() ?? '';
  if (/^(int|integer|float|double|real)$/.test(type)) return make.builtin('to_number', [value], at);
  if (type === 'array') return make.builtin('to_list', [value], at);
  if (type === 'object') return make.builtin('pointer_to', [make.builtin('copy', [value], at)], at);
  if (type.startsWith('bool')) return make.not(make.not(value));
  return type === 'string' || type === 'binary' ? make.builtin('to_text', [value], at) : value;
}

function lowerMatch(node: SyntaxNode, scope: Scope): Expr {
  const { builder } = scope;
  const at = builder.at(node);
  const result = builder.temporary(make.NULL, at);
  const subject = lowerExpr(node.child('condition'), scope);
  const cases = (node.child('body')?.children ?? []).map((arm) => ({
    tests: arm.child('conditional_expressions')?.children.map((test) => lowerExpr(test, scope)) ?? [],
    body: builder.collect(() => {
      builder.evaluate(builder.assign(result, lowerExpr(arm.child('return_expression'), scope), at), at);
    }),
  }));
  if (cases.every(({ tests }) => tests.length > 0))
    cases.push({ tests: [], body: [{ kind: 'throw', value: make.NULL, at }] });
  builder.emit({ kind: 'switch', subject, cases, at });
  return result;
}

function lowerYield(node: SyntaxNode, scope: Scope): Expr {
  const at = scope.builder.at(node);
  const operand = node.children[0];
  const value = lowerExpr(operand?.type === 'array_element_initializer' ? operand.children.at(-1) : operand, scope);
  const delegates = /^yield\s+from\b/i.test(node.text);
  scope.builder.current.generator = true;
  scope.builder.emit({ kind: 'yield', value: delegates ? make.builtin('element', [value], at) : value, at });
  return make.unknown();
}
