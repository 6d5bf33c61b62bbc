// Whether a passage bears out a statement: its names, numbers, paths and polarity. Words are compared, not meanings.
import { isLooseWord } from './loose-words.js';
import { HAN, holds, isAnchor, type Term, termsOf } from './terms.js';
import { BAD_STATES, GOOD_STATES, HEDGES, NEGATORS, OPPOSITES } from './vocabulary.js';

export interface Mismatch {
  kind: 'name' | 'number' | 'path' | 'polarity' | 'unrelated';
  detail: string;
}

export interface Passage {
  text: string;
  /** What produced the text, such as a tool's name and arguments. A statement may take names from it. */
  label?: string;
  /** The text is that of a failed call. */
  failed?: boolean;
}

interface Clause {
  terms: Term[];
  /** Undefined where the clause has no word for either. */
  positive: boolean | undefined;
  hedged: boolean;
}

/** A clause of the source, which knows how its whole sentence leans. */
interface SourceClause extends Clause {
  sentencePositive: boolean;
}

const OPPOSITE = 'the source says the opposite';
const SENTENCE_BREAK = /\n+|(?<=[.!?])\s+|(?<=[。！？])/;
const CLAUSE_BREAK = /,(?!\d{3}\b)|[;，；]|\s(?:but|and|while|whereas|although|because|so)\s|但是?|而且|并且/i;
/** How many terms after a negator it can cancel a bad state, as in "no known errors". */
const NEGATION_REACH = 3;

export function sentencesOf(text: string): string[] {
  return text.split(SENTENCE_BREAK).flatMap((sentence) => sentence.trim() || []);
}

/** The first way in which the passages fail to bear out the statement, if there is one. */
export function findMismatch(statement: string, passages: readonly Passage[]): Mismatch | undefined {
  const claimed = sentencesOf(statement).flatMap(clausesOf);
  const source = passages.flatMap(sourceClausesOf);
  const labels = passages.flatMap(({ label }) => termsOf(label ?? ''));
  const sourceText = passages.map(({ text }) => text).join('\n');
  const known = [...source.flatMap(({ terms }) => terms), ...labels];
  const terms = claimed.flatMap((clause) => clause.terms).filter(({ kind }) => kind !== 'function');

  // Chinese words about an English source are a translation, which cannot be matched word for word.
  const isFound = (term: Term): boolean =>
    holds(known, term) ||
    (term.kind === 'name' && HAN.test(term.word) && (!HAN.test(sourceText) || sourceText.includes(term.word)));
  const sourceTerms = source.map((clause) => clause.terms);
  const [missing] = claimed.flatMap((clause) =>
    clause.terms.filter((term) => isAnchor(term) && !isFound(term) && !isLooseWord(term, clause.terms, sourceTerms)),
  );
  if (missing) return { kind: missing.kind as Mismatch['kind'], detail: `the source does not have "${missing.word}"` };
  if (!terms.some((term) => holds(known, term)))
    return { kind: 'unrelated', detail: 'it shares no word with its source' };

  for (const clause of claimed) {
    const mismatch = compareClause(clause, source);
    if (mismatch) return mismatch;
  }
  return undefined;
}

/** Whether the passage speaks of what the statement does and leans the other way. Missing terms are left aside. */
export function opposes(statement: string, passage: Passage): boolean {
  const source = sourceClausesOf(passage);
  return clausesOf(statement).some((clause) => compareClause(clause, source)?.detail === OPPOSITE);
}

function compareClause(claim: Clause, source: readonly SourceClause[]): Mismatch | undefined {
  const nearest = nearestClauses(claim, source);
  const agrees = (clause: SourceClause): boolean => (claim.positive ?? true) === leaningOf(clause, claim);
  if (nearest.length === 0) return undefined;
  if (!nearest.some(agrees) || nearest.every((clause) => usesOpposite(claim, clause))) {
    return { kind: 'polarity', detail: OPPOSITE };
  }
  if (
    claim.positive &&
    isUniversal(claim) &&
    nearest.every((clause) => !clause.sentencePositive && !isUniversal(clause))
  ) {
    return { kind: 'polarity', detail: 'the source has exceptions' };
  }
  if (nearest.every((clause) => swapsRoles(claim.terms, clause.terms))) {
    return { kind: 'name', detail: 'the source has the two the other way round' };
  }
  // "Denied while trying to connect" does bear out a failure.
  if (!claim.hedged && claim.positive !== false && nearest.every(({ hedged }) => hedged)) {
    return { kind: 'polarity', detail: 'the source gives it only as a condition, a wish or a guess' };
  }
  const subjects = claim.terms.filter(({ kind }) => kind === 'name' || kind === 'path');
  const about = source.filter(({ terms }) => subjects.some((subject) => holds(terms, subject)));
  for (const term of claim.terms.filter((each) => isAnchor(each) || GOOD_STATES.has(each.word))) {
    // A state is compared only with clauses that have no subject of their own, as in "but verification was skipped".
    const homes = source.filter(({ terms }) => holds(terms, term) && (isAnchor(term) || !terms.some(isAnchor)));
    if (homes.length === 0) continue;
    const stated = homes.filter(({ positive }) => positive !== undefined);
    if (stated.length === homes.length && !stated.some(agrees)) return { kind: 'polarity', detail: OPPOSITE };
    if (term.kind === 'number' && belongsElsewhere(term, claim, about)) {
      return { kind: 'number', detail: `the source gives ${term.word} for something else` };
    }
  }
  return undefined;
}

