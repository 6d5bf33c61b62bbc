// Blocks, branches, loops and jumps. Each is an expression in Rust.

import { allOf, firstOf } from '../../ir/chains.js';
import type { Expr, Position, Statement } from '../../ir/ir.js';
import { binary, conditional, NULL, not, TRUE, typed, unknown } from '../../ir/make.js';
import { asExpression, emitAs, placed } from '../../ir/tail.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { itemAddresses } from './calls.js';
import { lower } from './expressions.js';
import { isConditional, isItem, lowerItems } from './items.js';
import { Names } from './names.js';
import { type Context, lowerType } from './paths.js';
import { bindPattern, borrowedBy } from './patterns.js';

/** Holds the value of a `break` until its loop or block gives it. */
const LEFT_WITH: Expr = { kind: 'name', name: '#left with' };

function leaveWith(value: Expr, at: Position): Expr {
  return { kind: 'assign', target: LEFT_WITH, value, at, declare: true };
}

function breakWith(node: SyntaxNode, value: Expr, at: Position): Expr {
  const body: Statement[] = [
    { kind: 'evaluate', value: leaveWith(value, at), at },
    { kind: 'break', label: node.find('label')?.text, at },
  ];
  return { kind: 'block', body, value: NULL };
}

/**
 * The grammar reads `break (a).b()`, `break [a]` and `break *a` as a call, an index and a product whose first operand
 * is a bare `break`. This lowers them as the compiler reads them, and gives nothing for any other node.
 */
export function lowerMisreadBreak(context: Context, node: SyntaxNode): Expr | undefined {
  if (node.type === 'expression_statement' || !node.source.startsWith('break', node.start)) return undefined;
  let first = node;
  while (first.type !== 'break_expression' && first.children[0]?.start === node.start) first = first.children[0];
  if (first === node || first.type !== 'break_expression') return undefined;
  if (context.leavingBy !== first)
    return breakWith(first, lower({ ...context, leavingBy: first }, node), context.builder.at(node));
  if (node.children[0] !== first) return undefined;
  const rest = (node.child('arguments')?.children ?? node.children.slice(1)).map((each) => lower(context, each));
  const [value = TRUE] = rest;
  if (node.has('*')) return { kind: 'dereference', value };
  return node.has('&') || (node.type === 'call_expression' && rest.length < 2) ? value : unknown(rest);
}

export function lowerControl(context: Context, node: SyntaxNode): Expr | undefined {
  const { builder } = context;
  const at = builder.at(node);
  const part = (field: string): Expr => lower(context, node.child(field));
  const statements = (): Statement[] => builder.collect(() => emitAs(builder, 'evaluate', part('body'), at));
  const label = node.find('label')?.text;
  switch (node.type) {
    case 'block': {
      const value = builder.scoped(() => builder.sequence(() => lowerBlock(context, node)));
      if (!label) return value;
      const body: Statement[] = [{ kind: 'evaluate', value: leaveWith(value, at), at }];
      return { kind: 'block', body: [{ kind: 'labelled', label, body, at }], value: LEFT_WITH };
    }
    case 'if_expression': {
      const [test, whenTrue] = builder.scoped(() => [part('condition'), part('consequence')] as const);
      return conditional(test, whenTrue, part('alternative'));
    }
    case 'let_condition':
      return builder.sequence(() =>
        bindPattern(
          context,
          node.child('pattern'),
          builder.temporary(borrowedBy([node.child('pattern')], part('value')), at),
        ),
      );
    case 'let_chain':
      return allOf(node.children.map((child) => lower(context, child)));
    case 'match_expression': {
      const patterns = (node.child('body')?.filter('match_arm') ?? []).map((arm) => arm.child('pattern'));
      return builder.sequence(() =>
        lowerMatch(context, node, builder.temporary(borrowedBy(patterns, part('value')), at)),
      );
    }
    case 'while_expression':
    case 'loop_expression':
      return builder.scoped(() => {
        const test = node.child('condition') ? part('condition') : TRUE;
        return {
          kind: 'block',
          body: [{ kind: 'loop', test, body: statements(), update: [], label, at }],
          value: node.type === 'loop_expression' ? LEFT_WITH : TRUE,
        };
      });
    case 'for_expression':
      return builder.scoped(() => {
        const [written, value] = [part('value'), builder.freshName()];
        const over = written.kind === 'address' ? itemAddresses(written.target, at) : written;
        const binding = builder.collect(() =>
          bindPattern(context, node.child('pattern'), { kind: 'name', name: value }),
        );
        return asExpression({ kind: 'each', over, value, body: [...binding, ...statements()], label, at });
      });
    case 'break_expression': {
      const value = node.children.find(({ type }) => type !== 'label');
      return breakWith(node, lower(context, value), at);
    }
    case 'continue_expression':
      return asExpression({ kind: 'continue', label, at });
    case 'return_expression':
      return asExpression({ kind: 'return', value: lower(context, node.children[0]), at });
    case 'try_expression':
      return builder.sequence(() => {
        const value = builder.temporary(lower(context, node.children[0]), at);
        builder.emit({
          kind: 'if',
          test: not(value),
          whenTrue: [{ kind: 'return', value: NULL, at }],
          whenFalse: [],
          at,
        });
        return value;
      });
    default:
      return undefined;
  }
}

