import type { Builder } from '../../ir/builder.js';
import type { Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';

const KEYWORD_TYPES = new Map([
  ['string', 'System.String'],
  ['char', 'System.Char'],
  ['byte', 'System.Byte'],
  ['bool', 'System.Boolean'],
  ...['int', 'uint', 'short', 'ushort', 'long', 'ulong'].map((name) => [name, 'System.Int64'] as const),
  ...['float', 'double', 'decimal'].map((name) => [name, 'System.Double'] as const),
]);

export function lowerType(node: SyntaxNode | undefined, builder: Builder): Expr | undefined {
  switch (node?.type) {
    case 'predefined_type': {
      const name = KEYWORD_TYPES.get(node.text);
      return name === undefined ? undefined : make.symbol(name);
    }
    case 'identifier':
      return /^(T|var|dynamic)$/.test(node.text) ? undefined : { kind: 'name', name: node.text };
    case 'generic_name': {
      const isAwaited = /^(Value)?Task$/.test(simpleName(node));
      return lowerType(isAwaited ? node.children[1]?.children[0] : node.children[0], builder);
    }
    case 'nullable_type':
    case 'ref_type':
    case 'primary_constructor_base_type':
      return lowerType(node.children[0], builder);
    case 'qualified_name':
    case 'alias_qualified_name':
      return make.symbol(dottedName(node));
    default:
      return undefined;
  }
}

/** Without type arguments, and without the `@` that lets a keyword be a name. */
export function simpleName(node: SyntaxNode | undefined): string {
  return (node?.type === 'generic_name' ? node.children[0] : node)?.text.replace(/^@/, '') ?? '';
}

export function dottedName(node: SyntaxNode | undefined): string {
  return node?.text.replace(/<.*>|global::|\s/gs, '') ?? '';
}

export function hasModifier(node: SyntaxNode, ...modifiers: string[]): boolean {
  return node.children.some((child) => child.type === 'modifier' && modifiers.includes(child.text));
}
