import type { ReactNode } from 'react';
import type { GatewayView } from '../../src/server/routes/gateway';
import { LIVE_MS, useApi } from '../api';
import { clock, duration, visible, when } from '../format';
import { address, usePlace } from '../router';
import { Entries } from '../ui/entries';
import { Badge, Bar } from '../ui/marks';
import { Empty, Heading, Loaded, Panel, Views } from '../ui/page';
import { RunList } from '../ui/run-list';
import { Table } from '../ui/table';
import { Difference } from '../ui/text';
import { Calls } from './calls';
import { Catalogue } from './catalogue';

export function GatewayArea(): ReactNode {
  const [, id] = usePlace().segments;
  if (id) return <Gateway id={id} />;
  return (
    <>
      <Heading title="Gateway" detail="MCP servers, their tools, and the calls that passed through" />
      <RunList
        kind="gateway"
        base="/gateway"
        empty={<Empty title="No gateway has run yet." command="probative gateway --config mcp.json" />}
      />
    </>
  );
}

function Gateway({ id }: { id: string }): ReactNode {
  const loading = useApi<GatewayView>(`/gateway/${id}`, LIVE_MS);
  return (
    <Loaded from={loading}>
      {(status) => (
        <>
          <Heading title={status.run.title} detail={`${status.run.meta.profile} profile · ${id}`}>
            <Badge value={status.state} />
          </Heading>
          <Views
            base={`/gateway/${id}`}
            views={{
              Upstreams: { number: status.servers.length, view: <Upstreams status={status} /> },
              Catalogue: { view: <Catalogue id={id} /> },
              Calls: { view: <Calls status={status} /> },
            }}
          />
        </>
      )}
    </Loaded>
  );
}

function Upstreams({ status: { run, servers, failures, active, changes } }: { status: GatewayView }): ReactNode {
  const catalogue = `/gateway/${run.id}/catalogue`;
  return (
    <div className="split">
      <div className="stack">
        <Panel className="fill" title="Upstreams">
          <Table
            label="Upstreams"
            rows={servers}
            to={({ server }) => address(catalogue, { server })}
            columns={[
              { name: 'Server', width: 120, cell: ({ server }) => server },
              { name: 'Health', width: 110, cell: ({ state }) => <Badge value={state} /> },
              { name: 'Tools', width: 60, minor: true, className: 'number', cell: ({ tools }) => tools },
              { name: 'Since', width: 84, minor: true, cell: ({ since }) => since && clock(since) },
              {
                name: 'Reason',
                share: 1.5,
                cell: ({ server, state, reason }) => {
                  const last = failures.find((failure) => failure.server === server);
                  return (
                    <>
                      {visible(reason ?? '')}
                      {last && state !== 'failed' && (
                        <div className="trouble">
                          It failed at {clock(last.at)}: {visible(last.reason ?? '')}
                        </div>
                      )}
                    </>
                  );
                },
              },
            ]}
          />
        </Panel>
        {failures.length > 0 && (
          <Panel title="Failures">
            <Table
              label="Failures"
              rows={failures}
              columns={[
                { name: 'Server', width: 120, cell: ({ server }) => server },
                { name: 'Reason', share: 2, cell: ({ reason }) => reason },
                { name: 'Times', width: 60, minor: true, className: 'number', cell: ({ times }) => times },
                { name: 'Last', width: 164, minor: true, cell: ({ at }) => when(at) },
              ]}
            />
          </Panel>
        )}
      </div>
      <div className="stack">
        <Panel className="fill" title="Active tools">
          <Table
            label="Active tools"
            rows={active}
            empty="No client has a tool active."
            to={({ name }) => address(catalogue, { tool: name })}
            columns={[
              { name: 'Tool', className: 'mono', cell: ({ name }) => name },
              { name: 'Client', width: 60, minor: true, className: 'number', cell: ({ session }) => session },
              { name: 'Tokens', width: 70, minor: true, className: 'number', cell: ({ tokens }) => tokens },
              {
                name: 'Lifetime',
                minor: true,
                width: 110,
                cell: ({ secondsLeft, ttlMs }) => <Bar parts={[['info', secondsLeft * 1000]]} whole={ttlMs} />,
              },
              {
                name: 'Time left',
                width: 110,
                className: 'number',
                cell: ({ secondsLeft }) => duration(secondsLeft * 1000),
              },
            ]}
          />
        </Panel>
        {changes.length > 0 && (
          <Panel className="fill" title="Definitions that changed">
            <Entries items={changes}>
              {({ server, tool, diff }) => (
                <>
                  <h3>{visible(`${server}: ${tool}`)}</h3>
                  <Difference lines={diff} />
                </>
              )}
            </Entries>
          </Panel>
        )}
      </div>
    </div>
  );
}
