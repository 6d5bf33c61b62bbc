// PHP's ways of asking whether text holds something, rewritten as the operations that the analysis takes for guards.
import { allOf } from '../../ir/chains.js';
import type { Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerArguments } from './calls.js';
import { lowerExpr } from './expressions.js';
import type { Scope } from './scope.js';

/** `strcmp($a, $b) === 0` and `strncmp($a, $b, $n) === 0`. */
export function lowerComparison(node: SyntaxNode, scope: Scope): Expr | undefined {
  const comparison = node.find('function_call_expression');
  const name = comparison?.child('function')?.text ?? '';
  const testsZero = /^[=!]==?$/.test(node.tokens[0] ?? '') && node.find('integer')?.text === '0';
  if (!comparison || !testsZero || !/^\\?strn?(case)?cmp$/i.test(name)) return undefined;
  const values = lowerArguments(comparison.child('arguments'), scope).map(({ value }) => value);
  const test = make.builtin(
    /strn/i.test(name) ? 'starts_with' : 'equals',
    values.slice(0, 2),
    scope.builder.at(comparison),
  );
  const rough = /^\\?strcmp$/i.test(name) ? test : make.roughly(test, scope.builder.at(comparison));
  return node.tokens[0]?.startsWith('=') ? rough : make.not(rough);
}

/** A loose comparison takes the position 0 for false, and `preg_match` gives false only for an error. */
export function lowerComparisonWithFalse(node: SyntaxNode, scope: Scope): Expr | undefined {
  const [token = ''] = node.tokens;
  const sides = [node.child('left'), node.child('right')];
  const literal = sides.find((side) => side && side.end - side.start <= 5 && /^(?:false|0)$/i.test(side.text));
  const other = sides[literal === sides[0] ? 1 : 0];
  if (!literal || !other || !/^[=!]==?$/.test(token)) return undefined;
  const called = other.type === 'function_call_expression' ? (other.child('function')?.text ?? '') : '';
  const isFalse = literal.text !== '0';
  let isEqual: Expr;
  if (token.length === 2 && (isFalse || /stri?pos$/i.test(called))) isEqual = make.not(lowerExpr(other, scope));
  else if (isFalse && /^\\?preg_match/i.test(called)) {
    const count = make.builtin('to_number', [lowerExpr(other, scope)], scope.builder.at(node));
    isEqual = make.binary('==', count, make.constant(false));
  } else return undefined;
  return token.startsWith('=') ? isEqual : make.not(isEqual);
}

/** `isset($allowed[$key])` is an allow-list. */
export function lowerIsset(values: Expr[]): Expr {
  const tests = values.map((value) =>
    value.kind === 'index' && value.index.kind !== 'constant'
      ? make.builtin('contains', [make.builtin('keys', [value.object], value.at), value.index], value.at)
      : make.binary('!=', value, make.NULL),
  );
  return allOf(tests);
}

/** The pattern inside `/…/flags`. The flags that change what it matches move inside. */
export function barePattern(delimited: string): string {
  const [, body = delimited, flags = ''] = /^\s*[^\w\s\\](.*)[^\w\s\\]([a-zA-Z]*)$/s.exec(delimited) ?? [];
  if (flags.includes('m')) return `(?m)${body}`;
  return flags.includes('D') ? body.replace(/(?<!\\)\$$/, '\\z') : body;
}
