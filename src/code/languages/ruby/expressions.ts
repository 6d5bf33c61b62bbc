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
  roughly,
  symbol,
  THIS,
  unescapeText,
  unknown,
} from '../../ir/make.js';
import { EITHER } from '../../ir/tail.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerArguments, lowerBlock, lowerCall } from './calls.js';
import { BLOCK, type Context, constantNamed, constantPath, literalText } from './context.js';
import { lowerControl } from './control.js';

export function lower(context: Context, node: SyntaxNode | undefined): Expr {
  if (!node) return NULL;
  const { builder } = context;
  const at = builder.at(node);
  const part = (field: string): Expr => lower(context, node.child(field));
  switch (node.type) {
    case 'nil':
    case 'heredoc_body':
    case 'empty_statement':
    case 'uninterpreted':
      return NULL;
    case 'true':
    case 'false':
      return constant(node.type === 'true');
    case 'integer':
    case 'float':
      return numberLiteral(node.text);
    case 'simple_symbol':
    case 'hash_key_symbol':
      return { kind: 'constant', value: literalText(node) ?? '', symbol: true };
    case 'string':
    case 'bare_string':
    case 'bare_symbol':
    case 'delimited_symbol':
    case 'chained_string':
      return lowerText(context, node);
    case 'heredoc_beginning':
      return lowerText(context, context.heredocs.get(node.start) ?? node);
    case 'subshell':
      return call(symbol('Kernel.backticks'), [lowerText(context, node)], at);
    case 'regex':
      return lowerPattern(context, node);
    case 'self':
      return THIS;
    case 'identifier':
      if (node.text === '__FILE__' || node.text === '__dir__') return constant('.');
      return builder.isDeclared(node.text) ? builder.name(node.text) : lowerCall(context, node);
    case 'instance_variable':
    case 'class_variable':
      return member(THIS, node.text, at);
    case 'global_variable':
      return symbol(node.text);
    case 'constant':
    case 'scope_resolution': {
      const path = constantPath(node);
      if (path) return constantNamed(context, path, node.text.startsWith('::'));
      return member(part('scope'), node.child('name')?.text ?? '', at);
    }
    case 'array':
    case 'string_array':
    case 'symbol_array':
    case 'right_assignment_list':
      return { kind: 'list', items: lowerArguments(context, node.children, 'as map') };
    case 'hash':
      return lowerHash(context, node.children);
    case 'element_reference': {
      const [, key, length] = node.children;
      if (length || key?.type === 'range') return builtin('slice', [part('object'), unknown()], at);
      return index(part('object'), lower(context, key), at);
    }
    case 'call':
    case 'super':
      return lowerCall(context, node);
    case 'yield':
      return {
        kind: 'call',
        callee: builder.name(BLOCK),
        args: lowerArguments(context, node.children[0]?.children ?? [], 'as map'),
        at,
      };
    case 'lambda':
      return lowerBlock(context, node.child('body') ?? node, node.child('parameters'), 'lambda');
    case 'assignment':
      return assignTo(context, node.child('left'), part('right'), at);
    case 'operator_assignment':
      return lowerUpdate(context, node, at);
    case 'binary':
      return lowerBinary(context, node, at);
    case 'unary':
      if (node.has('defined?')) return EITHER;
      if (node.has('+')) return builtin('roughly', [part('operand')], at);
      if (node.has('!') || node.has('not')) return not(part('operand'));
      return binary(node.has('-') ? '-' : 'other', constant(0), part('operand'));
    case 'range':
      return builtin('some_items', [list([binary('other', part('begin'), part('end'))])], at);
    default:
      return lowerControl(context, node) ?? unknown(node.children.map((child) => lower(context, child)));
  }
}

function lowerText(context: Context, node: SyntaxNode): Expr {
  const parts = node.children.flatMap((child): Expr[] => {
    if (child.type === 'interpolation') return [lower(context, child.children.at(-1))];
    if (child.type === 'string') return [lowerText(context, child)];
    return child.type === 'heredoc_end'
      ? []
      : [constant(node.type === 'regex' ? child.text : unescapeText(child.text))];
  });
  if (!parts.every((part) => part.kind === 'constant')) return { kind: 'concat', parts };
  return constant(parts.map(({ value }) => value).join(''));
}

function lowerPattern(context: Context, node: SyntaxNode): Expr {
  const at = context.builder.at(node);
  const source = lowerText(context, node);
  if (source.kind !== 'constant') return call(symbol('Regexp'), [source], at);
  return builtin('pattern', [source], at);
}

export function lowerHash(context: Context, nodes: readonly SyntaxNode[]): Expr {
  const names = new Set<string>();
  const entries = nodes.map((node) => {
    if (node.type !== 'pair') return { value: lower(context, node.children[0]) };
    const name = literalText(node.child('key'));
    // A symbol and a text that read the same are different keys.
    const isTwin = name !== undefined && names.size === names.add(name).size;
    return { key: isTwin ? EITHER : lower(context, node.child('key')), value: pairValue(context, node) };
  });
  return { kind: 'map', entries };
}

