// Statements whose syntax trees have the same fields in JavaScript, Java, C# and Go.

import type { Builder } from '../ir/builder.js';
import type { Expr, Position, Statement } from '../ir/ir.js';
import { builtin, constant, TRUE } from '../ir/make.js';
import type { SyntaxNode } from '../syntax/node.js';

/** A language's own way with the parts of a statement. */
export interface Parts {
  builder: Builder;
  test(node: SyntaxNode | undefined): Expr;
  statement(node: SyntaxNode, label?: string): void;
  /** The variables of a `for` that each turn has anew, so that its closures keep theirs. */
  ownOfTurn?(loop: SyntaxNode): string[];
}

/** A statement that may not run, in a scope of its own. */
export function branch(node: SyntaxNode | undefined, parts: Parts): Statement[] {
  return node ? parts.builder.block(() => parts.statement(node)) : [];
}

export function lowerIf(node: SyntaxNode, parts: Parts): void {
  const test = parts.test(node.child('condition'));
  const whenTrue = branch(node.child('consequence'), parts);
  const whenFalse = branch(node.child('alternative'), parts);
  parts.builder.emit({ kind: 'if', test, whenTrue, whenFalse, at: parts.builder.at(node) });
}

/** `for (…; …; …)`, `while` and `do`. */
export function lowerLoop(node: SyntaxNode, parts: Parts, label?: string): void {
  const { builder } = parts;
  const run = (...fields: string[]): void => {
    for (const child of node.children) if (fields.includes(child.field ?? '')) parts.statement(child);
  };
  builder.scoped(() => {
    run('init', 'initializer');
    const condition = node.child('condition');
    const test = condition && condition.type !== 'empty_statement' ? parts.test(condition) : TRUE;
    const update = builder.collect(() => {
      const at = builder.at(node);
      for (const name of parts.ownOfTurn?.(node) ?? [])
        builder.evaluate(builder.initialise(name, builder.name(name), at), at);
      run('update', 'increment');
    });
    const body = branch(node.child('body'), parts);
    builder.emit({
      kind: 'loop',
      test,
      body,
      update,
      bodyFirst: node.has('do') || undefined,
      label,
      at: builder.at(node),
    });
  });
}

export function lowerLabelled(node: SyntaxNode, parts: Parts): void {
  const [name, statement] = node.children;
  const label = name?.text ?? '';
  const body = parts.builder.collect(() => statement && parts.statement(statement, label));
  parts.builder.emit({ kind: 'labelled', label, body, at: parts.builder.at(node) });
}

/** `break` and `continue`, with any label. */
export function lowerJump(node: SyntaxNode, builder: Builder): void {
  builder.emit({ kind: node.has('break') ? 'break' : 'continue', label: node.children[0]?.text, at: builder.at(node) });
}

/** Emits what `lowerBody` does, then calls the method on each resource that is one of the project's objects. */
export function emitClosing(
  builder: Builder,
  resources: Expr[],
  method: string,
  at: Position,
  lowerBody: () => void,
): void {
  if (resources.length === 0) {
    lowerBody();
    return;
  }
  const finalizer = builder.collect(() => {
    for (const resource of resources.toReversed())
      builder.evaluate(builtin('call_own', [resource, constant(method)], at), at);
  });
  builder.emit({ kind: 'try', body: builder.collect(lowerBody), handlers: [], finalizer, at });
}
