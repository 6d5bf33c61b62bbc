import type { ReactNode } from 'react';
import type { GatewayStatus } from '../../src/app/gateway-runs';
import { LIVE_MS, useApi } from '../api';
import { clock, duration, visible } from '../format';
import { address, usePlace } from '../router';
import { Entries } from '../ui/entries';
import { Badge, Bar } from '../ui/marks';
import { Empty, Heading, Loaded, Panel, Tabs, tabsUnder } from '../ui/page';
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
  const [, , tab = 'upstreams'] = usePlace().segments;
  const loading = useApi<GatewayStatus>(`/gateway/${id}`, LIVE_MS);
  return (
    <Loaded from={loading}>
      {(status) => (
        <>
          <Heading title={status.run.title} detail={`${status.run.meta.profile} profile · ${id}`}>
            <Badge value={status.run.stopReason ?? 'not ended'} />
          </Heading>
          <Tabs
            tabs={tabsUnder(`/gateway/${id}`, tab, {
              Upstreams: status.servers.length,
              Catalogue: undefined,
              Calls: undefined,
            })}
          />
          {tab === 'upstreams' && <Upstreams status={status} />}
          {tab === 'catalogue' && <Catalogue id={id} />}
          {tab === 'calls' && <Calls id={id} />}
        </>
      )}
    </Loaded>
  );
}

function Upstreams({ status: { run, servers, active, changes } }: { status: GatewayStatus }): ReactNode {
  const catalogue = `/gateway/${run.id}/catalogue`;
  return (
    <div className="split">
      <Panel className="fill" title="Upstreams">
        <Table
          label="Upstreams"
          rows={servers}
          to={({ server }) => address(catalogue, { server })}
          columns={[
            { name: 'Server', width: 140, cell: ({ server }) => server },
            { name: 'Health', width: 110, cell: ({ state }) => <Badge value={state} /> },
            { name: 'Tools', width: 60, className: 'number', cell: ({ tools }) => tools },
            { name: 'Since', width: 84, cell: ({ since }) => clock(since) },
            { name: 'Reason', className: 'muted', cell: ({ reason }) => reason },
          ]}
        />
      </Panel>
      <div className="stack">
        <Panel className="fill" title="Active tools">
          <Table
            label="Active tools"
            rows={active}
            empty="No client has a tool active."
            to={({ name }) => address(catalogue, { tool: name })}
            columns={[
              { name: 'Tool', className: 'mono', cell: ({ name }) => name },
              { name: 'Client', width: 60, className: 'number', cell: ({ session }) => session },
              { name: 'Tokens', width: 70, className: 'number', cell: ({ tokens }) => tokens },
              {
                name: 'Lifetime',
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
