import type { ReactNode } from 'react';
import type { AuditView } from '../../src/app/console/audits';
import { matches, placeOf, visible, words } from '../format';
import { Link } from '../router';
import { Badge } from '../ui/marks';
import { Panel } from '../ui/page';
import { Table } from '../ui/table';
import { useSought } from './filters';
import { Places } from './places';

/** What the engine left open, and whether the model got to it. */
export function ModelReview({ id, view, isOutdated }: { id: string; view: AuditView; isOutdated: boolean }): ReactNode {
  const { review } = view.report;
  const { lines, outcomes } = view.reviewText;
  const sought = useSought();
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
                share: 2,
                cell: ({ title, finding_id: finding, status, message }) => (
                  <>
                    {finding ? (
                      <Link to={`/audits/${id}/findings?finding=${finding}`}>{visible(title)}</Link>
                    ) : (
                      visible(title)
                    )}
                    {status !== 'kept' && message && (
                      <small className="muted second">In its words: {visible(message)}</small>
                    )}
                  </>
                ),
              },
              {
                name: 'Reason',
                cell: ({ reason, verified }) =>
                  [verified === false && 'not verified', reason].filter(Boolean).join('; '),
              },
              {
                name: 'Place',
                minor: true,
                className: 'mono',
                cell: ({ file, line }) => file && placeOf({ file, line }),
              },
              { name: 'Kind', width: 100, minor: true, cell: ({ kind }) => words(kind) },
              { name: 'Reviewer', width: 120, minor: true, cell: ({ reviewer }) => reviewer },
            ]}
          />
        </Panel>
      )}
      <Places
        id={id}
        label="Reviewed places"
        all={all}
        fits={(row) => matches(sought, placeOf(row), row.label, row.status)}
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
