// Short constructors for the IR that lowerings make most often.

import type { Argument, BinaryOperator, CallExpr, Expr, MemberExpr, Position, Primitive } from './ir.js';
import type { Operation } from './operations.js';
import { HOLE, shortened } from './partial-text.js';

export const NULL: Expr = { kind: 'constant', value: null };
export const TRUE: Expr = { kind: 'constant', value: true };
export const THIS: Expr = { kind: 'name', name: 'this' };

export function constant(value: Primitive): Expr {
  if (typeof value === 'number' && !Number.isFinite(value)) return binary('other', constant(0), constant(0));
  return { kind: 'constant', value: typeof value === 'string' ? shortened(value) : value };
}

export function symbol(name: string): Expr {
  return { kind: 'symbol', name };
}

export function member(object: Expr, name: string, at: Position): MemberExpr {
  return { kind: 'member', object, name, at };
}

export function index(object: Expr, key: Expr, at: Position): Expr {
  return { kind: 'index', object, index: key, at };
}

export function positional(values: Expr[]): Argument[] {
  return values.map((value) => ({ value }));
}

export function call(callee: Expr, args: Expr[], at: Position): CallExpr {
  return { kind: 'call', callee, args: positional(args), at };
}

export function decorate(decorator: Expr, target: Expr, at: Position): Expr {
  return { ...call(decorator, [target], at), mode: 'decorate' };
}

export function builtin(operation: Operation, args: Expr[], at: Position): Expr {
  return { kind: 'builtin', operation, args, at };
}

/** A call stays a call, since its type is read from that. */
export function awaited(value: Expr, at: Position): Expr {
  if (value.kind === 'call') return { ...value, awaited: true };
  return value.kind === 'name' ? builtin('awaited', [value], at) : value;
}

export function list(items: Expr[]): Expr {
  return { kind: 'list', items: positional(items) };
}

export function binary(operator: BinaryOperator, left: Expr, right: Expr): Expr {
  return { kind: 'binary', operator, left, right };
}

export function not(value: Expr): Expr {
  return { kind: 'not', value };
}

export function conditional(test: Expr, whenTrue: Expr, whenFalse: Expr): Expr {
  return { kind: 'conditional', test, whenTrue, whenFalse };
}

export function typed(type: Expr | undefined, value: Expr): Expr {
  return type ? { kind: 'typed', type, value } : value;
}

export function unknown(parts: Expr[] = []): Expr {
  return { kind: 'unknown', parts };
}

const OPERATORS = new Map<string, BinaryOperator>([
  ...(['+', '-', '*', '/', '%', '==', '!=', '<', '<=', '>', '>=', 'in', 'instanceof', '&&', '||', '??'] as const).map(
    (operator) => [operator, operator] as const,
  ),
  ['===', '=='],
  ['!==', '!='],
  ['<>', '!='],
  ['and', '&&'],
  ['or', '||'],
]);

/** The IR's operator for one written as most languages write it. */
export function operatorOf(token: string | undefined): BinaryOperator {
  return OPERATORS.get(token ?? '') ?? 'other';
}

/** A number literal, with any separators and type suffix. */
export function numberLiteral(text: string): Expr {
  const digits = text.replace(/[_']/g, '');
  const [whole] = /^(0x[\da-f]+|0o[0-7]+|0b[01]+|[1-9]\d*|0)(?=([lnu]*|[iu](\d+|size))$)/i.exec(digits) ?? [];
  if (whole && Number.isSafeInteger(Number(whole))) return constant(Number(whole));
  // A leading zero means octal in most languages, and `1.0` neither divides nor prints as `1` does.
  const number = Number(digits.replace(/[a-df-z]\w*$/i, ''));
  return constant(Number.isInteger(number) ? Number.NaN : number);
}

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', 0: '\0' };

const ESCAPE = /\\(?:x([0-7][\da-f])(?![\da-f])|(x[\da-f]{1,2}|u[\da-f]{4}|[uN]\{[\w -]+\}|0\d{1,2}|[1-7]\d\d)|(.))/gis;

/**
 * Undoes the backslash escapes that C-like languages share. Others, such as `\d`, keep their backslash. Languages differ
 * on most numbered characters, so such a one is not known, and its text equals no other for certain.
 */
export function unescapeText(text: string): string {
  if (!text.includes('\\')) return text;
  return text.replace(ESCAPE, (whole, ascii?: string, numbered?: string, character = '') => {
    if (ascii) return String.fromCharCode(Number.parseInt(ascii, 16));
    if (numbered) return HOLE;
    return ESCAPES[character] ?? (/[\\'"`$/]/.test(character) ? character : whole);
  });
}

/** The value as a format that is not modelled prints it. */
export function roughly(value: Expr, at: Position): Expr {
  return builtin('roughly', [value], at);
}

export function address(target: Expr): Expr {
  return /^(name|member|index|dereference)$/.test(target.kind) ? { kind: 'address', target } : target;
}

/** Deletes a member or an item. Any other place is only evaluated. */
export function removal(place: Expr, at: Position, how: 'remove' | 'unset' = 'remove'): Expr {
  if (place.kind === 'member') return builtin(how, [place.object, constant(place.name)], at);
  return place.kind === 'index' ? builtin(how, [place.object, place.index], at) : place;
}
