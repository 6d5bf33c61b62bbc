import type { Builder } from '../../ir/builder.js';
import type { Expr, Position } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';

/** What a name means in the function or class body that is being lowered. */
export interface Scope {
  builder: Builder;
  /** The first parameter of the nearest method, such as `self`. The IR calls it `this`. */
  receiver?: string;
  /** Names that `global` or `nonlocal` leave to the code around the function. */
  outer: Set<string>;
  /** Directly in a class body: the class, and the names that the body has bound so far. */
  classBody?: { name: string; members: Set<string> };
  /** In a context manager that is written as a generator: the variable that takes what it yields. */
  yieldsInto?: string;
  /** In a loop that has an `else`: the label that `break` leaves, to pass over it. */
  loopExit?: string;
  /** The template that a decorator renders with what the function returns. */
  renders?: string;
  /** A decorator makes it a handler of errors, whose result is sent as a page. */
  answersErrors?: boolean;
  /** Its decorators give it only paths with no variable, so the request's path is not the client's choice. */
  hasFixedPath?: boolean;
}

export function readName(name: string, at: Position, scope: Scope): Expr {
  const { builder, classBody } = scope;
  if (classBody?.members.has(name)) return make.member(builder.name(classBody.name), name, at);
  return name === scope.receiver ? make.THIS : builder.name(name);
}

/** Assigning makes a name local to the whole function, unless the function says otherwise. */
export function writeName(name: string, value: Expr, at: Position, scope: Scope): Expr {
  const { builder } = scope;
  if (scope.outer.has(name)) return builder.assign(builder.name(name), value, at);
  return builder.initialise(name, value, at, undefined, 'function');
}

const OWN_SCOPES = new Set(['function_definition', 'class_definition', 'lambda']);

/** Whether some node of this function's own code passes the test. Nested functions and classes are not entered. */
export function someInScope(node: SyntaxNode | undefined, test: (node: SyntaxNode) => boolean): boolean {
  return (node?.children ?? []).some(
    (child) => test(child) || (!OWN_SCOPES.has(child.type) && someInScope(child, test)),
  );
}
