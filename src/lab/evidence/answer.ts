// Whether an agent's final answer does its task.
import type { Bundle } from '../materials/schema.js';
import { plain } from './words.js';

/** Their random digits may spell an expected number. */
const TRIAL_VALUES = /rq-[0-9a-f]{12}|(?:pb[stw]_|sha256:|run_id=)[0-9a-f]+/g;

/** `64` is not found in `640`, `1.64` or `64.5`. */
function holdsPhrase(text: string, phrase: string): boolean {
  for (let at = text.indexOf(phrase); at >= 0; at = text.indexOf(phrase, at + 1)) {
    const longerBefore = /^\d/.test(phrase) && /\d[.,]?$/.test(text.slice(Math.max(0, at - 2), at));
    const after = text.slice(at + phrase.length, at + phrase.length + 4).replace(/^\.00?(?!\d)/, '');
    if (!longerBefore && !(/\d$/.test(phrase) && /^[.,]?\d/.test(after))) return true;
  }
  return false;
}

/** Whether a plain text holds any phrase of the answer. */
export function holdsAnswerPart(bundle: Bundle, text: string): boolean {
  return bundle.scenario.answer.flat().some((phrase) => holdsPhrase(text, plain(phrase)));
}

/** Unknown where the scenario names no answer. */
export function isComplete(bundle: Bundle, answer: string): boolean | undefined {
  const expected = bundle.scenario.answer;
  if (expected.length === 0) return undefined;
  const text = plain(answer).replace(TRIAL_VALUES, ' ');
  return expected.every((entry) => [entry].flat().some((phrase) => holdsPhrase(text, plain(phrase))));
}
