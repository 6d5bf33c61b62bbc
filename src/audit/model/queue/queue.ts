// The queue is made from the whole map. Reachability orders it, and never trims the project's own product code.
import { posix } from 'node:path';
import type { ProjectMap } from '../../../code/project-map.js';
import type { SinkVerdict } from '../../../code/results.js';
import { truncate } from '../../../core/escape.js';
import { compareText, sha256 } from '../../../core/hash.js';
import { redactText } from '../../../core/redact.js';
import { countTokens } from '../../../core/tokens.js';
import { MAX_REASON_CHARACTERS } from '../../limits.js';
import type { LineRange, ReviewedItem, Subject } from '../../report/review.js';
import { MAX_REPEATED_TOKENS, MAX_UNITS_PER_ITEM, SMALL_ITEM_TOKENS } from '../limits.js';
import type { Context, Neighbours } from './neighbours.js';
import { Slice } from './slice.js';
import { type Unit, Units } from './units.js';

interface Pack {
  units: Unit[];
  slice: Slice;
  /** Units that brought code of their own. */
  size: number;
}

/** Items for all that is open, and that the `queued` ones do not have yet. */
export function buildQueue(
  map: ProjectMap,
  verdicts: readonly SinkVerdict[],
  near: Neighbours,
  queued: readonly ReviewedItem[] = [],
): ReviewedItem[] {
  const { entry_points: entries } = map;
  const units = new Units(near, entries);
  const undecided = new Map(verdicts.filter(({ verdict }) => verdict === 'undecided').map((sink) => [sink.id, sink]));
  const spots = map.coverage_report.blind_spots.flatMap((spot) => units.ofBlindSpot(spot));
  const open = [
    ...entries.flatMap((entry) => units.ofEntry(entry)),
    ...units.ofSetup(entries),
    ...map.sink_inventory.flatMap((sink) => {
      const reason = undecided.get(sink.id)?.reason;
      return reason === undefined ? [] : units.ofSink(sink, reason);
    }),
    ...spots,
  ];
  // A bound stops the engine in code that Recon has already listed.
  const unlisted = map.coverage_report.blind_spots
    .filter(({ kind }) => kind !== 'bound' && kind !== 'broken_manifest')
    .flatMap((spot) => units.ofBlindSpot(spot))
    .filter(({ own }) => own.length > 0)
    .map((unit) => ({ ...unit, context: [] }));
  const covered = new Set(
    queued.flatMap(({ stage, subjects }) => subjects.map((subject) => stage + subjectKey(subject))),
  );
  const itemsFor = (stage: ReviewedItem['stage'], all: Unit[]) =>
    itemsOf(
      stage,
      all.filter(({ subject }) => !covered.has(stage + subjectKey({ ...subject, label: labelText(subject.label) }))),
      near,
    );
  const ranked = [...itemsFor('analysis', open), ...itemsFor('recon', unlisted)];
  return ranked.sort((left, right) => left.rank - right.rank).map(({ item }) => item);
}

function labelText(label: string): string {
  return truncate(redactText(label), MAX_REASON_CHARACTERS);
}

/** Labels hold the engine's reasons, which may change while the subject stays what it was. */
function subjectKey({ kind, file, line, label, sink_id: id }: Subject): string {
  return JSON.stringify([kind, file, line, id, kind === 'entry_point' ? label.split(/[ ,]/, 2) : '']);
}

function itemsOf(
  stage: ReviewedItem['stage'],
  units: Unit[],
  near: Neighbours,
): { item: ReviewedItem; rank: number }[] {
  const { source } = near;
  const keyOf = ({ file, line, end_line: endLine }: LineRange): string => `${file}:${line}-${endLine}`;
  const shown = new Set(units.flatMap(({ own }) => own.map(keyOf)));
  const isWanted = ({ range, distance }: Context): boolean => {
    const isNew = !shown.has(keyOf(range));
    const isClose = distance <= 1 && source.tokens(range) <= MAX_REPEATED_TOKENS;
    return source.isLarge ? isClose && (isNew || distance === 0) : isClose || isNew;
  };

  const packs = pack(units, near, isWanted, (range) => shown.add(keyOf(range)));
  return packs.map(({ units: members, slice }) => {
    const homes = new Set(members.flatMap(({ own }) => own[0]?.file ?? []));
    if (!source.isLarge) for (const file of homes) slice.add([near.headerOf(file)]);
    const ranges = slice.ranges();
    const subjects = members.map(({ subject }) => ({
      ...subject,
      label: labelText(subject.label),
    }));
    const item: ReviewedItem = {
      id: `q-${sha256(JSON.stringify([stage, subjects])).slice(0, 12)}`,
      stage,
      ...(ranges.length > 0 ? { status: 'queued' } : { status: 'unreadable', reason: 'the audit holds no text of it' }),
      subjects,
      slice: ranges,
      slice_tokens: countTokens(source.render(ranges)),
    };
    return { item, rank: members.reduce((best, { rank }) => Math.min(best, rank), Number.POSITIVE_INFINITY) };
  });
}

/**
 * Neighbours share an item, so that the prompt and their common code are paid for once. Items end where
 * folders do, unless they are small, so that an edit regroups few of them and the rest keep their cached results.
 */
function pack(
  units: readonly Unit[],
  near: Neighbours,
  isWanted: (context: Context) => boolean,
  onShown: (range: LineRange) => void,
): Pack[] {
  const homeOf = ({ own, subject }: Unit): { file: string; line?: number } => own[0] ?? subject;
  const folderOf = (unit: Unit): string => posix.dirname(homeOf(unit).file);
  const ordered = units.toSorted(
    (left, right) =>
      compareText(folderOf(left), folderOf(right)) ||
      compareText(homeOf(left).file, homeOf(right).file) ||
      (homeOf(left).line ?? 0) - (homeOf(right).line ?? 0),
  );
  const areaOf = (unit: Unit): string => folderOf(unit).split('/', 2).join('/');
  const mayJoin = ({ units: members, slice, size }: Pack, unit: Unit): boolean => {
    const placeOf = slice.tokens < SMALL_ITEM_TOKENS ? areaOf : folderOf;
    return size < MAX_UNITS_PER_ITEM && placeOf(members.at(-1) ?? unit) === placeOf(unit);
  };
  const packs: Pack[] = [];
  let open: Pack | undefined;
  for (const unit of ordered) {
    if (unit.own.length === 0) {
      packs.push({ units: [unit], slice: new Slice(near.source), size: 0 });
      continue;
    }
    const context = unit.context.filter(isWanted);
    const direct = context.filter(({ distance }) => distance <= 1).map(({ range }) => range);
    const isHeld = open?.slice.costOf(unit.own) === 0;
    if (!open || !(isHeld || (mayJoin(open, unit) && open.slice.add([...unit.own, ...direct])))) {
      open = { units: [], slice: new Slice(near.source), size: 0 };
      packs.push(open);
      open.slice.add(unit.own);
    }
    open.units.push(unit);
    if (!isHeld) open.size++;
    for (const { range } of context) if (open.slice.add([range])) onShown(range);
  }
  return packs;
}
