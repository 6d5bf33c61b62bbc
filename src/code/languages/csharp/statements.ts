import type { Builder } from '../../ir/builder.js';
import { emitWithLabels, jumpTo } from '../../ir/gotos.js';
import type { Expr, Statement } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { branch, emitClosing, lowerIf, lowerJump, lowerLoop, type Parts } from '../c-family.js';
import { lowerExpr } from './expressions.js';
import { lowerFunction } from './functions.js';
import { bindVariables, lowerPattern } from './patterns.js';
import { lowerType } from './types.js';

/** A local function can be called above its declaration. */
export function lowerStatements(nodes: readonly SyntaxNode[], builder: Builder): void {
  const functions = nodes.filter((node) => node.type === 'local_function_statement');
  const variables = nodes.flatMap((node) => node.find('variable_declaration')?.filter('variable_declarator') ?? []);
  if (functions.length > 0)
    for (const node of [...functions, ...variables]) builder.declare(node.child('name')?.text ?? '');
  for (const node of functions) {
    const name = node.child('name')?.text ?? '';
    const index = lowerFunction(node, builder, { name, lexicalThis: true });
    builder.evaluate(builder.initialise(name, { kind: 'function', index }, builder.at(node)), builder.at(node));
  }
  const others = nodes.filter((node) => node.type !== 'local_function_statement');
  const labelOf = (node: SyntaxNode): string | undefined =>
    node.type === 'labeled_statement' ? node.children[0]?.text : undefined;
  emitWithLabels(builder, others, labelOf, (part) => lowerInOrder(part, builder, MAX_NESTED_USINGS));
}

/** Each `using` declaration nests the rest of its block. Past this many, their resources are not closed. */
const MAX_NESTED_USINGS = 16;

function lowerInOrder(nodes: readonly SyntaxNode[], builder: Builder, nesting: number): void {
  for (const [position, node] of nodes.entries()) {
    lowerStatement(node, builder);
    if (node.type !== 'local_declaration_statement' || !node.has('using') || nesting === 0) continue;
    const rest = (): void => lowerInOrder(nodes.slice(position + 1), builder, nesting - 1);
    emitClosing(builder, declaredBy(node, builder), 'Dispose', builder.at(node), rest);
    return;
  }
}

function declaredBy(node: SyntaxNode, builder: Builder): Expr[] {
  const declarators = node.find('variable_declaration')?.filter('variable_declarator') ?? [];
  return declarators.map((declarator) => builder.name(declarator.child('name')?.text ?? ''));
}

function lowerUsing(node: SyntaxNode, builder: Builder): void {
  const at = builder.at(node);
  const [first = node] = node.children;
  const declares = first.type === 'variable_declaration';
  if (declares) lowerStatement(first, builder);
  const resources = declares
    ? declaredBy(node, builder)
    : [builder.temporary(lowerExpr(node.children[0], builder), at)];
  emitClosing(builder, resources, 'Dispose', at, () => lowerStatements(node.children.slice(1), builder));
}

