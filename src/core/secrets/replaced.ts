// Literals that a call puts in place of a marker, shown where the text has that marker.
import { assignedView, filledView } from './filled.js';
import { MAX_LEAD_CHARACTERS, MAX_MARKER_DISTANCE, MAX_TEMPLATES } from './limits.js';
import { literalAt, literalsInBrackets } from './literals.js';
import { argumentSpans } from './passed.js';
import { leadOf, matchAt, type Span } from './span.js';
import type { View } from './views.js';

const CALL = /\((?<=(?:[rR]eplace(?:All|First|r|n|_all)?|\bg?sub!?|\bstrtr)\()/g;
const PATTERN = /\/((?:[^/\\\n]|\\.){1,80})\/[a-z]{0,4}\s{0,80},/dy;
const SPACE = /\s{0,80}/y;
/** `replace('&', '&amp;')` is no template. */
const MIN_VALUE_CHARACTERS = 6;

export function replacedViews(text: string): View[] {
  const views: View[] = [];
  for (const { index } of text.matchAll(CALL)) {
    for (const [written, value] of pairsAt(text, index + 1)) {
      const marker = text.slice(written.start, written.end).replace(/\\+(?=\W)/g, '');
      if (marker === '' || value.end - value.start < MIN_VALUE_CHARACTERS) continue;
      // The template may be in another file, and then only the marker's name tells.
      const name = /^(?:\W{1,3}|__)(\w{1,60}?)(?:\W{0,3}|__)$|^([A-Z_]{1,60})$/.exec(marker);
      if (name) views.push(assignedView(text, name[1] ?? name[2] ?? '', value));
      for (const start of placesOf(text, marker, written)) {
        const end = start + marker.length;
        const view = filledView(text, { ...lineAround(text, { start, end }), quote: '' }, [{ start, end, value }]);
        if (view) views.push(view);
      }
    }
  }
  return views;
}

/** Each marker with its value: two arguments in a row, the items of two lists, or the entries of a table. */
function pairsAt(text: string, open: number): [Span, Span][] {
  const starts = argumentSpans(text, open).map(([start]) => start + (matchAt(SPACE, text, start)?.[0].length ?? 0));
  const lists = starts.map((start) => literalsOfArgument(text, start));
  return lists.flatMap((list, position) => {
    const next = lists[position + 1] ?? [];
    const isTable = list.length > 1 && /^["']\s*(?:=>|:)/.test(text.slice(list[0]?.end, list[1]?.start));
    return list.flatMap((marker, index): [Span, Span][] => {
      const value = isTable ? index % 2 === 0 && list[index + 1] : next[index];
      return value ? [[marker, value]] : [];
    });
  });
}

function literalsOfArgument(text: string, start: number): Span[] {
  const pattern = matchAt(PATTERN, text, start)?.indices?.[1];
  if (pattern) return [{ start: pattern[0], end: pattern[1] }];
  const bracket = matchAt(/(?:array)?[([{]/y, text, start)?.[0];
  if (bracket) return literalsInBrackets(text, start + bracket.length - 1).literals.slice(0, 2 * MAX_TEMPLATES);
  const literal = literalAt(text, start);
  return literal ? [literal] : [];
}

/** The nearest on each side. */
function placesOf(text: string, marker: string, written: Span): number[] {
  const from = Math.max(0, written.start - MAX_MARKER_DISTANCE);
  const [before, after] = [text.slice(from, written.start), text.slice(written.end, written.end + MAX_MARKER_DISTANCE)];
  const [above, below]: [number[], number[]] = [[], []];
  let at = before.length;
  while (above.length < MAX_TEMPLATES && at > 0) {
    at = before.lastIndexOf(marker, at - 1);
    if (at >= 0) above.push(from + at);
  }
  for (at = after.indexOf(marker); at >= 0 && below.length < MAX_TEMPLATES; at = after.indexOf(marker, at + 1))
    below.push(written.end + at);
  return [...above, ...below];
}

function lineAround(text: string, { start, end }: Span): Span {
  const [rest = ''] = text.slice(end, end + MAX_LEAD_CHARACTERS).split('\n', 1);
  return { start: start - leadOf(text, start).length, end: end + rest.length };
}
