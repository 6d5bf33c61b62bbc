// What the translators of several template languages do with plain text.
import { MAX_TEMPLATE_ARGUMENT_CHARACTERS, MAX_TEMPLATE_BRACKETS } from '../limits.js';

/** All that is kept of text with no code in it, so that what follows stays on its line. */
export function lineBreaks(text: string): string {
  return text.replace(/[^\n]+/g, '');
}

/** What stands in the round brackets that open at `from`, after any spaces, and where they end. */
export function bracketedAt(text: string, from: number): { code: string; end: number } | undefined {
  let open = from;
  while (text[open] === ' ' || text[open] === '\t') open++;
  if (text[open] !== '(') return undefined;
  const last = Math.min(text.length - 1, open + MAX_TEMPLATE_ARGUMENT_CHARACTERS + 1);
  let depth = 0;
  let quote = '';
  for (let offset = open; offset <= last && depth <= MAX_TEMPLATE_BRACKETS; offset++) {
    const character = text[offset];
    if (quote) {
      if (character === '\\') offset++;
      else if (character === quote) quote = '';
    } else if (character === '"' || character === "'") quote = character;
    else if (character === '(') depth++;
    else if (character === ')' && --depth === 0) return { code: text.slice(open + 1, offset), end: offset + 1 };
  }
  // What a bound left unread must not pass for text. As code that does not parse, it is a blind spot.
  return last < text.length - 1 || depth > MAX_TEMPLATE_BRACKETS ? { code: '? ?', end: open + 1 } : undefined;
}
