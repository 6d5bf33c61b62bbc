// `Some(x)` and `Ok(x)` are lowered to `x`, and `None` and `Err(e)` to null, so their patterns are tests against null.

import { allOf, anyOf } from '../../ir/chains.js';
import type { Expr } from '../../ir/ir.js';
import { address, binary, builtin, call, constant, index, NULL, not, symbol, TRUE, unknown } from '../../ir/make.js';
import { EITHER } from '../../ir/tail.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lower } from './expressions.js';
import { type Context, segmentsOf } from './paths.js';

/** `Some(ref mut text) = value` binds as `Some(text) = &mut value` does. */
export function borrowedBy(patterns: readonly (SyntaxNode | undefined)[], subject: Expr): Expr {
  return patterns.some((pattern) => /\bref\s+mut\b/.test(pattern?.text ?? '')) ? address(subject) : subject;
}

/** Emits the pattern's bindings, and gives the test of whether it matches. `subject` is read more than once. */
export function bindPattern(context: Context, node: SyntaxNode | undefined, subject: Expr): Expr {
  if (!node) return TRUE;
  const { builder } = context;
  const at = builder.at(node);
  const parts = node.children.filter(
    ({ field, type }) => field !== 'type' && field !== 'condition' && type !== 'mutable_specifier',
  );
  switch (node.type) {
    case 'identifier':
    case 'shorthand_field_identifier':
      if (node.text === 'None') return binary('==', subject, NULL);
      if (/^[A-Z]/.test(node.text)) return EITHER;
      builder.evaluate(builder.initialise(node.text, subject, at), at);
      return TRUE;
    case 'string_literal':
    case 'raw_string_literal':
    case 'char_literal':
    case 'integer_literal':
    case 'boolean_literal':
      return binary('==', subject, lower(context, node));
    case 'or_pattern':
      return anyOf(parts.map((part) => bindPattern(context, part, subject)));
    case 'tuple_pattern':
    case 'slice_pattern': {
      // A wildcard is no node, so places are counted by their commas.
      let [position, end, isCounted] = [0, node.start, true];
      const tests = parts.map((part) => {
        position += node.source.slice(end, part.start).split(',').length - 1;
        end = part.end;
        isCounted &&= !part.text.endsWith('..');
        return bindPattern(context, part, index(subject, isCounted ? constant(position) : EITHER, at));
      });
      const test = allOf(tests);
      return node.type === 'slice_pattern' ? binary('&&', EITHER, test) : test;
    }
    case 'tuple_struct_pattern': {
      const name = segmentsOf(node.child('type')).at(-1);
      // A path's `Normal` component is one name, and never `..` or a root.
      const held = name === 'Normal' ? call(symbol('std.path.Component.Normal'), [subject], at) : subject;
      const inner = allOf(parts.map((part) => bindPattern(context, part, name === 'Err' ? unknown() : held)));
      if (name === 'Err') return allOf([not(subject), inner]);
      return allOf([name === 'Some' ? binary('!=', subject, NULL) : name === 'Ok' ? not(not(subject)) : EITHER, inner]);
    }
    case 'struct_pattern':
      for (const field of node.filter('field_pattern'))
        bindPattern(
          context,
          field.child('pattern') ?? field.child('name'),
          builtin('part', [subject, constant(field.child('name')?.text ?? '')], at),
        );
      return EITHER;
    case 'match_pattern':
    case 'captured_pattern':
    case 'reference_pattern':
    case 'ref_pattern':
    case 'mut_pattern':
      return allOf(parts.map((part) => bindPattern(context, part, subject)));
    default:
      return EITHER;
  }
}
