// What a change does to the checks on a route that keeps its level. They are counted, so a rename or a move changes nothing.
import type { Check } from '../../code/access/result.js';
import type { Snapshot } from '../../code/files/snapshot.js';
import { redactText } from '../../core/redact.js';
import type { Evidence } from '../finding.js';
import { evidenceFor } from '../quotes.js';
import { ADMINISTRATOR, mayBeRenamed } from './role-names.js';
import type { AccessRow } from './rows.js';

export interface CheckedRoute {
  row: AccessRow;
  checks: readonly Check[];
  snapshot: Snapshot;
}

export interface Loss {
  reason: string;
  /** The guard that went, as the base revision has it. */
  guard: Evidence[];
}

const ofKind = ({ checks }: CheckedRoute, kinds: Check['kind'][]): Check[] =>
  checks.filter(({ kind }) => kinds.includes(kind));

function hasFewer(old: CheckedRoute, now: CheckedRoute, ...kinds: Check['kind'][]): boolean {
  return ofKind(now, kinds).length < ofKind(old, kinds).length;
}

/** Of the old checks, one that reads like none of the new. */
function goneCheck(old: CheckedRoute, now: CheckedRoute, ...kinds: Check['kind'][]): Evidence[] {
  const quoted = (route: CheckedRoute): Evidence[][] =>
    ofKind(route, kinds).map(({ evidence }) => evidence.map((hop) => evidenceFor(route.snapshot, hop)));
  const wordingOf = (evidence: Evidence[]): string => evidence.map(({ quote }) => quote).join('\n');
  const left = new Set(quoted(now).map(wordingOf));
  const before = quoted(old);
  return before.find((evidence) => !left.has(wordingOf(evidence))) ?? before[0] ?? [];
}

/** A check is still there, and some path now leads around it. */
function newSwitch(old: CheckedRoute, now: CheckedRoute, ...kinds: Check['kind'][]): Loss | undefined {
  const switchable = (route: CheckedRoute): number =>
    ofKind(route, kinds).filter(({ isSwitchable }) => isSwitchable).length;
  const firm = (route: CheckedRoute): number => ofKind(route, kinds).length - switchable(route);
  if (switchable(now) <= switchable(old) || firm(now) >= firm(old)) return undefined;
  return { reason: "may now skip the check that the record is the caller's", guard: goneCheck(old, now, ...kinds) };
}

/** A refusal that some caller met is gone, or lets more callers past. */
export function lostRefusal(old: CheckedRoute, now: CheckedRoute): Loss | undefined {
  const isReplaced = now.row.level === 'restricted' && old.row.level !== 'restricted';
  if (isReplaced) return undefined;
  const [bypass] = ofKind(now, ['bypass']).flatMap(({ evidence }) => evidence);
  const isAsStrict = now.row.level === old.row.level && now.row.requirements.length === old.row.requirements.length;
  if (bypass && isAsStrict && hasFewer(now, old, 'bypass') && !hasFewer(now, old, 'owner', 'scope', 'listing'))
    return {
      reason: `has a guard that a setting at ${bypass.file}:${bypass.line} now switches off`,
      guard: old.row.evidence,
    };
  // A look-up among the caller's own records may take the place of a comparison.
  if (hasFewer(old, now, 'owner') && hasFewer(old, now, 'owner', 'scope'))
    return { reason: "lost a check that the record is the caller's", guard: goneCheck(old, now, 'owner') };
  const switched = newSwitch(old, now, 'owner', 'scope') ?? newSwitch(old, now, 'listing');
  if (switched) return switched;
  const waivedOn = (route: CheckedRoute): string[] => [
    ...new Set(ofKind(route, ['owner']).flatMap(({ waivedFor = [] }) => waivedFor)),
  ];
  const [before, after] = [waivedOn(old), waivedOn(now)];
  const added = after.filter((name) => !before.includes(name));
  const removed = before.filter((name) => !after.includes(name));
  const isNarrowed =
    added.every((name) => ADMINISTRATOR.test(name)) && !removed.some((name) => ADMINISTRATOR.test(name));
  const isSwapped =
    added.length > 0 &&
    !isNarrowed &&
    !mayBeRenamed(before, after, { before: old.snapshot, after: now.snapshot, file: old.row.file });
  if ((after.length > before.length || isSwapped) && ofKind(now, ['owner']).length === ofKind(old, ['owner']).length) {
    return {
      reason: `now also lets ${redactText(added.join(', '))} reach records of others`,
      guard: goneCheck(old, now, 'owner'),
    };
  }
  const isShownGuarded = now.row.level === 'signed_in' || now.row.level === 'restricted';
  return !isShownGuarded && hasFewer(old, now, 'stranger')
    ? { reason: 'lost a guard that may have turned strangers away', guard: goneCheck(old, now, 'stranger') }
    : undefined;
}

/** A role that is now asked for where the caller is asked to sign in, as in a filter chain, makes one check of two. */
function mergedGuards(old: AccessRow, now: AccessRow): number {
  const apart = ({ requirements, evidence: [first] }: AccessRow): number =>
    requirements.filter(({ evidence: [own] }) => own?.line !== first?.line || own?.note !== first?.note).length;
  return now.requirements.length < old.requirements.length ? 0 : Math.max(0, apart(old) - apart(now));
}

/** Any other check is gone. It may have been a second lock, or have stopped callers whom the map does not model. */
export function lostQuestion(old: CheckedRoute, now: CheckedRoute): Loss | undefined {
  const kinds: Check['kind'][] = ['question', 'scope', 'listing'];
  return ofKind(now, kinds).length + mergedGuards(old.row, now.row) < ofKind(old, kinds).length
    ? { reason: 'has fewer checks of the caller, and may be weaker', guard: goneCheck(old, now, ...kinds) }
    : undefined;
}
