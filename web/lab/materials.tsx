import { type ReactNode, useReducer, useState } from 'react';
import type { Draft } from '../../src/app/console/lab';
import { send, useApi } from '../api';
import { counted, visible } from '../format';
import { Link, navigate, usePlace } from '../router';
import { Action, Field, Form } from '../ui/controls';
import { Entries } from '../ui/entries';
import { Badge } from '../ui/marks';
import { Empty, Loaded, Panel } from '../ui/page';
import { Table } from '../ui/table';
import type { WorkspaceProps } from './area';

const KINDS: Record<string, string> = { sites: 'site', scenarios: 'rules', prompts: 'prompt' };

/** Unsaved text by file. It outlives the view, so that a look at another file or tab loses nothing. */
const edits = new Map<string, { text: string; basedOn: string }>();
window.addEventListener('beforeunload', (event) => edits.size > 0 && event.preventDefault());

export function Materials(props: WorkspaceProps): ReactNode {
  const {
    workspace: { files, problems, scenarios },
    frozen,
    at,
    onChange,
  } = props;
  const { query, amended } = usePlace();
  const chosen = query.file ?? (files.find(({ path }) => path.startsWith('scenarios/')) ?? files[0])?.path;
  const add = async ({ path = '' }: Record<string, string>, form: HTMLFormElement): Promise<void> => {
    await send('PUT', at('file', path), { text: '', basedOn: null });
    form.reset();
    onChange();
    navigate(amended({ file: path }));
  };
  return (
    <div className="split narrow-left">
      <div className="stack">
        <Panel className="fill">
          <Table
            label="Files"
            rows={files}
            to={({ path }) => amended({ file: path })}
            isSelected={({ path }) => path === chosen}
            columns={[
              { name: 'File', className: 'mono', cell: ({ path }) => path },
              {
                name: 'Holds',
                width: 80,
                className: 'muted',
                cell: ({ path }) => KINDS[path.split('/')[0] ?? ''] ?? 'bindings',
              },
            ]}
          />
        </Panel>
        {!frozen && (
          <Panel className="padded">
            <Form action="Add" run={add}>
              <Field label="New file" placeholder="New file, such as prompts/notice.yaml" name="path" required />
            </Form>
          </Panel>
        )}
      </div>
      <div className="stack">
        {chosen && <Editor key={chosen} path={chosen} {...props} />}
        <Panel
          className="validation"
          title={
            problems.length > 0
              ? counted(problems.length, 'problem')
              : `Valid: ${counted(scenarios.length, 'scenario')}`
          }
          tools={<Badge value={problems.length > 0 ? 'failed' : 'passed'} />}
        >
          <Entries items={problems}>
            {(problem) => {
              const file = files.find(({ path }) => problem.startsWith(path))?.path;
              return <code>{file ? <Link to={amended({ file })}>{visible(problem)}</Link> : visible(problem)}</code>;
            }}
          </Entries>
        </Panel>
      </div>
    </div>
  );
}

function Editor({ path, frozen, at, onChange }: WorkspaceProps & { path: string }): ReactNode {
  const { amended } = usePlace();
  const [, redraw] = useReducer((round: number) => round + 1, 0);
  const url = at('file', path);
  const opened = useApi<Draft>(url);
  const [reread, setReread] = useState<Draft>();
  const edit = edits.get(url);
  /** Takes up the file as it is on disk. What was typed in the meantime stays, as an edit of that. */
  const settle = async (): Promise<void> => {
    const onDisk = await send<Draft>('GET', url);
    const latest = edits.get(url);
    if (latest && latest !== edit) edits.set(url, { ...latest, basedOn: onDisk.digest });
    else edits.delete(url);
    setReread(onDisk);
    onChange();
  };
  const remove = async (): Promise<void> => {
    await send('DELETE', url);
    navigate(amended({ file: undefined }), true);
    edits.delete(url);
    onChange();
  };
  return (
    <Panel className="fill" title={path} tools={(frozen || edit) && <Badge value={frozen ? 'frozen' : 'unsaved'} />}>
      <Loaded from={{ ...opened, data: reread ?? opened.data }}>
        {({ text, digest }) =>
          text === null ? (
            <Empty title="This file is not text." />
          ) : (
            <textarea
              className="editor"
              aria-label="Content"
              spellCheck={false}
              readOnly={frozen}
              value={edit?.text ?? text}
              onChange={(event) => {
                edits.set(url, { text: event.target.value, basedOn: edit?.basedOn ?? digest });
                redraw();
              }}
            />
          )
        }
      </Loaded>
      {!frozen && (
        <div className="row actions">
          <Action className="primary" disabled={!edit} run={() => send('PUT', url, edit).then(settle)}>
            Save and validate
          </Action>
          <Action disabled={!edit} run={settle}>
            Discard
          </Action>
          <Action confirm={`Delete ${path}?`} run={remove}>
            Delete
          </Action>
        </div>
      )}
    </Panel>
  );
}
