// Which paths of one audit an earlier one had. Each earlier path answers for one later path at most, so whatever a
// change adds is left over, however much else it moves or renames.

import { nameOf } from '../../code/names/path-parts.js';
import { REACH_ORDER } from '../../code/results.js';
import { escapeRegExp } from '../../core/escape.js';
import { groupBy } from '../../core/lists.js';
import { withoutSpacing } from '../../core/quotes.js';
import type { AccessRow } from '../access/rows.js';
import { entryName, type FindingPath, isAtLeast } from '../finding.js';
import type { KnownFinding } from '../report/comparison.js';
import { isAboutSecret } from '../scanners/merge.js';
import { fieldOf, isSameField } from './fields.js';
import type { KnownSink, LinesOf, Side } from './known.js';

/** One path of a finding, or the whole of a finding that has none. */
interface Strand extends Pick<KnownFinding, 'file' | 'line' | 'quote' | 'function' | 'severity'> {
  finding: KnownFinding;
  path?: FindingPath;
  /** The rule, the entry point and the source: what a pair must always share. */
  way: string;
}

export interface Match {
  /** The earlier findings that had some of its paths. */
  earlier: KnownFinding[];
  /** Whether it has anything that they lack. */
  isNew: boolean;
  newPaths: FindingPath[];
}

export interface Matching {
  /** By the later finding's id. */
  matches: Map<string, Match>;
  /** Earlier findings of which no path is left. */
  unmatched: KnownFinding[];
}

export interface Change {
  linesOf: LinesOf;
  /** Whether two lines hide the same secret. Only both trees can tell. */
  hasSameSecret?(earlier: { file: string; line: number }, later: { file: string; line: number }): boolean;
}

interface Likeness {
  /** Nothing for a strand to which it does not apply. */
  keyOf(strand: Strand): unknown[] | undefined;
  holds?(earlier: Strand, later: Strand): boolean;
}

export function matchFindings(earlier: Side, later: Side, change: Change): Matching {
  const hasPaths = [earlier, later].every(({ findings }) => findings.every(({ paths }) => paths));
  const strandsOf = ({ findings }: Side): Strand[] => findings.flatMap((finding) => split(finding, hasPaths));
  const waiting = new Set(strandsOf(earlier));
  const strands = strandsOf(later);
  const pairs = new Map<Strand, Strand>();
  const byFinding = groupBy(strands, ({ finding }) => finding.id);
  // A path that lives on under a new caller has not moved, so it answers for no like path elsewhere.
  const outgrown = [...waiting].filter((old) => byFinding.get(old.finding.id)?.some((now) => hasNewCaller(old, now)));
  for (const { keyOf, holds = () => true } of likenesses(earlier, later, change)) {
    const textOf = (strand: Strand): string | undefined => JSON.stringify(keyOf(strand));
    const groups = groupBy(waiting, textOf);
    groups.delete(undefined);
    for (const strand of strands) {
      const group: Strand[] = (!pairs.has(strand) && groups.get(textOf(strand))) || [];
      const at = group.findIndex((old) => isNoGraver(strand, old) && !hasNewCaller(old, strand) && holds(old, strand));
      for (const old of at < 0 ? [] : group.splice(at, 1)) {
        pairs.set(strand, old);
        waiting.delete(old);
      }
    }
    for (const old of outgrown) waiting.delete(old);
  }

  pairVariants(strands, pairs);
  pairIncluded(strands, pairs, later);

  const matches = new Map<string, Match>();
  for (const [finding, own] of groupBy(strands, (strand) => strand.finding)) {
    const olds = [...new Set(own.flatMap((strand) => pairs.get(strand)?.finding ?? []))];
    const unpaired = own.filter((strand) => !pairs.has(strand));
    const newPaths = hasPaths ? unpaired.flatMap(({ path }) => path ?? []) : fromNewEntries(finding, earlier);
    matches.set(finding.id, { earlier: olds, isNew: unpaired.length + newPaths.length > 0, newPaths });
  }
  // An earlier variant whose sibling is still there has not gone either.
  const standing = new Set([...pairs.values()].map(chainOf));
  const left = new Set(
    [...pairs.values(), ...[...waiting].filter((old) => standing.has(chainOf(old)))].map(({ finding }) => finding),
  );
  return { matches, unmatched: earlier.findings.filter((finding) => !left.has(finding) && !matches.has(finding.id)) };
}

