import type { ReactNode } from 'react';
import type { Memory } from '../../src/app/agent/memory';
import { LIST_MS, send, useApi } from '../api';
import { visible, when } from '../format';
import { address, Link, usePlace } from '../router';
import { Action } from '../ui/controls';
import { Entries } from '../ui/entries';
import { Badge } from '../ui/marks';
import { Empty, Heading, Loaded, Panel, Tabs, tabsUnder } from '../ui/page';
import { RunList } from '../ui/run-list';
import { Text } from '../ui/text';
import { AgentRun } from './run';

export function AgentsArea(): ReactNode {
  const [, id = 'runs'] = usePlace().segments;
  if (id !== 'runs' && id !== 'memories') return <AgentRun id={id} />;
  const empty = <Empty title="No agent has run yet." command='probative run "TASK" --model PROVIDER/NAME' />;
  return (
    <>
      <Heading title="Agent runs" detail="What an agent planned, saw and concluded, step by step" />
      <Tabs tabs={tabsUnder('/agents', id, { Runs: undefined, Memories: undefined })} />
      {id === 'runs' ? <RunList kind="agent" base="/agents" empty={empty} /> : <Memories />}
    </>
  );
}

function Memories(): ReactNode {
  const memories = useApi<Memory[]>('/memories', LIST_MS);
  return (
    <Panel className="fill">
      <Loaded from={memories}>
        {(items) =>
          items.length === 0 ? (
            <Empty title="Nothing is remembered." command='probative memory add "TEXT"' />
          ) : (
            <Entries items={items}>
              {({ id, text, kind, status, source, evidence, file, root, expiresAt, conflicts }) => (
                <>
                  <div className="row">
                    <Badge value={kind} />
                    <Badge value={status} />
                    <span className="grow">{visible(text)}</span>
                    <Action
                      confirm="Delete this memory?"
                      run={() => send('DELETE', `/memories/${id}`).then(memories.reload)}
                    >
                      Delete
                    </Action>
                  </div>
                  {evidence && evidence.quote !== text && <Text text={evidence.quote} />}
                  <small className="muted">
                    {id} · from{' '}
                    {source.by === 'user' ? (
                      'the user'
                    ) : (
                      <Link
                        to={address(`/agents/${source.runId}`, { result: evidence?.event, quote: evidence?.quote })}
                      >
                        {source.runId}
                      </Link>
                    )}
                    {' · '}
                    {visible(file ?? root ?? 'every folder')} · until {when(expiresAt)}
                    {conflicts.length > 0 && ` · disagrees with ${conflicts.join(', ')}`}
                  </small>
                </>
              )}
            </Entries>
          )
        }
      </Loaded>
    </Panel>
  );
}
