import type { Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import type { Scope } from './scope.js';

const NUMBER = /^(u?int(8|16|32|64)?|uintptr|float(32|64)|complex(64|128))$/;
/** Bytes and runes are pieces of text, so they are not harmless as other numbers are. */
const UNINFORMATIVE = new Set(['string', 'byte', 'rune', 'any', 'error', 'comparable']);
const MAX_TYPE_CHAIN = 8;

export function isPredeclaredType(name: string): boolean {
  return name === 'bool' || NUMBER.test(name) || UNINFORMATIVE.has(name);
}

/** The named type that a type is or points at. Containers and functions have none. */
export function lowerType(node: SyntaxNode | undefined, scope: Scope): Expr | undefined {
  const { builder } = scope;
  switch (node?.type) {
    case 'type_identifier':
    case 'identifier':
      if (UNINFORMATIVE.has(node.text)) return undefined;
      return isPredeclaredType(node.text) ? make.symbol(node.text) : builder.name(node.text);
    case 'qualified_type': {
      const name = node.child('name') ?? node;
      return make.member(lowerPackage(node.child('package')?.text ?? '', scope), name.text, builder.at(name));
    }
    case 'generic_type':
    case 'pointer_type':
    case 'parenthesized_type':
    case 'type_elem':
      return lowerType(node.children[0], scope);
    default:
      return undefined;
  }
}

export function lowerPackage(name: string, scope: Scope): Expr {
  const specifier = scope.packages.get(name);
  return specifier === undefined ? scope.builder.name(name) : { kind: 'import', specifier };
}

/** The last name in a type: `Base` for `*pkg.Base[T]`. */
export function typeName(node: SyntaxNode | undefined): string {
  if (!node || node.children.length === 0) return node?.text ?? '';
  return typeName(node.child('name') ?? node.children[0]);
}

/** What a type is defined as, as far as this file shows. */
export function underlying(node: SyntaxNode | undefined, scope: Scope): SyntaxNode | undefined {
  let current = node;
  for (let step = 0; current && step < MAX_TYPE_CHAIN; step++) {
    const wrapped = current.type === 'generic_type' || current.type === 'parenthesized_type';
    const named = current.type.endsWith('identifier') ? scope.types.get(current.text) : undefined;
    const next: SyntaxNode | undefined = wrapped ? current.children[0] : named;
    if (!next) break;
    current = next;
  }
  return current;
}

export function isSequence(type: SyntaxNode | undefined): boolean {
  return type !== undefined && /^(slice|array|implicit_length_array|channel)_type$/.test(type.type);
}

/** Any number of zeros of a sequence's element type. */
export function zeroItems(sequence: SyntaxNode, scope: Scope): Extract<Expr, { kind: 'list' }> {
  const at = scope.builder.at(sequence);
  const element = sequence.child('element');
  // Only one level is looked into, since a type may hold itself.
  const zero = isSequence(underlying(element, scope)) ? make.list([]) : zeroValue(element, scope);
  const value = make.builtin('some_items', [make.list([make.builtin('shared', [zero], at)])], at);
  return { kind: 'list', items: [{ value, spread: 'items' }] };
}

/** What a variable of this type holds before anything is assigned. */
export function zeroValue(node: SyntaxNode | undefined, scope: Scope): Expr {
  const shape = underlying(node, scope);
  if (shape?.type === 'array_type') return { ...zeroItems(shape, scope), byValue: true };
  if (isSequence(shape)) return make.list([]);
  switch (shape?.type) {
    case 'map_type':
      return { kind: 'map', entries: [] };
    case 'struct_type':
    case 'qualified_type':
      return { kind: 'map', entries: [], type: lowerType(node, scope), byValue: true };
    case 'type_identifier':
    case 'identifier':
      if (shape.text === 'string') return make.constant('');
      if (shape.text === 'bool') return make.constant(false);
      if (NUMBER.test(shape.text) || shape.text === 'byte' || shape.text === 'rune') return make.constant(0);
      return UNINFORMATIVE.has(shape.text)
        ? make.NULL
        : { kind: 'map', entries: [], type: lowerType(node, scope), byValue: true };
    default:
      return make.NULL;
  }
}
