import type { WordEvidence } from './evidence.js';

const VECTOR_WEIGHT = 0.65;
/** For a query that is all in the glossary. A small model knows little of what people call a commit or a tab. */
const GLOSSARY_WEIGHT = 0.3;
/** Lexical scores have their full weight where the tools use this share of the query's words. */
const FAMILIAR_SHARE = 2 / 3;
/** Where nearly every score is zero, one chance match would otherwise stand dozens of deviations out. */
const MIN_LEXICAL_DEVIATION = 1;

/**
 * Adds the scores, each measured in standard deviations from its own mean. Unlike fusion by rank, this keeps the
 * margins: where a model cannot read the query's language no tool stands out, and the lexical leader stays ahead.
 * Where the tools are in another language than the query, `familiarity` is low and the vectors decide.
 */
export function fuse(
  { scores, glossed, familiarity, glossedShare }: WordEvidence,
  similarity: Float32Array,
): Float32Array {
  const glossary = standardised(glossed, MIN_LEXICAL_DEVIATION);
  const [words, meaning] = [standardised(scores, MIN_LEXICAL_DEVIATION), standardised(similarity, Number.EPSILON)];
  const lexicalWeight = (1 - VECTOR_WEIGHT) * Math.min(1, familiarity / FAMILIAR_SHARE);
  return words.map(
    (score, index) =>
      lexicalWeight * score +
      VECTOR_WEIGHT * (meaning[index] ?? 0) +
      GLOSSARY_WEIGHT * glossedShare * (glossary[index] ?? 0),
  );
}

function standardised(scores: Float32Array, minDeviation: number): Float32Array {
  const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length;
  const deviation = Math.sqrt(scores.reduce((sum, score) => sum + (score - mean) ** 2, 0) / scores.length);
  return scores.map((score) => (score - mean) / Math.max(deviation, minDeviation));
}

/** The positions of the highest scores above `floor`, best first. Ties keep their order. */
export function best(scores: Float32Array, limit: number, floor: number): number[] {
  const leaders: number[] = [];
  let threshold = floor;
  for (let index = 0; index < scores.length; index++) {
    const score = scores[index] ?? floor;
    if (score <= threshold) continue;
    leaders.splice(leaders.findLastIndex((leader) => (scores[leader] ?? floor) >= score) + 1, 0, index);
    if (leaders.length > limit) leaders.pop();
    if (leaders.length === limit) threshold = scores[leaders.at(-1) ?? 0] ?? floor;
  }
  return leaders;
}
