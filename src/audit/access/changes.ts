// What a change does to who may call each route.

import type { RouteAccess } from '../../code/access/result.js';
import type { Snapshot } from '../../code/files/snapshot.js';
import type { AccessLevel } from '../../code/results.js';
import { groupBy } from '../../core/lists.js';
import type { Evidence } from '../finding.js';
import { type CheckedRoute, type Loss, lostQuestion, lostRefusal } from './lost-checks.js';
import { ADMINISTRATOR, mayBeRenamed } from './role-names.js';
import { type AccessRow, type RowRequirement, routeName } from './rows.js';

export interface WeakerRoute extends Pick<AccessRow, 'method' | 'path' | 'file' | 'line' | 'type' | 'level'> {
  was: AccessLevel;
  /** What it lost. */
  reason: string;
  /** The guard that went, as the base revision has it. */
  guard: Evidence[];
}

export interface AccessChanges {
  weaker: WeakerRoute[];
  /** Routes that lost a check, and are not shown to be weaker for it. They fail no gate. */
  doubtful: WeakerRoute[];
  /** Routes that the base lacks, and that anyone may call. */
  new_open: AccessRow[];
  /** Routes that the base lacks, and whose level is not known. */
  new_unknown: AccessRow[];
}

/** The access map of one revision. */
export interface AccessSide {
  rows: readonly AccessRow[];
  routes: readonly RouteAccess[];
  snapshot: Snapshot;
}

function withChecks({ routes, snapshot }: AccessSide): (row: AccessRow) => CheckedRoute {
  const keyOf = (route: AccessRow | RouteAccess['point']): string => `${routeName(route)} ${route.file}:${route.line}`;
  const checks = new Map(routes.map((route) => [keyOf(route.point), route.checks]));
  return (row) => ({ row, snapshot, checks: checks.get(keyOf(row)) ?? [] });
}

export function accessChanges(before: AccessSide, after: AccessSide): AccessChanges {
  const pairs = paired(before.rows, after.rows);
  const added = after.rows.filter((row) => !pairs.has(row));
  const [checkedBefore, checkedAfter] = [withChecks(before), withChecks(after)];
  const weaker: WeakerRoute[] = [];
  const doubtful: WeakerRoute[] = [];
  for (const row of after.rows) {
    const old = pairs.get(row);
    if (!old) continue;
    const { method, path, file, line, type, level } = row;
    const route = { method, path, file, line, type, level, was: old.level };
    const [earlier, later] = [checkedBefore(old), checkedAfter(row)];
    const loss = lossOf(old, row, before.snapshot, after.snapshot) ?? lostRefusal(earlier, later);
    const doubt = loss ? undefined : lostQuestion(earlier, later);
    if (loss) weaker.push({ ...route, ...loss });
    if (doubt) doubtful.push({ ...route, ...doubt });
  }
  return {
    weaker,
    doubtful,
    new_open: added.filter(({ level }) => level === 'open'),
    new_unknown: added.filter(({ level, type }) => level === 'unknown' && type === 'http'),
  };
}

const addressOf = (row: AccessRow): string => routeName(row).replace(/:\w+|\{[^}]*\}|<[^>]*>|\[[^\]]*\]/g, '{}');
const handlerOf = ({ handler }: AccessRow): string | undefined =>
  handler?.name ? `${handler.file} ${handler.name}` : undefined;

/** A route is known again by its address, and one that got a new address by its handler. */
function paired(before: readonly AccessRow[], after: readonly AccessRow[]): Map<AccessRow, AccessRow> {
  const pairs = new Map<AccessRow, AccessRow>();
  const taken = new Set<AccessRow>();
  const keys: ((row: AccessRow) => string | undefined)[] = [
    (row) => `${addressOf(row)} ${handlerOf(row) ?? row.file} ${row.level}`,
    (row) => `${addressOf(row)} ${handlerOf(row) ?? row.file}`,
    (row) => `${addressOf(row)} ${row.level}`,
    addressOf,
    (row) => handlerOf(row) && `${row.method} ${handlerOf(row)}`,
    handlerOf,
  ];
  for (const keyOf of keys) {
    const waiting = groupBy(
      before.filter((row) => !taken.has(row)),
      keyOf,
    );
    for (const row of after.filter((each) => !pairs.has(each) && keyOf(each) !== undefined)) {
      const old = waiting.get(keyOf(row))?.shift();
      if (old) taken.add(pairs.set(row, old).get(row) as AccessRow);
    }
  }
  return pairs;
}

