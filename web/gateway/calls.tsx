import type { ReactNode } from 'react';
import type { CallEvent, GatewayEvents } from '../../src/gateway/events';
import type { GatewayView } from '../../src/server/routes/gateway';
import type { RunEvent } from '../../src/store/runs';
import { useApi, useLog } from '../api';
import { clock, duration, json, matches, words } from '../format';
import { usePlace } from '../router';
import { Browser } from '../ui/browser';
import { Filter } from '../ui/controls';
import { Badge } from '../ui/marks';
import { Loaded, Panel, Problem } from '../ui/page';
import { Text } from '../ui/text';

type Row = Pick<RunEvent, 'seq' | 'at'> &
  Pick<CallEvent, 'tool' | 'session'> &
  Partial<Pick<CallEvent, 'route' | 'durationMs'>> & { outcome: string };

const WITHOUT_RESULT: Record<string, string> = {
  running: 'This call is running.',
  cut_off: 'The gateway ended while this call was running. It may or may not have taken effect.',
};

export function Calls({ status: { run, state, openCalls } }: { status: GatewayView }): ReactNode {
  const { query } = usePlace();
  const path = `/gateway/${run.id}/calls`;
  const { entries, error } = useLog<RunEvent<CallEvent>>(path);
  const outcome = state === 'killed' || run.endedAt ? 'cut_off' : 'running';
  const all: Row[] = [
    ...entries.map(({ seq, at, data }) => ({ ...data, seq, at })),
    ...openCalls.map(({ seq, at, data }) => ({ ...data, seq, at, outcome })),
  ].sort((left, right) => right.seq - left.seq);
  return (
    <>
      <Problem error={error} />
      <Browser
        label="Calls"
        name="call"
        all={all}
        rows={all.filter((row) => matches(query.q, row.tool, row.outcome, words(row.outcome)))}
        keyOf={({ seq }) => seq}
        empty="No calls."
        filters={<Filter label="Filter by tool or outcome" />}
        columns={[
          { name: 'Time', width: 84, cell: ({ at }) => clock(at) },
          { name: 'Tool', className: 'mono', cell: ({ tool }) => tool },
          { name: 'Outcome', width: 130, cell: (row) => <Badge value={row.outcome} /> },
          {
            name: 'Took',
            width: 80,
            className: 'number',
            cell: ({ durationMs }) => durationMs !== undefined && duration(durationMs),
          },
          { name: 'Route', width: 110, minor: true, className: 'muted', cell: ({ route }) => route },
          { name: 'Client', width: 60, minor: true, className: 'number', cell: ({ session }) => session },
        ]}
      >
        {(chosen) => {
          const open = openCalls.find(({ seq }) => seq === chosen.seq);
          return (
            <Panel className="fill padded" title={chosen.tool}>
              {open ? <Unfinished call={open.data} outcome={outcome} /> : <Call path={`${path}/${chosen.seq}`} />}
            </Panel>
          );
        }}
      </Browser>
    </>
  );
}

function Unfinished({ call, outcome }: { call: GatewayEvents['dispatch']; outcome: string }): ReactNode {
  return (
    <>
      <p className="notice warn">{WITHOUT_RESULT[outcome]}</p>
      <h3>{call.shortened ? 'Arguments, shortened' : 'Arguments'}</h3>
      <Text text={json(call.arguments) || 'The version that ran this call did not record them.'} />
    </>
  );
}

function Call({ path }: { path: string }): ReactNode {
  return (
    <Loaded from={useApi<CallEvent>(path)}>
      {(call) => (
        <>
          <h3>Arguments</h3>
          <Text text={json(call.arguments)} />
          <h3>Result</h3>
          <Text text={json(call.result)} />
        </>
      )}
    </Loaded>
  );
}
