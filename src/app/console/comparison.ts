// Two stored audits, compared as `audit --baseline` compares a report with a new audit.

import { entryName } from '../../audit/finding.js';
import { type Fates, fatesOf, type LaterSide } from '../../audit/policy/fate.js';
import { known, type LinesOf } from '../../audit/policy/known.js';
import { type Matching, matchFindings } from '../../audit/policy/matching.js';
import { newHidingPlaces, skipFinder } from '../../audit/policy/out-of-sight.js';
import type { KnownFinding } from '../../audit/report/comparison.js';
import type { AuditReport } from '../../audit/report/report.js';
import { placeOf } from '../../audit/report/wording.js';
import { ProbativeError } from '../../core/errors.js';
import { groupBy } from '../../core/lists.js';
import type { Store } from '../../store/store.js';
import { type AuditMeta, loadReport } from '../audit-reports.js';
import { reportOfFirstCode } from '../review/reports.js';
import { type AuditRow, listAudits, rootOf } from './audits.js';
import { type SeenSource, seenBy } from './seen-source.js';
import { fileReader, type PresentFile } from './source.js';
import { triageOf } from './triage.js';
import { allFindings, decisionsSince, triagedReport, writtenReport } from './triaged-report.js';

export interface AuditDifference extends Fates {
  /** `unsought`: why the earlier audit could not have reported it. `wasSetAside`: where and why, if it is open again. */
  added: (KnownFinding & { unsought?: string; wasSetAside?: string })[];
  /** `leftOut`: the later audit found it, and its settings keep it out of its report. */
  kept: (KnownFinding & { leftOut?: boolean })[];
  /** The ids of the earlier audit's findings that its last report lacks, since that describes edited code. */
  unlisted: string[];
}

export interface EarlierAudits {
  /** Newest first, and those of the same folder before the others. */
  audits: AuditRow[];
  /** The last full audit of the same folder. One of a single file counts only for that file. */
  previous?: string;
}

type Side = Omit<LaterSide, 'hidden'>;

export function earlierAudits(store: Store, runId: string): EarlierAudits {
  const root = rootOf(store, runId);
  const all = listAudits(store);
  const earlier = all.slice(all.findIndex(({ id }) => id === runId) + 1).filter(({ counts }) => counts);
  const own = earlier.filter(({ meta }) => meta.root === root);
  const fileOf = (id: string): string | undefined => loadReport(store, id).scope?.file;
  const covers = (id: string): boolean => {
    const file = fileOf(id);
    return file === undefined || file === fileOf(runId);
  };
  return {
    audits: [...own, ...earlier.filter(({ meta }) => meta.root !== root)],
    previous: own.find(({ id, meta }) => meta.goal === 'audit' && covers(id))?.id,
  };
}

/**
 * A finding that was triaged in between is still there, so it is neither added nor fixed. The earlier audit stands for the
 * code at its start, whatever it has reported since.
 */
export function compareAudits(store: Store, before: string, after: string): AuditDifference {
  const original = reportOfFirstCode(store, before);
  const seenBefore = seenBy(store, before, original);
  const [earlier, later] = [sideOf(loadReport(store, before, original)), sideOf(writtenReport(store, after))];
  const fix = 'Choose a full audit that was made before this one.';
  if (!earlierAudits(store, after).audits.some(({ id }) => id === before))
    throw new ProbativeError('not_earlier', `${before} is not earlier than this audit.`, fix);
  if (earlier.isMapOnly) throw new ProbativeError('map_only', `${before} is only a map: no flaw was sought.`, fix);

  const seen = seenBy(store, after);
  const { linesOf, unknown } = linesAtTheTime(fileReader(store, after), earlier.findings, seen);
  const files = new Set(earlier.findings.map(({ file }) => file));
  const hidden = [
    ...(seen?.moved.filter(({ from }) => files.has(from)) ?? []),
    ...newHidingPlaces(earlier.coverage.skipped, later.coverage.skipped),
  ];
  const leftOut = (seen?.leftOut ?? []).map((finding) => ({ ...finding, leftOut: true }));
  const changedFiles = () => seen && changedBetween(seenBefore, seen, fileReader(store, after));
  const found = { ...later, findings: [...later.findings, ...leftOut], hidden, changedFiles };
  const matching = matchFindings(earlier, found, { linesOf });
  const { fixed, unproven } = fatesOf(matching, earlier, found, linesOf);
  const reopened = openAgain(store, before, after, matching);
  const listed = listedAsNew(store, before, after);
  const isNew = ({ id, leftOut }: AuditDifference['kept'][number]): boolean =>
    listed && !leftOut ? listed.has(id) : reopened.has(id) || (matching.matches.get(id)?.isNew ?? true);
  const unsoughtIn = unsoughtBy(earlier, seenBefore);
  const reason = 'its file has changed since the later audit, so what that audit saw on its line is not known';
  const lastListed = new Set(sideOf(writtenReport(store, before)).findings.map(({ id }) => id));
  return {
    added: later.findings
      .filter(isNew)
      .map((finding) => ({ ...finding, unsought: unsoughtIn(finding), wasSetAside: reopened.get(finding.id) })),
    fixed: fixed.filter(({ file }) => !unknown.has(file)),
    unproven: [
      ...unproven,
      ...fixed.flatMap((old) => (unknown.has(old.file) ? [{ ...old, status: 'undecided' as const, reason }] : [])),
    ],
    kept: found.findings.filter((finding) => !isNew(finding)),
    unlisted: earlier.findings.map(({ id }) => id).filter((id) => !lastListed.has(id)),
  };
}

