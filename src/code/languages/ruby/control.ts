// Branches, loops and jumps. Each is an expression in Ruby.

import { anyOf, firstOf } from '../../ir/chains.js';
import { repeatable } from '../../ir/gotos.js';
import type { Expr, Position, Statement } from '../../ir/ir.js';
import { binary, builtin, conditional, constant, index, list, NULL, not, TRUE } from '../../ir/make.js';
import { asExpression, EITHER, emitAs, placed } from '../../ir/tail.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { type Context, literalText } from './context.js';
import { assignTo, lower } from './expressions.js';

const CLAUSES = new Set(['rescue', 'else', 'ensure', 'heredoc_body', 'empty_statement']);

export function lowerControl(context: Context, node: SyntaxNode): Expr | undefined {
  const { builder } = context;
  const at = builder.at(node);
  const part = (field: string): Expr => lower(context, node.child(field));
  switch (node.type) {
    case 'then':
    case 'else':
    case 'do':
    case 'ensure':
    case 'begin':
    case 'block_body':
    case 'body_statement':
    case 'parenthesized_statements':
      return lowerBody(context, node.children);
    case 'if':
    case 'elsif':
    case 'conditional':
      return conditional(part('condition'), part('consequence'), part('alternative'));
    case 'unless':
      return conditional(not(part('condition')), part('consequence'), part('alternative'));
    case 'if_modifier':
      return conditional(part('condition'), part('body'), NULL);
    case 'unless_modifier':
      return conditional(not(part('condition')), part('body'), NULL);
    case 'rescue_modifier':
      return builder.sequence(() => {
        const result = builder.temporary(NULL, at);
        const keep = (field: string): Statement[] =>
          builder.collect(() => builder.evaluate(builder.assign(result, part(field), at), at));
        builder.emit({ kind: 'try', body: keep('body'), handlers: [{ body: keep('handler'), at }], finalizer: [], at });
        return result;
      });
    case 'retry':
      return asExpression({ kind: 'continue', label: 'retry', at });
    case 'case':
    case 'case_match':
      return lowerCase(context, node, at);
    case 'match_pattern':
    case 'test_pattern':
      return builder.sequence(() =>
        matchPattern(context, node.child('pattern'), builder.temporary(part('value'), at), at),
      );
    case 'while':
    case 'until':
    case 'while_modifier':
    case 'until_modifier': {
      const test = node.type.startsWith('while') ? part('condition') : not(part('condition'));
      return asExpression({
        kind: 'loop',
        test,
        body: statementsOf({ ...context, within: 'loop' }, node.child('body')),
        update: [],
        bodyFirst: (node.type.endsWith('_modifier') && node.child('body')?.type === 'begin') || undefined,
        at,
      });
    }
    case 'for': {
      const value = builder.freshName();
      const first = assignTo(context, node.child('pattern'), { kind: 'name', name: value }, at);
      const body: Statement[] = [
        { kind: 'evaluate', value: first, at },
        ...statementsOf({ ...context, within: 'loop' }, node.child('body')),
      ];
      return asExpression({ kind: 'each', over: lower(context, node.child('value')?.children[0]), value, body, at });
    }
    case 'return':
    case 'next':
    case 'break': {
      if (node.type !== 'return' && context.within === 'loop')
        return asExpression({ kind: node.type === 'next' ? 'continue' : 'break', at });
      const values = node.children[0]?.children.map((child) => lower(context, child)) ?? [];
      return builder.sequence(() => {
        const value = values.length > 1 ? list(values) : (values[0] ?? NULL);
        const { blockExit } = context;
        if (node.type === 'break' && blockExit) {
          builder.evaluate(builder.assign(blockExit.result, value, at), at);
          builder.emit({ kind: 'break', label: blockExit.label, outer: true, at });
        }
        if (node.type === 'return' && builder.current.lexicalThis)
          builder.emit({ kind: 'return', value, outer: true, at });
        // Where the block outlives its call, it can only end itself.
        else emitAs(builder, 'return', node.type === 'break' && blockExit ? NULL : value, at);
        return NULL;
      });
    }
    default:
      return undefined;
  }
}

function statementsOf(context: Context, node: SyntaxNode | undefined): Statement[] {
  const { builder } = context;
  return node ? builder.collect(() => emitAs(builder, 'evaluate', lower(context, node), builder.at(node))) : [];
}

