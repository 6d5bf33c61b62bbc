import { stemmer } from 'stemmer';
import { MAX_QUERY_LENGTH } from '../limits.js';
import type { Fields } from './fields.js';
import { glossesOf } from './glossary.js';
import { Spelling } from './spelling.js';
import { isUnspaced, wordsOf } from './words.js';

const FIELD_WEIGHTS: Record<keyof Fields, number> = { name: 2, domain: 1, description: 1, parameters: 0.5 };
const SATURATION = 1.5;
const LENGTH_EFFECT = 0.6;
/** A word that no tool uses is often just a rare word, so its correction is weaker evidence than a match. */
const CORRECTION_WEIGHT = 0.4;
/** One Chinese character says less than a pair. */
const CHARACTER_WEIGHT = 0.3;

interface Postings {
  tools: number[];
  frequencies: number[];
}

/** BM25F: each field's term counts are weighted and normalised by that field's length, then saturated together. */
export class LexicalIndex {
  private readonly postings = new Map<string, Postings>();
  private readonly postingsByWord = new Map<string, Postings>();
  private readonly spelling: Spelling;
  private readonly size: number;

  constructor(tools: readonly Fields[]) {
    this.size = tools.length;
    const fields = (Object.keys(FIELD_WEIGHTS) as (keyof Fields)[]).map((field) => {
      const texts = tools.map((tool) => wordsOf(tool[field]).map((word) => this.postingsFor(word)));
      const lengths = texts.map((text) => text.length).filter((length) => length > 0);
      const meanLength = lengths.reduce((sum, length) => sum + length, 0) / lengths.length;
      return { texts, meanLength, weight: FIELD_WEIGHTS[field] };
    });
    for (let tool = 0; tool < this.size; tool++) {
      for (const { texts, meanLength, weight } of fields) {
        const text = texts[tool] ?? [];
        const share = weight / (1 - LENGTH_EFFECT + (LENGTH_EFFECT * text.length) / meanLength);
        for (const postings of text) {
          const earlier = postings.tools.at(-1) === tool ? postings.frequencies.pop() : undefined;
          if (earlier === undefined) postings.tools.push(tool);
          postings.frequencies.push((earlier ?? 0) + share);
        }
      }
    }
    this.spelling = new Spelling(this.postingsByWord.keys());
  }

  /** One score for each tool, zero where nothing matches. */
  scores(query: string): Float32Array {
    const scores = new Float32Array(this.size);
    for (const [postings, weight] of this.termsOf(query)) {
      this.eachScore(postings, (tool, score) => {
        scores[tool] = (scores[tool] ?? 0) + weight * score;
      });
    }
    return scores;
  }

  /** The same for the glossary's words. Those of one meaning are alternatives, so only the best of them counts. */
  glossScores(query: string): Float32Array {
    const scores = new Float32Array(this.size);
    const said = new Set(wordsOf(query.slice(0, MAX_QUERY_LENGTH)).map((word) => stemmer(word)));
    for (const terms of new Set(glossesOf(query.slice(0, MAX_QUERY_LENGTH)).map(({ terms }) => terms))) {
      const best = new Map<number, number>();
      const counted = new Map<number, number>();
      for (const stem of terms.map((term) => stemmer(term))) {
        const postings = this.postings.get(stem);
        const into = said.has(stem) ? counted : best;
        if (postings) this.eachScore(postings, (tool, score) => into.set(tool, Math.max(score, into.get(tool) ?? 0)));
      }
      for (const [tool, score] of best)
        scores[tool] = (scores[tool] ?? 0) + Math.max(0, score - (counted.get(tool) ?? 0));
    }
    return scores;
  }

  /** The share of the query's words that any tool uses. It is near zero for a query in another language. */
  familiarity(query: string): number {
    const words = wordsOf(query.slice(0, MAX_QUERY_LENGTH));
    return words.filter((word) => this.postings.has(stemmer(word))).length / Math.max(1, words.length);
  }

  private eachScore({ tools, frequencies }: Postings, take: (tool: number, score: number) => void): void {
    const rarity = Math.log(1 + (this.size - tools.length + 0.5) / (tools.length + 0.5));
    for (let index = 0; index < tools.length; index++) {
      const frequency = frequencies[index] ?? 0;
      take(tools[index] ?? 0, (rarity * frequency * (SATURATION + 1)) / (frequency + SATURATION));
    }
  }

  private termsOf(query: string): Map<Postings, number> {
    const terms = new Map<Postings, number>();
    const add = (postings: Postings | undefined, weight: number): void => {
      if (postings) terms.set(postings, Math.max(weight, terms.get(postings) ?? 0));
    };
    for (const word of new Set(wordsOf(query.slice(0, MAX_QUERY_LENGTH)))) {
      const known = this.postings.get(stemmer(word));
      add(known, word.length === 1 && isUnspaced(word) ? CHARACTER_WEIGHT : 1);
      if (known) continue;
      for (const correction of this.spelling.corrections(word))
        add(this.postingsByWord.get(correction), CORRECTION_WEIGHT);
    }
    return terms;
  }

  private postingsFor(word: string): Postings {
    let postings = this.postingsByWord.get(word);
    if (!postings) {
      const stem = stemmer(word);
      postings = this.postings.get(stem) ?? { tools: [], frequencies: [] };
      this.postings.set(stem, postings);
      this.postingsByWord.set(word, postings);
    }
    return postings;
  }
}