export function lowerStatement(node: SyntaxNode, builder: Builder): void {
  const at = builder.at(node);
  switch (node.type) {
    case 'expression_statement':
      builder.evaluate(lowerExpr(node.children[0], builder), at);
      return;
    case 'variable_declaration': {
      const type = lowerType(node.child('type'), builder);
      for (const declarator of node.filter('variable_declarator')) {
        bindVariables(declarator.children[0], lowerExpr(initialValue(declarator), builder, type), builder, true, type);
      }
      return;
    }
    case 'local_declaration_statement':
      lowerStatements(node.children, builder);
      return;
    case 'labeled_statement':
      lowerStatements(node.children.slice(1), builder);
      return;
    case 'goto_statement': {
      const label = node.has('case') || node.has('default') ? 'case' : (node.children[0]?.text ?? '');
      for (const statement of jumpTo(label, at)) builder.emit(statement);
      return;
    }
    case 'using_statement':
      builder.scoped(() => lowerUsing(node, builder));
      return;
    case 'block':
    case 'lock_statement':
    case 'checked_statement':
    case 'unsafe_statement':
    case 'fixed_statement':
    case 'finally_clause':
    case 'preproc_else':
    case 'ERROR':
      builder.scoped(() => lowerStatements(node.children, builder));
      return;
    case 'preproc_if':
    case 'preproc_elif': {
      const whenTrue = builder.collect(() =>
        lowerStatements(
          node.children.filter((child) => !child.field),
          builder,
        ),
      );
      builder.emit({
        kind: 'if',
        test: make.unknown(),
        whenTrue,
        whenFalse: branch(node.child('alternative'), partsOf(builder)),
        at,
      });
      return;
    }
    case 'if_statement':
      lowerIf(node, partsOf(builder));
      return;
    case 'return_statement':
    case 'throw_statement': {
      const value = node.has('this') ? make.THIS : lowerExpr(node.children[0], builder, builder.current.returnType);
      builder.emit({ kind: node.has('return') ? 'return' : 'throw', value, at });
      return;
    }
    case 'yield_statement':
      builder.current.generator = true;
      builder.emit({ kind: node.has('break') ? 'return' : 'yield', value: lowerExpr(node.children[0], builder), at });
      return;
    case 'break_statement':
    case 'continue_statement':
      lowerJump(node, builder);
      return;
    case 'for_statement':
    case 'while_statement':
    case 'do_statement':
      lowerLoop(node, partsOf(builder));
      return;
    case 'foreach_statement': {
      const over = lowerExpr(node.child('right'), builder);
      const value = builder.freshName();
      const body = builder.block(() => {
        bindVariables(node.child('left'), builder.name(value), builder, true, lowerType(node.child('type'), builder));
        lowerStatements(node.all('body'), builder);
      });
      builder.emit({ kind: 'each', over, value, body, at });
      return;
    }
    case 'switch_statement':
      builder.scoped(() => lowerSwitch(node, builder));
      return;
    case 'try_statement':
      lowerTry(node, builder);
      return;
    case 'modifier':
    case 'empty_statement':
      return;
    default:
      builder.evaluate(lowerExpr(node, builder), at);
  }
}

export function initialValue(declarator: SyntaxNode): SyntaxNode | undefined {
  return declarator.children.length > 1 ? declarator.children.at(-1) : undefined;
}

function partsOf(builder: Builder): Parts {
  return { builder, test: (node) => lowerExpr(node, builder), statement: (node) => lowerStatements([node], builder) };
}

function lowerSwitch(node: SyntaxNode, builder: Builder): void {
  const at = builder.at(node);
  const value = lowerExpr(node.child('value'), builder);
  const subject = value.kind === 'name' ? value : builder.temporary(value, at);
  const cases = (node.child('body')?.children ?? []).map((section) => {
    const label = section.has('case') ? section.children[0] : undefined;
    const guard = section.find('when_clause');
    const isConstant = label?.type === 'constant_pattern' && !guard;
    const test = isConstant ? lowerExpr(label.children[0], builder) : make.unknown();
    const body = builder.collect(() => {
      if (!isConstant) lowerPattern(label, subject, builder);
      lowerStatements(
        section.children.filter((child) => child !== label),
        builder,
      );
    });
    return { tests: label ? [test] : [], body };
  });
  const statement = { kind: 'switch', subject, cases, fallsThrough: true, at } as const;
  if (!/\bgoto (case|default)\b/.test(node.text)) {
    builder.emit(statement);
    return;
  }
  // After `goto case`, any section may run.
  const label = builder.freshName();
  const body: Statement[] = [
    { ...statement, subject: make.unknown() },
    { kind: 'break', label, at },
  ];
  builder.emit({
    kind: 'loop',
    test: make.TRUE,
    body: [{ kind: 'labelled', label: 'goto case', body, at }],
    update: [],
    hidden: true,
    label,
    at,
  });
}

function lowerTry(node: SyntaxNode, builder: Builder): void {
  const body = branch(node.child('body'), partsOf(builder));
  const handlers = node.filter('catch_clause').map((clause) =>
    builder.scoped(() => {
      const name = clause.find('catch_declaration')?.child('name');
      const variable = name && builder.declare(name.text);
      const at = builder.at(clause);
      const filter = clause
        .filter('catch_filter_clause')
        .map((one) => ({ kind: 'evaluate', value: lowerExpr(one.children[0], builder), at }) as const);
      return { variable, body: [...filter, ...branch(clause.child('body'), partsOf(builder))], at };
    }),
  );
  builder.emit({
    kind: 'try',
    body,
    handlers,
    finalizer: branch(node.find('finally_clause'), partsOf(builder)),
    at: builder.at(node),
  });
}
