// The macros of the standard library and of common crates. Any other is a call of a function named `name!`.

import type { Argument, Expr } from '../../ir/ir.js';
import { binary, conditional, constant, list, NULL, not, roughly, symbol, unknown } from '../../ir/make.js';
import { asExpression } from '../../ir/tail.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { append } from './calls.js';
import { lower, repeated, stringText } from './expressions.js';
import { absolute, type Context, segmentsOf } from './paths.js';
import { type MacroArgument, readArguments } from './token-trees.js';

export function macroArguments(context: Context, tree: SyntaxNode | undefined): Argument[] {
  return (tree ? readArguments(tree) : []).map(({ name, node }) => ({ name, value: lower(context, node) }));
}

export function lowerMacro(context: Context, node: SyntaxNode): Expr {
  const at = context.builder.at(node);
  const path = segmentsOf(node.child('macro'));
  const tree = node.find('token_tree');
  const args = tree ? readArguments(tree) : [];
  const values = (): Expr[] => args.map((argument) => lower(context, argument.node));
  const first = (): Expr => lower(context, args[0]?.node);
  const callee = symbol(`${absolute(context, path).join('.')}!`);
  switch (path.at(-1)) {
    case 'format':
    case 'format_args':
    case 'formatdoc':
      return lowerFormat(context, args);
    case 'write':
    case 'writeln':
      return append(context, first(), lowerFormat(context, args.slice(1)), at);
    case 'concat':
      return { kind: 'concat', parts: values() };
    case 'vec':
      return tree?.has(';') ? repeated(first(), at) : list(values());
    case 'json':
    case 'params':
      return list(values());
    case 'dbg':
    case 'indoc':
      return first();
    case 'env':
    case 'include_str':
    case 'include_bytes':
    case 'stringify':
      // Fixed when the program is compiled. The ellipsis marks a constant whose text is not known in full.
      return constant('…');
    case 'panic':
    case 'unreachable':
      return asExpression({ kind: 'throw', value: list(values()), at });
    case 'bail':
      return asExpression({ kind: 'return', value: NULL, at });
    case 'assert':
    case 'ensure': {
      const isNegated = /^.\s*!/.test(tree?.text.slice(0, 20) ?? '');
      const fails = args[0]?.node.type === 'tokens' ? unknown([first()]) : isNegated ? first() : not(first());
      return conditional(fails, asExpression({ kind: 'return', value: NULL, at }), NULL);
    }
    case 'matches': {
      const pattern = args[1]?.node;
      const choices = pattern?.type === 'tokens' ? pattern.children : pattern ? [pattern] : [];
      const isList = choices.length > 0 && choices.every(({ type }) => type === 'string_literal');
      return isList
        ? binary('in', first(), list(choices.map((choice) => lower(context, choice))))
        : binary('instanceof', first(), NULL);
    }
    case 'print':
    case 'println':
    case 'eprintln':
    case 'info':
    case 'warn':
    case 'error':
    case 'debug':
      return { kind: 'call', callee, args: [{ value: lowerFormat(context, args) }], at };
    default:
      return {
        kind: 'call',
        callee,
        args: args.map(({ name, node: value }) => ({ name, value: lower(context, value) })),
        at,
      };
  }
}

function lowerFormat(context: Context, args: readonly MacroArgument[]): Expr {
  const { builder } = context;
  const [template, ...rest] = args;
  if (!template?.node.type.endsWith('string_literal'))
    return { kind: 'concat', parts: args.map(({ node }) => lower(context, node)) };
  const at = builder.at(template.node);
  return builder.sequence(() => {
    const values = rest.map(({ name, node }) => ({ name, value: builder.temporary(lower(context, node), at) }));
    const named = new Map(values.map(({ name, value }) => [name, value]));
    let next = 0;
    const parts = stringText(template.node)
      .split(/(\{\{|\}\}|\{[^{}]*\})/)
      .map((piece, position): Expr => {
        if (position % 2 === 0) return constant(piece);
        if (piece === '{{' || piece === '}}') return constant(piece.charAt(0));
        const [key = '', layout] = piece.slice(1, -1).split(':');
        const shown = (value: Expr): Expr => (layout ? roughly(value, at) : value);
        if (/^\d*$/.test(key)) return shown(values[key ? Number(key) : next++]?.value ?? NULL);
        const global = context.names.get(key);
        const captured = builder.isDeclared(key) || !global ? builder.name(key) : symbol(global.join('.'));
        return shown(named.get(key) ?? captured);
      });
    return { kind: 'concat', parts };
  });
}
