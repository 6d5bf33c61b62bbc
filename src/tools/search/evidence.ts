import { glossedShare, glossesOf } from './glossary.js';
import type { LexicalIndex } from './lexical.js';
import { wordsOf } from './words.js';

/** What a query's words say of each tool. */
export interface WordEvidence {
  /** From its own words, the glossary's and those of its translation. Zero where nothing matches. */
  scores: Float32Array;
  /** From the glossary's alone. */
  glossed: Float32Array;
  /** How much of the query the tools use, and how much of it the glossary knows. Each is from 0 to 1. */
  familiarity: number;
  glossedShare: number;
}

/** Beside a word that was said, which counts as 1. */
const IMPLIED_WEIGHT = 0.5;

export function wordEvidence(index: LexicalIndex, query: string, translation: string = query): WordEvidence {
  const scores = index.scores(query);
  const add = (implied: Float32Array): void => {
    for (let tool = 0; tool < scores.length; tool++)
      scores[tool] = (scores[tool] ?? 0) + IMPLIED_WEIGHT * (implied[tool] ?? 0);
  };
  const glossed = index.glossScores(query);
  add(glossed);
  let familiarity = index.familiarity(query);
  if (translation !== query) {
    const counted = new Set([...wordsOf(query), ...glossesOf(query).flatMap(({ terms }) => terms)]);
    add(
      index.scores(
        wordsOf(translation)
          .filter((word) => !counted.has(word))
          .join(' '),
      ),
    );
    familiarity = Math.max(familiarity, index.familiarity(translation));
  }
  return { scores, glossed, familiarity, glossedShare: glossedShare(query) };
}
