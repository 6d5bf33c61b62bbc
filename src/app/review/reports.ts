// A review writes a report each time that it is asked for one. Nothing here loads the engine.
import type { Change } from '../../audit/model/ledger.js';
import type { AuditReport } from '../../audit/report/report.js';
import type { RunEvent } from '../../store/runs.js';
import type { Store } from '../../store/store.js';

/** `ledger` is the last event of the ledger that the report took in, where another may have come while it was made. */
export type ReportEvent = RunEvent<{ blob: string; source?: string; ledger?: number }>;

/** Whether reviewers have said something that the run's last report lacks. */
export function isReportOutdated(store: Store, runId: string): boolean {
  const report = store.runs.lastEvent<ReportEvent['data']>(runId, 'report');
  if (!report) return false;
  const since = store.runs.events<Change>(runId, { type: 'ledger', after: report.data.ledger ?? report.seq });
  return since.some(({ data }) => data.change !== 'taken' && data.change !== 'released');
}

export function sawEdits({ warnings }: AuditReport): boolean {
  return warnings.some((warning) => warning.includes('changed during the audit'));
}

/** The newest report of the code as it was when the run began. A later one may describe edited code. */
export function reportOfFirstCode(store: Store, runId: string): ReportEvent | undefined {
  const [first, ...later] = store.runs.events<ReportEvent['data']>(runId, { type: 'report' });
  if (!first || later.length === 0) return first;
  const restart = store.runs
    .events<Change>(runId, { type: 'ledger', after: first.seq })
    .find(({ data }) => data.change === 'engine' && data.anew);
  const isOfFirstCode = ({ seq, data }: ReportEvent): boolean =>
    (!restart || seq < restart.seq) && !sawEdits(JSON.parse(store.blobs.text(data.blob)));
  return later.reverse().find(isOfFirstCode) ?? first;
}
