import type { Builder } from '../../ir/builder.js';
import type { Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { constantText } from '../../ir/walk.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerExpr, lowerKey } from './expressions.js';

/** `block` for let and const, `function` for var and parameters, `assign` where nothing is declared. */
export type Binder = 'block' | 'function' | 'assign';

/** Emits the assignments that destructure `value` into `pattern`. */
export function bindPattern(pattern: SyntaxNode | undefined, value: Expr, binder: Binder, builder: Builder): void {
  if (!pattern) return;
  const at = builder.at(pattern);
  const shared = (): Expr => (value.kind === 'name' || value.kind === 'import' ? value : builder.temporary(value, at));
  switch (pattern.type) {
    case 'identifier':
    case 'shorthand_property_identifier_pattern':
      if (binder === 'assign') builder.evaluate(builder.assign(builder.name(pattern.text), value, at), at);
      else builder.evaluate(builder.initialise(pattern.text, value, at, undefined, binder), at);
      return;
    case 'assignment_pattern':
    case 'object_assignment_pattern': {
      const fallback = lowerExpr(pattern.child('right'), builder);
      bindPattern(pattern.child('left'), make.binary('??', value, fallback), binder, builder);
      return;
    }
    case 'array_pattern':
      bindItems(pattern, builder.temporary(make.builtin('items', [value], at), at), binder, builder);
      return;
    case 'object_pattern':
      bindFields(pattern, shared(), binder, builder);
      return;
    default:
      builder.evaluate(builder.assign(lowerExpr(pattern, builder), value, at), at);
  }
}

function bindItems(pattern: SyntaxNode, whole: Expr, binder: Binder, builder: Builder): void {
  let position = 0;
  let end = pattern.start;
  for (const item of pattern.children) {
    // Counting commas keeps the holes of `[, second]`.
    position += pattern.source.slice(end, item.start).split(',').length - 1;
    end = item.end;
    const at = builder.at(item);
    if (item.type === 'rest_pattern') {
      bindPattern(item.children[0], make.builtin('slice', [whole, make.constant(position)], at), binder, builder);
    } else {
      bindPattern(item, make.index(whole, make.constant(position), at), binder, builder);
    }
  }
}

function bindFields(pattern: SyntaxNode, whole: Expr, binder: Binder, builder: Builder): void {
  const taken: Expr[] = [];
  for (const entry of pattern.children) {
    const at = builder.at(entry);
    if (entry.type === 'rest_pattern') {
      const rest = builder.temporary(make.builtin('copy', [whole], at), at);
      for (const key of taken) builder.evaluate(make.builtin('remove', [rest, key], at), at);
      bindPattern(entry.children[0], rest, binder, builder);
      continue;
    }
    const paired = entry.type === 'pair_pattern';
    const key = paired ? lowerKey(entry.child('key'), builder) : make.constant((entry.child('left') ?? entry).text);
    const name = constantText(key);
    taken.push(key);
    const field = name === undefined ? make.index(whole, key, at) : make.member(whole, name, at);
    bindPattern(paired ? entry.child('value') : entry, field, binder, builder);
  }
}

/** The variables that a pattern declares. */
export function namesIn(pattern: SyntaxNode | undefined): string[] {
  if (!pattern) return [];
  if (pattern.type === 'identifier' || pattern.type === 'shorthand_property_identifier_pattern') return [pattern.text];
  const inner = pattern.child('left') ?? pattern.child('value');
  return inner ? namesIn(inner) : pattern.children.flatMap(namesIn);
}
