import type { ReactNode } from 'react';
import { usePlace } from '../router';
import { Empty, Heading, NoPage, Views } from '../ui/page';
import { RunList } from '../ui/run-list';
import { Memories } from './memories';
import { AgentRun } from './run';

export function AgentsArea(): ReactNode {
  const [, id = 'runs', rest] = usePlace().segments;
  if (id !== 'runs' && id !== 'memories') return rest === undefined ? <AgentRun id={id} /> : <NoPage />;
  const empty = <Empty title="No agent has run yet." command='probative run "TASK" --model PROVIDER/NAME' />;
  return (
    <>
      <Heading title="Agent runs" detail="What an agent planned, saw and concluded, step by step" />
      <Views
        base="/agents"
        views={{
          Runs: { view: <RunList kind="agent" base="/agents" empty={empty} /> },
          Memories: { view: <Memories /> },
        }}
      />
    </>
  );
}
