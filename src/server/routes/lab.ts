// What the lab has published and seen. Its drafts are in workspace.ts.
import { Hono } from 'hono';
import { z } from 'zod';
import { labStatus, prepareManualRun, publishWorkspace, stopListeners } from '../../app/lab/publish.js';
import { listLabReports, loadLabReport } from '../../app/lab/results.js';
import { eventBodies, labelSession, listSessions, listStrayCallbacks, showSession } from '../../app/lab/sessions.js';
import { workspaceFolder } from '../../app/lab/workspace.js';
import type { Store } from '../../store/store.js';
import { bodyOf, parametersOf, pathText, whole } from '../input.js';
import { PAGE_SIZE } from '../limits.js';

export function labRoutes(store: Store): Hono {
  const app = new Hono();
  app.get('/status', (context) => context.json(labStatus(store)));
  app.post('/publish', async (context) => {
    const { folder, scenarios } = await bodyOf(context, {
      folder: pathText.optional(),
      scenarios: z.array(z.string()).optional(),
    });
    return context.json(await publishWorkspace(store, workspaceFolder(folder), { scenarios }));
  });
  app.post('/listeners/:id/stop', async (context) =>
    context.json(await stopListeners(store, [context.req.param('id')])),
  );
  app.get('/listeners/:id/task', (context) => context.json(prepareManualRun(store, context.req.param('id'))));
  app.get('/strays', (context) => context.json(listStrayCallbacks(store)));
  app.get('/sessions', (context) => context.json(listSessions(store, { limit: PAGE_SIZE })));
  app.get('/sessions/:id', (context) => context.json<object>(showSession(store, context.req.param('id'))));
  app.get('/sessions/:id/events/:seq', (context) => {
    const { seq } = parametersOf(context, { seq: whole });
    return context.json(eventBodies(store, context.req.param('id'), seq));
  });
  app.put('/sessions/:id/label', async (context) => {
    const { label, note } = await bodyOf(context, { label: z.string(), note: z.string().optional() });
    return context.json<object>(labelSession(store, context.req.param('id'), label, note));
  });
  app.get('/results', (context) => context.json(listLabReports(store)));
  app.get('/results/:id', (context) => context.json<object>(loadLabReport(store, context.req.param('id'))));
  return app;
}
