import type { Builder } from '../../ir/builder.js';
import type { Expr, Position } from '../../ir/ir.js';
import {
  address,
  binary,
  builtin,
  constant,
  index,
  list,
  member,
  NULL,
  not,
  numberLiteral,
  operatorOf,
  positional,
  symbol,
  THIS,
  TRUE,
  typed,
  unescapeText,
  unknown,
} from '../../ir/make.js';
import { update } from '../../ir/updates.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerCall } from './calls.js';
import { lowerControl, lowerMisreadBreak } from './control.js';
import { lowerSignatureAndBody } from './items.js';
import { lowerMacro } from './macros.js';
import { type Context, lowerPath, lowerType, segmentsOf } from './paths.js';

export function lower(context: Context, node: SyntaxNode | undefined): Expr {
  if (!node) return NULL;
  const misread = lowerMisreadBreak(context, node);
  if (misread) return misread;
  const { builder } = context;
  const at = builder.at(node);
  const part = (field: string): Expr => lower(context, node.child(field));
  const parts = (): Expr[] =>
    node.children.filter(({ type }) => type !== 'attribute_item').map((child) => lower(context, child));
  switch (node.type) {
    case 'string_literal':
    case 'raw_string_literal':
      return constant(stringText(node));
    case 'char_literal':
      return constant(unescapeText(node.text.slice(node.text.indexOf("'") + 1, -1)));
    case 'integer_literal':
    case 'float_literal':
      return numberLiteral(node.text);
    case 'boolean_literal':
      return constant(node.text === 'true');
    case 'unit_expression':
      // `Ok(())` must differ from an error, which is null.
      return TRUE;
    case 'self':
      return THIS;
    case 'identifier':
      if (node.text === 'None') return NULL;
      return builder.isDeclared(node.text) ? builder.name(node.text) : lowerPath(context, [node.text], node);
    case 'scoped_identifier':
    case 'generic_function':
      return lowerPath(context, segmentsOf(node), node);
    case 'expression_statement':
    case 'parenthesized_expression':
    case 'await_expression':
    case 'async_block':
    case 'unsafe_block':
    case 'else_clause':
      return lower(context, node.children.at(-1));
    case 'reference_expression': {
      const target = part('value');
      return node.find('mutable_specifier') ? address(target) : target;
    }
    case 'unary_expression': {
      const value = lower(context, node.children[0]);
      return node.has('!')
        ? not(value)
        : node.has('*')
          ? { kind: 'dereference', value }
          : binary('-', constant(0), value);
    }
    case 'binary_expression':
      return binary(operatorOf(node.tokens[0]), part('left'), part('right'));
    case 'assignment_expression':
      return builder.sequence(() => assignTo(builder, part('left'), part('right'), at));
    case 'compound_assignment_expr':
      return update(
        builder,
        part('left'),
        (current) => binary(operatorOf(node.tokens[0]?.slice(0, -1)), current, part('right')),
        at,
      );
    case 'type_cast_expression':
      if (node.child('type')?.text === 'char') return builtin('from_code', [part('value')], at);
      return typed(lowerType(context, node.child('type')), part('value'));
    case 'field_expression':
      return member(part('value'), node.child('field')?.text ?? '', builder.at(node.child('field') ?? node));
    case 'index_expression': {
      const [object = NULL, key = NULL] = parts();
      return node.children[1]?.type === 'range_expression'
        ? builtin('slice', [object, key], at)
        : index(object, key, at);
    }
    case 'range_expression':
      return typed(symbol('usize'), unknown(parts()));
    case 'tuple_expression':
    case 'array_expression':
      return node.has(';')
        ? repeated(parts()[0] ?? NULL, at)
        : { kind: 'list', items: positional(parts()), byValue: true };
    case 'struct_expression':
      return lowerStruct(context, node);
    case 'closure_expression':
      return lowerClosure(context, node);
    case 'call_expression':
      return lowerCall(context, node);
    case 'macro_invocation':
      return lowerMacro(context, node);
    default:
      return lowerControl(context, node) ?? unknown(parts());
  }
}

/** `[value; count]`. */
export function repeated(value: Expr, at: Position): Expr {
  return builtin('some_items', [list([builtin('shared', [value], at)])], at);
}

function assignTo(builder: Builder, target: Expr, value: Expr, at: Position): Expr {
  if (target.kind !== 'list') return builder.assign(target, value, at);
  const whole = builder.temporary(value, at);
  for (const [position, item] of target.items.entries())
    builder.evaluate(assignTo(builder, item.value, index(whole, constant(position), at), at), at);
  return TRUE;
}

/** With `move`, it has its own copy of each variable. */
function lowerClosure(context: Context, node: SyntaxNode): Expr {
  const { builder } = context;
  const words = node.has('move') ? [...new Set(node.text.match(/[a-z_]\w*/g))] : [];
  const variables = words.filter((word) => builder.isDeclared(word)).map((word) => builder.name(word));
  const captures = variables.flatMap((value) => (value.kind === 'name' ? [{ name: value.name, value }] : []));
  const made = builder.function(node, { name: '', lexicalThis: true }, () => lowerSignatureAndBody(context, node));
  return captures.length > 0 ? { kind: 'function', index: made, captures } : { kind: 'function', index: made };
}

export function stringText(node: SyntaxNode): string {
  return node.children
    .map(({ type, text }) => (type === 'escape_sequence' ? unescapeText(text).replace(/^\\\s+$/, '') : text))
    .join('');
}

function lowerStruct(context: Context, node: SyntaxNode): Expr {
  const entries = (node.child('body')?.children ?? []).map((field) => {
    const value = lower(context, field.children.at(-1));
    return field.type === 'base_field_initializer'
      ? { value }
      : { key: constant((field.child('field') ?? field).text), value };
  });
  // The fields that are written out win over those of `..base`.
  entries.sort((left, right) => Number('key' in left) - Number('key' in right));
  return { kind: 'map', entries, type: lowerPath(context, segmentsOf(node.child('name')), node) };
}