/** `name:` alone is short for `name: name`. */
export function pairValue(context: Context, pair: SyntaxNode): Expr {
  const [key, value] = [pair.child('key'), pair.child('value')];
  if (value || !key) return lower(context, value);
  return context.builder.isDeclared(key.text) ? context.builder.name(key.text) : lowerCall(context, key);
}

function lowerBinary(context: Context, node: SyntaxNode, at: Position): Expr {
  const [token] = node.tokens;
  if (isAppend(node)) return lowerAppend(context, node, at);
  const [left, right] = [lower(context, node.child('left')), lower(context, node.child('right'))];
  if (token === '=~' || token === '!~') {
    const patternFirst = node.child('left')?.type === 'regex' || (left.kind !== 'call' && /^[A-Z]/.test(node.text));
    const matched = builtin('matches', patternFirst ? [left, right] : [right, left], at);
    return token === '=~' ? matched : not(matched);
  }
  if (token === '===') return binary('instanceof', right, left);
  if (token === '|') return roughly(binary('+', left, right), at);
  // `columns - hidden` and `columns & allowed` work on lists, so their results are not numbers.
  if (token === '&')
    return roughly(conditional(EITHER, builtin('some_items', [right], at), builtin('length', [left], at)), at);
  return binary(operatorOf(token), left, right);
}

/** `<<` grows a string or a list in place. Strings are values in the analysis, so the variable is assigned. */
/** The parser may have been shown another operator: see `syntax/respell.ts`. */
function isAppend(node: SyntaxNode): boolean {
  const rest = node.has('>>') ? node.text.slice((node.child('left')?.end ?? node.start) - node.start) : '';
  return node.has('<<') || rest.startsWith('<<');
}

function lowerAppend(context: Context, node: SyntaxNode, at: Position): Expr {
  const added: SyntaxNode[] = [];
  let target: SyntaxNode | undefined = node;
  for (; target?.type === 'binary' && isAppend(target); target = target.child('left'))
    added.push(...target.all('right'));
  const operands = [lower(context, target), ...added.reverse().map((item) => lower(context, item))];
  const isVariable =
    target?.type === 'instance_variable' || (target?.type === 'identifier' && context.builder.isDeclared(target.text));
  const grown = operands.reduce((whole, item) => builtin('grow', [whole, item], at));
  return isVariable ? assignTo(context, target, grown, at) : grown;
}

function lowerUpdate(context: Context, node: SyntaxNode, at: Position): Expr {
  const left = node.child('left');
  const operator = operatorOf(node.tokens[0]?.slice(0, -1));
  const right = lower(context, node.child('right'));
  const isNew = left?.type === 'identifier' && !context.builder.isDeclared(left.text);
  return assignTo(context, left, isNew ? right : binary(operator, lower(context, left), right), at);
}

export function assignTo(context: Context, target: SyntaxNode | undefined, value: Expr, at: Position): Expr {
  const { builder } = context;
  switch (target?.type) {
    case 'identifier': {
      const isOuter =
        context.within !== 'method' && builder.isDeclared(target.text) && !builder.isDeclared(target.text, 'function');
      return isOuter
        ? builder.assign(builder.name(target.text), value, at)
        : builder.initialise(target.text, value, at, undefined, 'function');
    }
    case 'left_assignment_list':
    case 'destructured_left_assignment':
    case 'destructured_parameter':
      return builder.sequence(() => {
        const whole = builder.temporary(builtin('to_list', [value], at), at);
        let isCounted = true;
        for (const [position, item] of target.children.entries()) {
          const isRest = item.type === 'rest_assignment' || item.type === 'splat_parameter';
          isCounted &&= !isRest;
          const part = isRest
            ? builtin('some_items', [whole], at)
            : index(whole, isCounted ? constant(position) : EITHER, at);
          builder.evaluate(assignTo(context, isRest ? item.children[0] : item, part, at), at);
        }
        return whole;
      });
    case 'call': {
      const name = target.child('method') ?? target;
      // A hash's default is found under any key.
      if (/^default(_proc)?$/.test(name.text))
        return builder.assign(index(lower(context, target.child('receiver')), EITHER, at), value, at);
      return builder.assign(member(lower(context, target.child('receiver')), name.text, builder.at(name)), value, at);
    }
    case 'global_variable':
      // A global has no cell. The assignment is kept, so that its first value is no longer believed.
      return builder.assign(symbol(target.text), value, at);
    case 'instance_variable':
    case 'class_variable':
    case 'element_reference': {
      const place = lower(context, target);
      if (place.kind !== 'builtin') return builder.assign(place, value, at);
      // A slice takes the value's items, or the value itself.
      const items = builtin('element', [builtin('mixed', [list([value])], at)], at);
      return builder.assign(index(place.args[0] ?? NULL, EITHER, at), items, at);
    }
    default:
      return value;
  }
}
