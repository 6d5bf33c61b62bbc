// An audit as the console shows it. Nothing here loads the engine.
import { compareFindings, type Finding } from '../../audit/finding.js';
import { renderTriage } from '../../audit/policy/triage.js';
import type { AuditReport } from '../../audit/report/report.js';
import { outcomeText, reviewLines } from '../../audit/report/review-wording.js';
import { disputeLine, labelsOf, mergedLines, reachableByLines } from '../../audit/report/wording.js';
import { ProbativeError } from '../../core/errors.js';
import { sha256 } from '../../core/hash.js';
import type { Run } from '../../store/runs.js';
import type { Store } from '../../store/store.js';
import type { AuditMeta } from '../audit-reports.js';
import { isReportOutdated, reportOfFirstCode } from '../review/reports.js';
import { stateOf } from '../runs/state.js';
import { coverageByFolder, type FolderCoverage, type FolderLines } from './folders.js';
import { type BasedOn, type Decision, decisionsFor, saveDecision, triageOf, withdrawDecision } from './triage.js';
import {
  allFindings,
  decisionsSince,
  readableTriageFile,
  triagedReport,
  triageFileOf,
  withoutReopened,
  writtenReport,
} from './triaged-report.js';

type Counts = Record<'findings' | 'reached' | 'cleared' | 'undecided', number>;
type ReportEvent = Counts & { blob: string; folders?: string };

export interface AuditRow extends Run<AuditMeta> {
  state: string;
  /** `findings` are the open ones. */
  counts?: Counts;
}

export interface AuditView {
  report: AuditReport;
  folders: FolderCoverage[];
  /** The ids of open and suppressed findings together, so that one keeps its place when it is triaged. */
  order: string[];
  /** By finding: its confidence, its origin and who has verified it, in the words of the reports. */
  labels: Record<string, string[]>;
  /** By finding: who can reach it, the claims that were merged into it, and its dispute. */
  remarks: Record<string, string[]>;
  /** The review's summary and, by item, why it stands as it does. */
  reviewText: { lines: string[]; outcomes: Record<string, string> };
  /** When the report was made, if it describes code that was edited after the run began. */
  afterEditsAt?: number;
  /** What the store holds on this report's findings. */
  decisions: Decision[];
}

/** By run. A list is asked for every few seconds, and counting takes the whole report. */
const openCounts = new Map<string, { revision?: string; findings: number }>();

export function rootOf(store: Store, runId: string): string {
  return store.runs.require<AuditMeta>(runId, 'audit').meta.root;
}

/** `outdated`: its review has answers that its report lacks. */
export function auditStateOf(store: Store, run: Run<AuditMeta>): string {
  const state = stateOf(store, run);
  if (state !== 'running' && isReportOutdated(store, run.id)) return 'outdated';
  return state === 'completed' && run.meta.goal === 'map' ? 'map_only' : state;
}

/** Changes whenever `viewAudit` would. Nothing while there is no report. */
export function revisionOf(
  store: Store,
  run: Run<AuditMeta>,
  triage = triageOf(store, run.meta.root),
): string | undefined {
  const blob = store.runs.lastEvent<ReportEvent>(run.id, 'report')?.data.blob;
  return blob && sha256([blob, ...[...triage.values()].map(({ revision }) => revision)].join()).slice(0, 12);
}

/** Newest first. */
export function listAudits(store: Store): AuditRow[] {
  const runs = store.runs.list<AuditMeta>({ kind: 'audit' });
  const triages = new Map([...new Set(runs.map(({ meta }) => meta.root))].map((root) => [root, triageOf(store, root)]));
  return runs.map((run) => {
    const row = { ...run, state: auditStateOf(store, run) };
    const written = store.runs.lastEvent<ReportEvent>(run.id, 'report')?.data;
    if (!written) return row;
    const { reached, cleared, undecided } = written;
    const triage = triages.get(run.meta.root) ?? new Map();
    const findings = decisionsSince(store, run, triage).length > 0 ? countOpen(store, run, triage) : written.findings;
    return { ...row, counts: { findings, reached, cleared, undecided } };
  });
}

function countOpen(store: Store, run: Run<AuditMeta>, triage: Map<string, Decision>): number {
  const revision = revisionOf(store, run, triage);
  const known = openCounts.get(run.id);
  if (known && known.revision === revision) return known.findings;
  const findings = triagedReport(store, run.id).findings.length;
  openCounts.set(run.id, { revision, findings });
  return findings;
}

export function viewAudit(store: Store, runId: string): AuditView {
  const report = triagedReport(store, runId);
  const written = store.runs.lastEvent<ReportEvent>(runId, 'report');
  const blob = written?.data.folders;
  const lines: FolderLines[] = blob ? JSON.parse(store.blobs.text(blob)) : [];
  const order = allFindings(report)
    .sort(compareFindings)
    .map(({ id }) => id);
  const triage = triageOf(store, rootOf(store, runId));
  return {
    report,
    folders: coverageByFolder(report, lines),
    order,
    labels: Object.fromEntries(allFindings(report).map((finding) => [finding.id, labelsOf(finding)])),
    remarks: Object.fromEntries(allFindings(report).map((finding) => [finding.id, remarksOn(finding)])),
    reviewText: {
      lines: reviewLines(report),
      outcomes: Object.fromEntries(report.review?.items.map((item) => [item.id, outcomeText(item)]) ?? []),
    },
    afterEditsAt: written?.seq === reportOfFirstCode(store, runId)?.seq ? undefined : written?.at,
    decisions: order.flatMap((id) => triage.get(id) ?? []),
  };
}

function remarksOn(finding: Finding): string[] {
  return [
    ...reachableByLines(finding),
    ...mergedLines(finding),
    ...(finding.disputed ? [disputeLine(finding.disputed)] : []),
  ];
}

export function triageFinding(
  store: Store,
  runId: string,
  findingId: string,
  { basedOn, ...decision }: { status: string; reason: string; basedOn?: BasedOn },
): void {
  const finding = allFindings(writtenReport(store, runId)).find(({ id }) => id === findingId);
  if (!finding) throw new ProbativeError('finding_not_found', `${runId} has no finding ${findingId}.`, 'Check the id.');
  const { id, rule, file } = finding;
  saveDecision(store, rootOf(store, runId), { id, ...decision, rule, file }, basedOn);
}

/** The audit may have read a triage file of another name, and then only its report has that file's reason. */
export function reopenFinding(store: Store, runId: string, findingId: string, basedOn?: BasedOn): void {
  const root = rootOf(store, runId);
  const obeyed = writtenReport(store, runId).suppressed.map(({ id, suppression }) => ({ id, ...suppression }));
  const reasons = [...readableTriageFile(root), ...obeyed].flatMap(({ id, reason }) =>
    id === findingId ? [reason] : [],
  );
  withdrawDecision(store, root, findingId, reasons, basedOn);
}

/** The triage file's own decisions and the store's, so that the result can take that file's place. */
export function exportTriage(store: Store, runId: string): string {
  const root = rootOf(store, runId);
  const inFile = withoutReopened(store, root, triageFileOf(root));
  const entries = new Map([...inFile, ...decisionsFor(store, root)].map((entry) => [entry.id, entry]));
  return renderTriage([...entries.values()]);
}
