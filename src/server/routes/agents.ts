import { Hono } from 'hono';
import { z } from 'zod';
import { forget, revivedByDeleting, showMemories } from '../../app/agent/memory.js';
import {
  changeRequirement,
  decideCall,
  listAgentEvents,
  viewAgentRun,
  viewContext,
  viewResult,
} from '../../app/agent/view.js';
import type { Store } from '../../store/store.js';
import { exactReply } from '../exact-reply.js';
import { bodyOf, parametersOf, whole } from '../input.js';
import { PAGE_SIZE } from '../limits.js';

export function agentRoutes(store: Store): Hono {
  const app = new Hono();
  app.get('/agents/:id', (context) => exactReply(context, viewAgentRun(store, context.req.param('id'))));
  app.get('/agents/:id/events', (context) => {
    const { after } = parametersOf(context, { after: whole.optional() });
    return exactReply(context, listAgentEvents(store, context.req.param('id'), { after, limit: PAGE_SIZE }));
  });
  app.get('/agents/:id/context/:seq', (context) => {
    const { seq } = parametersOf(context, { seq: whole });
    return exactReply(context, viewContext(store, context.req.param('id'), seq));
  });
  app.get('/agents/:id/results/:handle', (context) =>
    exactReply(context, viewResult(store, context.req.param('id'), context.req.param('handle'))),
  );
  app.post('/agents/:id/answer', async (context) => {
    const { question, allow } = await bodyOf(context, { question: z.number().int(), allow: z.boolean() });
    decideCall(store, context.req.param('id'), question, allow);
    return context.json({});
  });
  app.post('/agents/:id/requirement', async (context) => {
    const { text } = await bodyOf(context, { text: z.string() });
    return context.json({ version: changeRequirement(store, context.req.param('id'), text) });
  });
  app.get('/memories', (context) => context.json(showMemories(store)));
  app.get('/memories/:id/revives', (context) => context.json(revivedByDeleting(store, [context.req.param('id')])));
  app.delete('/memories/:id', (context) => context.json(forget(store, [context.req.param('id')])));
  return app;
}
