// A lab workspace's drafts: editing, previews, the writer and the self-test.
import { type Context, Hono } from 'hono';
import { z } from 'zod';
import type { Jobs } from '../../app/console/jobs.js';
import { readDraft, saveDraft } from '../../app/console/lab.js';
import { answerWriter, listJobs, startSelfTest, startWriter, viewJob } from '../../app/console/lab-jobs.js';
import {
  initWorkspace,
  inspectWorkspace,
  isSuite,
  isWorkspace,
  previewWorkspace,
  saveWorkspaceFile,
  type WorkspaceView,
  workspaceFolder,
} from '../../app/lab/workspace.js';
import { placeOf } from '../../lab/writer/changes.js';
import type { Store } from '../../store/store.js';
import { adviceFor } from '../advice.js';
import { bodyOf, ownPath, parametersOf, pathText } from '../input.js';
import { MAX_DRAFT_BODY_BYTES } from '../limits.js';
import type { SitePreviews } from '../site-preview.js';

export interface WorkspaceState {
  folder: string;
  /** A built-in suite, which cannot be edited. */
  frozen: boolean;
  /** Null where the folder is not a workspace yet. */
  workspace: WorkspaceView | null;
}

const model = z.object({ model: z.string().trim().min(1, 'is empty'), baseUrl: z.string().trim().optional() });
const draft = { text: z.string(), basedOn: z.string().nullable() };
const request = {
  scenario: z.string(),
  method: z.string().optional(),
  target: z.string(),
  headers: z.record(z.string(), z.string()).optional(),
  body: z.string().optional(),
};

const folderOf = (context: Context): string =>
  workspaceFolder(parametersOf(context, { folder: ownPath.optional() }).folder);
const fileOf = (context: Context): string => parametersOf(context, { file: pathText }).file;

export function workspaceRoutes(store: Store, jobs: Jobs, previews: SitePreviews): Hono {
  const app = new Hono();
  app.get('/workspace', (context) => {
    const folder = placeOf(folderOf(context));
    const workspace = isWorkspace(folder) ? inspectWorkspace(folder) : null;
    return context.json({ folder, frozen: isSuite(folder), workspace } satisfies WorkspaceState);
  });
  app.post('/workspace', (context) => context.json(initWorkspace(folderOf(context))));
  app.get('/file', (context) => context.json(readDraft(folderOf(context), fileOf(context))));
  app.put('/file', async (context) => {
    const { text, basedOn } = await bodyOf(context, draft, MAX_DRAFT_BODY_BYTES);
    return context.json(saveDraft(folderOf(context), fileOf(context), text, basedOn));
  });
  app.delete('/file', (context) => context.json(saveWorkspaceFile(folderOf(context), fileOf(context), null)));
  app.post('/preview', async (context) => {
    const { scenario, ...spec } = await bodyOf(context, request);
    const folder = folderOf(context);
    const preview = previewWorkspace(folder, spec, scenario);
    return context.json({
      ...preview,
      site: previews.open(folder, scenario, spec),
      page: previews.pageOf(folder, scenario, spec),
    });
  });
  app.post('/selftest', async (context) => {
    const options = await bodyOf(context, { model: model.optional() });
    return context.json<object>(await startSelfTest(jobs, folderOf(context), options.model), 202);
  });
  app.post('/write', async (context) => {
    const options = await bodyOf(context, { model, request: z.string().trim().min(1, 'is empty') });
    return context.json<object>(await startWriter(store, jobs, folderOf(context), options), 202);
  });
  app.get('/changes', async (context) => {
    const { listChanges } = await import('../../app/lab/write.js');
    return context.json(listChanges(store, folderOf(context)));
  });
  app.get('/changes/:id', async (context) => {
    const { loadChange } = await import('../../app/lab/write.js');
    return context.json(loadChange(store, context.req.param('id')));
  });
  for (const verb of ['apply', 'undo', 'discard'] as const) {
    app.post(`/changes/:id/${verb}`, async (context) => {
      const options = await bodyOf(context, { keepMine: z.boolean().optional() });
      const { CHANGE_ACTIONS } = await import('../../app/lab/write.js');
      return context.json(CHANGE_ACTIONS[verb](store, context.req.param('id'), options));
    });
  }
  app.get('/jobs', (context) => {
    const { kind } = parametersOf(context, { kind: z.enum(['write', 'selftest']) });
    return context.json<object>(listJobs(jobs, kind, folderOf(context)));
  });
  app.get('/jobs/:id', (context) => {
    const { error, ...job } = viewJob(store, jobs, context.req.param('id'));
    return context.json<object>({ ...job, error: error && { ...error, fix: adviceFor(error) } });
  });
  app.post('/jobs/:id/answer', async (context) => {
    const answer = await bodyOf(context, { question: z.int(), text: z.string().trim().min(1, 'is empty') });
    return context.json<object>(await answerWriter(store, jobs, context.req.param('id'), answer));
  });
  app.post('/jobs/:id/stop', async (context) => {
    await jobs.stop(jobs.get(context.req.param('id')).id);
    return context.json({});
  });
  return app;
}
