// Whether a file's lines bear out a citation.
import { counted } from '../../core/numbers.js';
import { withoutSpacing } from '../../core/quotes.js';
import type { FileCitation, Quote } from './citations.js';

/** What a quote leaves out, or could not have seen. */
const OMISSION = /\.{3}|…|\[masked[^\]\s]{0,9}\]|(?<=\w\()(?=\)$)/;
const TOKEN = /[\p{L}\p{N}_]+|[=!<>]=+/gu;

/** The first thing that is wrong with the citation, in words that follow its place. */
export function findFault({ lines: cited, quotes }: FileCitation, lines: readonly string[]): string | undefined {
  const { first = 1, last = lines.length } = cited ?? {};
  if (cited && (first < 1 || Math.max(first, last) > lines.length)) {
    return `the file has ${counted(lines.length, 'line')}`;
  }
  for (const quote of quotes) {
    const starts = startsOf(quote.text, lines);
    const height = quote.text.trim().split('\n').length;
    if (starts.some(({ from, to }) => from <= last && Math.max(to, from + height - 1) >= first)) continue;
    if (isNamed(quote, lines, first, last)) continue;
    return starts[0] ? `the quote is on line ${starts[0].from}` : 'the quote is not in the file';
  }
  return undefined;
}

/** The lines on which the quote's first part stands, if the file has all its parts. Spacing and kinds of quote mark aside. */
function startsOf(quote: string, lines: readonly string[]): { from: number; to: number }[] {
  const plain = (text: string): string => withoutSpacing(text).replace(/\\?['"`“”‘’]/g, '"');
  const squeezed = lines.map(plain);
  const text = squeezed.join('');
  const rows = quote.split('\n').map((row) => {
    // An answer numbers the lines that it quotes, and adds remarks to them.
    const forms = [row, row.replace(/^\s*\d+\s?[:|]?/, '')].flatMap((form) => [
      form,
      form.replace(/(?:^|\s)(?:#|\/\/|<-|←).*/, ''),
    ]);
    const isRemarked = quote.includes('\n');
    return (isRemarked ? forms : [row.replace(/[.,]$/, '')])
      .map((form) => form.split(OMISSION).map(plain).filter(Boolean))
      .find((parts) => parts.every((part) => text.includes(part)));
  });
  if (rows.includes(undefined)) return [];
  const [opening] = rows.flatMap((parts) => parts ?? []);
  if (opening === undefined) return [{ from: 1, to: lines.length }];
  const starts: { from: number; to: number }[] = [];
  let [line, end] = [0, 0];
  for (let at = text.indexOf(opening); at >= 0; at = text.indexOf(opening, end)) {
    while (end <= at) end += squeezed[line++]?.length ?? 0;
    let [to, reach] = [line, end];
    while (reach < at + opening.length) reach += squeezed[to++]?.length ?? 0;
    starts.push({ from: line, to });
  }
  return starts;
}

/** `GET /users` names a route, and `login` the function around the line. Their words must still be there. */
function isNamed({ text, isVerbatim }: Quote, lines: readonly string[], first: number, last: number): boolean {
  if (isVerbatim) return false;
  const tokensOf = (words: string): string[] => words.toLowerCase().match(TOKEN) ?? [];
  const isName = /^[A-Za-z_$][\w$.:#]*(?:\(\))?$/.test(text);
  const held = tokensOf((isName ? lines : lines.slice(first - 1, last)).join('\n'));
  const wanted = tokensOf(text).filter((word) => !/^(?:get|post|put|patch|delete)$/.test(word));
  if (isName) return held.includes(wanted.at(-1) ?? '') || wanted.length === 0;
  let at = 0;
  return wanted.every((word) => {
    at = held.indexOf(word, at) + 1;
    return at > 0;
  });
}
