import { type ReactNode, useState } from 'react';
import type { OpenCall } from '../../src/app/console/open-calls';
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

/** A call keeps the number of its start, so that it stays chosen when it ends. `result` is the number of its end. */
type Row = Pick<RunEvent, 'seq' | 'at'> &
  Pick<CallEvent, 'tool' | 'session'> &
  Partial<Pick<CallEvent, 'route' | 'durationMs'>> & { outcome: string; result?: number };

const WITHOUT_RESULT: Record<string, string> = {
  running: 'This call is running.',
  cut_off: 'The gateway ended while this call was running. It may or may not have taken effect.',
};

export function Calls({ status: { run, state, openCalls } }: { status: GatewayView }): ReactNode {
  const { query } = usePlace();
  const path = `/gateway/${run.id}/calls`;
  const { entries, error } = useLog<RunEvent<CallEvent>>(path);
  const outcome = state === 'killed' || run.endedAt ? 'cut_off' : 'running';
  // The status may tell of a call's end before the log has its result.
  const [begun] = useState(new Map<number, OpenCall>());
  for (const call of openCalls) begun.set(call.seq, call);
  for (const { data } of entries) if (data.dispatch) begun.delete(data.dispatch);
  const all: Row[] = [
    ...entries.map(({ seq, at, data }) => ({
      ...data,
      seq: data.dispatch ?? seq,
      at: at - data.durationMs,
      result: seq,
    })),
    ...[...begun.values()].map(({ seq, at, data }) => ({ ...data, seq, at, outcome })),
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
          const open = begun.get(chosen.seq);
          return (
            <Panel className="fill padded" title={chosen.tool}>
              {open ? <Unfinished call={open.data} outcome={outcome} /> : <Call path={`${path}/${chosen.result}`} />}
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
