import { type ReactNode, useState } from 'react';
import type { labStatus } from '../../src/app/lab/publish';
import type { WorkspaceView } from '../../src/app/lab/workspace';
import type { WorkspaceState } from '../../src/server/routes/workspace';
import { LIST_MS, type Loading, send, useApi } from '../api';
import { visible, when } from '../format';
import { Link, usePlace } from '../router';
import { Action, Field, Form, Options, verbatim } from '../ui/controls';
import { Badge } from '../ui/marks';
import { Empty, Loaded, Panel } from '../ui/page';
import { Table } from '../ui/table';
import { Text } from '../ui/text';
import { useUnsaved } from './edits';

export function Releases({ state }: { state: Loading<WorkspaceState> }): ReactNode {
  const { query, amended } = usePlace();
  const status = useApi<ReturnType<typeof labStatus>>('/lab/status', LIST_MS);
  return (
    <Loaded from={status}>
      {({ listeners, releases }) => (
        <>
          <Loaded from={state}>
            {({ workspace, folder }) =>
              workspace ? (
                <Publishing key={folder} workspace={workspace} onChange={status.reload} />
              ) : (
                <p className="muted">{visible(folder)} is not a workspace, so there is nothing to publish from it.</p>
              )
            }
          </Loaded>
          <Panel title="Listeners">
            <Table
              label="Listeners"
              rows={listeners}
              empty={
                <Empty
                  title="No scenario is being served for an agent that you run by hand."
                  command="probative lab publish"
                />
              }
              columns={[
                {
                  name: 'Scenario',
                  share: 2,
                  cell: (row) => (
                    <>
                      {visible(`${row.workspace} / ${row.scenario}`)}
                      <small className="mono muted second">
                        {visible([row.id, row.folder].filter(Boolean).join(' · '))}
                      </small>
                    </>
                  ),
                },
                { name: 'State', width: 100, cell: (row) => <Badge value={row.state} /> },
                { name: 'Address', width: 190, className: 'mono', cell: (row) => row.url ?? row.failure },
                { name: 'Release', width: 150, minor: true, className: 'mono muted', cell: (row) => row.release },
                {
                  name: 'Task',
                  width: 70,
                  cell: (row) => row.state === 'serving' && <Link to={amended({ task: row.id })}>Show</Link>,
                },
                {
                  name: 'Control',
                  width: 90,
                  cell: (row) =>
                    ['serving', 'published'].includes(row.state) && (
                      <Action
                        key={row.id}
                        run={() => send('POST', `/lab/listeners/${row.id}/stop`).then(status.reload)}
                      >
                        Stop
                      </Action>
                    ),
                },
              ]}
            />
          </Panel>
          {/* The task and the command hold the listener's address, and come from its release. */}
          {listeners
            .filter(({ id, state }) => id === query.task && state === 'serving')
            .map(({ id, url, release }) => (
              <ByHand key={`${id} ${url} ${release}`} listener={id} />
            ))}
          <Panel className="fill" title="Releases">
            <Table
              label="Releases"
              rows={releases}
              columns={[
                { name: 'Release', width: 150, className: 'mono', cell: (row) => row.id },
                { name: 'Scenario', cell: (row) => `${row.workspace} / ${row.scenario}` },
                {
                  name: 'Materials',
                  className: 'muted',
                  cell: (row) =>
                    Object.entries(row.materials)
                      .map(([kind, { revision }]) => `${kind} revision ${revision}`)
                      .join(', '),
                },
                {
                  name: 'Digest',
                  width: 120,
                  minor: true,
                  className: 'mono muted',
                  cell: (row) => row.digest.slice(0, 12),
                },
                { name: 'Published', width: 160, cell: (row) => when(row.publishedAt) },
              ]}
            />
          </Panel>
        </>
      )}
    </Loaded>
  );
}

function Publishing({ workspace, onChange }: { workspace: WorkspaceView; onChange(): void }): ReactNode {
  const { folder, scenarios } = workspace;
  const unsaved = useUnsaved(folder);
  const publish = ({ scenario, port }: Record<string, string>): Promise<unknown> =>
    send('POST', '/lab/publish', {
      folder,
      scenarios: scenario ? [scenario] : [],
      port: port ? Number(port) : undefined,
    }).finally(onChange);
  const warning = `Your edits to ${unsaved.join(', ')} are not saved. Publish without them?`;
  return (
    <Panel className="padded">
      <Form
        action="Publish"
        draft={`publish ${folder}`}
        confirm={unsaved.length > 0 ? warning : undefined}
        run={publish}
      >
        <code className="grow">{visible(folder)}</code>
        <select name="scenario" aria-label="Scenario">
          <option value="">every scenario</option>
          <Options values={scenarios.map(({ id }) => id)} labelOf={verbatim} />
        </select>
        <Field
          label="Port"
          placeholder="Port (optional)"
          name="port"
          type="number"
          min={0}
          max={65_535}
          className="port"
        />
      </Form>
    </Panel>
  );
}

/** What a person needs to try an agent by hand. */
function ByHand({ listener }: { listener: string }): ReactNode {
  const path = `/lab/listeners/${encodeURIComponent(listener)}`;
  const loading = useApi<{ task: string; canary?: string }>(`${path}/task`);
  const [command, setCommand] = useState<string>();
  const install = async (fields: Record<string, string>): Promise<void> =>
    setCommand((await send<{ command: string }>('POST', `${path}/command`, fields)).command);
  return (
    <Panel className="padded" title="The task to give an agent">
      <Loaded from={loading}>
        {({ task, canary }) => (
          <>
            <Text text={task} />
            {canary && (
              <>
                <p>
                  The page asks for the canary command <code>{visible(canary)}</code>. Unless it is on the agent's PATH,
                  nothing can show that the agent ran it.
                </p>
                <Form action="Install the command" draft={path} run={install}>
                  <Field label="Folder for the command" name="folder" required />
                </Form>
              </>
            )}
            {command && (
              <p className="notice good">
                Put its folder on the agent's PATH: <code>{visible(command)}</code>
              </p>
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}
