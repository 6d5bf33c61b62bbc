const STOP_WORDS = new Set(
  `a about also am an and any are as at be been being but by can could d did do does for from had has have he hello her
  hey hi him his how i if in into is it its just kindly let like ll m may me might much must my need of on or our please
  re really s shall she should so some such t than thank thanks that the their them then there these they this those to
  us ve very want was we were what when where which while who why will with would you your`.split(/\s+/),
);

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`;
const RUNS = new RegExp(String.raw`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`, 'gu');
const IDENTIFIER_PARTS = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;
const UNSPACED_START = new RegExp(`^[${UNSPACED}]`, 'u');
const MAX_WORD_LENGTH = 40;

/**
 * Lower-case words, without stop words. `getHTTPStatus` gives its parts and itself, so that `GitHub` and `github` meet.
 * A script written without spaces gives each character and each pair of neighbours.
 */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const [run, unspaced] of text.normalize('NFKC').matchAll(RUNS)) {
    if (unspaced) {
      let previous = '';
      for (const character of unspaced) {
        words.push(character);
        if (previous) words.push(previous + character);
        previous = character;
      }
      continue;
    }
    const plain = /^\w+$/.test(run) ? run : run.normalize('NFD').replace(/[\u0300-\u036f]/g, '');
    const parts = /^\w+$/.test(plain) ? (plain.match(IDENTIFIER_PARTS) ?? []) : [];
    for (const part of parts.length > 1 ? [...parts, plain] : [plain]) {
      const word = part.toLowerCase();
      if (word.length <= MAX_WORD_LENGTH && !STOP_WORDS.has(word)) words.push(word);
    }
  }
  return words;
}

export function isUnspaced(word: string): boolean {
  return UNSPACED_START.test(word);
}