/**
 * `name` and `name.trim()` are one path where they come through the same calls, so their number says nothing about a
 * change. An earlier path with no `part` may have been any field.
 */
function pairVariants(strands: readonly Strand[], pairs: Map<Strand, Strand>): void {
  const heirs = groupBy(pairs, ([, old]) => chainOf(old));
  const chains = groupBy(
    strands.filter(({ path }) => path?.chain),
    chainOf,
  );
  for (const [chain, siblings] of chains) {
    const paired = siblings.flatMap((strand) => {
      const old = pairs.get(strand);
      // An earlier chain that two later ones share must not vouch for both.
      const isOnlyHeir = old && heirs.get(chainOf(old))?.every(([heir]) => chainOf(heir) === chain);
      return isOnlyHeir ? { old, field: old.path?.part ? fieldOf(strand.path) : [] } : [];
    });
    for (const strand of siblings.filter((each) => !pairs.has(each))) {
      const own = fieldOf(strand.path);
      const twin = paired.find(({ old, field }) => isSameField(field, own) && isNoGraver(strand, old));
      if (twin) pairs.set(strand, twin.old);
    }
  }
}

/** Code that nothing called has one path, which starts at it. Its first caller lengthens that path, and adds no other. */
function hasNewCaller(old: Strand, now: Strand): boolean {
  if (!old.path?.source || old.path.entry || now.path?.entry) return false;
  const namesOf = ({ path, function: name, file }: Strand): string[] => [...(path?.callers ?? []), name || file];
  const [before, after] = [namesOf(old), namesOf(now)];
  return after.length > before.length && after.slice(-before.length).join() === before.join();
}

/**
 * A script that is moved, and included from where it was, is served at both addresses. Any other includer is new, and so
 * is the new address if the guard stayed behind.
 */
function pairIncluded(strands: readonly Strand[], pairs: Map<Strand, Strand>, { access = [] }: Side): void {
  const rows = new Map(access.map((row) => [entryName(row), row]));
  const rowOf = ({ path }: Strand): AccessRow | undefined => rows.get(path?.entry ?? '');
  const keyOf = ({ finding, path }: Strand): string =>
    JSON.stringify([finding.id, path?.source, path?.part, path?.callers]);
  const isOwnScript = ({ file, path }: Strand): boolean =>
    Boolean(path?.entry_named_by_code && path.entry?.endsWith(nameOf(file)));
  const moved = new Map(
    [...pairs]
      .filter(([now, old]) => isOwnScript(old) && now.file !== old.file && now.path?.entry === old.path?.entry)
      .map(([now, old]) => [keyOf(now), old]),
  );
  for (const strand of strands.filter((each) => !pairs.has(each) && isOwnScript(each))) {
    const old = moved.get(keyOf(strand));
    if (!old || !isNoGraver(strand, old) || lacksGuardOf(rowOf(strand), rowOf(old))) continue;
    pairs.set(strand, old);
    moved.delete(keyOf(strand));
  }
}

function lacksGuardOf(own: AccessRow | undefined, other: AccessRow | undefined): boolean {
  if (!other || other.level === 'open') return false;
  if (!own || REACH_ORDER.indexOf(own.level) < REACH_ORDER.indexOf(other.level)) return true;
  if (own.level === 'unknown' && other.may_be_guarded && !own.may_be_guarded) return true;
  return other.requires.some((role) => !own.requires.includes(role));
}

