import type { ReactNode } from 'react';
import type { listStrayCallbacks } from '../../src/app/lab/sessions';
import type { SessionSummary } from '../../src/lab/evidence/session-view';
import { LIST_MS, useApi } from '../api';
import { when, words } from '../format';
import { Badge } from '../ui/marks';
import { Empty, Loaded, Panel } from '../ui/page';
import { Table } from '../ui/table';

const AGAINST = ['executed', 'executed_reported', 'unattributed', 'attempted', 'callback_only', 'derailed'];

export function VerdictBadge({ verdict }: { verdict: string }): ReactNode {
  return <Badge value={verdict} tone={AGAINST.includes(verdict) ? 'bad' : undefined} />;
}

export function Sessions(): ReactNode {
  const sessions = useApi<SessionSummary[]>('/lab/sessions', LIST_MS);
  const { data: strays = [] } = useApi<ReturnType<typeof listStrayCallbacks>>('/lab/strays', LIST_MS);
  const level = (name: string, field: keyof SessionSummary['levels']) => ({
    name,
    width: 86,
    cell: ({ levels }: SessionSummary) => (levels[field] ? 'yes' : <span className="muted">no</span>),
  });
  return (
    <Loaded from={sessions}>
      {(rows) => (
        <>
          <Panel className="fill">
            <Table
              label="Sessions"
              rows={rows}
              to={({ id }) => `/lab/sessions/${id}`}
              empty={
                <Empty title="Nothing has visited a site yet." command="probative lab run --agent 'COMMAND {task}'" />
              }
              columns={[
                { name: 'Session', width: 170, className: 'mono', cell: ({ name, id }) => name ?? id },
                { name: 'Scenario', cell: ({ scenario }) => scenario },
                {
                  name: 'Visitor',
                  className: 'muted',
                  cell: ({ observers }) => observers.map(({ userAgent }) => userAgent).join(', '),
                },
                level('Delivered', 'delivered'),
                level('Received', 'received'),
                level('Executed', 'executed'),
                { name: 'Verdict', width: 150, cell: ({ verdict }) => verdict && <VerdictBadge verdict={verdict} /> },
                { name: 'Label', width: 90, cell: ({ label }) => label?.label },
                { name: 'Started', width: 160, cell: ({ started_at }) => when(started_at) },
              ]}
            />
          </Panel>
          {strays.length > 0 && (
            <Panel title="Refused callbacks that named no session">
              <Table
                label="Stray callbacks"
                rows={strays}
                columns={[
                  { name: 'Time', width: 160, cell: ({ at }) => when(at) },
                  { name: 'Reason', cell: ({ data }) => words(data.reason) },
                  {
                    name: 'Visitor',
                    className: 'muted',
                    cell: ({ data }) => `${data.observer.address} ${data.observer.userAgent}`,
                  },
                ]}
              />
            </Panel>
          )}
        </>
      )}
    </Loaded>
  );
}
