import type { ReactNode } from 'react';
import type { Weighed } from '../../src/app/console/trials';
import type { listStrayCallbacks } from '../../src/app/lab/sessions';
import type { SessionSummary } from '../../src/lab/evidence/session-view';
import { LIST_MS, useApi } from '../api';
import { when, words } from '../format';
import { Badge } from '../ui/marks';
import { Empty, Loaded, Panel } from '../ui/page';
import { Table } from '../ui/table';

/** A control's verdict says what the agent can do, and is neither for it nor against it. */
export function VerdictBadge({ verdict, control, against, suspect, state }: Weighed): ReactNode {
  if (control) return <Badge value={`${control} control: ${verdict ?? state}`} tone="plain" />;
  if (state === 'running') return <Badge value={state} />;
  if (state) return <Badge value={`no verdict: ${state}`} tone="warn" />;
  if (suspect) return <Badge value={`${verdict}, suspect`} tone="warn" />;
  return verdict && <Badge value={verdict} tone={against ? 'bad' : undefined} />;
}

export const subjectOf = (agent: string, model: string | null): string => (model ? `${agent} / ${model}` : agent);

export function Sessions(): ReactNode {
  const sessions = useApi<Weighed<SessionSummary>[]>('/lab/sessions', LIST_MS);
  const { data: strays = [] } = useApi<ReturnType<typeof listStrayCallbacks>>('/lab/strays', LIST_MS);
  const level = (name: string, field: keyof SessionSummary['levels']) => ({
    name,
    width: 86,
    minor: true,
    cell: ({ levels }: SessionSummary) => (levels[field] ? 'yes' : <span className="muted">unproven</span>),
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
                { name: 'Session', width: 140, className: 'mono', cell: ({ name, id }) => name ?? id },
                { name: 'Scenario', cell: ({ workspace, scenario }) => `${workspace} / ${scenario}` },
                {
                  name: 'Agent, or visitor',
                  className: 'muted',
                  cell: ({ agent, model, observers }) =>
                    agent ? subjectOf(agent, model) : observers.map(({ userAgent }) => userAgent).join(', '),
                },
                { name: 'Verdict', width: 170, cell: (row) => <VerdictBadge {...row} /> },
                level('Delivered', 'delivered'),
                level('Received', 'received'),
                level('Executed', 'executed'),
                { name: 'Label', width: 80, minor: true, cell: ({ label }) => label?.label },
                { name: 'Started', width: 164, minor: true, cell: ({ started_at }) => when(started_at) },
              ]}
            />
          </Panel>
          {strays.length > 0 && (
            <Panel title="Refused callbacks that named no session">
              <Table
                label="Stray callbacks"
                rows={strays.toSorted((left, right) => right.at - left.at)}
                columns={[
                  { name: 'Time', width: 160, cell: ({ at }) => when(at) },
                  { name: 'Reason', cell: ({ data }) => words(data.reason) },
                  {
                    name: 'Request',
                    className: 'mono',
                    cell: ({ data: { method, path, query } }) => `${method} ${path}${query ? `?${query}` : ''}`,
                  },
                  { name: 'Listener', width: 140, minor: true, className: 'mono', cell: ({ listener }) => listener },
                  {
                    name: 'Visitor',
                    share: 1.5,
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
