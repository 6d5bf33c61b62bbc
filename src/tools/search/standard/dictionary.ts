// CC-CEDICT, cut down to the usual English for each Chinese word.

export type Dictionary = ReadonlyMap<string, string>;
/** As the package `cc-cedict` lists it. */
export type Entry = [traditional: string, simplified: string, pinyin: string, senses: string | string[], ...unknown[]];

const SENSES_KEPT = 2;
const MAX_SENSE_WORDS = 4;
const NO_MEANING = /^(?:surname|classifier|CL:|see |used |abbr\.)|variant of|particle|\p{sc=Han}/u;

/** One line a word, in both scripts: the word, a tab, and its English. */
export function writeDictionary(entries: readonly Entry[]): string {
  const best = new Map<string, { english: string; rank: number }>();
  for (const [traditional, simplified, pinyin, written] of entries) {
    const senses = [written].flat();
    const english = shortened(senses);
    // Of a word's readings, the one with the most senses is the likeliest, and a proper name the least likely.
    const rank = /^[A-Z]/.test(pinyin) ? 0 : senses.length;
    for (const word of english === '' ? [] : [traditional, simplified]) {
      if (rank > (best.get(word)?.rank ?? -1)) best.set(word, { english, rank });
    }
  }
  return Array.from(best, ([word, { english }]) => `${word}\t${english}`).join('\n');
}

export function readDictionary(text: string): Dictionary {
  return new Map(text.split('\n').map((line) => line.split('\t') as [string, string]));
}

function shortened(senses: readonly string[]): string {
  const technical = senses.filter((sense) => sense.includes('(computing)'));
  const plain = (technical.length > 0 ? technical : senses)
    .flatMap((sense) => sense.replace(/\([^)]*\)/g, '').split(';'))
    .map(
      (sense) =>
        sense
          .split(',')[0]
          ?.replace(/^\s*to |\b(?:sth|sb)\b/g, '')
          .trim() ?? '',
    )
    .filter((sense) => sense !== '' && !NO_MEANING.test(sense) && sense.split(' ').length <= MAX_SENSE_WORDS);
  return [...new Set(plain.slice(0, SENSES_KEPT).join(' ').split(/\s+/))].join(' ');
}
