import type { ReactNode } from 'react';
import type { AuditDifference, EarlierAudits } from '../../src/app/console/comparison';
import type { AuditReport } from '../../src/audit/report/report';
import { useApi } from '../api';
import { count, placeOf, visible, when } from '../format';
import { address, navigate, usePlace } from '../router';
import { Badge } from '../ui/marks';
import { Empty, Loaded, Panel } from '../ui/page';
import { Table } from '../ui/table';

function titleOf({ added, fixed, kept, unproven }: AuditDifference): string {
  const doubtful = unproven.length > 0 ? `, ${count(unproven.length)} not shown to be fixed` : '';
  return `${count(added.length)} new, ${count(fixed.length)} fixed, ${count(kept.length)} unchanged${doubtful}`;
}

/** By default, against its baseline, or else the audit of the same folder that came before. */
export function Compare({ id, report }: { id: string; report: AuditReport }): ReactNode {
  const { query, amended } = usePlace();
  const earlier = useApi<EarlierAudits>(`/audits/${id}/earlier`);
  const baseline = earlier.data?.audits.find((other) => other.id === report.comparison?.against);
  const before = query.before ?? baseline?.id ?? earlier.data?.previous;
  const difference = useApi<AuditDifference>(before && address(`/audits/${id}/difference`, { before }));
  const { added = [], fixed = [], unproven = [], kept = [], unlisted = [] } = difference.data ?? {};
  const setAside = new Map(report.suppressed.map((each) => [each.id, `set aside: ${each.suppression.reason}`]));
  // A report holds no path for a finding that its baseline knew, or that its settings leave out.
  const own = new Set([...report.findings, ...report.suppressed].map((each) => each.id));
  const runOf = (finding: { id: string }): string | undefined => (own.has(finding.id) ? id : before);
  const rows = [
    ...added.map((each) => ({
      ...each,
      run: runOf(each),
      change: 'new',
      reason: each.wasSetAside
        ? `open again. It was set aside at ${each.wasSetAside}`
        : (each.unsought ?? setAside.get(each.id)),
    })),
    ...fixed.map((each) => ({ ...each, run: before, change: 'fixed', reason: undefined })),
    ...unproven.map((each) => ({ ...each, run: before, change: each.status })),
    ...kept.map((each) => ({
      ...each,
      run: runOf(each),
      change: 'unchanged',
      reason: each.leftOut ? "this audit's settings leave it out" : setAside.get(each.id),
    })),
  ];
  const choice = (
    <select
      aria-label="Earlier audit"
      value={before ?? ''}
      onChange={(event) => navigate(amended({ before: event.target.value }))}
    >
      <option value="">choose an audit</option>
      {earlier.data?.audits.map(({ id: other, title, meta, startedAt, state }) => (
        <option key={other} value={other}>
          {when(startedAt)}, {visible(meta.root)}
          {!meta.root.endsWith(title) && visible(`, ${title}`)}
          {meta.goal === 'map' && ' (map only)'}
          {state === 'outdated' && ' (report out of date)'}
        </option>
      ))}
    </select>
  );
  return (
    <Panel
      className="fill"
      title={difference.data ? titleOf(difference.data) : 'Difference'}
      tools={<>Against {choice}</>}
    >
      {before ? (
        <Loaded from={difference}>
          {() => (
            <Table
              label="Difference"
              rows={rows}
              to={(row) =>
                row.run === before && unlisted.includes(row.id)
                  ? `/audits/${before}/findings`
                  : `/audits/${row.run}/findings?finding=${row.id}`
              }
              columns={[
                { name: 'Change', width: 120, cell: ({ change }) => <Badge value={change} /> },
                { name: 'Rule', width: 170, cell: ({ rule }) => rule },
                { name: 'Place', share: 1.6, className: 'mono', cell: placeOf },
                {
                  name: 'Reason, or line',
                  share: 2,
                  cell: ({ reason, quote }) => reason ?? <code className="muted">{visible(quote)}</code>,
                },
              ]}
            />
          )}
        </Loaded>
      ) : (
        <Loaded from={earlier}>
          {() => (
            <Empty
              title="This folder has no earlier full audit. Choose another, or change the code and run:"
              command="probative audit PATH"
            />
          )}
        </Loaded>
      )}
    </Panel>
  );
}
