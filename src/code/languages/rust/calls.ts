// Calls. References, `Option`, `Result` and smart pointers are looked through; what changes through them is an address.

import type { Expr, Position } from '../../ir/ir.js';
import {
  address,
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
  TRUE,
  typed,
  unknown,
} from '../../ir/make.js';
import { EITHER } from '../../ir/tail.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lower } from './expressions.js';
import { type Context, lowerType, segmentsOf } from './paths.js';

/** Methods that give their receiver, once references, `Option` and `Result` are looked through. */
const TRANSPARENT =
  /^(unwrap|expect|ok|ok_or|ok_or_else|map_err|context|with_context|into|into_inner|into_owned|as_ref|as_str|as_deref|as_slice|as_bytes|as_path|get_ref|borrow|borrow_mut|lock|iter|into_iter)$/;
/** Whether these copy a value or a pointer to it depends on its type. */
const COPIES = /^(clone|cloned|copied|to_owned|to_vec)$/;
const WRAPPING = /^((Box|Arc|Rc|Data)\.(new|pin|clone)|String\.from|Cow\.(Owned|Borrowed))$/;
const CELLS = /^(Mutex|RwLock|RefCell|Cell)\.new$/;

export function lowerCall(context: Context, node: SyntaxNode): Expr {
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
  if (receiver && nameNode.text === 'collect' && !written.child('type_arguments')?.text.startsWith('<Vec'))
    return builtin('rearranged', [receiver], at);
  if (receiver) return typed(lowerType(context, target), lowerMethod(context, receiver, nameNode.text, args, at));
  const short = /identifier$/.test(callee.type) ? segmentsOf(callee).slice(-2).join('.') : '';
  const [first = NULL] = args;
  // `Ok(false)` must not be taken for an error, which is tested for by its being false.
  if (short === 'Some' || short === 'Ok') return builtin('wrapped', [first], at);
  if (WRAPPING.test(short)) return first;
  if (CELLS.test(short)) return builder.sequence(() => address(builder.temporary(first, at)));
  if (short === 'Err') return { kind: 'block', body: [{ kind: 'evaluate', value: list(args), at }], value: NULL };
  if (/^String\.(new|with_capacity)$/.test(short)) return constant('');
  if (/^(Vec|VecDeque)\.(new|with_capacity)$/.test(short)) return list([]);
  if (/^(HashSet|BTreeSet)\.(new|with_capacity)$/.test(short)) return builtin('new_set', [], at);
  if (/^(HashMap|BTreeMap)\.(new|with_capacity)$/.test(short)) return { kind: 'map', entries: [] };
  if (/^(Lazy|LazyLock)\.new$/.test(short)) return call(args[0] ?? NULL, [], at);
  return typed(lowerType(context, target), call(callee === node ? NULL : lower(context, callee), args, at));
}

function lowerMethod(context: Context, receiver: Expr, name: string, args: Expr[], at: Position): Expr {
  const [first = NULL] = args;
  const { builder } = context;
  if (TRANSPARENT.test(name) || name === 'collect') return receiver;
  if (COPIES.test(name)) return builtin('shared', [receiver], at);
  if (name === 'as_mut') return address(receiver);
  if (name === 'unwrap_or_default') return binary('??', receiver, EITHER);
  if (/^(iter|values)_mut$/.test(name)) return itemAddresses(receiver, at);
  if (/^(get|first|last)_mut$/.test(name)) return address(index(receiver, EITHER, at));
  if (name === 'entry')
    return builder.sequence(() => {
      const map = builder.temporary(receiver, at);
      builder.evaluate(builder.assign(index(map, conditional(EITHER, first, EITHER), at), EITHER, at), at);
      return address(index(map, EITHER, at));
    });
  if (/^or_(insert|insert_with|default)$/.test(name))
    return builder.sequence(() => {
      const entry = builder.temporary(receiver, at);
      const value = name === 'or_insert_with' ? call(first, [], at) : first;
      builder.evaluate(builder.assign({ kind: 'dereference', value: entry }, value, at), at);
      return entry;
    });
  if (name === 'and_modify')
    return builder.sequence(() => {
      const entry = builder.temporary(receiver, at);
      builder.evaluate(conditional(EITHER, call(first, [entry], at), NULL), at);
      return entry;
    });
  if (name === 'push_str') return append(context, receiver, first, at);
  if (name === 'is_some' || name === 'is_ok') return not(not(receiver));
  if (name === 'is_none' || name === 'is_err') return not(receiver);
  if (name === 'unwrap_or')
    return builder.sequence(() => binary('??', builder.temporary(receiver, at), builder.temporary(first, at)));
  if (name === 'unwrap_or_else')
    return conditional(EITHER, receiver, first.kind === 'function' ? call(first, [unknown()], at) : unknown());
  return call(member(receiver, name, at), args, at);
}

/** What `iter_mut` gives. */
export function itemAddresses(container: Expr, at: Position): Expr {
  return builtin('some_items', [list([address(index(container, EITHER, at))])], at);
}

/** Text is a value in the analysis, so growing a string assigns to it, or through the reference that holds it. */
export function append({ builder }: Context, written: Expr, added: Expr, at: Position): Expr {
  return builder.sequence(() => {
    const target = written.kind === 'address' ? written.target : written;
    const isPlace = /^(name|member|index)$/.test(target.kind);
    const text = isPlace ? target : builder.temporary(target, at);
    const grown = builder.temporary({ kind: 'concat', parts: [{ kind: 'dereference', value: text }, added] }, at);
    builder.evaluate(builder.assign(text, builtin('replaced', [text, grown], at), at), at);
    return TRUE;
  });
}
