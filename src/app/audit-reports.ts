// Reports after their audit. Nothing here loads the engine.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Log } from '../audit/log.js';
import { type Recheck, recheck } from '../audit/recheck.js';
import { type AuditReport, tallyVerdicts } from '../audit/report/report.js';
import { readSavedReport, refuseMap } from '../audit/report/saved.js';
import { resolveTarget } from '../code/files/tree.js';
import { ProbativeError } from '../core/errors.js';
import type { ProcessName } from '../core/process.js';
import type { Store } from '../store/store.js';
import type { FolderLines } from './console/folders.js';
import type { SeenSource } from './console/seen-source.js';

/** The `meta` of an audit's run. */
export interface AuditMeta {
  root: string;
  goal: 'audit' | 'map';
  model?: string;
  process?: ProcessName;
}

/** The last event of a run names its report, with enough counts for a list of runs. */
export function saveReport(
  store: Store,
  report: AuditReport,
  log: Log,
  lines: readonly FolderLines[] = [],
  seen?: SeenSource,
): void {
  const blob = store.blobs.put(report.run.id, JSON.stringify(report));
  const folders = store.blobs.put(report.run.id, JSON.stringify(lines));
  const source = seen && store.blobs.put(report.run.id, JSON.stringify(seen));
  log('report', { blob, folders, source, findings: report.findings.length, ...tallyVerdicts(report.sinks) });
}

/** By default the run's last. */
export function loadReport(
  store: Store,
  runId: string,
  event = store.runs.lastEvent<{ blob: string }>(runId, 'report'),
): AuditReport {
  const { meta } = store.runs.require<AuditMeta>(runId, 'audit');
  if (!event) throw new ProbativeError('no_report', `${runId} has no report: it did not end.`, 'Run the audit again.');
  const report = JSON.parse(store.blobs.text(event.data.blob)) as AuditReport;
  // In format 1, only the run said that it was a map.
  if (meta.goal === 'map' && report.run.stop_reason === 'completed') report.run.stop_reason = 'map_only';
  return report;
}

/**
 * Checks the quotes of a JSON report, or of a run. Without `root` it looks in the working folder if the quoted files
 * are there, and else where the store says that the audit ran. The report itself has no say in where we read.
 */
export function verifyReport(store: Store, source: string, root?: string): Recheck & { root: string } {
  const isRun = !existsSync(source) && store.runs.find(source) !== undefined;
  const report = isRun ? loadReport(store, source) : readSavedReport(source);
  refuseMap(report, source);
  const findings = [...report.findings, ...report.suppressed];
  const files = [...new Set(findings.map(({ file }) => file))];
  const filesIn = (folder: string): number => files.filter((file) => existsSync(join(folder, file))).length;
  const audited = report.run && store.runs.find<AuditMeta>(report.run.id)?.meta.root;
  const likely = audited && filesIn(audited) > filesIn('.') ? audited : '.';
  const folder = resolveTarget(root ?? likely).root;
  return { root: folder, ...recheck(findings, folder) };
}
