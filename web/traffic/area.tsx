import type { ReactNode } from 'react';
import type { TrafficView } from '../../src/app/console/traffic';
import { LIST_MS, useApi } from '../api';
import { visible, when } from '../format';
import { usePlace } from '../router';
import { Entries } from '../ui/entries';
import { Badge } from '../ui/marks';
import { Empty, Heading, Loaded, NoPage, Panel, Views } from '../ui/page';
import { RunList } from '../ui/run-list';
import { Diagnoses } from './diagnoses';
import { Request } from './request';
import { Requests } from './requests';
import { Conversations, ToolCalls, Tools } from './tables';

export function TrafficArea(): ReactNode {
  const [, id] = usePlace().segments;
  if (id) return <Recording id={id} />;
  return (
    <>
      <Heading title="Traffic" detail="What an agent sent to its model, and what that cost" />
      <RunList
        kind="tap"
        base="/traffic"
        empty={<Empty title="Nothing has been recorded yet." command="probative tap -- COMMAND" />}
      />
    </>
  );
}

function Recording({ id }: { id: string }): ReactNode {
  const [, , , number] = usePlace().segments;
  const loading = useApi<TrafficView>(`/traffic/${id}`, LIST_MS);
  return (
    <Loaded from={loading}>
      {(report) => {
        const { run, state, requests, conversations, diagnoses, tools, tool_calls: calls, gaps } = report;
        const row = requests.find((each) => String(each.number) === number);
        const one = row ? <Request id={id} request={row} last={requests.length} /> : <NoPage />;
        const views = {
          Requests: { number: requests.length, takesId: true, view: number ? one : <Requests report={report} /> },
          Conversations: { number: conversations.length, view: <Conversations report={report} /> },
          Diagnoses: { number: diagnoses.length, view: <Diagnoses report={report} /> },
          Tools: { number: tools.length, view: <Tools report={report} /> },
          Calls: { number: calls.length, view: <ToolCalls report={report} /> },
        };
        return (
          <>
            <Heading title={run.title} detail={`${when(run.started_at)} · ${id}`}>
              <Badge value={state} />
            </Heading>
            <Views base={`/traffic/${id}`} views={views}>
              {gaps.length > 0 && (
                <Panel className="short" title="Gaps in the recording" tools={<Badge value="partial" />}>
                  <Entries items={gaps}>{({ detail }) => visible(detail)}</Entries>
                </Panel>
              )}
            </Views>
          </>
        );
      }}
    </Loaded>
  );
}
