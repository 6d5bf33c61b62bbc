// Functions that act on the code around them, or whose meaning lies in a constant argument.
import { posix } from 'node:path';
import type { Argument, Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { constantText, walkExpr } from '../../ir/walk.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { barePattern, lowerIsset } from './conditions.js';
import { givenArguments } from './given-arguments.js';
import { define } from './names.js';
import type { Scope } from './scope.js';
import { assignVariable, readVariable } from './variables.js';

const DATA_TYPE =
  /^content-type:\s*(application\/(?!xhtml|xml)|text\/(plain|csv|css|event-stream|calendar)|image\/(?!svg))/i;
/** Functions that fill in a variable, and its position. */
const OUTPUT_AT: Record<string, number> = { preg_match: 2, preg_match_all: 2, parse_str: 1, mb_parse_str: 1 };

export function printed(name: string, values: Expr[], place: Pick<SyntaxNode, 'start'>, scope: Scope): Expr {
  if (scope.printsData) return make.unknown(values);
  if (values.every(({ kind }) => kind === 'constant')) return make.builtin('write', values, scope.builder.at(place));
  return make.call(make.symbol(name), values, scope.builder.at(place));
}

export function lowerExit(place: SyntaxNode, message: Expr | undefined, scope: Scope): Expr {
  return make.builtin('exit', message ? [printed('exit', [message], place, scope)] : [], scope.builder.at(place));
}

export function lowerIntrinsic(name: string, args: Argument[], place: SyntaxNode, scope: Scope): Expr | undefined {
  const at = scope.builder.at(place);
  const values = args.map(({ value }) => value);
  const [first = make.NULL, second] = values;
  const text = constantText(first);
  switch (name) {
    case 'die':
    case 'exit':
      return lowerExit(place, values[0], scope);
    case 'isset':
      return lowerIsset(values);
    case 'empty':
      return make.not(first);
    case 'is_null':
      return make.binary('==', first, make.NULL);
    case 'compact':
      return lowerCompact(values, scope, at);
    case 'extract':
      return make.builtin('extract', [first, ...values.slice(1)], at);
    case 'get_defined_vars':
      return make.builtin('locals', [], at);
    case 'func_get_args':
      return scope.parameters && givenArguments(scope.parameters);
    case 'func_get_arg':
      return scope.parameters && make.index(givenArguments(scope.parameters), first, at);
    case 'func_num_args':
      return scope.parameters && make.builtin('length', [givenArguments(scope.parameters)], at);
    case 'define':
      if (text === undefined || !second || !isSelfContained(scope.builder.weighed(second))) return undefined;
      define(text, second, scope);
      return make.TRUE;
    case 'dirname': {
      const levels = second === undefined ? 1 : second.kind === 'constant' ? Number(second.value) : 0;
      if (!text?.startsWith('/') || !(levels >= 1 && levels < 20)) return undefined;
      return make.constant(posix.join(text, '/..'.repeat(levels)));
    }
    case 'plugin_dir_path':
      return text === undefined ? undefined : make.constant(posix.join(posix.dirname(text), '/'));
    case 'header':
      return lowerHeader(first, values, at, scope);
    case 'print_r':
    case 'var_export':
      return second ? make.builtin('to_text', [first], at) : printed(name, values, place, scope);
    case 'printf':
    case 'vprintf':
      return printed(name, [make.builtin('format', values, at)], place, scope);
    case 'filter_var':
      if (second?.kind !== 'symbol') return undefined;
      // A flag can turn a part of the sanitising off.
      if (values[2] && second.name.includes('SANITIZE_S'))
        return make.unknown([make.call(make.symbol(`filter_var.${second.name}`), [first], at)]);
      return withDefault(make.call(make.symbol(`filter_var.${second.name}`), [first], at), values[2]);
    case 'file_get_contents':
    case 'fopen':
    case 'file':
      if (text?.toLowerCase() === 'php://input') return make.call(make.symbol('php.input'), [], at);
      return /^(https?|ftp):\/\//i.test(startOf(first)) ? make.call(make.symbol('php.fetch'), values, at) : undefined;
    default:
      return Object.hasOwn(OUTPUT_AT, name) ? lowerWithOutput(name, values, scope, at) : undefined;
  }
}

/** A filter's options may hold a value to give in place of one that fails. */
function withDefault(filtered: Expr, options: Expr | undefined): Expr {
  let fallback: Expr | undefined;
  for (const inner of options?.kind === 'map' ? options.entries.map(({ value }) => value) : [])
    if (inner.kind === 'map')
      fallback ??= inner.entries.find(({ key }) => key && constantText(key) === 'default')?.value;
  return fallback ? make.conditional(make.unknown(), filtered, fallback) : filtered;
}

function startOf(value: Expr): string {
  return constantText(value.kind === 'concat' ? value.parts[0] : value) ?? '';
}

/** A redirect is a sink for what follows `Location:` alone, so that a fixed host or path before the input counts. */
function lowerHeader(header: Expr, values: Expr[], at: number, scope: Scope): Expr | undefined {
  const start = startOf(header);
  // A later type replaces an earlier one, and a header whose name is computed may be a type.
  if (/^\s*content-type:|^[\w-]*$/i.test(start)) scope.printsData = false;
  if (DATA_TYPE.test(start) || /^content-disposition:\s*attachment/i.test(start)) scope.printsData = true;
  const target = /^\s*(?:location:|refresh:.*url=)\s*(.*)$/is.exec(start)?.[1];
  if (target === undefined) return undefined;
  const parts = [
    ...(target ? [make.constant(target)] : []),
    ...(header.kind === 'concat' ? header.parts.slice(1) : []),
  ];
  return make.call(make.symbol('header.location'), [{ kind: 'concat', parts }, ...values.slice(1)], at);
}

function lowerCompact(values: Expr[], scope: Scope, at: number): Expr {
  const names = values.flatMap((value) => (value.kind === 'list' ? value.items.map((item) => item.value) : [value]));
  const entries = names.map((key) => {
    const name = constantText(key);
    return { key, value: name === undefined ? make.unknown() : readVariable(name, scope, at) };
  });
  return { kind: 'map', entries };
}

/** A definition is evaluated apart from the code around it, so it can use no variable. */
function isSelfContained(value: Expr): boolean {
  let contained = true;
  walkExpr(value, {
    expr(part) {
      if ((part.kind === 'name' && /^(\$|this$)/.test(part.name)) || part.kind === 'block') contained = false;
    },
  });
  return contained;
}

function lowerWithOutput(name: string, values: Expr[], scope: Scope, at: number): Expr {
  const { builder } = scope;
  const position = OUTPUT_AT[name] ?? 0;
  const output = values[position];
  const pattern = position === 2 ? constantText(values[0]) : undefined;
  return builder.sequence(() => {
    const given = values[position - 1] ?? make.NULL;
    const subject = output && given.kind !== 'name' ? builder.temporary(given, at) : given;
    if (output?.kind === 'name') {
      const filled = make.call(make.symbol(`${name}.output`), [subject, make.constant(pattern ?? '.')], at + 1);
      builder.evaluate(assignVariable(output.name.slice(1), filled, scope, at), at);
    }
    if (pattern === undefined) return make.call(make.symbol(name), [...values.slice(0, position - 1), subject], at);
    return make.builtin('matches', [make.constant(barePattern(pattern)), subject], at);
  });
}