/** Statements and their `rescue`, `else` and `ensure` clauses. The value is that of the last one run. */
export function lowerBody(context: Context, nodes: readonly SyntaxNode[]): Expr {
  const { builder } = context;
  const plain = nodes.filter(({ type }) => type === 'else' || !CLAUSES.has(type));
  const rescues = nodes.filter(({ type }) => type === 'rescue');
  const ensure = nodes.find(({ type }) => type === 'ensure');
  const last = plain.at(-1);
  const run = (): Expr => {
    for (const node of plain.slice(0, -1)) emitAs(builder, 'evaluate', lower(context, node), builder.at(node));
    return last ? placed(builder, lower(context, last), builder.at(last)) : NULL;
  };
  const clause = rescues[0] ?? ensure;
  if (!clause) return builder.sequence(run);
  return builder.sequence(() => {
    const at = builder.at(last ?? clause);
    const result = builder.temporary(NULL, at);
    const keep = (make: () => Expr): Statement[] =>
      builder.collect(() => builder.evaluate(builder.assign(result, make(), at), at));
    const body = keep(run);
    const handlers = rescues.map((rescue) => {
      const name = rescue.child('variable')?.children[0]?.text;
      const variable = name && builder.declare(name, undefined, 'function');
      return { variable, body: keep(() => lower(context, rescue.child('body'))), at: builder.at(rescue) };
    });
    const attempt: Statement = { kind: 'try', body, handlers, finalizer: statementsOf(context, ensure), at };
    builder.emit(rescues.some(({ text }) => /\bretry\b/.test(text)) ? repeatable('retry', [attempt], at) : attempt);
    return placed(builder, result, at);
  });
}

function lowerCase(context: Context, node: SyntaxNode, at: Position): Expr {
  const { builder } = context;
  return builder.sequence(() => {
    const subject = node.child('value') && builder.temporary(lower(context, node.child('value')), at);
    const arms = [...node.filter('when'), ...node.filter('in_clause')].map((arm) => {
      const tests = arm.all('pattern').map((pattern) => {
        const inner = pattern.type === 'pattern' ? pattern.children[0] : pattern;
        if (!subject) return lower(context, inner);
        return arm.type === 'when'
          ? caseTest(context, inner, subject, at)
          : builder.sequence(() => matchPattern(context, inner, subject, at));
      });
      const test = tests.length > 0 ? anyOf(tests) : EITHER;
      const guard = arm.child('guard');
      const condition = guard && lower(context, guard.child('condition'));
      const guarded = condition ? binary('&&', test, guard.type === 'if_guard' ? condition : not(condition)) : test;
      return { test: guarded, value: lower(context, arm.child('body')) };
    });
    return firstOf(builder, arms, lower(context, node.find('else')), at);
  });
}

function caseTest(context: Context, node: SyntaxNode | undefined, subject: Expr, at: Position): Expr {
  if (node?.type === 'splat_argument') return binary('in', subject, lower(context, node.children[0]));
  const value = lower(context, node);
  if (node?.type === 'regex') return builtin('matches', [value, subject], at);
  return binary(value.kind === 'constant' ? '==' : 'instanceof', subject, value);
}

/** Emits the bindings of an `in` pattern, and gives its test. */
function matchPattern(context: Context, node: SyntaxNode | undefined, subject: Expr, at: Position): Expr {
  const { builder } = context;
  switch (node?.type) {
    case 'identifier':
      builder.evaluate(assignTo(context, node, subject, at), at);
      return TRUE;
    case 'keyword_pattern': {
      const key = literalText(node.child('key')) ?? '';
      const value = index(subject, constant(key), at);
      if (node.child('value')) return matchPattern(context, node.child('value'), value, at);
      builder.evaluate(builder.initialise(key, value, at, undefined, 'function'), at);
      return EITHER;
    }
    case 'array_pattern':
    case 'find_pattern':
      for (const item of node.children) matchPattern(context, item, builtin('element', [subject], at), at);
      return EITHER;
    case 'alternative_pattern':
      return anyOf(node.children.map((item) => matchPattern(context, item, subject, at)));
    case 'splat_parameter':
      for (const item of node.children) matchPattern(context, item, builtin('mixed', [subject], at), at);
      return EITHER;
    case 'hash_pattern':
    case 'as_pattern':
    case 'hash_splat_parameter':
      for (const item of node.children) matchPattern(context, item, subject, at);
      return EITHER;
    default:
      return caseTest(context, node, subject, at);
  }
}
