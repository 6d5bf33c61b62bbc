import type { ReactNode } from 'react';
import type { AuditDifference, AuditRow } from '../../src/app/console/audits';
import { useApi } from '../api';
import { count, placeOf, visible, when } from '../format';
import { address, navigate, usePlace } from '../router';
import { Badge } from '../ui/marks';
import { Empty, Loaded, Panel } from '../ui/page';
import { Table } from '../ui/table';

/** By default, against the audit of the same folder that came before. */
export function Compare({ run }: { run: AuditRow }): ReactNode {
  const { query, amended } = usePlace();
  const audits = useApi<AuditRow[]>('/audits');
  const others = audits.data?.filter(({ id, counts, meta }) => id !== run.id && counts && meta.goal === 'audit') ?? [];
  const previous = others.find(({ meta, startedAt }) => meta.root === run.meta.root && startedAt <= run.startedAt);
  const before = query.before ?? previous?.id;
  const difference = useApi<AuditDifference>(before && address(`/audits/${run.id}/difference`, { before }));
  const { added = [], fixed = [], unproven = [], kept = [] } = difference.data ?? {};
  const quoted = (finding: AuditDifference['added'][number]) => ({
    ...finding,
    run: run.id,
    quote: finding.evidence.findLast((step) => placeOf(step) === placeOf(finding))?.quote ?? '',
  });
  const rows = [
    ...added.map((finding) => ({ ...quoted(finding), change: 'new' })),
    ...fixed.map((finding) => ({ ...finding, run: before, change: 'fixed' })),
    ...unproven.map((finding) => ({ ...finding, run: before, change: finding.status, quote: finding.reason })),
    ...kept.map((finding) => ({ ...quoted(finding), change: 'unchanged' })),
  ];
  const choice = (
    <select
      aria-label="Earlier audit"
      value={before ?? ''}
      onChange={(event) => navigate(amended({ before: event.target.value }))}
    >
      <option value="">choose an audit</option>
      {others.map(({ id, title, startedAt }) => (
        <option key={id} value={id}>
          {visible(title)}, {when(startedAt)}
        </option>
      ))}
    </select>
  );
  const doubtful = unproven.length > 0 ? `, ${count(unproven.length)} not shown to be fixed` : '';
  const title = difference.data
    ? `${count(added.length)} new, ${count(fixed.length)} fixed, ${count(kept.length)} unchanged${doubtful}`
    : 'Difference';
  return (
    <Panel className="fill" title={title} tools={<>Against {choice}</>}>
      {before ? (
        <Loaded from={difference}>
          {() => (
            <Table
              label="Difference"
              rows={rows}
              to={(row) => `/audits/${row.run}/findings?finding=${row.id}`}
              columns={[
                { name: 'Change', width: 130, cell: ({ change }) => <Badge value={change} /> },
                { name: 'Rule', width: 220, cell: ({ rule }) => rule },
                { name: 'Place', width: 280, className: 'mono', cell: placeOf },
                { name: 'Line, or reason', className: 'mono muted', cell: ({ quote }) => quote },
              ]}
            />
          )}
        </Loaded>
      ) : (
        <Loaded from={audits}>
          {() => (
            <Empty
              title="This folder has no earlier audit. Choose another, or change the code and run:"
              command="probative audit PATH"
            />
          )}
        </Loaded>
      )}
    </Panel>
  );
}
