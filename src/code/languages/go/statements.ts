import { anyOf } from '../../ir/chains.js';
import { emitWithLabels, jumpTo } from '../../ir/gotos.js';
import type { Expr, Statement, SwitchStatement } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { stepBy } from '../../ir/updates.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerIf, lowerJump, lowerLabelled, type Parts } from '../c-family.js';
import { bind, lowerAssignment, lowerVariables } from './assignments.js';
import { lowerLocalTypes } from './declarations.js';
import { lowerDeferred, lowerLater } from './deferred.js';
import { inPlace, lowerExpr } from './expressions.js';
import { lowerReturn } from './functions.js';
import type { Scope } from './scope.js';
import { lowerType } from './types.js';

/** Each deferred closure and each label nests what is around it, so past this many they are run in place. */
const MAX_NESTED_JUMPS = 16;

/** The statements of a block or a case, in the current scope. */
export function lowerBody(node: SyntaxNode | undefined, scope: Scope): void {
  const nodes = node?.find('statement_list')?.children ?? [];
  const labelOf = (statement: SyntaxNode): string | undefined =>
    statement.type === 'labeled_statement' ? statement.child('label')?.text : undefined;
  const isJumpedBackTo = (statement: SyntaxNode): boolean =>
    labelOf(statement) !== undefined &&
    statement.source.slice(statement.start, node?.end).includes(`goto ${labelOf(statement)}`);
  const lower = (part: readonly SyntaxNode[]): void => lowerStatements(part, scope, MAX_NESTED_JUMPS, false);
  if (nodes.some(isJumpedBackTo)) emitWithLabels(scope.builder, nodes, labelOf, lower);
  else lowerStatements(nodes, scope, MAX_NESTED_JUMPS, node === scope.body);
}

/** With `endsFunction`, the function ends when the statements do. */
function lowerStatements(nodes: readonly SyntaxNode[], scope: Scope, nesting: number, endsFunction: boolean): void {
  const { builder } = scope;
  const target = nesting > 0 ? nodes.findLastIndex((node) => isJumpTarget(node, scope)) : -1;
  const labelled = nodes[target];
  if (labelled && target > 0) {
    // A jump forwards leaves the statements before its label.
    const body = builder.collect(() => lowerStatements(nodes.slice(0, target), scope, nesting - 1, false));
    builder.emit({ kind: 'labelled', label: `goto ${labelled.child('label')?.text}`, body, at: builder.at(labelled) });
    lowerStatements(nodes.slice(target), scope, nesting - 1, endsFunction);
    return;
  }
  for (const [position, node] of nodes.entries()) {
    const isClosure = node.type === 'defer_statement' && node.children[0]?.child('function')?.type === 'func_literal';
    if (isClosure && endsFunction && nesting > 0) {
      lowerDeferred(node, () => lowerStatements(nodes.slice(position + 1), scope, nesting - 1, true), scope);
      return;
    }
    lowerStatement(node, scope);
  }
}

function isJumpTarget(node: SyntaxNode, { labels }: Scope): boolean {
  return node.type === 'labeled_statement' && labels.has(node.child('label')?.text ?? '');
}

function lowerStatement(node: SyntaxNode | undefined, scope: Scope, label?: string): void {
  if (!node) return;
  const { builder } = scope;
  const at = builder.at(node);
  switch (node.type) {
    case 'expression_statement':
      builder.evaluate(lowerExpr(node.children[0], scope), at);
      return;
    case 'go_statement':
    case 'defer_statement':
      lowerLater(node, scope);
      return;
    case 'short_var_declaration':
    case 'assignment_statement':
    case 'receive_statement':
      lowerAssignment(node, scope);
      return;
    case 'var_declaration':
    case 'const_declaration':
      lowerVariables(node, scope);
      return;
    case 'type_declaration':
      lowerLocalTypes(node, scope);
      return;
    case 'inc_statement':
    case 'dec_statement': {
      const target = inPlace(lowerExpr(node.children[0], scope));
      builder.evaluate(stepBy(builder, target, node.has('++') ? 1 : -1, false, at), at);
      return;
    }
    case 'send_statement': {
      const args = [lowerExpr(node.child('channel'), scope), lowerExpr(node.child('value'), scope)];
      builder.evaluate(make.builtin('push', args, at), at);
      return;
    }
    case 'return_statement':
      lowerReturn(node.children[0], scope, at);
      return;
    case 'block':
      builder.scoped(() => lowerBody(node, scope));
      return;
    case 'ERROR':
    case 'statement_list':
      lowerStatements(node.children, scope, 0, false);
      return;
    case 'if_statement':
      builder.scoped(() => {
        lowerStatement(node.child('initializer'), scope);
        lowerIf(node, partsOf(scope));
      });
      return;
    case 'for_statement':
      builder.scoped(() => lowerFor(node, scope, label));
      return;
    case 'expression_switch_statement':
    case 'type_switch_statement':
    case 'select_statement':
      builder.scoped(() => lowerSwitch(node, scope));
      return;
    case 'labeled_statement':
      lowerLabelled(node, partsOf(scope));
      return;
    case 'break_statement':
    case 'continue_statement':
      lowerJump(node, builder);
      return;
    case 'goto_statement':
      for (const statement of jumpTo(node.children[0]?.text ?? '', at)) builder.emit(statement);
      return;
    case 'fallthrough_statement':
    case 'empty_statement':
      return;
    default:
      builder.evaluate(lowerExpr(node, scope), at);
  }
}

