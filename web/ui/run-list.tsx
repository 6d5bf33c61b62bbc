import type { ReactNode } from 'react';
import type { ListedRun } from '../../src/app/runs/runs';
import { LIST_MS, useApi } from '../api';
import { duration, when } from '../format';
import { Badge } from './marks';
import { Loaded, Panel } from './page';
import { Table } from './table';

export function RunList({ kind, base, empty }: { kind: ListedRun['kind']; base: string; empty: ReactNode }): ReactNode {
  const runs = useApi<ListedRun[]>(`/runs?kind=${kind}`, LIST_MS);
  return (
    <Loaded from={runs}>
      {(rows) => (
        <Panel className="fill">
          <Table
            label="Runs"
            rows={rows}
            to={({ id }) => `${base}/${id}`}
            empty={empty}
            columns={[
              { name: 'Title', share: 2, cell: ({ title, id }) => title || id },
              { name: 'State', width: 170, cell: (run) => <Badge value={run.state} /> },
              { name: 'Started', width: 160, cell: (run) => when(run.started_at) },
              {
                name: 'Took',
                width: 110,
                minor: true,
                className: 'number',
                cell: (run) => run.ended_at && duration(Date.parse(run.ended_at) - Date.parse(run.started_at)),
              },
              { name: 'Run', width: 190, minor: true, className: 'mono muted', cell: ({ id }) => id },
            ]}
          />
        </Panel>
      )}
    </Loaded>
  );
}
