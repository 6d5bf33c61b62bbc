import type { ReactNode } from 'react';
import type { AuditReport } from '../../src/audit/report/report';
import { count, counted, matches, placeOf, spent, visible, words } from '../format';
import { Link, usePlace } from '../router';
import { Badge } from '../ui/marks';
import { Panel } from '../ui/page';
import { Table } from '../ui/table';
import { Places } from './places';

/** What the engine left open, and whether the model got to it. */
export function ModelReview({ id, report: { review, run } }: { id: string; report: AuditReport }): ReactNode {
  const { query } = usePlace();
  const items = review?.items ?? [];
  const claims = (review?.claims ?? []).filter((claim) => !claim.replaced_by);
  const all = items.flatMap(({ subjects, status, reason, cached }) =>
    subjects.map((subject) => ({ ...subject, status, reason: reason ?? (cached ? 'from the cache' : '') })),
  );
  const reviewed = items.filter(({ status }) => status === 'reviewed').length;
  const {
    model_calls = 0,
    input_tokens = 0,
    output_tokens = 0,
    unreported_calls: unreported = 0,
    cost = null,
  } = run.usage;
  return (
    <>
      <p>
        {visible(review?.model ?? 'Your own agent')} reviewed {count(reviewed)} of {counted(items.length, 'item')}.{' '}
        <span className="muted" hidden={!review?.model}>
          {counted(model_calls, 'request')}, {count(input_tokens)} tokens in, {count(output_tokens)} out,{' '}
          {spent(cost, unreported)}.{' '}
        </span>
        {items.some(({ status }) => status === 'left' || status === 'failed') && (
          <>
            To go on:{' '}
            <code>
              {review?.model ? 'probative audit --resume' : 'probative review next'} {id}
            </code>
          </>
        )}
      </p>
      {claims.length > 0 && (
        <Panel>
          <Table
            label="Claims"
            rows={claims}
            columns={[
              {
                name: 'Status',
                width: 104,
                cell: ({ status }) => <Badge value={status} tone={status === 'rejected' ? 'warn' : 'plain'} />,
              },
              {
                name: 'Claim',
                cell: ({ title, finding_id: finding }) =>
                  finding ? <Link to={`/audits/${id}/findings?finding=${finding}`}>{visible(title)}</Link> : title,
              },
              { name: 'Reason', cell: ({ reason }) => reason },
              { name: 'Kind', width: 100, minor: true, cell: ({ kind }) => words(kind) },
              { name: 'Reviewer', minor: true, cell: ({ reviewer }) => reviewer },
            ]}
          />
        </Panel>
      )}
      <Places
        id={id}
        label="Reviewed places"
        all={all}
        fits={(row) => matches(query.q, placeOf(row), row.label, row.status)}
        noteOf={({ label, status, reason }) => [label, status, reason].filter(Boolean).join(' · ')}
        columns={[
          {
            name: 'Status',
            width: 104,
            cell: ({ status }) => <Badge value={status} tone={status === 'reviewed' ? 'good' : 'warn'} />,
          },
          { name: 'Kind', width: 100, minor: true, cell: ({ kind }) => words(kind) },
          { name: 'Subject', cell: ({ label }) => label },
          { name: 'Place', className: 'mono', cell: placeOf },
          { name: 'Reason', className: 'muted', cell: ({ reason }) => reason },
        ]}
      />
    </>
  );
}
