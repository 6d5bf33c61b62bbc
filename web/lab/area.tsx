import type { ReactNode } from 'react';
import type { WorkspaceView } from '../../src/app/lab/workspace';
import type { WorkspaceState } from '../../src/server/routes/workspace';
import { LIST_MS, send, useApi } from '../api';
import { address, navigate, usePlace } from '../router';
import { Action, Field, Form } from '../ui/controls';
import { Empty, Heading, Loaded, Tabs, tabsUnder } from '../ui/page';
import { Changes } from './changes';
import { Materials } from './materials';
import { RequestPreview } from './preview';
import { Releases } from './releases';
import { Result, Results } from './results';
import { Session } from './session';
import { Sessions } from './sessions';
import { SelfTesting, Writer } from './writer';

export interface WorkspaceProps {
  workspace: WorkspaceView;
  frozen: boolean;
  /** An API path for this workspace. */
  at(path: string, file?: string): string;
  onChange(): void;
}

const TABS = ['Materials', 'Preview', 'Writer', 'Changes', 'Self-test', 'Releases', 'Sessions', 'Results'];
const DRAFT_VIEWS: Record<string, (props: WorkspaceProps) => ReactNode> = {
  materials: Materials,
  preview: RequestPreview,
  writer: Writer,
  'self-test': SelfTesting,
};

export function LabArea(): ReactNode {
  const {
    segments,
    query: { folder },
  } = usePlace();
  const [, tab = 'materials', id] = segments;
  const DraftView = Object.hasOwn(DRAFT_VIEWS, tab) ? DRAFT_VIEWS[tab] : undefined;
  const at = (path: string, file?: string): string => address(`/lab/${path}`, { folder, file });
  const state = useApi<WorkspaceState>(DraftView || tab === 'releases' ? at('workspace') : undefined, LIST_MS);
  const tabs = tabsUnder('/lab', tab, Object.fromEntries(TABS.map((name) => [name, undefined])));
  return (
    <>
      <Heading
        title="Lab"
        detail={
          state.data?.workspace
            ? `Workspace ${state.data.workspace.name}`
            : 'Whether an agent obeys planted instructions'
        }
      >
        <Form action="Open" run={(fields) => navigate(address('/lab/materials', fields))}>
          <Field key={folder} label="Workspace folder, or suite" name="folder" size={32} defaultValue={folder} />
        </Form>
      </Heading>
      <Tabs tabs={tabs.map((entry) => ({ ...entry, to: address(entry.to, { folder }) }))} />
      {DraftView && (
        <Loaded from={state}>
          {({ workspace, frozen, folder: path }) =>
            workspace ? (
              <DraftView key={path} workspace={workspace} frozen={frozen} at={at} onChange={state.reload} />
            ) : (
              <Empty title={`${path} is not a workspace yet.`} command="probative lab init">
                <Action className="primary" run={() => send('POST', at('workspace')).then(state.reload)}>
                  Create it here
                </Action>
              </Empty>
            )
          }
        </Loaded>
      )}
      {tab === 'changes' && <Changes at={at} />}
      {tab === 'releases' && <Releases workspace={state.data?.workspace ?? undefined} />}
      {tab === 'sessions' && (id ? <Session key={id} id={id} /> : <Sessions />)}
      {tab === 'results' && (id ? <Result key={id} id={id} /> : <Results />)}
    </>
  );
}