function rankOf({ level, may_be_guarded: mayBeGuarded }: AccessRow): number {
  return { open: 0, unknown: mayBeGuarded ? 1 : 0, signed_in: 2, restricted: 3 }[level];
}

const WHO: Record<AccessLevel, string> = {
  open: 'open to anyone',
  signed_in: 'open to anyone who is signed in',
  restricted: 'restricted',
  unknown: 'no longer shown to be guarded',
};

function lossOf(old: AccessRow, now: AccessRow, base: Snapshot, snapshot: Snapshot): Loss | undefined {
  const lost = old.requirements.find((each) => !isKept(each, old, now, base, snapshot));
  if (rankOf(now) < rankOf(old)) {
    const guard = now.level === 'signed_in' && lost ? lost.evidence : old.evidence;
    const was =
      old.level === 'restricted'
        ? `needed ${old.requires.join(', ')}`
        : old.level === 'unknown'
          ? 'had a guard'
          : 'needed a signed-in caller';
    return { reason: `${was}, and is now ${WHO[now.level]}`, guard: goneFirst(guard, snapshot) };
  }
  if (lost) {
    const wider = now.requirements.find(({ any_of: names }) => lost.any_of.every((name) => names.includes(name)));
    const reason =
      wider && wider.any_of.length > lost.any_of.length
        ? `now also lets in ${wider.any_of.filter((name) => !lost.any_of.includes(name)).join(', ')}`
        : `no longer needs ${lost.any_of.join(' or ')}`;
    return { reason, guard: goneFirst(lost.evidence, snapshot) };
  }
  const isReplaced = rankOf(now) > rankOf(old) && now.level === 'restricted';
  return old.owner_check && !now.owner_check && !isReplaced
    ? { reason: "no longer checks that the record is the caller's", guard: [old.owner_check] }
    : undefined;
}

function isKept(wanted: RowRequirement, old: AccessRow, now: AccessRow, base: Snapshot, snapshot: Snapshot): boolean {
  const plain = (name: string): string => name.replace(/^ROLE_/, '');
  const allowed = new Set(wanted.any_of.map(plain));
  const candidates = now.requirements.filter(({ sometimes }) => wanted.sometimes || !sometimes);
  if (candidates.some(({ any_of: names }) => names.every((name) => allowed.has(plain(name))))) return true;
  const added = candidates.filter(
    ({ any_of: names }) => !old.requirements.some((each) => each.any_of.join() === names.join()),
  );
  // An administrator in place of a lesser role lets nobody new in.
  if (
    !wanted.any_of.some((name) => ADMINISTRATOR.test(name)) &&
    added.some(({ any_of: names }) => names.every((name) => ADMINISTRATOR.test(name)))
  )
    return true;
  const gone = (name: string): boolean =>
    !snapshot.files.some(
      ({ path }) =>
        path.endsWith(old.file.slice(old.file.lastIndexOf('.'))) &&
        snapshot.text(path).toLowerCase().includes(name.toLowerCase()),
    );
  const isRenamedTo = ({ any_of: names }: RowRequirement): boolean =>
    names.length === wanted.any_of.length &&
    mayBeRenamed(wanted.any_of, names, { before: base, after: snapshot, file: old.file }) &&
    wanted.any_of.every((name) => names.includes(name) || gone(name));
  return wanted.named_by_code === true && added.some(isRenamedTo);
}

/** The lines that the change took away or edited come before those that it left. */
function goneFirst(evidence: readonly Evidence[], snapshot: Snapshot): Evidence[] {
  const isLeft = ({ file, quote }: Evidence): boolean =>
    snapshot.lines(file)?.some((line) => line.includes(quote)) ?? false;
  return evidence.toSorted((left, right) => Number(isLeft(left)) - Number(isLeft(right)));
}
