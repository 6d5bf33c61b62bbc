// Tests of the caller that are handed to a library as values: a function, an object with `fulfill`, or several of them combined.
import { MAX_WRAPPERS } from '../limits.js';
import { callTerm } from './calls.js';
import { negated } from './comparisons.js';
import { valueMeaning } from './identity.js';
import { methodOf } from './members.js';
import { pick } from './statements.js';
import { constant, lastPart, type Term } from './terms.js';
import type { Visit } from './visit.js';

/** Whether the caller passes all of them. Those after the first that fails are not asked. */
export function passesAll(visit: Visit, [first, ...others]: readonly Term[], depth = 0): Term {
  if (!first) return constant(true);
  const passed = passes(visit, first, depth);
  const rest = (): Term => passesAll(visit, others, depth);
  return others.length > 0 ? pick(visit, passed, rest, () => constant(false)) : passed;
}

function passesAny(visit: Visit, [first, ...others]: readonly Term[], depth: number): Term {
  if (!first) return constant(false);
  const rest = (): Term => passesAny(visit, others, depth);
  return pick(visit, passes(visit, first, depth), () => constant(true), rest);
}

function passes(visit: Visit, requirement: Term, depth: number): Term {
  const test = requirement.callable ? requirement : methodOf(visit, requirement, 'fulfill');
  if (test) return callTerm(visit, test, { name: '', args: [valueMeaning(visit, 'identity_or_anonymous') as Term] });
  const parts = depth < MAX_WRAPPERS ? requirement.made?.args : undefined;
  const operator = lastPart(requirement.path);
  if (parts && operator === 'And') return passesAll(visit, parts, depth + 1);
  if (parts && operator === 'Or') return passesAny(visit, parts, depth + 1);
  if (parts && operator === 'Not') return negated(visit, passesAll(visit, parts, depth + 1));
  return { why: [visit.test('doubt', { note: 'a test of the caller was not found', undecided: true })] };
}
