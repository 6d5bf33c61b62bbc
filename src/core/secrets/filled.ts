// A template with values put in, and the way back from it to where those values are written.
import { MAX_VALUE_CHARACTERS } from './limits.js';
import { leadOf, mergeSpans, type SecretMatch, type Span } from './span.js';
import type { View } from './views.js';

/** The span is what lies between the quotes. */
export interface Template extends Span {
  quote: string;
}

/** The span is the placeholder's. */
export interface Filling extends Span {
  value: Span;
}

/** A value, and the offset in the view at which it starts. */
export interface PlacedValue extends Span {
  at: number;
}

/** The fillings are in order. */
export function filledView(text: string, template: Template, fillings: readonly Filling[]): View | undefined {
  const { quote } = template;
  const placed: PlacedValue[] = [];
  // Earlier quotes on the line would make it seem that this one ends a string.
  let view = leadOf(text, template.start - quote.length).replace(/["'`]/g, '') + quote;
  let copied = template.start;
  for (const { start, end, value } of fillings) {
    if (view.length > 2 * MAX_VALUE_CHARACTERS) break;
    view += text.slice(copied, start);
    placed.push({ start: value.start, end: value.end, at: view.length });
    view += text.slice(value.start, value.end);
    copied = end;
  }
  if (placed.length === 0) return undefined;
  return { text: view + text.slice(copied, template.end) + quote, back: (spans) => inValues(placed, spans) };
}

/** The value as if it were given to the name. */
export function assignedView(text: string, name: string, value: Span): View {
  const lead = `${name} = "`;
  return {
    text: `${lead}${text.slice(value.start, value.end)}"`,
    back: (spans) => inValues([{ ...value, at: lead.length }], spans),
  };
}

/** The parts of the values, which are in order, that spans of their view cover. */
export function inValues(placed: readonly PlacedValue[], spans: readonly SecretMatch[]): SecretMatch[] {
  const parts: SecretMatch[] = [];
  let first = 0;
  for (const span of mergeSpans(spans)) {
    while ((placed[first + 1]?.at ?? Number.POSITIVE_INFINITY) <= span.start) first++;
    for (let index = first; (placed[index]?.at ?? span.end) < span.end; index++) {
      const { start, end, at } = placed[index] as PlacedValue;
      const [from, to] = [Math.max(start, start + span.start - at), Math.min(end, start + span.end - at)];
      if (from < to) parts.push({ kind: span.kind, start: from, end: to });
    }
  }
  return parts;
}
