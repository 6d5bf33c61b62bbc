// Every place on a route that turns callers away for who they are, whether or not it decides the route's level.
import type { Hop } from '../results.js';
import type { Check } from './result.js';
import type { Spot, Test } from './visit/terms.js';
import type { Refusal, Visit } from './visit/visit.js';

type Placed = Refusal & { layer: { spot: Spot } | undefined };

export const keyOf = (...spots: (Spot | undefined)[]): string =>
  spots.map((spot) => `${spot?.file}:${spot?.line}`).join();
const hopsAt = (note: string, ...spots: (Spot | undefined)[]): Hop[] => [
  ...new Map(
    spots.flatMap((spot) => (spot ? [[keyOf(spot), { file: spot.file, line: spot.line, note }]] : [])),
  ).values(),
];

/** Notes a place that bears on access, and that the member may well get past. Gives its key. */
export function noteCheck(visit: Visit, kind: 'scope' | 'listing' | 'question'): string {
  const spots = [visit.inHandler ? undefined : visit.attachedAt, visit.spot];
  const note = kind === 'question' ? 'asks about the caller' : "looks only among the caller's own";
  const key = `${kind} ${visit.layersEntered} ${keyOf(visit.spot)}`;
  if (visit.caller.isMember) visit.seen.checks.set(key, { kind, evidence: hopsAt(note, ...spots) });
  return key;
}

/** Whether an owner check also turns on something that the client sends, other than its choice of record. */
export function hasClientSwitch({ tests }: Refusal): boolean {
  const owners = tests.filter(({ kind }) => kind === 'owner');
  const isSwitch = ({ kind, names, areNames }: Test): boolean =>
    kind === 'claim'
      ? !areNames
      : kind === 'input' && names !== undefined && !owners.some(({ chosenBy }) => chosenBy && names.includes(chosenBy));
  return owners.length > 0 && tests.some(isSwitch);
}

/** The refusals of a member that rest on whose record it is, with the roles that get past each. */
export function ownerChecks(
  refusals: readonly Placed[],
  granted: ReadonlySet<string>,
  switchable: readonly Refusal[],
): Check[] {
  const checks = new Map<string, Check>();
  for (const refusal of refusals) {
    const { tests, layer } = refusal;
    const owner = tests.findLast(({ kind }) => kind === 'owner');
    if (!owner) continue;
    const key = keyOf(layer?.spot, owner);
    const roles = tests.flatMap(({ kind, names = [] }) => (kind === 'privilege' || kind === 'owner' ? names : []));
    checks.set(key, {
      kind: 'owner',
      ...(switchable.includes(refusal) && { isSwitchable: true }),
      waivedFor: [...new Set([...(checks.get(key)?.waivedFor ?? []), ...roles])].filter((name) => !granted.has(name)),
      evidence: hopsAt('compares the caller with the record', layer?.spot, owner, refusal),
    });
  }
  return [...checks.values()];
}

/** One for each layer that may turn a stranger away, and for each such place in the handler. */
export function strangerChecks(refusals: readonly Placed[]): Check[] {
  const byPlace = new Map(refusals.map((refusal) => [refusal.layer ?? keyOf(refusal), refusal]));
  return [...byPlace.values()].map((refusal) => ({
    kind: 'stranger',
    evidence: hopsAt('may turn a stranger away', refusal.layer?.spot, refusal),
  }));
}
