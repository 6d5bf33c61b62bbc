// PHP's ways of asking whether text holds something, rewritten as the operations that the analysis takes for guards.
import { allOf } from '../../ir/chains.js';
import type { Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerArguments } from './calls.js';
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