function chainOf({ way, path, finding }: Strand): unknown {
  return path?.chain ? [way, path.entry, path.chain].join('\0') : finding;
}

export function isNamedIn(lines: readonly string[], name: string): boolean {
  const written = new RegExp(`(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`);
  return lines.some((line) => written.test(line));
}

/** From the closest likeness to the loosest, so that a path which did not change keeps its own pair. */
function likenesses(earlier: Side, later: Side, { linesOf, hasSameSecret }: Change): Likeness[] {
  const text = ({ quote }: Strand): string => withoutSpacing(quote);
  const flow = ({ way, path }: Strand): unknown[] | undefined =>
    path?.sink || path?.entry ? [way, path.sink, path.outline] : undefined;
  const flowAnd =
    (more: (path: FindingPath) => unknown[]) =>
    (strand: Strand): unknown[] | undefined =>
      strand.path && flow(strand)?.concat(more(strand.path));
  const exactly = ({ entry, part, callers }: FindingPath): unknown[] => [entry, part, callers];
  // Masked lines look alike, whatever they hide.
  const isSameSecret = (old: Strand, now: Strand, otherwise: boolean): boolean =>
    !isAboutSecret({ cwe: 0, rule: now.finding.rule }) || (hasSameSecret?.(old, now) ?? otherwise);
  const [sinksBefore, sinksAfter] = [earlier, later].map(({ sinks }) => groupBy(sinks, homeOf));
  const laterSinks = new Map(later.sinks.map((sink) => [sink.id, sink]));
  const earlierSinks = new Map(earlier.sinks.map((sink) => [sink.id, sink]));
  const countAt = (sink: KnownSink | undefined, homes = sinksAfter): number =>
    (sink && homes?.get(homeOf(sink))?.length) ?? 0;
  const growthAt = (sink: KnownSink | undefined): number => countAt(sink) - countAt(sink, sinksBefore);
  const gainedNoSink = ({ finding }: Strand): boolean => {
    const sink = laterSinks.get(finding.sink_id ?? '');
    return countAt(sink, sinksBefore) === 0 || growthAt(sink) <= 0;
  };
  const hasSinkMoved = (old: Strand, now: Strand): boolean => {
    const [from, to] = [earlierSinks.get(old.finding.sink_id ?? ''), laterSinks.get(now.finding.sink_id ?? '')];
    const countInFile = ({ sinks }: Side): number =>
      sinks.filter(({ file, category }) => file === to?.file && category === to.category).length;
    return growthAt(from) < 0 && growthAt(to) > 0 && countInFile(later) <= countInFile(earlier);
  };
  const hasLeft = ({ file, function: name }: Strand): boolean => {
    const lines = linesOf(file);
    return !lines || (Boolean(name) && !isNamedIn(lines, name ?? ''));
  };
  const holds = (old: Strand, now: Strand): boolean => isSameSecret(old, now, true);
  return [
    { keyOf: (strand) => [strand.way, strand.finding.id, text(strand), flowAnd(exactly)(strand)], holds },
    { keyOf: flowAnd(exactly) },
    { keyOf: (strand) => [strand.way, strand.path?.part, strand.finding.id, text(strand)], holds },
    { keyOf: (strand) => [strand.way, strand.path?.part, strand.file, text(strand)], holds },
    // Moved, renamed or laid out anew. A parameter's name is the code's, and is not part of the request.
    { keyOf: flowAnd((path) => [path.source === 'parameter' || inOneSpelling(withoutRouteNames(path))]) },
    { keyOf: (strand) => [strand.way, text(strand)], holds: (old, now) => isSameSecret(old, now, hasLeft(old)) },
    // Edited where it stands.
    {
      keyOf: (strand) => (strand.function === undefined ? undefined : [strand.way, strand.file, strand.function]),
      holds: (old, now) => gainedNoSink(now) && isSameSecret(old, now, false),
    },
    // Reworded, so that its function goes by another label: a callback's comes from the line on which it starts.
    {
      keyOf: ({ way, file, path }) => (path?.sink ? [way, file, path.part, path.callers] : undefined),
      holds: hasSinkMoved,
    },
    // A check's line, whose function or file was renamed or moved while its variables were.
    {
      keyOf: (strand) => (flow(strand) || strand.function === undefined ? undefined : [strand.way]),
      holds: (old, now) =>
        looksAlike(old.quote, now.quote) &&
        ((old.function !== '' && old.function === now.function) || hasLeft(old)) &&
        isSameSecret(old, now, false),
    },
    // A secret that was moved and renamed at once.
    {
      keyOf: ({ way, finding: { rule } }) => (isAboutSecret({ cwe: 0, rule }) ? [way] : undefined),
      holds: (old, now) => isSameSecret(old, now, false),
    },
    // Its entry point was removed, and the function that reads the input is still there.
    {
      keyOf: ({ finding, path }) => (path?.source ? [finding.id, path.source, path.part] : undefined),
      holds: (_old, now) => !now.path?.entry,
    },
  ];
}

