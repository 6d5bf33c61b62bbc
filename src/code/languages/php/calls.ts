import { TEMPLATE_CALLS } from '../../ir/builder.js';
import type { Argument, Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { constantText } from '../../ir/walk.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerClass } from './classes.js';
import { lowerExpr, lowerOwner } from './expressions.js';
import { lowerIntrinsic } from './intrinsics.js';
import { dotted, lowerFunctionName } from './names.js';
import type { Scope } from './scope.js';

/** Functions that take a callable, and its position. */
const CALLABLE_AT: Record<string, number> = {
  array_map: 0,
  array_filter: 1,
  array_walk: 1,
  array_walk_recursive: 1,
  array_reduce: 1,
  usort: 1,
  preg_replace_callback: 1,
  call_user_func: 0,
  register_shutdown_function: 0,
  register_tick_function: 0,
  forward_static_call: 0,
  call_user_func_array: 0,
};

export function lowerArguments(list: SyntaxNode | undefined, scope: Scope): Argument[] {
  return (list?.filter('argument') ?? []).map((argument) => {
    const node = argument.children.at(-1);
    if (node?.type === 'variadic_unpacking') return { value: lowerExpr(node.children[0], scope), spread: 'items' };
    const name = argument.child('name')?.text;
    return name === undefined ? { value: lowerExpr(node, scope) } : { name, value: lowerExpr(node, scope) };
  });
}

export function lowerFunctionCall(node: SyntaxNode, scope: Scope): Expr {
  const { builder } = scope;
  const target = node.child('function');
  const list = node.child('arguments');
  const named = target !== undefined && /^(name|qualified_name|relative_name)$/.test(target.type);
  if (!named) return callValue(lowerExpr(target, scope), lowerArguments(list, scope), list ?? node, scope);

  const name = dotted(target.text);
  const callee = Object.hasOwn(TEMPLATE_CALLS, name) ? builder.name(name) : lowerFunctionName(target.text, scope);
  if (list?.find('variadic_placeholder')) return callee;
  const args = lowerArguments(list, scope);
  const callable = Object.hasOwn(CALLABLE_AT, name) ? args[CALLABLE_AT[name] ?? 0] : undefined;
  if (callable) callable.value = functionFrom(callable.value, builder.at(list ?? node));
  if (callable && name.startsWith('call_user_func')) {
    const rest = args
      .slice(1)
      .map((argument) => (name.endsWith('array') ? { ...argument, spread: 'items' as const } : argument));
    return callValue(callable.value, rest, target, scope, name);
  }
  if (name === 'view' || name === '__include') withViewPath(args);
  const intrinsic = lowerIntrinsic(name, args, target, scope);
  return intrinsic ?? { kind: 'call', callee, args, at: builder.at(target) };
}

/** A call of whatever a value holds. Text names a function, so input there chooses the code that runs. Reports name `sink`. */
function callValue(callee: Expr, args: Argument[], place: SyntaxNode, scope: Scope, sink = 'variable_function'): Expr {
  const { builder } = scope;
  const at = builder.at(place);
  if (callee.kind === 'function' || callee.kind === 'symbol') return { kind: 'call', callee, args, at };
  return builder.sequence(() => {
    const value = callee.kind === 'name' ? callee : builder.temporary(callee, at);
    builder.evaluate(make.call(make.symbol(sink), [value], at), at);
    return { kind: 'call', callee: value, args, at: builder.at({ start: place.end - 1 }) };
  });
}

/** `'trim'`, `'Cleaner::run'` and `[$this, 'run']` as the function that they name. */
function functionFrom(value: Expr, at: number): Expr {
  const text = constantText(value);
  if (text !== undefined) {
    const [owner = '', method] = dotted(text).split('::');
    return method === undefined ? make.symbol(owner) : make.member(make.symbol(owner), method, at);
  }
  const [object, name] = value.kind === 'list' ? value.items : [];
  const method = constantText(name?.value);
  if (!object || method === undefined) return value;
  const owner = constantText(object.value);
  return make.member(owner === undefined ? object.value : make.symbol(dotted(owner)), method.toLowerCase(), at);
}

/** Laravel writes the view `users/show.blade.php` as `users.show`. */
function withViewPath([first]: Argument[]): void {
  const name = constantText(first?.value);
  if (first && name !== undefined && !/\.(php|twig|html)$/.test(name)) {
    first.value = make.constant(name.replace(/^.*::/, '').replaceAll('.', '/'));
  }
}

export function lowerMethodCall(node: SyntaxNode, scope: Scope): Expr {
  const { builder } = scope;
  const nameNode = node.child('name') ?? node;
  const at = builder.at(nameNode);
  const owner = node.child('scope');
  const own = owner && scope.self && /^(self|static)$/i.test(owner.text);
  const object = own ? make.THIS : owner ? lowerOwner(owner, scope) : lowerExpr(node.child('object'), scope);
  const name = nameNode.type === 'name' ? nameNode.text.toLowerCase() : undefined;
  const args = lowerArguments(node.child('arguments'), scope);
  if (object.kind === 'super' && name === '__construct') return { kind: 'call', callee: object, args, at };
  if (name === 'view' || (name === 'make' && /(^|\\)View$/.test(owner?.text ?? ''))) withViewPath(args);

  const callee =
    name === undefined
      ? make.builtin('get_member', [object, make.builtin('lower', [lowerExpr(nameNode, scope)], at)], at)
      : make.member(object, name, at);
  return node.child('arguments')?.find('variadic_placeholder') ? callee : { kind: 'call', callee, args, at };
}

export function lowerConstruction(node: SyntaxNode, scope: Scope): Expr {
  const target = node.children[0] ?? node;
  const anonymous = target.type === 'anonymous_class';
  const args = lowerArguments((anonymous ? target : node).find('arguments'), scope);
  const callee = anonymous ? lowerClass(target, scope) : target === node ? make.unknown() : lowerOwner(target, scope);
  return { kind: 'call', callee, args, at: scope.builder.at(target), mode: 'new' };
}
