import { inValues, type PlacedValue } from './filled.js';
import { MAX_ARGUMENT_CHARACTERS } from './limits.js';
import { leadOf, type Span } from './span.js';
import type { View } from './views.js';

/** Only the text near the pattern's matches. A view that changes little then costs little to search. */
export function excerptAround(text: string, pattern: RegExp): View | undefined {
  const parts: Span[] = [];
  for (const { 0: match, index } of text.matchAll(pattern)) {
    const from = Math.max(0, index - MAX_ARGUMENT_CHARACTERS);
    const end = Math.min(text.length, index + match.length + MAX_ARGUMENT_CHARACTERS);
    const last = parts.at(-1);
    const start = last && from <= last.end ? from : from - leadOf(text, from).length;
    if (last && start <= last.end) last.end = end;
    else parts.push({ start, end });
  }
  if (parts.length === 0) return undefined;
  const placed: PlacedValue[] = [];
  let excerpt = '';
  for (const { start, end } of parts) {
    placed.push({ start, end, at: excerpt.length });
    excerpt += `${text.slice(start, end)}\n`;
  }
  return { text: excerpt, back: (spans) => inValues(placed, spans) };
}
