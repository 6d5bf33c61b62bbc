import { opposes } from './support.js';
import { type Term, termsOf } from './terms.js';
import { BAD_STATES, GOOD_STATES, NEGATORS } from './vocabulary.js';

/** Whether two short statements say the same but for their polarity, or but for the number or path that ends them. */
export function disagree(left: string, right: string): boolean {
  const [first, second] = [split(left), split(right)];
  if (first.subject === '' || first.subject !== second.subject) return false;
  const differs = first.value !== undefined && second.value !== undefined && first.value !== second.value;
  return differs ? first.states === second.states : opposes(left, { text: right });
}

function split(statement: string): { subject: string; states: string; value?: string } {
  const isState = ({ word }: Term): boolean => NEGATORS.has(word) || BAD_STATES.has(word) || GOOD_STATES.has(word);
  const keysOf = (terms: Term[]): string =>
    terms
      .map(({ key }) => key)
      .sort()
      .join(' ');
  const terms = termsOf(statement).filter(({ kind }) => kind !== 'function');
  const last = terms.at(-1);
  const value = last?.kind === 'number' || last?.kind === 'path' ? terms.pop()?.key : undefined;
  return { subject: keysOf(terms.filter((term) => !isState(term))), states: keysOf(terms.filter(isState)), value };
}
