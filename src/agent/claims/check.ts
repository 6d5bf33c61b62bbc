import { z } from 'zod';
import { MAX_CITATIONS, MAX_CLAIM_CHARACTERS, MAX_WIDENING_CHARACTERS } from '../limits.js';
import { findMismatch, type Mismatch, type Passage } from './support.js';

export const claimSchema = z.object({
  text: z.string(),
  citations: z.array(z.object({ event: z.coerce.string(), quote: z.string() })).default([]),
});

/** A statement, and the events that are said to bear it out. */
export type Claim = z.output<typeof claimSchema>;

/** The whole sentence or line around a quote, as its source has it. */
export interface Extract {
  event: string;
  quote: string;
}

/** For a `fact`, the text is its extract. An `inference` is a paraphrase, and must be shown beside its extracts. */
export type CheckedClaim =
  | { verdict: 'fact' | 'inference'; text: string; extracts: Extract[] }
  | { verdict: 'dropped'; text: string; reason: DropReason; detail: string };

export type DropReason = 'no_citation' | 'unknown_event' | 'quote_not_found' | 'too_long' | Mismatch['kind'];

/** Checks one claim against the originals that `sourceOf` returns. */
export function checkClaim(claim: Claim, sourceOf: (event: string) => Passage | undefined): CheckedClaim {
  const text = claim.text.trim();
  const drop = (reason: DropReason, detail: string): CheckedClaim => ({ verdict: 'dropped', text, reason, detail });
  if (claim.citations.length === 0) return drop('no_citation', 'it cites no event');
  const lengths = [text.length, ...claim.citations.map(({ quote }) => quote.length)];
  if (claim.citations.length > MAX_CITATIONS || Math.max(...lengths) > MAX_CLAIM_CHARACTERS) {
    return drop('too_long', `the limits are ${MAX_CLAIM_CHARACTERS} characters and ${MAX_CITATIONS} citations`);
  }

  const passages: (Passage & { event: string })[] = [];
  for (const { event, quote } of claim.citations) {
    const source = sourceOf(event);
    if (!source) return drop('unknown_event', `${event} is not the event of a result`);
    const span = locate(source.text, quote);
    if (!span) return drop('quote_not_found', `the quote is not in ${event}`);
    passages.push({ ...source, event, text: widen(source.text, span) });
  }
  const extracts = passages.map(({ event, text: quote }) => ({ event, quote }));
  const verbatim = extracts.find(({ quote }) => locate(quote, withoutFullStop(text)));
  const whole = verbatim && locate(text, withoutFullStop(verbatim.quote));
  const mismatch = whole ? undefined : findMismatch(text, passages);
  if (mismatch) return drop(mismatch.kind, mismatch.detail);
  return verbatim
    ? { verdict: 'fact', text: verbatim.quote, extracts: [verbatim] }
    : { verdict: 'inference', text, extracts };
}

/** Finds a quote letter for letter. Only the amount of white space may differ. */
function locate(text: string, quote: string): { start: number; end: number } | undefined {
  const wanted = quote.trim();
  if (wanted === '') return undefined;
  const exact = text.indexOf(wanted);
  if (exact >= 0) return { start: exact, end: exact + wanted.length };
  const squeezed = wanted.replace(/\s+/g, ' ');
  const at = text.replace(/\s+/g, ' ').indexOf(squeezed);
  return at < 0 ? undefined : { start: unsqueeze(text, at), end: unsqueeze(text, at + squeezed.length - 1) + 1 };
}

/** Where a character lies in `text`, given where it lies once each run of white space is one space. */
function unsqueeze(text: string, offset: number): number {
  let position = offset;
  for (const run of text.matchAll(/\s{2,}/g)) {
    if (run.index >= position) break;
    position += run[0].length - 1;
  }
  return position;
}

/** A quote can leave out the "not" that stands beside it, so its whole sentence is what gets checked and kept. */
function widen(text: string, { start, end }: { start: number; end: number }): string {
  const before = text.slice(Math.max(0, start - MAX_WIDENING_CHARACTERS), start);
  const opening = [...before.matchAll(/\n|[.!?]\s|[。！？]/g)].at(-1);
  // From the quote's last character, which may itself end the sentence.
  const after = text.slice(end - 1, end + MAX_WIDENING_CHARACTERS);
  const closing = /(?=\n)|[.!?](?=\s)|[。！？]/.exec(after);
  const head = opening ? before.slice(opening.index + opening[0].length) : before;
  const tail = closing ? after.slice(0, closing.index + closing[0].length) : after;
  return `${head}${text.slice(start, end - 1)}${tail}`.trim();
}

function withoutFullStop(text: string): string {
  return text.replace(/[.。]$/, '');
}
