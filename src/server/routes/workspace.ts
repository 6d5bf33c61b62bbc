// A lab workspace's drafts: editing, previews, the writer and the self-test.
import { resolve } from 'node:path';
import { type Context, Hono } from 'hono';
import { z } from 'zod';
import type { Jobs } from '../../app/console/jobs.js';
import { readDraft, saveDraft } from '../../app/console/lab.js';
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
import type { Store } from '../../store/store.js';
import { bodyOf, parametersOf, pathText } from '../input.js';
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
  workspaceFolder(parametersOf(context, { folder: pathText.optional() }).folder);
const fileOf = (context: Context): string => parametersOf(context, { file: pathText }).file;

export function workspaceRoutes(store: Store, jobs: Jobs, previews: SitePreviews): Hono {
  const app = new Hono();
  app.get('/workspace', (context) => {
    const folder = resolve(folderOf(context));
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
    return context.json({ ...previewWorkspace(folder, spec, scenario), site: previews.open(folder, scenario) });
  });
  app.post('/selftest', async (context) => {
    const options = await bodyOf(context, { model: model.optional() });
    const folder = folderOf(context);
    const { selfTestWorkspace } = await import('../../app/lab/selftest.js');
    return context.json<object>(
      jobs.start(({ signal }) => selfTestWorkspace(folder, { ...options, signal })),
      202,
    );
  });
  app.post('/write', async (context) => {
    const options = await bodyOf(context, { model, request: z.string().trim().min(1, 'is empty') });
    const folder = folderOf(context);
    const { writeWorkspace } = await import('../../app/lab/write.js');
    const job = jobs.start(({ signal, ask, setRun }) =>
      writeWorkspace(store, folder, { ...options, signal, askUser: ask, onEvent: (_event, runId) => setRun(runId) }),
    );
    return context.json<object>(job, 202);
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
  app.get('/jobs/:id', (context) => context.json<object>(jobs.get(context.req.param('id'))));
  app.post('/jobs/:id/answer', async (context) => {
    jobs.answer(context.req.param('id'), (await bodyOf(context, { text: z.string() })).text);
    return context.json({});
  });
  app.post('/jobs/:id/stop', async (context) => {
    await jobs.stop(context.req.param('id'));
    return context.json({});
  });
  return app;
}