/** Against its own baseline, an audit has said what is new, and it alone saw that file. What was reopened since is added. */
function listedAsNew(store: Store, before: string, after: string): Set<string> | undefined {
  const { comparison, findings } = writtenReport(store, after);
  if (comparison?.against !== before) return undefined;
  return new Set([...findings, ...triagedReport(store, after).findings].map(({ id }) => id));
}

/** By id, the later audit's open findings that the earlier one has set aside, with the place and the reason. */
function openAgain(store: Store, before: string, after: string, { matches }: Matching): Map<string, string> {
  const setAside = [...writtenReport(store, before).suppressed, ...triagedReport(store, before).suppressed];
  const notes = new Map(setAside.map((old) => [old.id, `${placeOf(old)}: ${old.suppression.reason}`]));
  const run = store.runs.require<AuditMeta>(after, 'audit');
  const inForce = decisionsSince(store, run, triageOf(store, run.meta.root)).filter(({ isWithdrawn }) => !isWithdrawn);
  const decided = new Set(inForce.map(({ entry }) => entry.id));
  const { findings, comparison } = triagedReport(store, after);
  const reopened = new Map<string, string>();
  for (const { id } of [...findings, ...(comparison?.known ?? [])]) {
    const [note] = (matches.get(id)?.earlier ?? []).flatMap((old) => notes.get(old.id) ?? []);
    if (note && !decided.has(id)) reopened.set(id, note);
  }
  return reopened;
}

function sideOf(report: AuditReport): Side {
  const { sinks, scope, review, comparison, project_map: map, run } = report;
  return {
    findings: [...allFindings(report).map(known), ...(comparison?.known ?? [])],
    sinks,
    entries: new Set(map.entry_points.map(entryName)),
    scope,
    coverage: map.coverage_report,
    review,
    unmodelled: report.unmodelled_calls,
    settings: report.settings,
    taught: report.taught,
    access: report.access,
    isMapOnly: run.stop_reason === 'map_only',
  };
}

function unsoughtBy(
  { coverage, scope, review }: Side,
  seen?: SeenSource,
): (finding: KnownFinding) => string | undefined {
  const skipOf = skipFinder(coverage.skipped);
  const leftOut = new Set(seen?.leftOut?.map(({ id }) => id));
  return ({ id, file, origin }) => {
    if (leftOut.has(id)) return "the earlier audit's settings left it out";
    if (scope?.file !== undefined && scope.file !== file) return `the earlier audit read only ${scope.file}`;
    if (origin === 'model' && !review) return 'the earlier audit had no model';
    const skip = skipOf(file);
    return skip && `the earlier audit left out ${skip.path}: ${skip.reason}`;
  };
}

/**
 * The later audit's files. One that has changed since is rebuilt from the lines and names that the audit noted, which are all
 * that a comparison looks for. `unknown` gathers the files for which that is not possible.
 */
function linesAtTheTime(
  read: (file: string) => PresentFile,
  sought: readonly KnownFinding[],
  seen?: SeenSource,
): { linesOf: LinesOf; unknown: Set<string> } {
  const wereRead = seen && new Map(seen.digests);
  const noted = groupBy(seen?.quotes ?? [], ({ file }) => file);
  const soughtIn = groupBy(sought, ({ file }) => file);
  const unknown = new Set<string>();
  const rebuild = (file: string): string[] | undefined => {
    if (wereRead?.has(file) === false) return undefined;
    const present = ifThere(read, file);
    if (present && !present.hasChanged) return present.lines;
    const quotes = noted.get(file) ?? [];
    const isLost = ({ quote }: KnownFinding): boolean => !quotes.some((each) => each.quote === quote);
    if (!seen || soughtIn.get(file)?.some(isLost)) {
      if (seen || present) unknown.add(file);
      return present?.lines;
    }
    const lines: string[] = [];
    for (const { quote, lines: numbers } of quotes) for (const number of numbers) lines[number - 1] = quote;
    const names = seen.functions.filter((each) => each.file === file && each.isWritten).map(({ name }) => name);
    return [...Array.from(lines, (line = '') => line), ...names];
  };
  const files = new Map<string, string[] | undefined>();
  const linesOf: LinesOf = (file) => {
    if (!files.has(file)) files.set(file, rebuild(file));
    return files.get(file);
  };
  return { linesOf, unknown };
}

/** Nothing if one of them has changed again since. */
function changedBetween(
  earlier: SeenSource | undefined,
  later: SeenSource,
  read: (file: string) => PresentFile,
): Map<string, string[]> | undefined {
  const before = new Map(earlier?.digests);
  const changed = new Map<string, string[]>();
  for (const [file] of later.digests.filter(([path, digest]) => before.get(path) !== digest)) {
    const present = ifThere(read, file);
    if (!present || present.hasChanged) return undefined;
    changed.set(file, present.lines);
  }
  return changed;
}

function ifThere(read: (file: string) => PresentFile, file: string): PresentFile | undefined {
  try {
    return read(file);
  } catch (error) {
    if (error instanceof ProbativeError) return undefined;
    throw error;
  }
}
