// Format strings with their literal arguments put in, so that a secret shows at the place where it lands.
import { MAX_VALUE_CHARACTERS } from './limits.js';
import { literalAt } from './literals.js';
import { argumentSpans } from './passed.js';
import { leadOf, matchAt, type Span } from './span.js';
import type { View } from './views.js';

/** The end of a string, and what stands between it and the values that fill it. */
const BEFORE_VALUES = /("""|'''|["'`])\s{0,80}(?:%|,|\)?\.(?:format(?:ted|_map)?|(?:safe_)?substitute)\()\s{0,80}/g;
/** As `printf`, Python, Ruby, .NET and Rust write one. */
const PLACEHOLDER = new RegExp(
  [
    String.raw`%%|\{\{`,
    String.raw`%\{(\w{1,60})\}`,
    String.raw`%(?:[(<](\w{1,60})[)>]|\[?(\d{1,2})[$\]])?[-+#\d.]{0,8}[a-zA-Z]`,
    String.raw`\$?\{(\w{0,60})(?:[!:,][^{}\n]{0,12})?\}`,
  ].join('|'),
  'g',
);
const ARGUMENT_NAME = /\s{0,80}(?:[:"']?(\w{1,60})["']?[ \t]?(?:=>|=(?!=)|:(?!:))\s{0,80})?/y;

export function formattedViews(text: string): View[] {
  const views: View[] = [];
  for (const { 0: joint, 1: quote = '', index: end } of text.matchAll(BEFORE_VALUES)) {
    const start = startOfString(text, quote, end);
    if (start === undefined || text.slice(start, end).search(PLACEHOLDER) < 0) continue;
    const values = literalArguments(text, end + joint.length);
    const view = values.size > 0 && filled(text, { start, end }, quote, values);
    if (view) views.push(view);
  }
  return views;
}

function startOfString(text: string, quote: string, end: number): number | undefined {
  if (text[end - 1] === '\\' || end < quote.length) return undefined;
  let open = text.lastIndexOf(quote, end - quote.length);
  while (open > 0 && text[open - 1] === '\\') open = text.lastIndexOf(quote, open - 1);
  return open >= 0 && end - open <= MAX_VALUE_CHARACTERS ? open + quote.length : undefined;
}

/** By name, or else by position. The values may stand in a tuple, a list or a table. */
function literalArguments(text: string, offset: number): Map<string, Span> {
  const first = /[([{]/.test(text.charAt(offset)) ? offset + 1 : offset;
  const later = argumentSpans(text, first).flatMap(([, end]) => (text[end] === ',' ? [end + 1] : []));
  const values = new Map<string, Span>();
  for (const [position, start] of [first, ...later].entries()) {
    const [lead = '', name = String(position)] = matchAt(ARGUMENT_NAME, text, start) ?? [];
    const literal = literalAt(text, start + lead.length);
    if (literal) values.set(name, literal);
  }
  return values;
}

function filled(text: string, format: Span, quote: string, values: ReadonlyMap<string, Span>): View | undefined {
  /** Each value, and the offset in the view at which it starts. */
  const placed: (Span & { at: number })[] = [];
  // Earlier quotes on the line would make it seem that this one ends a string.
  let view = leadOf(text, format.start - quote.length).replace(/["'`]/g, '') + quote;
  let [copied, unnamed] = [format.start, 0];
  for (const match of text.slice(format.start, format.end).matchAll(PLACEHOLDER)) {
    const [written, inBraces, inBrackets, fromOne, nameOrPosition] = match;
    if (written === '%%' || written === '{{') continue;
    const name = inBraces || inBrackets || nameOrPosition || String(fromOne ? Number(fromOne) - 1 : unnamed++);
    const value = values.get(name);
    if (!value || view.length > 2 * MAX_VALUE_CHARACTERS) continue;
    view += text.slice(copied, format.start + match.index);
    placed.push({ start: value.start, end: value.end, at: view.length });
    view += text.slice(value.start, value.end);
    copied = format.start + match.index + written.length;
  }
  if (placed.length === 0) return undefined;
  return {
    text: view + text.slice(copied, format.end) + quote,
    back: (spans) =>
      spans.flatMap((span) =>
        placed
          .map(({ start, end, at }) => ({
            kind: span.kind,
            start: Math.max(start, start + span.start - at),
            end: Math.min(end, start + span.end - at),
          }))
          .filter(({ start, end }) => start < end),
      ),
  };
}
