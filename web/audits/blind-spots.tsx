import { type ReactNode, useMemo } from 'react';
import type { AuditReport } from '../../src/audit/report/report';
import { matches, placeOf } from '../format';
import { usePlace } from '../router';
import { Choice } from '../ui/controls';
import { Badge } from '../ui/marks';
import { useSought } from './filters';
import { Places } from './places';

/** As a value of the filter `kind`: every kind but the skipped files. */
export const BLIND_SPOTS = 'blind_spots';

export function BlindSpots({ id, report }: { id: string; report: AuditReport }): ReactNode {
  const { query } = usePlace();
  const sought = useSought();
  const { blind_spots: spots, skipped } = report.project_map.coverage_report;
  const all = useMemo(
    () => [...spots, ...skipped.map(({ path, reason }) => ({ file: path, kind: 'skipped', reason }))],
    [spots, skipped],
  );
  const isOfKind = (kind: string): boolean =>
    query.kind === BLIND_SPOTS ? kind !== 'skipped' : !query.kind || kind === query.kind;
  return (
    <Places
      id={id}
      label="Blind spots and skipped files"
      all={all}
      fits={(spot) => isOfKind(spot.kind) && matches(sought, placeOf(spot), spot.kind, spot.reason)}
      filters={<Choice name="kind" none="any kind" values={[BLIND_SPOTS, ...new Set(all.map(({ kind }) => kind))]} />}
      noteOf={({ reason }) => reason}
      columns={[
        {
          name: 'Kind',
          width: 130,
          cell: ({ kind }) => <Badge value={kind} tone={kind === 'skipped' ? 'plain' : 'warn'} />,
        },
        { name: 'Place', className: 'mono', cell: placeOf },
        { name: 'Reason', cell: ({ reason }) => reason },
      ]}
    />
  );
}
