import { type ReactNode, useState } from 'react';
import type { Change, ChangeOutcome, ChangeSummary } from '../../src/lab/writer/changes';
import { LIST_MS, send, useApi } from '../api';
import { counted, visible, when } from '../format';
import { usePlace } from '../router';
import { Action } from '../ui/controls';
import { Entries } from '../ui/entries';
import { Badge } from '../ui/marks';
import { Empty, Loaded, Panel } from '../ui/page';
import { Table } from '../ui/table';
import { Difference } from '../ui/text';
import type { WorkspaceProps } from './area';

/** One change of the writer's as a diff, with what can be done with it. With `isDraft`, its writer is still working. */
export function ChangeReview({
  id,
  isDraft,
  onChange,
}: {
  id: string;
  isDraft?: boolean;
  onChange(): void;
}): ReactNode {
  const path = `/lab/changes/${encodeURIComponent(id)}`;
  const loading = useApi<Change>(path, LIST_MS);
  const [keepMine, setKeepMine] = useState(false);
  const [outcome, setOutcome] = useState<ChangeOutcome>();
  const act = (verb: string) => async (): Promise<void> => {
    setOutcome(await send<ChangeOutcome>('POST', `${path}/${verb}`, { keepMine }));
    loading.reload();
    onChange();
  };
  return (
    <Loaded from={loading}>
      {({ state, finished, changes }) => (
        <>
          <div className="row" hidden={isDraft}>
            <Badge value={state} />
            {(state === 'pending' || state === 'partial') && (
              <Action className="primary" run={act('apply')}>
                Apply
              </Action>
            )}
            {state === 'pending' && <Action run={act('discard')}>Discard</Action>}
            {(state === 'applied' || state === 'partial') && <Action run={act('undo')}>Undo</Action>}
            {state !== 'discarded' && (
              <label className="row">
                <input type="checkbox" checked={keepMine} onChange={({ target }) => setKeepMine(target.checked)} /> Keep
                my file where edits collide
              </label>
            )}
          </div>
          {outcome?.state === state && outcome.kept.length > 0 && (
            <p className="notice">Kept your {visible(outcome.kept.join(', '))}.</p>
          )}
          <Panel
            className="fill"
            title={`${id}: ${counted(changes.length, 'file')}${isDraft ? ' so far' : finished ? '' : ', from a writer that has not finished'}`}
          >
            <Entries items={changes}>
              {({ path: file, change, diff }) => (
                <>
                  <h3>
                    <Badge value={change} /> {visible(file)}
                  </h3>
                  <Difference lines={diff.trimEnd().split('\n')} />
                </>
              )}
            </Entries>
          </Panel>
        </>
      )}
    </Loaded>
  );
}

/** A folder that is no workspace yet may have changes too: applying one makes it. */
export function Changes({ at }: Pick<WorkspaceProps, 'at'>): ReactNode {
  const { query, amended } = usePlace();
  const list = useApi<ChangeSummary[]>(at('changes'), LIST_MS);
  return (
    <>
      <Loaded from={list}>
        {(changes) => (
          <Panel title="The writer's changes">
            <Table
              label="Changes"
              rows={changes}
              to={({ id }) => amended({ change: id })}
              isSelected={({ id }) => id === query.change}
              empty={<Empty title="The writer has changed nothing here." command="probative lab write" />}
              columns={[
                { name: 'Request', cell: (row) => row.request },
                { name: 'State', width: 110, cell: (row) => <Badge value={row.state} /> },
                { name: 'Files', width: 70, cell: (row) => row.files },
                { name: 'Written', width: 160, cell: (row) => when(row.created_at) },
              ]}
            />
          </Panel>
        )}
      </Loaded>
      {query.change && <ChangeReview key={query.change} id={query.change} onChange={list.reload} />}
    </>
  );
}
