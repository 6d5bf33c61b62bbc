import type { Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { MAX_SYNTAX_DEPTH } from '../../syntax/limits.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerExpr } from './expressions.js';
import type { Scope } from './scope.js';
import { bindTarget } from './targets.js';

/** Loops that fill a new list or map. Their variables end with the comprehension. */
export function lowerComprehension(node: SyntaxNode, scope: Scope): Expr {
  const { builder } = scope;
  const at = builder.at(node);
  const body = node.child('body');
  const clauses = node.children.filter((child) => child !== body);
  return builder.sequence(() => {
    const list = node.type === 'set_comprehension' ? make.builtin('new_set', [], at) : make.list([]);
    const result = builder.temporary(body?.type === 'pair' ? { kind: 'map', entries: [] } : list, at);
    const add = (): Expr =>
      body?.type === 'pair'
        ? make.builtin('set', [result, lowerExpr(body.child('key'), scope), lowerExpr(body.child('value'), scope)], at)
        : make.builtin('push', [result, lowerExpr(body, scope)], at);
    builder.scoped(() => lowerClauses(clauses, 0, () => builder.evaluate(add(), at), scope));
    return result;
  });
}

/** A generator expression that is kept in a variable runs when it is read. */
export function lowerKeptGenerator(node: SyntaxNode, scope: Scope): Expr {
  const { builder } = scope;
  const at = builder.at(node);
  const index = builder.function(node, { name: '', lexicalThis: true, generator: true }, () =>
    builder.emit({ kind: 'yield', value: make.builtin('element', [lowerComprehension(node, scope)], at), at }),
  );
  return make.builtin('invoke', [{ kind: 'function', index }], at);
}

function lowerClauses(clauses: SyntaxNode[], position: number, innermost: () => void, scope: Scope): void {
  const { builder } = scope;
  const clause = clauses[position];
  if (!clause || position > MAX_SYNTAX_DEPTH) {
    innermost();
    return;
  }
  const at = builder.at(clause);
  const rest = (): void => lowerClauses(clauses, position + 1, innermost, scope);
  if (clause.type !== 'for_in_clause') {
    const test = lowerExpr(clause.children[0], scope);
    builder.emit({ kind: 'if', test, whenTrue: builder.collect(rest), whenFalse: [], at });
    return;
  }
  const over = lowerExpr(clause.child('right'), scope);
  const value = builder.freshName();
  const body = builder.collect(() => {
    bindTarget(clause.child('left'), builder.name(value), scope, 'block');
    rest();
  });
  builder.emit({ kind: 'each', over, value, keysOfMaps: true, body, at });
}
