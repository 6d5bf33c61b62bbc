// Input that is put into the query or the fragment of an address object does not choose its host.

import { hindering } from '../defences/defence.js';
import { isInput, type Mark, withDefence } from '../values/marks.js';
import { objectsOf, type Value } from '../values/values.js';

const ADDRESS = /ur[li]/i;
const QUERY_PART = /^(?:RawQuery|Fragment|search|hash|query)$|query_?param|^(?:add|set|with)_?(?:query|parameters?)$/i;

/** Only names tell this, so it is a doubt and clears nothing. */
export function isIntoQuery(holder: Value | undefined, member: string): boolean {
  return objectsOf(holder).some(
    ({ symbol }) =>
      symbol &&
      ADDRESS.test(symbol.name) &&
      (QUERY_PART.test(member) || (symbol.lastName === 'searchParams' && /^(?:set|append)$/.test(member))),
  );
}

export function inQuery(marks: readonly Mark[]): readonly Mark[] {
  const hindered = hindering(['request', 'redirect']);
  return marks.map((mark) =>
    isInput(mark) ? withDefence(mark, mark.defence | hindered, 'its place in the query') : mark,
  );
}