/** In "tried curl, not found" the first clause is neutral, and takes its leaning from the sentence. */
function leaningOf(clause: SourceClause, claim: Clause): boolean {
  return clause.positive ?? (claim.positive === undefined || clause.sentencePositive);
}

function nearestClauses(claim: Clause, source: readonly SourceClause[]): SourceClause[] {
  const weightOf = ({ kind }: Term): number => ({ function: 0, plain: 1, name: 3, number: 3, path: 3 })[kind];
  const scores = source.map((clause) =>
    claim.terms.reduce((sum, term) => sum + (holds(clause.terms, term) ? weightOf(term) : 0), 0),
  );
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  // A claim that names its subject from the label, or in other words, is still about these clauses.
  if (best === 0 && claim.positive === undefined) return [];
  return source.filter((_, index) => scores[index] === best);
}

/** "git 20" against "git 2.39, node 20": the clauses `about` the claim's subject have a number of their own. */
function belongsElsewhere(number: Term, claim: Clause, about: readonly Clause[]): boolean {
  if (about.some(({ terms }) => holds(terms, number))) return false;
  return about.some(({ terms }) => terms.some((term) => term.kind === 'number' && !holds(claim.terms, term)));
}

function isUniversal({ terms }: Clause): boolean {
  return terms.some(({ word }) => /^(?:all|every|所有|全部|都)$/.test(word));
}

/** "A granted B" against "B granted A": the same words stand between the same two terms, which have changed places. */
function swapsRoles(claim: readonly Term[], source: readonly Term[]): boolean {
  const keysOf = (terms: readonly Term[]): string => ` ${terms.map(({ key }) => key).join(' ')} `;
  const text = keysOf(source);
  return claim.some((first, start) =>
    claim.slice(start + 2, start + 6).some((last, offset) => {
      const between = claim.slice(start + 1, start + 2 + offset);
      if (
        !isAnchor(first) ||
        !isAnchor(last) ||
        between.every(({ word }) => /^(?:is|are|was|or|with|是|和|与)$/.test(word))
      )
        return false;
      return text.includes(keysOf([last, ...between, first])) && !text.includes(keysOf([first, ...between, last]));
    }),
  );
}

function usesOpposite(claim: Clause, source: Clause): boolean {
  const sideOf = ({ terms }: Clause, pair: readonly ReadonlySet<string>[]): string =>
    pair.map((side) => Number(terms.some(({ key }) => side.has(key)))).join('');
  return OPPOSITES.some((pair) => ['1001', '0110'].includes(sideOf(claim, pair) + sideOf(source, pair)));
}

function sourceClausesOf({ text, failed }: Passage): SourceClause[] {
  return sentencesOf(text).flatMap((sentence) => {
    const clauses = clausesOf(sentence);
    const sentencePositive = !failed && clauses.every(({ positive }) => positive !== false);
    return clauses.map((clause) => ({ ...clause, sentencePositive }));
  });
}

function clausesOf(sentence: string): Clause[] {
  return sentence.split(CLAUSE_BREAK).flatMap((text) => {
    const terms = termsOf(text);
    const hedged = terms.some(({ word }) => HEDGES.has(word)) || /[?？]$/.test(sentence);
    return terms.length > 0 ? [{ terms, positive: polarityOf(terms), hedged }] : [];
  });
}

function polarityOf(terms: readonly Term[]): boolean | undefined {
  let positive: boolean | undefined;
  let negatorAt: number | undefined;
  for (const [index, { word, key }] of terms.entries()) {
    // "0 findings" says "no findings".
    if (NEGATORS.has(word) || (key === '0' && /^(?:[a-z]{3,}s|个)$/.test(terms[index + 1]?.word ?? ''))) {
      negatorAt ??= index;
    } else if (BAD_STATES.has(word)) {
      const negated = negatorAt !== undefined && index - negatorAt <= NEGATION_REACH;
      const countedAsNone = [terms[index - 1], terms[index + 1]].some((term) => term?.key === '0');
      if (!negated && !countedAsNone) return false;
      if (negated) negatorAt = undefined;
      positive = true;
    } else if (GOOD_STATES.has(word) || GOOD_STATES.has(key)) {
      positive = true;
    }
  }
  return negatorAt === undefined ? positive : false;
}
