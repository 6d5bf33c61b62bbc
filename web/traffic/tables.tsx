import type { ReactNode } from 'react';
import type { TrafficView } from '../../src/app/console/traffic';
import { visible } from '../format';
import { address } from '../router';
import { Badge } from '../ui/marks';
import { Panel } from '../ui/page';
import { Table } from '../ui/table';

interface Props {
  report: TrafficView;
}

export function Conversations({ report: { run, conversations } }: Props): ReactNode {
  return (
    <Panel className="fill">
      <Table
        label="Conversations"
        rows={conversations}
        to={({ id }) => address(`/traffic/${run.id}/requests`, { conversation: id })}
        columns={[
          { name: 'Conversation', width: 106, cell: ({ id }) => id },
          { name: 'Kind', cell: (row) => row.kind_text },
          { name: 'Opening', share: 2, className: 'muted', cell: (row) => row.opening },
          { name: 'Requests', width: 90, className: 'number', cell: (row) => row.requests.length },
          { name: 'Failed', width: 70, className: 'number', cell: (row) => row.totals.failed },
          { name: 'Cost', width: 150, className: 'number', cell: (row) => row.totals.cost_text },
        ]}
      />
    </Panel>
  );
}

export function Tools({ report: { tools, servers, skill_loads: skills } }: Props): ReactNode {
  return (
    <>
      {servers.length > 0 && (
        <Panel>
          <Table
            label="Servers"
            rows={servers}
            columns={[
              { name: 'Server', cell: (server) => server.name },
              { name: 'Tools', width: 110, className: 'number', cell: (server) => server.tools },
              { name: 'Schema tokens', width: 110, className: 'number', cell: (server) => server.tokens },
              { name: 'Calls', width: 110, className: 'number', cell: (server) => server.calls },
              { name: 'Tokens in all', width: 110, className: 'number', cell: (server) => server.total_tokens },
            ]}
          />
        </Panel>
      )}
      <Panel className="fill">
        <Table
          label="Tools"
          rows={tools}
          columns={[
            { name: 'Tool', className: 'mono', cell: (tool) => tool.name },
            { name: 'Server', cell: (tool) => tool.server },
            { name: 'Requests', width: 110, className: 'number', cell: (tool) => tool.requests },
            { name: 'Schema tokens', width: 110, className: 'number', cell: (tool) => tool.tokens },
            { name: 'Calls', width: 110, className: 'number', cell: (tool) => tool.calls },
            { name: 'Tokens in all', width: 110, className: 'number', cell: (tool) => tool.total_tokens },
          ]}
        />
      </Panel>
      {skills.length > 0 && (
        <Panel>
          <Table
            label="Skill loads"
            rows={skills}
            columns={[
              { name: 'Skill loaded', cell: (load) => load.name },
              { name: 'Request', width: 110, className: 'number', cell: (load) => load.request },
              { name: 'Tokens', width: 110, className: 'number', cell: (load) => load.tokens },
            ]}
          />
        </Panel>
      )}
    </>
  );
}

export function ToolCalls({ report: { run, tool_calls: calls } }: Props): ReactNode {
  return (
    <Panel className="fill">
      <Table
        label="Tool calls"
        rows={calls}
        to={({ request }) => `/traffic/${run.id}/requests/${request}`}
        columns={[
          { name: 'Request', width: 76, cell: (call) => call.request },
          { name: 'Tool', className: 'mono', cell: (call) => call.name },
          { name: 'Arguments', share: 2, className: 'mono muted clamp', cell: (call) => call.arguments },
          {
            name: 'Result',
            width: 220,
            cell: ({ result, result_text: text }) =>
              result?.is_error ? <Badge value={text} tone={result.is_denied ? 'info' : 'bad'} /> : visible(text),
          },
        ]}
      />
    </Panel>
  );
}
