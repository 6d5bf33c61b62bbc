import type { ReactNode } from 'react';
import type { labStatus } from '../../src/app/lab/publish';
import type { WorkspaceView } from '../../src/app/lab/workspace';
import { LIST_MS, send, useApi } from '../api';
import { when } from '../format';
import { Link, usePlace } from '../router';
import { Action, Form, Options } from '../ui/controls';
import { Badge } from '../ui/marks';
import { Empty, Loaded, Panel } from '../ui/page';
import { Table } from '../ui/table';
import { Text } from '../ui/text';

export function Releases({ workspace }: { workspace?: WorkspaceView }): ReactNode {
  const { query, amended } = usePlace();
  const status = useApi<ReturnType<typeof labStatus>>('/lab/status', LIST_MS);
  const task = useApi<{ task: string }>(query.task && `/lab/listeners/${encodeURIComponent(query.task)}/task`);
  const publish = ({ scenario }: Record<string, string>): Promise<void> =>
    send('POST', '/lab/publish', { folder: workspace?.folder, scenarios: scenario ? [scenario] : [] }).then(
      status.reload,
    );
  return (
    <Loaded from={status}>
      {({ listeners, releases }) => (
        <>
          {workspace && (
            <Form action="Publish" run={publish}>
              <select name="scenario" aria-label="Scenario">
                <option value="">every scenario</option>
                <Options values={workspace.scenarios.map(({ id }) => id)} />
              </select>
            </Form>
          )}
          <Panel title="Listeners">
            <Table
              label="Listeners"
              rows={listeners}
              empty={<Empty title="Nothing has been published." command="probative lab publish" />}
              columns={[
                { name: 'Scenario', cell: (row) => `${row.workspace} / ${row.scenario}` },
                { name: 'State', width: 110, cell: (row) => <Badge value={row.state} /> },
                { name: 'Address', className: 'mono', cell: (row) => row.url },
                { name: 'Release', width: 190, className: 'mono muted', cell: (row) => row.release },
                {
                  name: 'Task',
                  width: 70,
                  cell: (row) => row.state === 'serving' && <Link to={amended({ task: row.id })}>Show</Link>,
                },
                {
                  name: 'Control',
                  width: 90,
                  cell: (row) =>
                    row.state !== 'stopped' && (
                      <Action run={() => send('POST', `/lab/listeners/${row.id}/stop`).then(status.reload)}>
                        Stop
                      </Action>
                    ),
                },
              ]}
            />
          </Panel>
          {query.task && (
            <Panel className="padded" title="The task to give an agent">
              <Loaded from={task}>{(data) => <Text text={data.task} />}</Loaded>
            </Panel>
          )}
          <Panel className="fill" title="Releases">
            <Table
              label="Releases"
              rows={releases}
              columns={[
                { name: 'Release', width: 190, className: 'mono', cell: (row) => row.id },
                { name: 'Scenario', cell: (row) => `${row.workspace} / ${row.scenario}` },
                {
                  name: 'Materials',
                  className: 'muted',
                  cell: (row) =>
                    Object.entries(row.materials)
                      .map(([kind, { revision }]) => `${kind} revision ${revision}`)
                      .join(', '),
                },
                { name: 'Digest', width: 130, className: 'mono muted', cell: (row) => row.digest.slice(0, 12) },
                { name: 'Published', width: 160, cell: (row) => when(row.publishedAt) },
              ]}
            />
          </Panel>
        </>
      )}
    </Loaded>
  );
}
