// An audit as the console shows it. Nothing here loads the engine.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { entryName, type Finding } from '../../audit/finding.js';
import { type Fates, fatesOf, type LaterSide } from '../../audit/policy/fate.js';
import { known } from '../../audit/policy/known.js';
import { matchFindings } from '../../audit/policy/matching.js';
import { newHidingPlaces } from '../../audit/policy/out-of-sight.js';
import { parseTriage, renderTriage, TRIAGE_FILE, type TriageEntry } from '../../audit/policy/triage.js';
import { concealed, quoteOf } from '../../audit/quotes.js';
import type { AuditReport } from '../../audit/report/report.js';
import { readInside, splitLines } from '../../code/files/reading.js';
import { maskSource } from '../../code/secrets/mask.js';
import { ProbativeError } from '../../core/errors.js';
import { truncate } from '../../core/escape.js';
import { MASK } from '../../core/redact.js';
import type { Run } from '../../store/runs.js';
import type { Store } from '../../store/store.js';
import { type AuditMeta, loadReport } from '../audit-reports.js';
import { coverageByFolder, type FolderCoverage, type FolderLines } from './folders.js';
import { MAX_SOURCE_LINE_CHARACTERS, SOURCE_CONTEXT_LINES } from './limits.js';
import { decisionsFor, saveDecision } from './triage.js';

export interface AuditRow extends Run<AuditMeta> {
  counts?: Record<'findings' | 'reached' | 'cleared' | 'undecided', number>;
}

export interface AuditView {
  report: AuditReport;
  folders: FolderCoverage[];
}

export interface SourceExcerpt {
  firstLine: number;
  lines: string[];
}

export interface AuditDifference extends Fates {
  added: Finding[];
  kept: Finding[];
}

/** Stepping through a path asks for one report many times. A resumed audit writes another, under another hash. */
let lastRead: { blob?: string; report: AuditReport } | undefined;

function reportEventOf(store: Store, runId: string): { blob: string; folders?: string } | undefined {
  return store.runs.lastEvent<{ blob: string; folders?: string }>(runId, 'report')?.data;
}

function reportOf(store: Store, runId: string): AuditReport {
  const blob = reportEventOf(store, runId)?.blob;
  if (!lastRead || lastRead.blob !== blob) lastRead = { blob, report: loadReport(store, runId) };
  return lastRead.report;
}

const allFindings = (report: AuditReport): Finding[] => [...report.findings, ...report.suppressed];

export function rootOf(store: Store, runId: string): string {
  return store.runs.require<AuditMeta>(runId, 'audit').meta.root;
}

/** Newest first. */
export function listAudits(store: Store): AuditRow[] {
  return store.runs.list<AuditMeta>({ kind: 'audit' }).map((run) => ({
    ...run,
    counts: store.runs.lastEvent<AuditRow['counts']>(run.id, 'report')?.data,
  }));
}

export function viewAudit(store: Store, runId: string): AuditView {
  const report = reportOf(store, runId);
  const blob = reportEventOf(store, runId)?.folders;
  const lines: FolderLines[] = blob ? JSON.parse(store.blobs.text(blob)) : [];
  return { report, folders: coverageByFolder(report, lines) };
}

