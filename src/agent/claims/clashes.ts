// The contradictions that code can be sure of: the same words with another number, or with and without a "not".
import { type Term, termsOf } from './terms.js';
import { NEGATORS } from './vocabulary.js';

/** How many words beside a number say what it counts. */
const FRAME = 2;

/** What the statement and the sentence disagree on, if they do. A paraphrase is never a clash. */
export function clashOf(statement: string, sentence: string): string | undefined {
  const [claimed, recorded] = [contentOf(statement), contentOf(sentence)];
  const stated = (terms: Term[]): string => keysOf(terms.filter(({ word }) => !NEGATORS.has(word)));
  const negations = (terms: Term[]): number => terms.filter(({ word }) => NEGATORS.has(word)).length;
  if (stated(claimed) === stated(recorded) && negations(claimed) + negations(recorded) === 1)
    return 'The history has the same words, and only one of the two is negated.';
  if (negations(claimed) !== negations(recorded)) return undefined;
  const others = framesOf(recorded);
  for (const { frame, number, next } of framesOf(claimed)) {
    // The next word may be a unit, and 120 seconds are 2 minutes.
    const rivals = others.filter((other) => other.frame === frame && (!next || !other.next || other.next === next));
    const isKnown = others.some((other) => isFormOf(number, other.number));
    if (rivals.length === 1 && !isKnown) return `The summary has ${number} where the history has ${rivals[0]?.number}.`;
  }
  return undefined;
}

/** 2.39 stands for the version 2.39.5, and 3.5 for 3.47 or 3.50. */
export function isFormOf(number: string, recorded: string): boolean {
  if (`${recorded}.`.startsWith(`${number}.`)) return true;
  const [, decimals = ''] = number.split('.');
  return (
    /^-?\d{1,12}\.\d+$/.test(recorded) && decimals.length < 10 && Number(recorded).toFixed(decimals.length) === number
  );
}

function contentOf(text: string): Term[] {
  return termsOf(text).filter(({ kind }) => kind !== 'function');
}

function keysOf(terms: readonly Term[]): string {
  return terms.map(({ key }) => key).join(' ');
}

/** Each number, with each run of words that it stands in: "exit code _", "ran _ tests", "_ tests failed". */
function framesOf(terms: readonly Term[]): { frame: string; number: string; next?: string }[] {
  return terms.flatMap(({ kind, key }, at) => {
    if (kind !== 'number') return [];
    return Array.from({ length: FRAME + 1 }, (_, before) => [
      terms.slice(Math.max(0, at - before), at),
      terms.slice(at + 1, at + 1 + FRAME - before),
    ])
      .filter((sides) => sides.flat().filter((term) => term.kind !== 'number').length === FRAME)
      .map((sides) => ({ frame: sides.map(keysOf).join(' _ '), number: key, next: terms[at + 1]?.key }));
  });
}
