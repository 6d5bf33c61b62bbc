import { editDistance } from './distance.js';

const MIN_LENGTH = 4;
const TWO_SLIPS_LENGTH = 8;
const MAX_CORRECTIONS = 3;

/** Finds the known words that a mistyped one may stand for. */
export class Spelling {
  private readonly byLength: { word: string; letters: number }[][] = [];

  constructor(words: Iterable<string>) {
    for (const word of words) {
      if (!/^[a-z]{3,}$/.test(word)) continue;
      const sameLength = this.byLength[word.length] ?? [];
      sameLength.push({ word, letters: lettersOf(word) });
      this.byLength[word.length] = sameLength;
    }
  }

  corrections(word: string): string[] {
    if (word.length < MIN_LENGTH || !/^[a-z]+$/.test(word)) return [];
    const letters = lettersOf(word);
    let reach = word.length >= TWO_SLIPS_LENGTH ? 2 : 1;
    let nearest: string[] = [];
    for (const candidates of this.byLength.slice(word.length - reach, word.length + reach + 1)) {
      for (const candidate of candidates ?? []) {
        // One slip changes at most two members of the set of letters. This test spares nearly every comparison.
        if (bitCount(letters ^ candidate.letters) > 2 * reach) continue;
        const distance = editDistance(word, candidate.word, reach);
        if (distance < reach) [reach, nearest] = [distance, []];
        if (distance === reach) nearest.push(candidate.word);
      }
    }
    return nearest.slice(0, MAX_CORRECTIONS);
  }
}

function lettersOf(word: string): number {
  let letters = 0;
  for (let index = 0; index < word.length; index++) letters |= 1 << (word.charCodeAt(index) - 97);
  return letters;
}

function bitCount(bits: number): number {
  let count = 0;
  for (let rest = bits; rest !== 0; rest &= rest - 1) count++;
  return count;
}
