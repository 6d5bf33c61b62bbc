import type { Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerExpr, pointedAt } from './expressions.js';
import type { Scope } from './scope.js';
import { isSequence, lowerType, typeName, underlying } from './types.js';

/** The braces of a composite literal. A nested one may leave out its type, which then comes from the outer one. */
export function lowerLiteral(body: SyntaxNode, type: SyntaxNode | undefined, scope: Scope): Expr {
  if (type?.type === 'pointer_type') return pointedAt(lowerLiteral(body, type.children[0], scope));
  const shape = underlying(type, scope);
  const container = isSequence(shape) || shape?.type === 'map_type';
  const itemType = container ? (shape?.child('element') ?? shape?.child('value')) : undefined;
  const item = (element: SyntaxNode | undefined): Expr => {
    const inner = element?.type === 'literal_element' ? element.children[0] : element;
    return inner?.type === 'literal_value' ? lowerLiteral(inner, itemType, scope) : lowerExpr(inner, scope);
  };
  const named = lowerType(type, scope);
  const keyed = body.filter('keyed_element');

  if (keyed.length > 0) {
    const isField = (element: SyntaxNode): boolean => element.child('key')?.children[0]?.type === 'identifier';
    const struct = !container && keyed.every(isField);
    const entries = body.children.map((element, position) => {
      const key = element.child('key');
      if (!key) return { key: make.constant(position), value: item(element) };
      return { key: struct ? make.constant(key.text) : item(key), value: item(element.child('value')) };
    });
    if (isSequence(shape))
      return make.builtin('mixed', [make.list(entries.map(({ value }) => value))], scope.builder.at(body));
    return {
      kind: 'map',
      entries,
      type: struct || shape !== type ? named : undefined,
      byValue: (struct && type !== undefined) || undefined,
    };
  }

  const items = body.children.map(item);
  const byValue = shape?.type.endsWith('array_type') || !container || undefined;
  if (isSequence(shape)) return make.typed(named, { kind: 'list', items: make.positional(items), byValue });
  if (items.length === 0) return { kind: 'map', entries: [], type: named, byValue: named && byValue };
  if (shape?.type === 'struct_type') {
    const fields = structFields(shape);
    const entries = items.map((value, position) => ({ key: make.constant(fields[position]?.name ?? position), value }));
    return { kind: 'map', entries, type: named, byValue };
  }
  // Another package's struct is written with keys, so its type is a slice here.
  if (!named || named.kind === 'member') return make.list(items);
  const at = scope.builder.at(body);
  return make.builtin('copy_value', [{ ...make.call(named, items, at), mode: 'new' }], at);
}

interface StructField {
  name: string;
  node: SyntaxNode;
  embedded: boolean;
}

/** Each literal without keys asks again. */
const fieldsByStruct = new WeakMap<SyntaxNode, StructField[]>();

export function structFields(struct: SyntaxNode): StructField[] {
  const fields =
    fieldsByStruct.get(struct) ??
    (struct.children[0]?.filter('field_declaration') ?? []).flatMap((node) => {
      const names = node.all('name').map((name) => name.text);
      const embedded = names.length === 0;
      return (embedded ? [typeName(node.child('type'))] : names).map((name) => ({ name, node, embedded }));
    });
  fieldsByStruct.set(struct, fields);
  return fields;
}
