import type { ReactNode } from 'react';
import type { CallEvent } from '../../src/gateway/events';
import type { RunEvent } from '../../src/store/runs';
import { useApi, useLog } from '../api';
import { clock, duration, json, matches } from '../format';
import { usePlace } from '../router';
import { Filter } from '../ui/controls';
import { Badge } from '../ui/marks';
import { Loaded, Panel, Problem } from '../ui/page';
import { Table } from '../ui/table';
import { Text } from '../ui/text';

export function Calls({ id }: { id: string }): ReactNode {
  const { query, amended } = usePlace();
  const { entries, error } = useLog<RunEvent<CallEvent>>(`/gateway/${id}/calls`);
  const rows = entries.filter(({ data }) => matches(query.q, data.tool, data.outcome)).reverse();
  const chosen = entries.find(({ seq }) => seq === Number(query.call)) ?? rows[0];
  const call = useApi<CallEvent>(chosen && `/gateway/${id}/calls/${chosen.seq}`);
  return (
    <div className="split wide-left">
      <Panel className="fill" tools={<Filter label="Filter by tool or outcome" />}>
        <Problem error={error} />
        <Table
          label="Calls"
          rows={rows}
          empty="No calls."
          to={({ seq }) => amended({ call: seq })}
          isSelected={(row) => row === chosen}
          columns={[
            { name: 'Time', width: 84, cell: ({ at }) => clock(at) },
            { name: 'Tool', className: 'mono', cell: ({ data }) => data.tool },
            { name: 'Outcome', width: 130, cell: ({ data }) => <Badge value={data.outcome} /> },
            { name: 'Route', width: 110, className: 'muted', cell: ({ data }) => data.route },
            { name: 'Client', width: 60, className: 'number', cell: ({ data }) => data.session },
            { name: 'Took', width: 80, className: 'number', cell: ({ data }) => duration(data.durationMs) },
          ]}
        />
      </Panel>
      {chosen && (
        <Panel className="fill padded" title={chosen.data.tool}>
          <Loaded from={call}>
            {(data) => (
              <>
                <h3>Arguments</h3>
                <Text text={json(data.arguments)} />
                <h3>Result</h3>
                <Text text={json(data.result)} />
              </>
            )}
          </Loaded>
        </Panel>
      )}
    </div>
  );
}
