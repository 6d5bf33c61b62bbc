// `RegExp.$1` and its kin give a part of the text that a pattern last matched. A file that reads them keeps that text.
import type { Builder } from '../../ir/builder.js';
import type { Argument, Expr } from '../../ir/ir.js';
import type { SyntaxNode } from '../../syntax/node.js';

const PROPERTY = /\bRegExp\.(\$[1-9_]|lastMatch|lastParen|leftContext|rightContext|input)\b/;
const KEPT: Expr = { kind: 'name', name: '#matched' };
const reading = new WeakSet<Builder>();

export function watchLastMatch(source: string, builder: Builder): void {
  if (PROPERTY.test(source)) reading.add(builder);
}

export function lastMatch(node: SyntaxNode, builder: Builder): Expr | undefined {
  const isRead = reading.has(builder) && node.child('object')?.text === 'RegExp' && PROPERTY.test(node.text);
  return isRead ? { kind: 'unknown', parts: [KEPT] } : undefined;
}

/** Makes a call that matches keep its text. */
export function noteLastMatch(callee: Expr, [first]: Argument[], builder: Builder): void {
  if (callee.kind !== 'member' || !first || !/^(test|exec|match|search|replace)$/.test(callee.name)) return;
  if (!reading.has(builder)) return;
  const keep = (value: Expr): Expr => ({ kind: 'assign', target: KEPT, value, at: callee.at, declare: true });
  if (/^(test|exec)$/.test(callee.name)) first.value = keep(first.value);
  else callee.object = keep(callee.object);
}
