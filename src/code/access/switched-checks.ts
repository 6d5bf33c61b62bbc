// Whether a check of the record's owner holds on every path, or some switch leads around it.
import { keyOf } from './checks.js';
import { MAX_PROBED_CHECKS } from './limits.js';
import type { Check } from './result.js';
import type { Spot } from './visit/terms.js';
import type { Refusal, State } from './visit/visit.js';

/** The look-ups among the caller's own records that the paths to one place have made, by their keys. */
export interface Scopes {
  /** Those of the path with the fewest. */
  fewest: readonly string[];
  /** The same among the paths that also used a store without the caller. Absent where none did. */
  exposed: readonly string[] | undefined;
}

export const NO_SCOPES: Scopes = { fewest: [], exposed: undefined };

export function withScope({ fewest, exposed }: Scopes, key: string): Scopes {
  const added = (keys: readonly string[]): readonly string[] => (keys.includes(key) ? keys : [...keys, key]);
  return { fewest: added(fewest), exposed: exposed && added(exposed) };
}

export function withUnscopedUse({ fewest }: Scopes): Scopes {
  return { fewest, exposed: fewest };
}

/** A path that ends in an error gives nothing away. */
export function scopesOfBoth(left: State, right: State): Scopes {
  if (left.scopes === right.scopes || (right.halt && !left.halt)) return left.scopes;
  if (left.halt && !right.halt) return right.scopes;
  const [first, second] = [left.scopes, right.scopes];
  const shorter = (one: readonly string[], other = one): readonly string[] => (other.length < one.length ? other : one);
  return {
    fewest: shorter(first.fewest, second.fewest),
    exposed: first.exposed ? shorter(first.exposed, second.exposed) : second.exposed,
  };
}

/** Marks the scoped look-ups that some path to the handler's end does without. */
export function withSkippedScopes(checks: ReadonlyMap<string, Check>, scopes: Scopes | undefined): Check[] {
  return [...checks].map(([key, check]) =>
    check.kind !== 'question' && scopes?.exposed?.includes(key) === false ? { ...check, isSwitchable: true } : check,
  );
}

/** The refusals whose comparison with the owner a member may fail, and get through all the same. */
export function skippedComparisons<Each extends Refusal>(
  refusals: readonly Each[],
  getsPast: (comparison: Spot) => boolean,
): Each[] {
  const answers = new Map<string, boolean>();
  return refusals.filter(({ tests }) => {
    const owner = tests.findLast(({ kind }) => kind === 'owner');
    if (!owner) return false;
    if (!answers.has(keyOf(owner)) && answers.size < MAX_PROBED_CHECKS) answers.set(keyOf(owner), getsPast(owner));
    return answers.get(keyOf(owner));
  });
}
