// A stored report with the decisions that were made since. Every count, list and export of the console starts from it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { compareFindings, type Finding, type SuppressedFinding } from '../../audit/finding.js';
import { isReopened, parseTriage, TRIAGE_FILE, type TriageEntry } from '../../audit/policy/triage.js';
import type { AuditReport } from '../../audit/report/report.js';
import { readInside } from '../../code/files/reading.js';
import { ProbativeError } from '../../core/errors.js';
import type { Run } from '../../store/runs.js';
import type { Store } from '../../store/store.js';
import { type AuditMeta, loadReport } from '../audit-reports.js';
import { type Decision, reopenedIn, triageOf } from './triage.js';

/** Stepping through a path asks for one report many times. A resumed audit writes another, under another hash. */
let lastRead: { blob?: string; report: AuditReport } | undefined;

/** As the audit wrote it. */
export function writtenReport(store: Store, runId: string): AuditReport {
  const blob = store.runs.lastEvent<{ blob: string }>(runId, 'report')?.data.blob;
  if (!lastRead || lastRead.blob !== blob) lastRead = { blob, report: loadReport(store, runId) };
  return lastRead.report;
}

export const allFindings = (report: AuditReport): Finding[] => [...report.findings, ...report.suppressed];

export function triageFileOf(root: string): TriageEntry[] {
  return existsSync(join(root, TRIAGE_FILE)) ? parseTriage(readInside(root, TRIAGE_FILE), TRIAGE_FILE) : [];
}

export function withoutReopened(store: Store, root: string, entries: readonly TriageEntry[]): TriageEntry[] {
  const reopened = reopenedIn(store, root);
  return entries.filter((entry) => !isReopened(entry, reopened));
}

/** The audit has judged the earlier ones itself, and may have had cause not to obey them, as under --no-suppressions. */
export function decisionsSince(store: Store, run: Run<AuditMeta>, triage: ReadonlyMap<string, Decision>): Decision[] {
  // A decision with no time is older than any audit that noted its source, and may be newer than the others.
  const undated = store.runs.lastEvent<{ source?: string }>(run.id, 'report')?.data.source ? 0 : run.startedAt;
  return [...triage.values()].filter(({ at = undated }) => at >= run.startedAt);
}

export function triagedReport(store: Store, runId: string): AuditReport {
  const run = store.runs.require<AuditMeta>(runId, 'audit');
  const report = writtenReport(store, runId);
  const since = decisionsSince(store, run, triageOf(store, run.meta.root));
  if (since.length === 0 || run.meta.goal === 'map') return report;

  // Where the store withdraws a decision, the triage file may have gained another since.
  const inFile = since.some(({ isWithdrawn }) => isWithdrawn)
    ? withoutReopened(store, run.meta.root, readableTriageFile(run.meta.root))
    : [];
  const inForce = new Map(
    since.map(({ entry, isWithdrawn }) => [entry.id, isWithdrawn ? inFile.find(({ id }) => id === entry.id) : entry]),
  );
  const findings: Finding[] = [];
  const suppressed: SuppressedFinding[] = [];
  for (const written of allFindings(report).sort(compareFindings)) {
    const { suppression: earlier, ...finding } = written as Finding & Partial<SuppressedFinding>;
    const entry = inForce.get(finding.id);
    const isDecided = inForce.has(finding.id) && earlier?.kind !== 'inline';
    const decided = entry && { kind: 'triage' as const, reason: entry.reason, status: entry.status };
    const suppression = isDecided ? decided : earlier;
    if (suppression) suppressed.push({ ...finding, suppression });
    else findings.push(finding);
  }
  const ids = new Set(allFindings(report).map(({ id }) => id));
  const suppressions = [
    ...(report.suppressions ?? []).filter(({ finding_id: id = '' }) => !inForce.has(id)),
    ...[...inForce].flatMap(([id, entry]) =>
      entry && ids.has(id) ? [{ kind: 'triage' as const, finding_id: id, reason: entry.reason, findings: 1 }] : [],
    ),
  ];
  return { ...report, findings, suppressed, suppressions };
}

/** A file that cannot be read sets nothing aside. */
export function readableTriageFile(root: string): TriageEntry[] {
  try {
    return triageFileOf(root);
  } catch (error) {
    if (error instanceof ProbativeError) return [];
    throw error;
  }
}
