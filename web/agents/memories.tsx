import { type ReactNode, useState } from 'react';
import type { Memory } from '../../src/app/agent/memory';
import { LIST_MS, send, useApi } from '../api';
import { visible, when } from '../format';
import { address, Link } from '../router';
import { Action } from '../ui/controls';
import { Entries } from '../ui/entries';
import { Badge } from '../ui/marks';
import { Empty, Loaded, Panel } from '../ui/page';
import { Text } from '../ui/text';

async function questionAbout({ id, text }: Memory): Promise<string> {
  const revived = await send<Memory[]>('GET', `/memories/${id}/revives`);
  const returns = revived.map((older) => `It superseded this one, which becomes active again: ${older.text}`);
  return [`Delete this memory? ${text}`, ...returns].join('\n\n');
}

export function Memories(): ReactNode {
  const memories = useApi<Memory[]>('/memories', LIST_MS);
  const [revived, setRevived] = useState<Memory[]>([]);
  const remove = async ({ id }: Memory): Promise<void> => {
    setRevived(await send<Memory[]>('DELETE', `/memories/${id}`));
    memories.reload();
  };
  const stillActive = memories.data?.filter(
    ({ id, status }) => status === 'active' && revived.some((older) => older.id === id),
  );
  return (
    <>
      {stillActive?.map(({ id, text }) => (
        <p key={id} className="notice warn" role="status">
          {id} is active again: {visible(text)}
        </p>
      ))}
      <Panel className="fill">
        <Loaded from={memories}>
          {(items) =>
            items.length === 0 ? (
              <Empty title="Nothing is remembered." command='probative memory add "TEXT"' />
            ) : (
              <Entries items={items} keyOf={({ id }) => id}>
                {(memory) => <Entry memory={memory} remove={() => remove(memory)} />}
              </Entries>
            )
          }
        </Loaded>
      </Panel>
    </>
  );
}

function Entry({ memory, remove }: { memory: Memory; remove(): unknown }): ReactNode {
  const { id, text, subject, kind, status, source, evidence, file, root, expiresAt, conflicts, supersededBy } = memory;
  return (
    <>
      <div className="row">
        <Badge value={kind} />
        <Badge value={status} />
        <span className="grow">{visible(text)}</span>
        <Action confirm={() => questionAbout(memory)} run={remove}>
          Delete
        </Action>
      </div>
      {evidence && evidence.quote !== text && <Text text={evidence.quote} />}
      <small className="muted">
        {id} · from{' '}
        {source.by === 'user' ? (
          'the user'
        ) : (
          <Link to={address(`/agents/${source.runId}`, { result: evidence?.event, quote: evidence?.quote })}>
            {source.runId}
          </Link>
        )}
        {' · '}
        {visible(
          [subject && `subject ${subject}`, file, `seen in ${root ?? 'every folder'}`].filter(Boolean).join(' · '),
        )}{' '}
        · until {when(expiresAt)}
        {supersededBy && ` · superseded by ${supersededBy}`}
        {conflicts.length > 0 && ` · disagrees with ${conflicts.join(', ')}`}
      </small>
    </>
  );
}
