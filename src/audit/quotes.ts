import type { Snapshot } from '../code/files/snapshot.js';
import type { Hop } from '../code/results.js';
import { MASK, redactText } from '../core/redact.js';
import type { Evidence } from './finding.js';
import { MAX_QUOTE_CHARACTERS } from './limits.js';

/** How a masked line is quoted. Nothing is added to it, so a quote can be searched for in its file. */
export function quoteOf(line: string): string {
  const quote = line.trim();
  return quote.length <= MAX_QUOTE_CHARACTERS
    ? quote
    : quote.slice(0, MAX_QUOTE_CHARACTERS).replace(/[\ud800-\udbff]$/, '');
}

/** For a line in which another scanner saw a secret, at a place that we do not know: only a leading name stays. */
export function concealed(quote: string): string {
  return `${/^[A-Za-z_$"'][A-Za-z_$"'. -]{0,40}[=:] ?(?=[ "'\w])/.exec(quote)?.[0] ?? ''}${MASK}`;
}

/** Whether the masked line still is what the quote says. */
export function quoteHolds(quote: string, line: string): boolean {
  const current = quoteOf(line);
  return quote === current || (quote.endsWith(MASK) && current !== '' && quote === concealed(current));
}

/** A hop that names no real line gets an empty quote, and Verification rejects it. */
export function evidenceFor(snapshot: Snapshot, { file, line, note }: Hop): Evidence {
  return { file, line, quote: quoteOf(snapshot.lines(file)?.[line - 1] ?? ''), note: redactText(note) };
}
