import type { Expr, Position } from '../../ir/ir.js';
import {
  binary,
  builtin,
  call,
  conditional,
  constant,
  index,
  list,
  member,
  NULL,
  not,
  numberLiteral,
  operatorOf,
  symbol,
  THIS,
  TRUE,
  typed,
  unescapeText,
  unknown,
} from '../../ir/make.js';
import { EITHER } from '../../ir/tail.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerControl } from './control.js';
import { lowerSignatureAndBody } from './items.js';
import { lowerMacro } from './macros.js';
import { type Context, lowerPath, lowerType, segmentsOf } from './paths.js';

/** Methods that give their receiver, once references, `Option` and `Result` are looked through. */
const TRANSPARENT =
  /^(unwrap|expect|unwrap_or_default|ok|ok_or|ok_or_else|map_err|context|with_context|clone|cloned|copied|to_owned|into|into_inner|into_owned|as_ref|as_mut|as_str|as_deref|as_slice|as_bytes|as_path|get_ref|borrow|borrow_mut|lock|iter|iter_mut|into_iter|collect|to_vec)$/;
const WRAPPING =
  /^(Some|Ok|(Box|Arc|Rc|Mutex|RwLock|RefCell|Data)\.(new|pin|clone)|String\.from|Cow\.(Owned|Borrowed))$/;

export function lower(context: Context, node: SyntaxNode | undefined): Expr {
  if (!node) return NULL;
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
      return node.find('mutable_specifier') && target.kind === 'name' ? { kind: 'address', target } : target;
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
      return builder.assign(part('left'), part('right'), at);
    case 'compound_assignment_expr':
      return builder.assign(
        part('left'),
        binary(operatorOf(node.tokens[0]?.slice(0, -1)), part('left'), part('right')),
        at,
      );
    case 'type_cast_expression':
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
      return list(parts());
    case 'struct_expression':
      return lowerStruct(context, node);
    case 'closure_expression':
      return {
        kind: 'function',
        index: builder.function(node, { name: '', lexicalThis: true }, () => lowerSignatureAndBody(context, node)),
      };
    case 'call_expression':
      return lowerCall(context, node);
    case 'macro_invocation':
      return lowerMacro(context, node);
    default:
      return lowerControl(context, node) ?? unknown(parts());
  }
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

function lowerCall(context: Context, node: SyntaxNode): Expr {
  const { builder } = context;
  const written = node.child('function') ?? node;
  const callee = written.type === 'generic_function' ? (written.child('function') ?? written) : written;
  const nameNode = callee.child('field') ?? callee.child('name') ?? callee;
  const at = builder.at(nameNode);
  const receiver = callee.type === 'field_expression' ? lower(context, callee.child('value')) : undefined;
  const args = (node.child('arguments')?.children ?? []).map((argument) => lower(context, argument));
  const target = /^(parse|from_str|from_slice|from_value|json)$/.test(nameNode.text)
    ? written.child('type_arguments')?.children[0]
    : undefined;
  if (receiver) return typed(lowerType(context, target), lowerMethod(context, receiver, nameNode.text, args, at));
  const short = /identifier$/.test(callee.type) ? segmentsOf(callee).slice(-2).join('.') : '';
  // `Ok(false)` must not be taken for an error, which is tested for by its being false.
  if (WRAPPING.test(short)) return args[0]?.kind === 'constant' && args[0].value === false ? EITHER : (args[0] ?? NULL);
  if (short === 'Err') return { kind: 'block', body: [{ kind: 'evaluate', value: list(args), at }], value: NULL };
  if (/^String\.(new|with_capacity)$/.test(short)) return constant('');
  if (/^(Vec|VecDeque|HashSet|BTreeSet)\.(new|with_capacity)$/.test(short)) return list([]);
  if (/^(HashMap|BTreeMap)\.(new|with_capacity)$/.test(short)) return { kind: 'map', entries: [] };
  if (/^(Lazy|LazyLock)\.new$/.test(short)) return call(args[0] ?? NULL, [], at);
  return typed(lowerType(context, target), call(callee === node ? NULL : lower(context, callee), args, at));
}

function lowerMethod(context: Context, receiver: Expr, name: string, args: Expr[], at: Position): Expr {
  const [first = NULL] = args;
  if (TRANSPARENT.test(name)) return receiver;
  if (name === 'push_str') return append(context, receiver, first, at);
  if (name === 'is_some' || name === 'is_ok') return not(not(receiver));
  if (name === 'is_none' || name === 'is_err') return not(receiver);
  if (name === 'unwrap_or') return binary('??', receiver, first);
  if (name === 'unwrap_or_else')
    return conditional(EITHER, receiver, first.kind === 'function' ? call(first, [unknown()], at) : unknown());
  return call(member(receiver, name, at), args, at);
}

/** Text is a value in the analysis, so growing a string assigns to it, or through the reference that holds it. */
export function append({ builder }: Context, written: Expr, added: Expr, at: Position): Expr {
  const target = written.kind === 'address' ? written.target : written;
  const place: Expr = { kind: 'dereference', value: target };
  const isParameter = target.kind === 'name' && builder.current.parameters.some(({ name }) => name === target.name);
  return builder.sequence(() => {
    const grown = builder.temporary({ kind: 'concat', parts: [place, added] }, at);
    if (isParameter) builder.evaluate(builder.assign(place, grown, at), at);
    const isPlace = target.kind === 'name' || target.kind === 'member';
    if (isPlace)
      builder.evaluate(builder.assign(target, isParameter ? conditional(EITHER, target, grown) : grown, at), at);
    return TRUE;
  });
}
