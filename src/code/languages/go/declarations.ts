import { posix } from 'node:path';
import type { Builder } from '../../ir/builder.js';
import type { ClassIR, Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { specifications } from './assignments.js';
import { lowerExpr } from './expressions.js';
import { lowerFunction } from './functions.js';
import { namespaceOf, packageNameOf, withoutVersion } from './imports.js';
import { structFields } from './literals.js';
import { type Scope, UNDERLYING } from './scope.js';
import { lowerType, typeName, zeroValue } from './types.js';

export function lowerFile(root: SyntaxNode, builder: Builder): void {
  const scope: Scope = { builder, packages: new Map(), types: new Map(), results: [], labels: new Map() };
  const namespace = namespaceOf(posix.dirname(builder.path));
  const define = (name: string, value: Expr): void => builder.define(name, value, `${namespace}.${name}`);
  const nodes = root.children.flatMap((node) => (node.type === 'ERROR' ? node.children : [node]));
  const ofType = (type: string): SyntaxNode[] => nodes.filter((node) => node.type === type);
  builder.file.opens.push(make.symbol(namespace));
  // Importers guess a package's name from its folder. Where that is wrong, they look the name up inside it.
  const packageName = root.find('package_clause')?.children[0]?.text ?? 'main';
  if (
    !/^main$|_test$/.test(packageName) &&
    packageName !== packageNameOf(posix.dirname(builder.path)) &&
    builder.path.includes('/')
  ) {
    builder.define(`package ${packageName}`, make.symbol(namespace), `${namespace}.${packageName}`);
  }
  const qualifiers = new Set(root.source.match(/\b\w+(?=\.[A-Z])/g));
  for (const node of ofType('import_declaration')) lowerImports(node, qualifiers, scope);

  const types = ofType('type_declaration').flatMap((node) => noteTypes(node, scope));
  const classes = new Map<string, number>();
  for (const { name, node } of types) {
    const value = lowerTypeDefinition(name, node, scope);
    if (value.kind === 'class') classes.set(name, value.index);
    define(name, value);
  }
  for (const node of ofType('method_declaration')) {
    const name = typeName(node.child('receiver')?.children[0]?.child('type'));
    // The type may be declared in another file of the package. This is then one more part of it.
    const owner = classes.get(name) ?? builder.class({ name, at: builder.at(node), bases: [] }, () => {});
    if (!classes.has(name)) define(name, { kind: 'class', index: owner });
    classes.set(name, owner);
    const method = lowerFunction(node, scope, { name: node.child('name')?.text ?? '', owner });
    builder.file.classes[owner]?.methods.push(method);
  }
  for (const node of ofType('function_declaration')) {
    const name = node.child('name')?.text ?? '';
    define(name, { kind: 'function', index: lowerFunction(node, scope, { name }) });
  }
  for (const node of [...ofType('const_declaration'), ...ofType('var_declaration')]) {
    for (const [name, value] of packageVariables(node, scope)) define(name, value);
  }
}

function lowerImports(node: SyntaxNode, qualifiers: Set<string>, scope: Scope): void {
  const { builder } = scope;
  for (const spec of (node.find('import_spec_list') ?? node).filter('import_spec')) {
    const written = spec.child('path')?.text.slice(1, -1) ?? '';
    const specifier = withoutVersion(written);
    const name = spec.child('name')?.text ?? packageNameOf(written);
    builder.noteImport(written);
    const misnamed = !spec.child('name') && !qualifiers.has(name);
    if (name === '.' || misnamed) builder.file.opens.push({ kind: 'import', specifier });
    else if (name !== '_') scope.packages.set(name, specifier);
    // A package in a folder such as `api/v2` may be named after that folder.
    if (!spec.child('name') && /\/v\d+$/.test(specifier)) scope.packages.set(posix.basename(specifier), specifier);
  }
}

function packageVariables(node: SyntaxNode, scope: Scope): [string, Expr][] {
  return specifications(node).flatMap(({ names, from, iota }) => {
    const sources = from.child('value')?.children ?? [];
    const type = from.child('type');
    return names.map((name, position): [string, Expr] => {
      const source = sources[position];
      const value = source ? lowerExpr(source, { ...scope, iota }) : zeroValue(type, scope);
      if (source && sources.length < names.length) {
        const args = [value, make.constant(0)];
        return [name.text, make.builtin('result', args, scope.builder.at(name))];
      }
      // A variable that starts empty is set elsewhere, by a flag or at start-up, so its zero value proves nothing.
      const unset = !source && value.kind === 'constant';
      // The linker's `-X` gives a variable that holds text another value.
      const isLinked = node.type === 'var_declaration' && value.kind === 'constant' && typeof value.value === 'string';
      const held = isLinked ? make.builtin('as_default', [value], scope.builder.at(name)) : value;
      return [name.text, make.typed(lowerType(type, scope), unset ? make.unknown() : held)];
    });
  });
}

function noteTypes(declaration: SyntaxNode, scope: Scope): { name: string; node: SyntaxNode }[] {
  return declaration.children.map((node) => {
    const name = node.child('name')?.text ?? '';
    scope.types.set(name, node.child('type') ?? node);
    return { name, node };
  });
}

export function lowerLocalTypes(declaration: SyntaxNode, scope: Scope): void {
  const { builder } = scope;
  for (const { name, node } of noteTypes(declaration, scope)) {
    const at = builder.at(node);
    builder.evaluate(builder.initialise(name, lowerTypeDefinition(name, node, scope), at), at);
  }
}

function lowerTypeDefinition(name: string, node: SyntaxNode, scope: Scope): Expr {
  const { builder } = scope;
  const type = node.child('type');
  const base = lowerType(type, scope);
  if (node.type === 'type_alias' && base) return base;
  const at = builder.at(node);
  const index = builder.class({ name, at, bases: base ? [base] : [] }, (made, owner) => {
    if (type?.type === 'interface_type') {
      lowerInterface(type, made, owner, scope);
      return;
    }
    made.record = true;
    if (type?.type !== 'struct_type') made.fields.push({ name: UNDERLYING, at });
    for (const field of type?.type === 'struct_type' ? structFields(type) : []) {
      const fieldType = lowerType(field.node.child('type'), scope);
      const embedded = field.embedded || undefined;
      const empty = zeroValue(field.node.child('type'), scope);
      const zero = empty.kind === 'constant' ? undefined : empty;
      made.fields.push({ name: field.name, type: fieldType, zero, embedded, at: builder.at(field.node) });
    }
  });
  return { kind: 'class', index };
}

function lowerInterface(type: SyntaxNode, made: ClassIR, owner: number, scope: Scope): void {
  made.abstract = true;
  made.structural = true;
  for (const element of type.children) {
    const name = element.child('name')?.text;
    const embedded = name === undefined ? lowerType(element, scope) : undefined;
    if (name !== undefined) made.methods.push(lowerFunction(element, scope, { name, owner }));
    else if (embedded) made.bases.push(embedded);
  }
}
