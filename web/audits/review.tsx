import type { ReactNode } from 'react';
import type { AuditView } from '../../src/app/console/audits';
import { matches, placeOf, visible, words } from '../format';
import { Link, usePlace } from '../router';
import { Badge } from '../ui/marks';
import { Panel } from '../ui/page';
import { Table } from '../ui/table';
import { Places } from './places';

/** What the engine left open, and whether the model got to it. */
export function ModelReview({ id, view, isOutdated }: { id: string; view: AuditView; isOutdated: boolean }): ReactNode {
  const { review } = view.report;
  const { lines, outcomes } = view.reviewText;
  const { query } = usePlace();
  const items = review?.items ?? [];
  const claims = (review?.claims ?? []).filter((claim) => !claim.replaced_by);
  const all = items.flatMap(({ id: item, subjects, status }) =>
    subjects.map((subject) => ({ ...subject, status, reason: outcomes[item] })),
  );
  return (
    <>
      {!isOutdated && <p>{visible(lines.join(' '))}</p>}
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
              {
                name: 'Reason',
                cell: ({ reason, verified, status, message }) =>
                  [verified === false && 'not verified', reason, status !== 'kept' && message && visible(message)]
                    .filter(Boolean)
                    .join('; '),
              },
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
