// Whether a fix holds. Like `fixed` in a comparison, that is a claim, and a finding that is merely gone does not prove it.

import { planAudit, runAudit } from '../../audit/audit.js';
import type { Finding } from '../../audit/finding.js';
import { isWeaknessOf } from '../../audit/model/checks/sink-families.js';
import { baselineOf } from '../../audit/policy/baseline.js';
import type { AuditReport } from '../../audit/report/report.js';
import { placeOf } from '../../audit/report/wording.js';
import type { SinkVerdict } from '../../code/results.js';
import { ProbativeError } from '../../core/errors.js';
import { truncate } from '../../core/escape.js';
import { groupBy } from '../../core/lists.js';
import type { Store } from '../../store/store.js';
import { type AuditRequest, withStoredDecisions } from '../audit.js';
import type { AuditMeta } from '../audit-reports.js';
import { sawEdits } from './reports.js';
import { prepare } from './run.js';

export interface FixCheck {
  finding_id: string;
  /** The finding is shown to be fixed, and nothing new has appeared. */
  holds: boolean;
  status: 'fixed' | 'still_there' | 'unproven';
  reason: string;
  new_findings: Finding[];
  new_undecided_sinks: SinkVerdict[];
  /** Source that has been added, and could not be read. */
  unread: { path: string; reason: string }[];
}

/** `options` are for an audit with no review, whose run does not keep them. */
export async function checkFix(
  store: Store,
  runId: string,
  findingId: string,
  options: Omit<AuditRequest, 'path'> = {},
): Promise<FixCheck> {
  const { meta } = store.runs.require<AuditMeta>(runId, 'audit');
  const { report: before, finding } = reportWith(store, runId, findingId);
  const path = before.scope?.file ? `${meta.root}/${before.scope.file}` : meta.root;
  const plan = store.runs.lastEvent(runId, 'start')
    ? (await prepare(store, { ...options, resume: runId })).plan
    : await planAudit(withStoredDecisions(store, { ...options, path }));
  // A reviewer's finding at a sink is judged by that sink, as the engine's are. Any taught rule may have shown that sink.
  const asEngines: Finding = { ...finding, origin: 'engine', ...(before.taught && { rests_on: [] }) };
  const judged = (each: Finding): Finding =>
    each === finding && finding.origin !== 'engine' && finding.sink_id ? asEngines : each;
  const baseline = baselineOf({
    ...before,
    findings: before.findings.map(judged),
    suppressed: before.suppressed.map(judged),
  });
  const cache = options.cache === false ? undefined : store.cache;
  const { report: now } = await runAudit({ ...plan, base: undefined, baseline }, { runId: '', log: () => {}, cache });

  const { status, reason } = fateOf(finding, before, now);
  const added = {
    new_findings: now.findings,
    new_undecided_sinks: newlyUndecided(before, now),
    unread: now.comparison?.unread ?? [],
  };
  const holds = status === 'fixed' && Object.values(added).every((list) => list.length === 0);
  return { finding_id: finding.id, holds, status, reason, ...added };
}

function fateOf(finding: Finding, before: AuditReport, now: AuditReport): Pick<FixCheck, 'status' | 'reason'> {
  const { comparison, sinks } = now;
  if (comparison?.fixed.some(({ id }) => id === finding.id)) {
    const doubt = finding.origin === 'engine' ? undefined : doubtAboutSink(finding, before, now);
    if (doubt) return { status: 'unproven', reason: `${doubt}, so the engine cannot judge it. Start a new review` };
    const category = before.sinks.find(({ id }) => id === finding.sink_id)?.category;
    const own = sinks
      .filter((sink) => sink.file === finding.file && sink.function === finding.function)
      .find((sink) => sink.verdict === 'cleared' && sink.category === category);
    if (!finding.sink_id) return { status: 'fixed', reason: 'safe code has taken its place, or its route is gone' };
    return {
      status: 'fixed',
      reason: own ? `the sink at ${placeOf(own)} is cleared: ${own.reason}` : 'the flawed code is gone',
    };
  }
  const fate = comparison?.unproven?.find(({ id }) => id === finding.id);
  if (!fate) return { status: 'still_there', reason: 'it is still reported' };
  if (finding.origin === 'model' && !finding.sink_id) {
    return { status: 'unproven', reason: 'it lies at no sink, so the engine cannot judge it. Start a new review' };
  }
  return { status: fate.status === 'still_reached' ? 'still_there' : 'unproven', reason: fate.reason };
}

/** The engine's silence proves nothing about a flaw that it never saw. It must have had this sink open, and now not. */
function doubtAboutSink({ sink_id: sinkId, cwe }: Finding, before: AuditReport, now: AuditReport): string | undefined {
  const sink = before.sinks.find(({ id }) => id === sinkId);
  const isAdded = (at: SinkVerdict): boolean =>
    (before.review?.claims ?? []).some(
      ({ kind, status, file, line }) => kind === 'sink' && status === 'kept' && file === at.file && line === at.line,
    );
  if (!sink || isAdded(sink)) return 'only a reviewer knew its sink';
  if (!isWeaknessOf(sink.category, cwe)) return `it is not the flaw of a ${sink.category} sink`;
  if (sink.verdict === 'cleared') return 'its sink was cleared while the flaw was there';
  const [earlier = 0, later = 0] = [before, now].map((report) => openIn(report).get(homeOf(sink))?.length);
  return later < earlier ? undefined : 'its sink is not cleared';
}

/** Sinks have no lasting id, so each function's are counted. */
function openIn({ sinks }: AuditReport): Map<string, SinkVerdict[]> {
  return groupBy(
    sinks.filter(({ verdict }) => verdict !== 'cleared'),
    homeOf,
  );
}

function homeOf(sink: SinkVerdict): string {
  return [sink.file, sink.function, sink.category].join('\0');
}

/** One that was reached and is now undecided is not new. */
function newlyUndecided(before: AuditReport, now: AuditReport): SinkVerdict[] {
  const earlier = openIn(before);
  return [...openIn(now)].flatMap(([home, sinks]) => {
    const more = sinks.length - (earlier.get(home)?.length ?? 0);
    return more > 0 ? sinks.filter(({ verdict }) => verdict === 'undecided').slice(-more) : [];
  });
}

/** The newest report that has the finding and, if there is one, saw the files as the run first did. */
function reportWith(store: Store, runId: string, findingId: string): { report: AuditReport; finding: Finding } {
  let found: { report: AuditReport; finding: Finding } | undefined;
  for (const { data } of store.runs.events<{ blob: string }>(runId, { type: 'report' }).reverse()) {
    const report = JSON.parse(store.blobs.text(data.blob)) as AuditReport;
    const finding = [...report.findings, ...report.suppressed].find(({ id }) => id === findingId);
    if (!finding) continue;
    found = { report, finding };
    if (!sawEdits(report)) break;
  }
  if (found) return found;
  throw new ProbativeError(
    'finding_not_found',
    `No report of ${runId} has a finding ${truncate(findingId, 80)}.`,
    "Take the id from the run's report.",
  );
}
