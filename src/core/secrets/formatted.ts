// Format strings with their literal arguments put in, so that a secret shows at the place where it lands.
import { type Filling, filledView, type Template } from './filled.js';
import { MAX_VALUE_CHARACTERS } from './limits.js';
import { literalAt } from './literals.js';
import { argumentSpans } from './passed.js';
import { matchAt, type Span } from './span.js';
import type { View } from './views.js';

/** What stands between a format and the values that fill it. */
const JOINT = String.raw`(?:%|,|\)?\.(?:format(?:ted|_map)?|(?:safe_)?substitute)\()\s{0,80}`;
const AFTER_STRING = new RegExp(`("""|'''|["'\`])\\s{0,80}${JOINT}`, 'g');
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
  return [...writtenInPlace(text)].flatMap(({ format, valuesAt }) => {
    const values = literalArguments(text, valuesAt);
    return values.size > 0 ? (filledView(text, format, fillingsOf(text, format, values)) ?? []) : [];
  });
}

interface Use {
  format: Template;
  valuesAt: number;
}

function hasPlaceholder(text: string, { start, end }: Span): boolean {
  return text.slice(start, end).search(PLACEHOLDER) >= 0;
}

function* writtenInPlace(text: string): Generator<Use> {
  for (const { 0: joint, 1: quote = '', index: end } of text.matchAll(AFTER_STRING)) {
    const start = startOfString(text, quote, end);
    if (start !== undefined && hasPlaceholder(text, { start, end }))
      yield { format: { start, end, quote }, valuesAt: end + joint.length };
  }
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

function fillingsOf(text: string, format: Span, values: ReadonlyMap<string, Span>): Filling[] {
  const fillings: Filling[] = [];
  let unnamed = 0;
  for (const match of text.slice(format.start, format.end).matchAll(PLACEHOLDER)) {
    const [written, inBraces, inBrackets, fromOne, nameOrPosition] = match;
    if (written === '%%' || written === '{{') continue;
    const name = inBraces || inBrackets || nameOrPosition || String(fromOne ? Number(fromOne) - 1 : unnamed++);
    const [value, start] = [values.get(name), format.start + match.index];
    if (value) fillings.push({ start, end: start + written.length, value });
  }
  return fillings;
}