function partsOf(scope: Scope): Parts {
  return {
    builder: scope.builder,
    test: (node) => withSetLookups(lowerExpr(node, scope)),
    statement: (node, label) => lowerStatement(node, scope, label),
  };
}

/** A map of booleans is a set, so `allowed[key]` as a condition is an allow-list. */
function withSetLookups(test: Expr): Expr {
  if (test.kind === 'index' && test.index.kind !== 'constant') {
    return make.binary('&&', make.builtin('contains', [test.object, test.index], test.at), make.unknown());
  }
  if (test.kind === 'not') return make.not(withSetLookups(test.value));
  const isLogical = test.kind === 'binary' && (test.operator === '&&' || test.operator === '||');
  return isLogical ? { ...test, left: withSetLookups(test.left), right: withSetLookups(test.right) } : test;
}

function lowerFor(node: SyntaxNode, scope: Scope, label: string | undefined): void {
  const { builder } = scope;
  const at = builder.at(node);
  const range = node.find('range_clause');
  if (range) {
    const over = lowerExpr(range.child('right'), scope);
    const [first, second] = range.child('left')?.children ?? [];
    const [key, value] = [builder.freshName(), builder.freshName()];
    // A lone variable is an index or a key, but a value when it comes from a channel or an iterator.
    const lone = !second || undefined;
    const body = builder.block(() => {
      if (first) bind(first, builder.name(lone ? value : key), range.has(':='), scope, at);
      if (second) bind(second, builder.name(value), range.has(':='), scope, at);
      lowerStatement(node.child('body'), scope);
    });
    builder.emit({ kind: 'each', over, key, value, keysOfContainers: lone, body, label, at });
    return;
  }
  const clause = node.find('for_clause');
  lowerStatement(clause?.child('initializer'), scope);
  const condition = clause ? clause.child('condition') : node.children.find((child) => child.field !== 'body');
  const test = condition ? lowerExpr(condition, scope) : make.TRUE;
  const update = builder.collect(() => lowerStatement(clause?.child('update'), scope));
  const body = builder.collect(() => lowerStatement(node.child('body'), scope));
  builder.emit({ kind: 'loop', test, body, update, label, at });
}

function lowerSwitch(node: SyntaxNode, scope: Scope): void {
  const { builder } = scope;
  const at = builder.at(node);
  lowerStatement(node.child('initializer'), scope);
  const clauses = node.children.filter((child) => child.type.endsWith('_case'));
  const value = node.child('value') && lowerExpr(node.child('value'), scope);
  const onValue = node.type === 'expression_switch_statement';
  const inspected = !onValue && value ? builder.temporary(value, at) : undefined;
  const fallsThrough = clauses.some(endsInFallthrough);

  const cases = clauses.map((clause) => {
    const written = clause.child('value')?.children.map((test) => lowerExpr(test, scope));
    const body = builder.block(() => {
      const types = clause.all('type');
      const type = types.length === 1 ? lowerType(types[0], scope) : undefined;
      if (inspected) bind(node.child('alias')?.children[0], make.typed(type, inspected), true, scope, at);
      lowerStatement(clause.child('communication'), scope);
      lowerBody(clause, scope);
      if (fallsThrough && !endsInFallthrough(clause)) builder.emit({ kind: 'break', at });
    });
    return { tests: written ?? (clause.type === 'default_case' ? [] : [make.unknown()]), body };
  });
  if (fallsThrough) builder.emit({ kind: 'switch', subject: value ?? make.TRUE, cases, fallsThrough, at });
  else if (onValue && !value) builder.emit(conditionChain(cases, at));
  else builder.emit({ kind: 'switch', subject: onValue && value ? value : make.unknown(), cases, at });
}

function endsInFallthrough(clause: SyntaxNode): boolean {
  return clause.find('statement_list')?.children.at(-1)?.type === 'fallthrough_statement';
}

/** A switch with no subject is a run of conditions, which can be guards. It stays a switch for the sake of `break`. */
function conditionChain(cases: SwitchStatement['cases'], at: number): Statement {
  const body: Statement[] = [];
  for (const { tests, body: whenTrue } of cases) {
    if (tests.length === 0) continue;
    body.push({ kind: 'if', test: anyOf(tests), whenTrue: [...whenTrue, { kind: 'break', at }], whenFalse: [], at });
  }
  const otherwise = cases.find(({ tests }) => tests.length === 0)?.body ?? [];
  return { kind: 'switch', subject: make.TRUE, cases: [{ tests: [], body: body.concat(otherwise) }], at };
}
