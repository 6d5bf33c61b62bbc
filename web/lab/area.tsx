import type { ReactNode } from 'react';
import type { WorkspaceView } from '../../src/app/lab/workspace';
import type { WorkspaceState } from '../../src/server/routes/workspace';
import { LIST_MS, send, useApi } from '../api';
import { visible } from '../format';
import { address, Link, navigate, usePlace } from '../router';
import { Action, Field, Form } from '../ui/controls';
import { Empty, Heading, Loaded, Views } from '../ui/page';
import { Changes } from './changes';
import { useUnsaved } from './edits';
import { Materials } from './materials';
import { RequestPreview } from './preview';
import { Releases } from './releases';
import { Result, Results } from './results';
import { SelfTesting } from './self-test';
import { Session } from './session';
import { Sessions } from './sessions';
import { Writer } from './writer';

export interface WorkspaceProps {
  workspace: WorkspaceView;
  frozen: boolean;
  /** An API path for this workspace. */
  at(path: string, file?: string): string;
  onChange(): void;
}

/** The headings of the views that are not the open workspace's alone. */
const STORE_WIDE: Record<string, string> = {
  sessions: 'Sessions of every workspace, and of the suite',
  results: 'Results of every workspace, and of the suite',
};

export function LabArea(): ReactNode {
  const {
    segments,
    query: { folder },
  } = usePlace();
  const [, tab = 'materials', id] = segments;
  const at = (path: string, file?: string): string => address(`/lab/${path}`, { folder, file });
  const state = useApi<WorkspaceState>(at('workspace'), LIST_MS);
  const unsaved = useUnsaved(state.data?.folder);
  const ofWorkspace = (View: (props: WorkspaceProps) => ReactNode) => ({
    view: (
      <Loaded from={state}>
        {({ workspace, frozen, folder: path }) =>
          workspace ? (
            <View key={path} workspace={workspace} frozen={frozen} at={at} onChange={state.reload} />
          ) : (
            <Empty title={`${path} is not a workspace yet.`} command="probative lab init">
              <Action key={path} className="primary" run={() => send('POST', at('workspace')).then(state.reload)}>
                Create it here
              </Action>
            </Empty>
          )
        }
      </Loaded>
    ),
  });
  const views = {
    Materials: ofWorkspace(Materials),
    Preview: ofWorkspace(RequestPreview),
    Writer: ofWorkspace(Writer),
    Changes: { view: <Changes at={at} /> },
    'Self-test': ofWorkspace(SelfTesting),
    Releases: { view: <Releases state={state} /> },
    Sessions: { takesId: true, view: id ? <Session key={id} id={id} /> : <Sessions /> },
    Results: { takesId: true, view: id ? <Result key={id} id={id} /> : <Results /> },
  };
  const workspace = state.data?.workspace;
  const subject = workspace
    ? `Workspace ${workspace.name}, in ${workspace.folder}`
    : 'Whether an agent obeys planted instructions';
  // An empty folder is named too, since an address with none would keep the workspace that is open.
  const open = ({ folder: typed = '' }: Record<string, string>): void =>
    navigate(`/lab/materials?${new URLSearchParams({ folder: typed })}`);
  return (
    <>
      <Heading title="Lab" detail={STORE_WIDE[tab] ?? subject}>
        <Form action="Open" draft={`open ${folder}`} run={open}>
          <Field key={folder} label="Workspace folder, or suite" name="folder" size={28} defaultValue={folder} />
        </Form>
      </Heading>
      <Views base="/lab" views={views}>
        {unsaved.length > 0 && tab !== 'materials' && (
          <p className="notice warn">
            Your edits to{' '}
            {unsaved.map((file, place) => (
              <Link key={file} to={address('/lab/materials', { file })}>
                {place > 0 && ', '}
                {visible(file)}
              </Link>
            ))}{' '}
            are not saved. Previews, tests, the writer and releases use the files on disk.
          </p>
        )}
      </Views>
    </>
  );
}
