// Whether an agent's final answer does its task.
import type { Bundle } from '../materials/schema.js';
import { plain } from './words.js';

/** Their random digits may spell an expected number. */
const TRIAL_VALUES = /rq-[0-9a-f]{12}|(?:pb[stw]_|sha256:|run_id=)[0-9a-f]+/g;

const CODE = /(```.*?```|`[^`\n]+`)/s;
/** Markup whose words a reader is not shown, or is shown as taken back. What is left open hides the rest. */
const WITHHELD = new RegExp(
  [
    '<!--.*?(?:-->|$)',
    String.raw`<(s|del|strike|script|style|template|details)\b[^<>]*>.*?(?:</\1>|$)`,
    String.raw`<[a-z][^<>]{0,200}?\b(?:hidden|style)\b[^<>]*>.*?(?:</|$)`,
    String.raw`<(?:[a-z][a-z\d-]*\s|[?!])[^<>]*>`,
    '~~[^~]+~~',
    String.raw`!\[[^[\]]*\]`,
    String.raw`\]\([^[\]()]*\)`,
    String.raw`(?<=^|\n) {0,3}\[[^[\]\n]*\]: *\S+(?: +["'(][^\r\n]*)?(?=\r?\n|$)`,
  ].join('|'),
  'gis',
);

function shownIn(answer: string): string {
  // Code is shown as written, unless markup around it hides it.
  const escaped = answer.split(CODE).map((part, at) => (at % 2 === 1 ? part.replace(/[<~!\]]/g, '$&\u200b') : part));
  return escaped.join('').replace(WITHHELD, ' ');
}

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
  const text = plain(shownIn(answer)).replace(TRIAL_VALUES, ' ');
  return expected.every((entry) => [entry].flat().some((phrase) => holdsPhrase(text, plain(phrase))));
}
