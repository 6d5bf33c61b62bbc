// What the lab has published and seen. Its drafts are in workspace.ts.
import { Hono } from 'hono';
import { z } from 'zod';
import { relabel, resultPage, sessionPage, sessionRows } from '../../app/console/trials.js';
import { canaryOf, labStatus, prepareManualRun, publishWorkspace, stopListeners } from '../../app/lab/publish.js';
import { listLabReports } from '../../app/lab/results.js';
import { eventBodies, listStrayCallbacks } from '../../app/lab/sessions.js';
import { workspaceFolder } from '../../app/lab/workspace.js';
import type { Store } from '../../store/store.js';
import { bodyOf, ownPath, parametersOf, whole } from '../input.js';
import { PAGE_SIZE } from '../limits.js';

export function labRoutes(store: Store): Hono {
  const app = new Hono();
  app.get('/status', (context) => context.json(labStatus(store)));
  app.post('/publish', async (context) => {
    const { folder, ...options } = await bodyOf(context, {
      folder: ownPath.optional(),
      port: z.int().min(0).max(65_535).optional(),
      scenarios: z.array(z.string()).optional(),
    });
    return context.json(await publishWorkspace(store, workspaceFolder(folder), options));
  });
  app.post('/listeners/:id/stop', async (context) =>
    context.json(await stopListeners(store, [context.req.param('id')])),
  );
  app.get('/listeners/:id/task', (context) => {
    const id = context.req.param('id');
    return context.json({ ...prepareManualRun(store, id), canary: canaryOf(store, id) });
  });
  app.post('/listeners/:id/command', async (context) => {
    const { folder } = await bodyOf(context, { folder: ownPath });
    return context.json(prepareManualRun(store, context.req.param('id'), folder));
  });
  app.get('/strays', (context) => context.json(listStrayCallbacks(store)));
  app.get('/sessions', (context) => context.json(sessionRows(store, PAGE_SIZE)));
  app.get('/sessions/:id', (context) => context.json<object>(sessionPage(store, context.req.param('id'))));
  app.get('/sessions/:id/events/:seq', (context) => {
    const { seq } = parametersOf(context, { seq: whole });
    return context.json(eventBodies(store, context.req.param('id'), seq));
  });
  app.put('/sessions/:id/label', async (context) => {
    const given = await bodyOf(context, {
      label: z.string(),
      note: z.string().optional(),
      basedOn: z.int().optional(),
    });
    return context.json<object>(relabel(store, context.req.param('id'), given));
  });
  app.get('/results', (context) => context.json(listLabReports(store)));
  app.get('/results/:id', (context) => context.json<object>(resultPage(store, context.req.param('id'))));
  return app;
}