function split(finding: KnownFinding, hasPaths: boolean): Strand[] {
  const { rule, file, line, quote, severity, paths = [] } = finding;
  if (!hasPaths) return [{ finding, file, line, quote, way: rule }];
  const whole = { finding, file, line, quote, function: finding.function, severity };
  if (paths.length === 0) return [{ ...whole, way: wayOf(rule, {}) }];
  return paths.map((path) => ({ ...whole, ...path.repeat, severity: path.severity, path, way: wayOf(rule, path) }));
}

/** A placeholder's name is the code's too, so it goes by its position in the route. */
function withoutRouteNames({ entry = '', part }: FindingPath): string | undefined {
  const names = Array.from(entry.matchAll(/[:{<*](?:\w+:)?(\w+)/g), ([, name]) => name);
  return part?.replace(/(?<=[.(])\w+/g, (word) => (names.includes(word) ? `#${names.indexOf(word)}` : word));
}

/** `args['n']`, `args.n` and `args.get('n')` read one field. */
function inOneSpelling(part: string | undefined): string | undefined {
  return part?.replaceAll('.~', '').replace(/(?:\.get)?\(([^()]+)\)/g, '.$1');
}

/** An entry point, whatever its placeholders are called. */
export function routeOf(entry: string): string {
  return entry.replace(/:\w+|\{[^{}]*\}|<[^<>]*>/g, '*');
}

function wayOf(rule: string, { entry = '', entry_named_by_code, source }: Partial<FindingPath>): string {
  const route = entry_named_by_code ? entry.split(' ')[0] : routeOf(entry);
  return [rule, route, source].join('\0');
}

/** A report that lists no paths still lists its entry points. */
function fromNewEntries({ paths = [] }: KnownFinding, { entries }: Side): FindingPath[] {
  const isOld = ({ entry = '' }: FindingPath): boolean => entries.has(entry);
  return paths.some(isOld) ? paths.filter((path) => path.entry && !isOld(path)) : [];
}

function isNoGraver(later: Strand, earlier: Strand): boolean {
  return !later.severity || !earlier.severity || isAtLeast(earlier.severity, later.severity);
}

export function homeOf(sink: KnownSink): string {
  return [sink.category, sink.file, sink.function].join('\0');
}

/** Only the called names and the punctuation count. A formatter may have left just a part of the line. */
function looksAlike(left: string, right: string): boolean {
  const shapeOf = (quote: string): string =>
    quote.replace(/[\p{L}\p{N}_$]+\(?/gu, (word) => (word.endsWith('(') ? word : '')).replace(/[\s'"`;,]/g, '');
  const [first, second] = [shapeOf(left), shapeOf(right)];
  return first === second || (first !== '' && second !== '' && (first.includes(second) || second.includes(first)));
}
