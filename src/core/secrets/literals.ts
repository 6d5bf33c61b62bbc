// Reading quoted values, in any language's way of quoting.
import { MAX_LIST_CHARACTERS, MAX_VALUE_CHARACTERS } from './limits.js';
import { matchAt, type Span } from './span.js';

/** The span is what lies between the quotes, and `after` the offset past the closing one. */
export interface Literal extends Span {
  after: number;
}

const OPENING = /(?:[bBrRuUfF@$]{1,2}|r#)?("""|'''|["'`“‘])/y;
const CLOSING: Record<string, string> = { '“': '”', '‘': '’' };

export function literalAt(text: string, offset: number): Literal | undefined {
  const [opening, quote = ''] = matchAt(OPENING, text, offset) ?? [];
  if (!opening) return undefined;
  const closing = CLOSING[quote] ?? quote;
  const start = offset + opening.length;
  const limit = Math.min(text.length - 1, start + MAX_VALUE_CHARACTERS);
  for (let end = start; end <= limit; end++) {
    if (text.startsWith(closing, end)) return { start, end, after: end + closing.length };
    if (text[end] === '\\') end++;
    else if (text[end] === '\n' && closing.length === 1) break;
  }
  return undefined;
}

/** The literals between the bracket at the offset and its partner, and the offset at which reading stopped. */
export function literalsInBrackets(text: string, open: number): { literals: Literal[]; end: number } {
  const literals: Literal[] = [];
  const limit = Math.min(text.length, open + MAX_LIST_CHARACTERS);
  let depth = 0;
  let offset = open;
  do {
    const character = text.charAt(offset);
    const literal = '"\'`'.includes(character) ? literalAt(text, offset) : undefined;
    if (literal) literals.push(literal);
    else if ('([{'.includes(character)) depth++;
    else if (')]}'.includes(character)) depth--;
    offset = literal?.after ?? offset + 1;
  } while (depth > 0 && offset < limit);
  return { literals, end: offset };
}