function lowerBlock(outer: Context, node: SyntaxNode): Expr {
  const { builder } = outer;
  const items = node.children.filter(isItem);
  const context = items.length > 0 ? { ...outer, names: new Names(outer.names) } : outer;
  lowerItems(
    context,
    items.filter(({ type }) => type !== 'attribute_item'),
  );
  const statements = node.children.filter((child) => !isItem(child) && !/^(empty_statement|label)$/.test(child.type));
  for (const statement of statements) {
    const at = builder.at(statement);
    const attribute = node.children[node.children.indexOf(statement) - 1];
    if (attribute?.type === 'attribute_item' && isConditional(attribute)) lowerConditionally(context, statement, at);
    else if (statement.type === 'let_declaration') lowerLet(context, statement, at);
    else if (statement === statements.at(-1) && !statement.has(';'))
      return placed(builder, lower(context, statement), at);
    else emitAs(builder, 'evaluate', lower(context, statement), at);
  }
  return node.children.at(-2)?.type === 'attribute_item' ? unknown() : TRUE;
}

/** A statement under `#[cfg]`, which another build leaves out, or replaces with a `let` of its own. */
function lowerConditionally(context: Context, node: SyntaxNode, at: Position): void {
  const { builder } = context;
  const name = node.type === 'let_declaration' ? node.child('pattern') : undefined;
  if (name?.type === 'identifier') {
    const other = builder.isDeclared(name.text) ? builder.name(name.text) : unknown();
    const value = conditional(unknown(), lower(context, node.child('value')), other);
    builder.shadow(name.text);
    builder.evaluate(builder.initialise(name.text, value, at), at);
  } else if (name) lowerLet(context, node, at);
  else
    builder.evaluate(
      conditional(
        unknown(),
        builder.sequence(() => lower(context, node)),
        TRUE,
      ),
      at,
    );
}

function lowerLet(context: Context, node: SyntaxNode, at: Position): void {
  const { builder } = context;
  const pattern = node.child('pattern');
  const value = lower(context, node.child('value'));
  const type = lowerType(context, node.child('type'));
  if (pattern?.type === 'identifier') {
    builder.shadow(pattern.text);
    builder.evaluate(builder.initialise(pattern.text, value, at, type), at);
    return;
  }
  const otherwise = node.child('alternative') && lower(context, node.child('alternative'));
  const test = bindPattern(context, pattern, builder.temporary(borrowedBy([pattern], typed(type, value)), at));
  if (otherwise) emitAs(builder, 'evaluate', conditional(not(test), otherwise, NULL), at);
}

function lowerMatch(context: Context, node: SyntaxNode, subject: Expr): Expr {
  const { builder } = context;
  const arms = (node.child('body')?.filter('match_arm') ?? []).map((arm) =>
    builder.scoped(() => {
      const pattern = arm.child('pattern');
      const matches = builder.sequence(() => bindPattern(context, pattern, subject));
      const guard = pattern?.child('condition');
      const test = guard ? binary('&&', matches, lower(context, guard)) : matches;
      return {
        test,
        value: builder.sequence(() => placed(builder, lower(context, arm.child('value')), builder.at(arm))),
      };
    }),
  );
  // A match is exhaustive, so its last arm takes whatever is left.
  const last = arms.pop();
  const rest: Expr = last
    ? { kind: 'block', body: [{ kind: 'evaluate', value: last.test, at: builder.at(node) }], value: last.value }
    : NULL;
  return firstOf(builder, arms, rest, builder.at(node));
}
