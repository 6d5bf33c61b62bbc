// Whether a fix holds. Like `fixed` in a comparison, that is a claim, and a finding that is merely gone does not prove it.

import { planAudit, runAudit } from '../../audit/audit.js';
import type { Finding } from '../../audit/finding.js';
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
  // A reviewer's finding at a sink is judged by that sink, as the engine's are.
  const judged = (each: Finding): Finding => (each === finding && each.sink_id ? { ...each, origin: 'engine' } : each);
  const baseline = baselineOf({
    ...before,
    findings: before.findings.map(judged),
    suppressed: before.suppressed.map(judged),
  });
  const cache = options.cache === false ? undefined : store.cache;
  const { report: now } = await runAudit({ ...plan, base: undefined, baseline }, { runId: '', log: () => {}, cache });

  const { status, reason } = fateOf(finding, now);
  const added = {
    new_findings: now.findings,
    new_undecided_sinks: newlyUndecided(before, now),
    unread: now.comparison?.unread ?? [],
  };
  const holds = status === 'fixed' && Object.values(added).every((list) => list.length === 0);
  return { finding_id: finding.id, holds, status, reason, ...added };
}

function fateOf(finding: Finding, { comparison, sinks }: AuditReport): Pick<FixCheck, 'status' | 'reason'> {
  if (comparison?.fixed.some(({ id }) => id === finding.id)) {
    const own = sinks.find(
      (sink) => sink.verdict === 'cleared' && sink.file === finding.file && sink.function === finding.function,
    );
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

/** Sinks have no lasting id, so each function's are counted. One that was reached and is now undecided is not new. */
function newlyUndecided(before: AuditReport, now: AuditReport): SinkVerdict[] {
  const openIn = ({ sinks }: AuditReport) =>
    groupBy(
      sinks.filter(({ verdict }) => verdict !== 'cleared'),
      (sink) => [sink.file, sink.function, sink.category].join('\0'),
    );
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