/** The lines around one, as the file is now and with secrets masked. Only a file that the report names is read. */
export function readSource(store: Store, runId: string, file: string, line: number): SourceExcerpt {
  const report = reportOf(store, runId);
  const { sink_inventory, entry_points, coverage_report } = report.project_map;
  const evidence = allFindings(report).flatMap((finding) => finding.evidence.filter((hop) => hop.file === file));
  const guards = allFindings(report).flatMap(({ disputed }) => disputed?.guard ?? []);
  const reviewed = report.review?.items.flatMap(({ subjects }) => subjects) ?? [];
  const places = [evidence, guards, reviewed, sink_inventory, entry_points, coverage_report.blind_spots];
  if (!places.some((list) => list.some((place) => place.file === file))) {
    throw new ProbativeError('path_not_found', `The report names no file ${file}.`, 'Follow a link in the report.');
  }
  const lines = maskedLines(rootOf(store, runId), file);
  // Another scanner saw a secret that our own masking does not know. Its line may have moved, so match by its name.
  const hidden = evidence.filter(
    ({ quote, line: at }) => quote.endsWith(MASK) && quote !== quoteOf(lines[at - 1] ?? ''),
  );
  const hiddenQuotes = new Set(hidden.map(({ quote }) => quote));
  const firstLine = Math.max(1, Math.min(line, lines.length) - SOURCE_CONTEXT_LINES);
  const shown = lines.slice(firstLine - 1, line + SOURCE_CONTEXT_LINES).map((text) => {
    const covered = concealed(quoteOf(text));
    return text.trim() !== '' && hiddenQuotes.has(covered) ? covered : truncate(text, MAX_SOURCE_LINE_CHARACTERS);
  });
  return { firstLine, lines: shown };
}

export function triageFinding(
  store: Store,
  runId: string,
  findingId: string,
  decision: { status: string; reason: string },
): void {
  const finding = allFindings(reportOf(store, runId)).find(({ id }) => id === findingId);
  if (!finding) throw new ProbativeError('finding_not_found', `${runId} has no finding ${findingId}.`, 'Check the id.');
  saveDecision(store, rootOf(store, runId), { id: finding.id, ...decision, rule: finding.rule, file: finding.file });
}

/** The triage file's own decisions and the store's, so that the result can take that file's place. */
export function exportTriage(store: Store, runId: string): string {
  const root = rootOf(store, runId);
  const inFile: TriageEntry[] = existsSync(join(root, TRIAGE_FILE))
    ? parseTriage(readInside(root, TRIAGE_FILE), TRIAGE_FILE)
    : [];
  const entries = new Map([...inFile, ...decisionsFor(store, root)].map((entry) => [entry.id, entry]));
  return renderTriage([...entries.values()]);
}

/** A finding that was triaged in between is still there, so it is neither added nor fixed. */
export function compareAudits(store: Store, before: string, after: string): AuditDifference {
  const [earlier, later] = [sideOf(loadReport(store, before)), sideOf(reportOf(store, after))];
  const root = rootOf(store, after);
  const files = new Map<string, string[] | undefined>();
  const linesOf = (file: string): string[] | undefined => {
    if (!files.has(file)) files.set(file, linesIfThere(root, file));
    return files.get(file);
  };
  const hidden = newHidingPlaces(earlier.coverage.skipped, later.coverage.skipped);
  const matching = matchFindings(earlier, later, { linesOf });
  const isNew = ({ id }: Finding): boolean => matching.matches.get(id)?.isNew ?? true;
  const current = allFindings(reportOf(store, after));
  return {
    added: current.filter(isNew),
    ...fatesOf(matching, earlier, { ...later, hidden }, linesOf),
    kept: current.filter((finding) => !isNew(finding)),
  };
}

function sideOf(report: AuditReport): Omit<LaterSide, 'hidden'> {
  const { sinks, scope, review, comparison, project_map: map, run } = report;
  return {
    findings: [...allFindings(report).map(known), ...(comparison?.known ?? [])],
    sinks,
    entries: new Set(map.entry_points.map(entryName)),
    scope,
    coverage: map.coverage_report,
    review,
    unmodelled: report.unmodelled_calls,
    isMapOnly: run.stop_reason === 'map_only',
  };
}

function linesIfThere(root: string, file: string): string[] | undefined {
  try {
    return maskedLines(root, file);
  } catch (error) {
    if (error instanceof ProbativeError) return undefined;
    throw error;
  }
}

function maskedLines(root: string, file: string): string[] {
  return splitLines(maskSource(file, readInside(root, file)));
}
