import type { Value } from '../flow/values/values.js';
import type { Wiring, WiringCall } from '../wiring/framework.js';
import { MAX_ROUTE_CHAIN } from './limits.js';

export type Link = Omit<WiringCall, 'result'>;

/** The calls that made a value, last first: `c`, `b` and `a` for `a().b().c()`. It ends where `belongs` fails. */
export function callsBehind(
  value: Value | undefined,
  wiring: Wiring,
  belongs = (_link: Link): boolean => true,
): Link[] {
  const chain: Link[] = [];
  let link = wiring.madeBy(value);
  for (; link && belongs(link) && chain.length < MAX_ROUTE_CHAIN; link = wiring.madeBy(link.receiver)) chain.push(link);
  if (link && belongs(link)) wiring.bound(link, 'a chain of calls that describes a route is too long to read');
  return chain;
}
