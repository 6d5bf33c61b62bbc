import type { Builder } from '../../ir/builder.js';
import type { Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerIf, lowerJump, lowerLabelled, lowerLoop, type Parts } from '../c-family.js';
import { lowerClass, lowerEnum } from './classes.js';
import { lowerExpr, lowerNamed } from './expressions.js';
import { lowerFunction, lowerType } from './functions.js';
import { lowerExport, lowerImport } from './modules.js';
import { type Binder, bindPattern, namesIn } from './patterns.js';

/** The statements of one scope. Its names are declared first and its functions hoisted, as the language does. */
export function lowerStatements(nodes: readonly SyntaxNode[], builder: Builder): void {
  const declarationOf = (node: SyntaxNode): SyntaxNode => node.child('declaration') ?? node;
  const hoisted = (node: SyntaxNode): boolean => declarationOf(node).type.endsWith('function_declaration');
  for (const declaration of nodes.map(declarationOf)) {
    for (const name of declaredNames(declaration)) builder.declare(name, undefined, binderOf(declaration));
  }
  for (const node of nodes) if (hoisted(node)) lowerStatement(node, builder);
  for (const node of nodes) if (!hoisted(node)) lowerStatement(node, builder);
}

export function declaredNames(node: SyntaxNode): string[] {
  if (!node.type.endsWith('_declaration') && node.type !== 'internal_module') return [];
  const name = node.child('name');
  if (name) return node.type === 'type_alias_declaration' ? [] : [name.text];
  return node.filter('variable_declarator').flatMap((declarator) => namesIn(declarator.child('name')));
}

function binderOf(declaration: SyntaxNode): Exclude<Binder, 'assign'> {
  return declaration.has('var') ? 'function' : 'block';
}

export function lowerStatement(node: SyntaxNode | undefined, builder: Builder, label?: string): void {
  if (!node) return;
  const at = builder.at(node);
  switch (node.type) {
    case 'expression_statement':
      if (node.children[0]?.type === 'internal_module') lowerDeclaration(node.children[0], builder);
      else builder.evaluate(lowerExpr(node, builder), at);
      return;
    case 'statement_block':
    case 'else_clause':
    case 'ERROR':
      builder.scoped(() => lowerStatements(node.children, builder));
      return;
    case 'return_statement':
    case 'throw_statement': {
      const kind = node.type === 'return_statement' ? 'return' : 'throw';
      builder.emit({ kind, value: lowerExpr(node.children[0], builder), at });
      return;
    }
    case 'if_statement':
      lowerIf(node, partsOf(builder));
      return;
    case 'for_statement':
    case 'while_statement':
    case 'do_statement':
      lowerLoop(node, partsOf(builder), label);
      return;
    case 'for_in_statement':
      builder.scoped(() => lowerEach(node, builder, label));
      return;
    case 'switch_statement':
      builder.scoped(() => lowerSwitch(node, builder));
      return;
    case 'try_statement':
      lowerTry(node, builder);
      return;
    case 'labeled_statement':
      lowerLabelled(node, partsOf(builder));
      return;
    case 'break_statement':
    case 'continue_statement':
      lowerJump(node, builder);
      return;
    case 'import_statement':
      lowerImport(node, builder);
      return;
    case 'export_statement':
      lowerExport(node, builder);
      return;
    default:
      lowerDeclaration(node, builder);
  }
}

export function lowerDeclaration(node: SyntaxNode, builder: Builder, decorators: SyntaxNode[] = []): void {
  const at = builder.at(node);
  const name = node.child('name')?.text ?? '';
  const bind = (value: Expr): void => builder.evaluate(builder.initialise(name, value, at), at);
  switch (node.type) {
    case 'lexical_declaration':
    case 'variable_declaration':
    case 'using_declaration':
      for (const declarator of node.filter('variable_declarator')) lowerDeclarator(declarator, binderOf(node), builder);
      return;
    case 'function_declaration':
    case 'generator_function_declaration':
      bind({ kind: 'function', index: lowerFunction(node, builder, { name }) });
      return;
    case 'class_declaration':
    case 'abstract_class_declaration':
    case 'interface_declaration':
      bind(lowerClass(node, builder, decorators));
      return;
    case 'enum_declaration':
      bind(lowerEnum(node, builder));
      return;
    case 'internal_module':
      bind(builder.sequence(() => builder.scoped(() => lowerNamespace(node.child('body')?.children ?? [], builder))));
      return;
    case 'empty_statement':
    case 'type_alias_declaration':
    case 'ambient_declaration':
    case 'function_signature':
    case 'hash_bang_line':
      return;
    default:
      builder.evaluate(lowerExpr(node, builder), at);
  }
}

function lowerNamespace(members: readonly SyntaxNode[], builder: Builder): Expr {
  const declarations = members.map((member) => member.child('declaration') ?? member);
  lowerStatements(declarations, builder);
  const names = declarations.flatMap(declaredNames);
  return { kind: 'map', entries: names.map((name) => ({ key: make.constant(name), value: builder.name(name) })) };
}

function lowerDeclarator(node: SyntaxNode, binder: Binder, builder: Builder): void {
  const pattern = node.child('name');
  const value = lowerNamed(node.child('value'), pattern?.type === 'identifier' ? pattern.text : '', builder);
  const type = node.child('value') && lowerType(node.child('type'), builder);
  bindPattern(pattern, make.typed(type, value), binder, builder);
}

function partsOf(builder: Builder): Parts {
  return {
    builder,
    test: (node) => lowerExpr(node, builder),
    statement: (node, label) => lowerStatement(node, builder, label),
    ownOfTurn: (loop) =>
      loop.child('initializer')?.has('let') ? declaredNames(loop.child('initializer') ?? loop) : [],
  };
}

function lowerEach(node: SyntaxNode, builder: Builder, label: string | undefined): void {
  const over = lowerExpr(node.child('right'), builder);
  const item = builder.freshName();
  const declares = node.has('const') || node.has('let') || node.has('var');
  const body = builder.block(() => {
    bindPattern(node.child('left'), builder.name(item), declares ? binderOf(node) : 'assign', builder);
    lowerStatement(node.child('body'), builder);
  });
  builder.emit({ kind: 'each', over, [node.has('in') ? 'key' : 'value']: item, body, label, at: builder.at(node) });
}

function lowerSwitch(node: SyntaxNode, builder: Builder): void {
  const subject = lowerExpr(node.child('value'), builder);
  const cases = (node.child('body')?.children ?? []).map((clause) => ({
    tests: clause.all('value').map((test) => lowerExpr(test, builder)),
    body: builder.collect(() => lowerStatements(clause.all('body'), builder)),
  }));
  builder.emit({ kind: 'switch', subject, cases, fallsThrough: true, at: builder.at(node) });
}

function lowerTry(node: SyntaxNode, builder: Builder): void {
  const body = builder.collect(() => lowerStatement(node.child('body'), builder));
  const handlers = node.all('handler').map((handler) => {
    const variable = builder.freshName();
    const handling = builder.block(() => {
      bindPattern(handler.child('parameter'), builder.name(variable), 'block', builder);
      lowerStatement(handler.child('body'), builder);
    });
    return { variable, body: handling, all: true as const, at: builder.at(handler) };
  });
  const finalizer = builder.collect(() => lowerStatement(node.child('finalizer')?.child('body'), builder));
  builder.emit({ kind: 'try', body, handlers, finalizer, at: builder.at(node) });
}
