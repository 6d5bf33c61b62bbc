// ES modules and CommonJS are both lowered onto `module.exports`.
import type { Builder } from '../../ir/builder.js';
import type { Expr, Position } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { positionOf } from '../../ir/position.js';
import { lastName, walkExpr, walkStatements } from '../../ir/walk.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerNamed, stringValue } from './expressions.js';
import { watchLastMatch } from './last-match.js';
import { declaredNames, lowerDeclaration, lowerStatements } from './statements.js';

const START = positionOf(1, 1);
const EXPORTS = make.member({ kind: 'name', name: 'module' }, 'exports', START);

export function lowerModule(root: SyntaxNode, builder: Builder): void {
  watchLastMatch(root.text, builder);
  const exports = builder.initialise('exports', { kind: 'map', entries: [] }, START);
  const module: Expr = { kind: 'map', entries: [{ key: make.constant('exports'), value: exports }] };
  builder.evaluate(builder.initialise('module', module, START), START);
  builder.file.exports = EXPORTS;
  lowerStatements(root.children, builder);
  // `export { name }` may stand before the declaration of that name.
  for (const node of root.filter('export_statement')) exportClause(node, builder);
  markExported(builder);
}

export function importOf(specifier: string, builder: Builder): Expr {
  if (!specifier.startsWith('.')) builder.noteImport(specifier);
  return { kind: 'import', specifier };
}

export function lowerImport(node: SyntaxNode, builder: Builder): void {
  const required = node.find('import_require_clause');
  const source = (required ?? node).child('source');
  if (!source) return;
  const at = builder.at(node);
  const module = importOf(stringValue(source), builder);
  if (required) builder.define(required.children[0]?.text ?? '', module);
  for (const clause of node.find('import_clause')?.children ?? []) {
    if (clause.type === 'identifier') builder.define(clause.text, make.member(module, 'default', at));
    if (clause.type === 'namespace_import') builder.define(clause.children[0]?.text ?? '', module);
    for (const specifier of clause.filter('import_specifier')) {
      const name = specifier.child('name')?.text ?? '';
      builder.define(specifier.child('alias')?.text ?? name, make.member(module, name, at));
    }
  }
}

export function lowerExport(node: SyntaxNode, builder: Builder): void {
  const at = builder.at(node);
  const declaration = node.child('declaration');
  const source = node.child('source');
  if (declaration) {
    lowerDeclaration(declaration, builder, node.all('decorator'));
    for (const name of declaredNames(declaration)) {
      exportAs(node.has('default') ? 'default' : name, builder.name(name), at, builder);
    }
  } else if (node.has('default')) {
    exportAs('default', lowerNamed(node.child('value'), 'default', builder), at, builder);
  } else if (node.has('=')) {
    builder.evaluate(builder.assign(EXPORTS, lowerNamed(node.children[0], 'default', builder), at), at);
  } else if (source && !node.find('export_clause')) {
    const module = importOf(stringValue(source), builder);
    const namespace = node.find('namespace_export')?.children[0];
    if (namespace) exportAs(namespace.text, module, at, builder);
    else builder.evaluate(make.builtin('merge', [EXPORTS, module], at), at);
  }
}

function exportClause(node: SyntaxNode, builder: Builder): void {
  const source = node.child('source');
  for (const specifier of node.find('export_clause')?.children ?? []) {
    const at = builder.at(specifier);
    const name = specifier.child('name')?.text ?? '';
    const value = source ? make.member(importOf(stringValue(source), builder), name, at) : builder.name(name);
    exportAs(specifier.child('alias')?.text ?? name, value, at, builder);
  }
}

function exportAs(name: string, value: Expr, at: Position, builder: Builder): void {
  builder.evaluate(builder.assign(make.member(EXPORTS, name, at), value, at), at);
}

/** Marks the functions, and the public methods of the classes, that top-level code puts into `module.exports`. */
function markExported(builder: Builder): void {
  const { file } = builder;
  const names = new Set<string>();
  const collect = (expr: Expr): void => {
    if (expr.kind === 'name') names.add(expr.name);
    if (expr.kind === 'class') names.add(file.classes[expr.index]?.name ?? '');
    const inline = expr.kind === 'function' ? file.functions[expr.index] : undefined;
    if (inline) inline.exported = true;
  };
  walkStatements(builder.weighed(builder.current.body), {
    expr(expr) {
      if (expr.kind !== 'assign') return;
      const holder = expr.target.kind === 'member' ? lastName(expr.target.object) : '';
      if (holder === 'exports' || lastName(expr.target) === 'exports') walkExpr(expr.value, { expr: collect });
    },
  });
  for (const made of file.functions) {
    const name = made.owner === undefined ? made.name : file.classes[made.owner]?.name;
    if (made.parent === 0 && name !== undefined && names.has(name) && !/^[#_]/.test(made.name)) made.exported = true;
  }
}
