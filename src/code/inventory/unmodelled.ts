// Calls of which the rules say nothing. One of them may do what a sink did, so it is no proof of a fix.
import type { CallExpr, Expr } from '../ir/ir.js';
import { constantText, lastName } from '../ir/walk.js';
import type { Resolver } from './resolver.js';

/** Its symbol, or `.name` where the file alone does not show the receiver. Nothing if it is given only literals. */
export function unmodelledName(call: CallExpr, where: number, resolver: Resolver): string | undefined {
  const { callee, args, mode } = call;
  if (mode === 'decorate' || args.every(({ value }) => isLiteral(value))) return undefined;
  const symbol = resolver.resolve(callee, where);
  if (symbol === 'own') return undefined;
  if (!symbol) return `.${lastName(callee)}`;
  const owner = callee.kind === 'member' ? resolver.resolve(callee.object, where) : undefined;
  const isDescribed = typeof owner === 'object' && (owner.described || owner.rules.sources.length > 0);
  return symbol.known || isDescribed ? undefined : symbol.name;
}

/** The template that the call names, if it is also given more than literals. */
export function renderedName(call: CallExpr, where: number, resolver: Resolver): string | undefined {
  const symbol = resolver.resolve(call.callee, where);
  const isKnown = typeof symbol === 'object' && symbol.known;
  const renders = isKnown ? symbol.rules.renders.length > 0 : symbol !== 'own' && lastName(call) === 'render';
  if (!renders || call.args.every(({ value }) => isLiteral(value))) return undefined;
  return call.args.map(({ name, value }) => (name ? undefined : constantText(value))).find(Boolean);
}

export function isLiteral(expr: Expr): boolean {
  if (expr.kind === 'list') return expr.items.every(({ value }) => isLiteral(value));
  if (expr.kind === 'map') return expr.entries.every(({ value }) => isLiteral(value));
  return expr.kind === 'constant' || expr.kind === 'function';
}
