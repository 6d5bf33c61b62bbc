// For statements that cite nothing, such as another agent's summary: find the sentence that each is about, then check.
import { MAX_CLAIM_CHARACTERS } from '../limits.js';
import { clashOf } from './clashes.js';
import { findMismatch, type Passage, sentencesOf } from './support.js';
import { isAnchor, type Term, termsOf } from './terms.js';

export interface Original extends Passage {
  /** The caller's name for where the text came from. */
  event: string;
}

/**
 * `contradicted`: one sentence clashes with it and none bears it out. `unsupported`: none bears it out, which
 * a true statement that joins several sentences can also be.
 */
export interface UncitedVerdict {
  text: string;
  verdict: 'supported' | 'contradicted' | 'unsupported';
  /** For a contradiction: what differs. */
  clash?: string;
  /** Terms of the statement that no original has anywhere. */
  unseen: { kind: Term['kind']; word: string }[];
  nearest?: { event: string; quote: string };
}

const CANDIDATES = 5;

/** Checks each sentence of `summary` against the originals. Time grows with their length, not with the product. */
export function checkUncited(summary: string, originals: readonly Original[]): UncitedVerdict[] {
  const statements = sentencesOf(summary).map((sentence) => {
    const text = sentence.replace(/^(?:[-*•#>]+|\d{1,3}[.)])\s*/, '').slice(0, MAX_CLAIM_CHARACTERS);
    return { text, terms: termsOf(text).filter(({ kind }) => kind !== 'function') };
  });
  const index = new Map(statements.flatMap(({ terms }) => terms.map(({ key }) => [key, [] as Original[]] as const)));
  for (const original of originals) {
    for (const sentence of new Set(sentencesOf(original.text))) {
      for (let start = 0; start < sentence.length; start += MAX_CLAIM_CHARACTERS) {
        const passage = { ...original, text: sentence.slice(start, start + MAX_CLAIM_CHARACTERS) };
        for (const key of new Set(termsOf(passage.text).flatMap(keysOf))) index.get(key)?.push(passage);
      }
    }
  }
  return statements.filter(({ terms }) => terms.length > 0).map(({ text, terms }) => judge(text, terms, index));
}

function keysOf({ key, kind }: Term): string[] {
  if (kind !== 'path') return [key];
  const parts = key.split('/').slice(-8);
  return [key, ...parts, ...parts.map((_, start) => parts.slice(start).join('/'))];
}

/** A later result with a figure of its own, about some of the same things, may have changed what was true. */
function isOutdated(passage: Original, others: readonly Original[]): boolean {
  const subjects = new Set(
    termsOf(passage.text).flatMap(({ kind, key }) => (kind === 'function' || kind === 'number' ? [] : key)),
  );
  return others.some((other) => {
    const terms = Number(other.event) > Number(passage.event) ? termsOf(other.text) : [];
    return terms.some(({ kind }) => kind === 'number') && terms.some(({ key }) => subjects.has(key));
  });
}

function judge(text: string, terms: readonly Term[], index: ReadonlyMap<string, Original[]>): UncitedVerdict {
  const scores = new Map<Original, number>();
  for (const term of terms) {
    // A rare term says more about which sentence is meant, and of many holders the latest matter most.
    const holders = index.get(term.key) ?? [];
    const weight = (isAnchor(term) ? 3 : 1) / (1 + Math.log(holders.length));
    for (const holder of holders.slice(-200).reverse()) scores.set(holder, (scores.get(holder) ?? 0) + weight);
  }
  const ranked = [...scores].sort((left, right) => right[1] - left[1]).slice(0, CANDIDATES);
  const candidates = ranked.map(([passage]) => passage);
  const unseen = terms
    .filter((term) => isAnchor(term) && index.get(term.key)?.length === 0)
    .map(({ kind, word }) => ({ kind, word }));
  const pointTo = ({ event, text: quote }: Original): UncitedVerdict['nearest'] => ({ event, quote });

  const support = candidates.find((passage) => !findMismatch(text, [passage]));
  if (support) return { text, verdict: 'supported', unseen, nearest: pointTo(support) };
  // Where several sentences clash, the statement may well be their sum.
  // A statement whose numbers all stand in one sentence may well speak of that one.
  const numbers = terms.filter(({ kind }) => kind === 'number');
  const hasSource =
    numbers.length > 0 && candidates.some((passage) => numbers.every(({ key }) => index.get(key)?.includes(passage)));
  const clashing = candidates.flatMap((passage) => {
    const clash = clashOf(text, passage.text);
    return clash && !(hasSource && /\d/.test(clash)) ? [{ clash, nearest: pointTo(passage), passage }] : [];
  });
  const standing = clashing.find(({ passage }) => !isOutdated(passage, candidates));
  if (standing && new Set(clashing.map(({ clash }) => clash)).size === 1)
    return { text, verdict: 'contradicted', unseen, clash: standing.clash, nearest: standing.nearest };
  const subjects = terms.filter(({ kind }) => kind === 'name' || kind === 'path');
  const about = candidates.filter((passage) => subjects.some(({ key }) => index.get(key)?.includes(passage)));
  const [nearest = candidates[0]] = about;
  if (!nearest) return { text, verdict: 'unsupported', unseen };
  return { text, verdict: 'unsupported', unseen, nearest: pointTo(nearest) };
}
