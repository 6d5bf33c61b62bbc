// `go` and `defer`. The arguments of their calls are evaluated at once, and the calls are made later.

import type { Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { EITHER } from '../../ir/tail.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerExpr } from './expressions.js';
import { lowerReturn } from './functions.js';
import type { Scope } from './scope.js';
import { PANIC } from './scope.js';

/** What releases a resource, and changes no data. */
const RELEASES = /^([\w.]+\.(Close|R?Unlock|Done|Rollback|Stop)|cancel)\(\)$/;

function withFixedArguments(node: SyntaxNode, scope: Scope): Expr {
  const call = lowerExpr(node.children[0], scope);
  if (call.kind !== 'call') return call;
  const fixed = (value: Expr): Expr => (value.kind === 'constant' ? value : scope.builder.temporary(value, call.at));
  return { ...call, args: call.args.map((argument) => ({ ...argument, value: fixed(argument.value) })) };
}

/** A call that may run at any later time. */
export function lowerLater(node: SyntaxNode, scope: Scope): void {
  const { builder } = scope;
  const at = builder.at(node);
  const call = withFixedArguments(node, scope);
  if (RELEASES.test(node.children[0]?.text ?? '')) {
    builder.evaluate(call, at);
    return;
  }
  const index = builder.function(node, { name: '', lexicalThis: true }, () => builder.evaluate(call, at));
  builder.evaluate(make.builtin('invoke_later', [{ kind: 'function', index }], at), at);
}

/** A closure that runs when the rest of the function has. */
export function lowerDeferred(node: SyntaxNode, lowerRest: () => void, scope: Scope): void {
  const { builder } = scope;
  const at = builder.at(node);
  const recovers = /\brecover\(\)/.test(node.text);
  if (recovers) builder.evaluate(builder.initialise(PANIC, make.unknown(), at, undefined, 'function'), at);
  const call = withFixedArguments(node, scope);
  const words = new Set(node.text.match(/\w+/g));
  const usesResults = scope.results.some(({ name }) => name !== undefined && words.has(name));
  scope.defersResults ||= usesResults;
  const finalizer = builder.collect(() => {
    builder.evaluate(call, at);
    const whenTrue = usesResults ? builder.collect(() => lowerReturn(undefined, scope, at)) : [];
    if (usesResults) builder.emit({ kind: 'if', test: EITHER, whenTrue, whenFalse: [], at });
  });
  const body = builder.collect(lowerRest);
  const handlers = recovers
    ? [{ variable: PANIC, body: builder.collect(() => lowerReturn(undefined, scope, at)), all: true as const, at }]
    : [];
  builder.emit({ kind: 'try', body, handlers, finalizer, at });
}
