// Code that gives a reply a type after the reply was made.

import type { Expr } from '../ir/ir.js';
import { constantText, lastName } from '../ir/walk.js';

/** Noted for a file that may turn a reply into a page. */
export const RETYPES_REPLY = 'reply.type';

const TYPE_NAME = /^(?:set_?)?(?:content|mime|media).?type=?$/i;
const SETS_HEADER = /^(?:set|add|put|insert|append|with|header|update|replace)/i;
const NO_PAGE =
  /json|plain|csv|event.stream|octet|pdf|zip|css|javascript|protobuf|calendar|image.[^s]|audio|video|^(?:text|txt)\)/i;

export function isNoPageType(type: string): boolean {
  return type.split('|').every((choice) => NO_PAGE.test(choice)) && !/html|svg/i.test(type);
}

function namesType(key: Expr | undefined): boolean {
  return key !== undefined && TYPE_NAME.test(constantText(key) ?? lastName(key));
}

/** The types that an assignment or a method's call gives. */
function typesGiven(expr: Expr): Expr[] {
  if (expr.kind === 'assign') return expr.target.kind !== 'name' && namesType(expr.target) ? [expr.value] : [];
  if (expr.kind !== 'call' || expr.callee.kind !== 'member') return [];
  const values = expr.args.map(({ value }) => value);
  if (namesType(expr.callee)) return values.slice(0, 1);
  if (!SETS_HEADER.test(expr.callee.name)) return [];
  if (namesType(values[0])) return values.slice(1, 2);
  const entries = values.flatMap((value) => (value.kind === 'map' ? value.entries : []));
  return entries.filter(({ key }) => namesType(key)).map(({ value }) => value);
}

export function mayMakePage(expr: Expr): boolean {
  return typesGiven(expr).some((type) => !isNoPageType(constantText(type) ?? ''));
}
