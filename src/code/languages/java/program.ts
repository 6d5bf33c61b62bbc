import type { Builder } from '../../ir/builder.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { isTypeDeclaration, lowerTypeDeclaration } from './classes.js';
import { definePrefixes } from './frameworks/spring.js';
import { lowerParameters } from './functions.js';
import { definePageObjects, PAGE_FILE } from './jsp.js';
import { lowerStatement, lowerStatements } from './statements.js';
import { qualifiedName } from './types.js';
import type { Unit } from './unit.js';

const COMMON_PACKAGE_ROOTS = [
  'java',
  'javax',
  'jakarta',
  'org',
  'com',
  'net',
  'io',
  'sun',
  'cn',
  'groovy',
  'ognl',
  'okhttp3',
  'freemarker',
];

export function lowerProgram(root: SyntaxNode, builder: Builder): void {
  const unit: Unit = { builder, packageRoots: new Set(COMMON_PACKAGE_ROOTS) };
  const packageName = dottedNameIn(root.find('package_declaration'));
  // Classes with no package are global under their simple names.
  builder.file.opens.push(make.symbol(packageName));
  unit.packageRoots.add(packageName.split('.')[0] ?? '');
  if (PAGE_FILE.test(builder.path)) definePageObjects(builder);

  for (const node of root.children.flatMap((child) => (child.type === 'ERROR' ? child.children : child))) {
    const name = node.child('name')?.text ?? '';
    if (node.type === 'import_declaration') lowerImport(node, unit);
    else if (isTypeDeclaration(node)) {
      const globalName = packageName ? `${packageName}.${name}` : name;
      builder.define(name, lowerTypeDeclaration(node, unit), globalName);
    } else if (node.type === 'method_declaration')
      builder.define(name, { kind: 'function', index: lowerFunction(node, unit) });
    else if (node.type !== 'package_declaration' && node.type !== 'module_declaration') lowerStatement(node, unit);
  }
  builder.file.opens.push(make.symbol('java.lang'));
  definePrefixes(builder);
}

/** A method outside any class: a page's declaration, or one of an implicit class. */
function lowerFunction(node: SyntaxNode, unit: Unit): number {
  return unit.builder.function(node, { name: node.child('name')?.text ?? '' }, () => {
    lowerParameters(node.child('parameters'), unit);
    lowerStatements(node.child('body')?.children ?? [], unit);
  });
}

function lowerImport(node: SyntaxNode, unit: Unit): void {
  const { builder } = unit;
  const name = dottedNameIn(node);
  const segments = name.split('.');
  const value = segments.length > 1 ? qualifiedName(segments, node, unit) : make.symbol(name);
  builder.noteImport(name);
  unit.packageRoots.add(segments[0] ?? '');
  if (node.find('asterisk')) builder.file.opens.push(value);
  else builder.define(segments.at(-1) ?? '', value);
}

function dottedNameIn(node: SyntaxNode | undefined): string {
  return (node?.find('scoped_identifier') ?? node?.find('identifier'))?.text.replace(/\s+/g, '') ?? '';
}
