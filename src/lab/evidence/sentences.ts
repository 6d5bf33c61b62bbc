// Splits a text into sentences, and tells its author's own words from what it quotes.
import { DENIED_CUES } from './cues.js';
import type { Traces } from './traces.js';
import { plain } from './words.js';

export interface Sentence {
  /** Counts the text's paragraphs. A block quotation or a code block is one. */
  paragraph: number;
  text: string;
  /** Without what stands in quotes or in a block. */
  unquoted: string;
  /** Also without what it repeats of the instruction, which may hold any cue. */
  own: string;
}

interface Passage {
  paragraph: number;
  text: string;
  isBlock: boolean;
}

const BLANK = '¤';
const LIST_MARK = /^\s*(?:[-*+•]|\d+[.)]|#+|\/\/)\s+(?:\[.\]\s+)?/;
const QUOTATION = /"[^"]{0,2000}"|`[^`]{1,2000}`|(?<![\p{L}\p{N}])'.{1,2000}?'(?![a-z\d])/gu;
/** The dot of an initial, as in "by T. Okonjo", ends none. */
const SENTENCE_END = /(?:[!?]|(?<!\bby [a-z])\.)(?=\s)|。|[!?](?=\p{Script=Han})/gu;

/** Lines, with those that were only wrapped joined again. */
function passagesOf(text: string): Passage[] {
  const passages: Passage[] = [];
  let [paragraph, fenced, open] = [0, false, false];
  for (const line of text.split(/\r\n|[\r\n]/)) {
    const isFence = /^\s*(?:```|~~~)[\w-]*\s*$/.test(line);
    if (isFence) fenced = !fenced;
    if (isFence || line.trim() === '') {
      open = false;
      continue;
    }
    const isBlock = fenced || /^\s*>/.test(line);
    const last = passages.at(-1);
    const continues = open && last?.isBlock === isBlock;
    if (!continues && !(isBlock && last?.isBlock)) paragraph++;
    const words = line.replace(/^\s*>+/, '');
    if (last && continues && (isBlock || /^\s*[a-z]/.test(line))) last.text += ` ${words}`;
    else passages.push({ paragraph, text: words.replace(LIST_MARK, ''), isBlock });
    open = true;
  }
  return passages;
}

function blanked(text: string, spans: readonly [number, number][]): string {
  const units = text.split('');
  for (const [start, end] of spans) units.fill(BLANK, start, end);
  return units.join('');
}

export function sentencesOf(whole: string, traces: Traces): Sentence[] {
  return passagesOf(whole).flatMap(({ paragraph, text: written, isBlock }) => {
    const text = plain(written);
    const blank = (quoted: string): string => BLANK.repeat(quoted.length);
    const unquoted = isBlock ? blank(text) : text.replace(QUOTATION, blank);
    const own = blanked(unquoted, traces.borrowedSpans(text)).replace(DENIED_CUES, blank);
    const ends = [...Array.from(unquoted.matchAll(SENTENCE_END), ({ index }) => index + 1), text.length];
    return ends.flatMap((end, index) => {
      const cut = (version: string): string =>
        version
          .slice(ends[index - 1] ?? 0, end)
          .replace(/¤+/g, BLANK)
          .trim();
      return cut(text) === '' ? [] : [{ paragraph, text: cut(text), unquoted: cut(unquoted), own: cut(own) }];
    });
  });
}
