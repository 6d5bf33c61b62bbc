import type { Argument, Expr, Position } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { constantText, lastName } from '../../ir/walk.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerExpr } from './expressions.js';
import type { Scope } from './scope.js';

export function lowerCall(node: SyntaxNode, scope: Scope): Expr {
  const target = node.child('function');
  const list = node.child('arguments');
  const plainName = target?.type === 'identifier' ? target.text : undefined;
  if (plainName === 'super') return { kind: 'super' };

  const args =
    list?.type === 'generator_expression' ? [{ value: lowerExpr(list, scope) }] : lowerArguments(list, scope);
  const at = scope.builder.at(target?.child('attribute') ?? (plainName ? target : list) ?? node);
  const callee = showChosenName(lowerExpr(target, scope), target, scope);
  if (callee.kind === 'member' && callee.object.kind === 'super' && callee.name === '__init__') {
    return { kind: 'call', callee: callee.object, args, at };
  }
  const [key, fallback = make.NULL] = args.map((argument) => argument.value);
  if (callee.kind === 'member' && callee.name === 'setdefault' && key) {
    return scope.builder.sequence(() => {
      const [map, name] = [scope.builder.temporary(callee.object, at), scope.builder.temporary(key, at)];
      return scope.builder.assign(make.index(map, name, at), make.builtin('get', [map, name, fallback], at), at);
    });
  }
  // Without an argument, `pop` takes the last item. With one it removes by index or key.
  if (callee.kind === 'member' && callee.name === 'pop' && key?.kind === 'constant' && typeof key.value === 'number') {
    return make.builtin('remove', [callee.object, key], at);
  }
  // With no start, or with a number for one, `sum` takes nothing but numbers.
  const start = args[1]?.value;
  if (plainName === 'sum' && !scope.builder.isDeclared('sum') && (!start || start.kind === 'constant'))
    return { kind: 'call', callee: make.symbol('sum.numbers'), args, at };
  return (plainName && lowerReflection(plainName, args, at)) || { kind: 'call', callee, args, at };
}

/** In `getattr(object, name)(…)` the name picks the code that runs, so rules are shown it as an argument. */
function showChosenName(callee: Expr, node: SyntaxNode | undefined, { builder }: Scope): Expr {
  const [object, name, ...rest] = callee.kind === 'call' && lastName(callee) === 'getattr' ? callee.args : [];
  if (callee.kind !== 'call' || !object || !name || !node) return callee;
  const shown = make.call(make.symbol('getattr.called'), [name.value], builder.at({ start: node.end - 1 }));
  return { ...callee, args: [object, { value: shown }, ...rest] };
}

/** Built-in functions that only spell a member access, or a map, in another way. */
function lowerReflection(name: string, args: Argument[], at: Position): Expr | undefined {
  const [object, key, value] = args.map((argument) => argument.value);
  const field = constantText(key);
  if (name === 'getattr' && object && field !== undefined && !value) return make.member(object, field, at);
  if (name === 'setattr' && object && field !== undefined && value) {
    return { kind: 'assign', target: make.member(object, field, at), value, at };
  }
  if (name !== 'dict' || !args.some((argument) => argument.name || argument.spread === 'fields')) return undefined;
  return {
    kind: 'map',
    entries: args.map(({ name, value }) => (name ? { key: make.constant(name), value } : { value })),
  };
}

export function lowerArguments(node: SyntaxNode | undefined, scope: Scope): Argument[] {
  return (node?.children ?? []).map((child): Argument => {
    switch (child.type) {
      case 'keyword_argument':
        return { name: child.child('name')?.text, value: lowerExpr(child.child('value'), scope) };
      case 'list_splat':
        return { value: lowerExpr(child.children[0], scope), spread: 'items' };
      case 'dictionary_splat':
        return { value: lowerExpr(child.children[0], scope), spread: 'fields' };
      default:
        return { value: lowerExpr(child, scope) };
    }
  });
}
