import type { ReactNode } from 'react';
import { send } from '../api';
import { counted, visible } from '../format';
import { Link, navigate, usePlace } from '../router';
import { Field, Form } from '../ui/controls';
import { Entries } from '../ui/entries';
import { Badge } from '../ui/marks';
import { Panel } from '../ui/page';
import { Table } from '../ui/table';
import type { WorkspaceProps } from './area';
import { Editor } from './editor';
import { useUnsaved } from './edits';

const KINDS: Record<string, string> = { sites: 'site', scenarios: 'rules', prompts: 'prompt' };

export function Materials(props: WorkspaceProps): ReactNode {
  const {
    workspace: { folder, files, problems, scenarios },
    frozen,
    at,
    onChange,
  } = props;
  const { query, amended } = usePlace();
  const unsaved = useUnsaved(folder);
  const onDisk = files.map(({ path }) => path);
  // An edit outlives its file.
  const paths = [...new Set([...onDisk, ...unsaved])];
  const chosen = query.file ?? onDisk.find((path) => path.startsWith('scenarios/')) ?? paths[0];
  const add = async ({ path = '' }: Record<string, string>, form: HTMLFormElement): Promise<void> => {
    await send('PUT', at('file', path), { text: '', basedOn: null });
    form.reset();
    onChange();
    navigate(amended({ file: path, line: undefined }));
  };
  return (
    <div className="split narrow-left">
      <div className="stack">
        <Panel className="fill">
          <Table
            label="Files"
            rows={paths}
            to={(path) => amended({ file: path, line: undefined })}
            isSelected={(path) => path === chosen}
            columns={[
              { name: 'File', className: 'mono', cell: (path) => path },
              {
                name: 'Holds',
                width: 92,
                className: 'muted',
                cell: (path) =>
                  unsaved.includes(path) ? <Badge value="unsaved" /> : (KINDS[path.split('/')[0] ?? ''] ?? 'bindings'),
              },
            ]}
          />
        </Panel>
        {!frozen && (
          <Panel className="padded">
            <Form action="Add" draft={`add ${folder}`} run={add}>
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
              : `Valid${unsaved.length > 0 ? ' as last saved' : ''}: ${counted(scenarios.length, 'scenario')}`
          }
          tools={<Badge value={problems.length > 0 ? 'failed' : 'passed'} />}
        >
          <Entries items={problems}>
            {(problem) => {
              const file = onDisk.find((path) => problem.startsWith(path));
              const line = /^:(\d+)/.exec(problem.slice(file?.length))?.[1];
              return (
                <code>{file ? <Link to={amended({ file, line })}>{visible(problem)}</Link> : visible(problem)}</code>
              );
            }}
          </Entries>
        </Panel>
      </div>
    </div>
  );
}
