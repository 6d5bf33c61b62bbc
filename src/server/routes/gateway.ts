import { Hono } from 'hono';
import { z } from 'zod';
import { type OpenCall, OpenCalls } from '../../app/console/open-calls.js';
import {
  type GatewayStatus,
  gatewayCalls,
  gatewayCatalogue,
  gatewayStatus,
  searchGatewayRun,
} from '../../app/gateway-runs.js';
import { ProbativeError } from '../../core/errors.js';
import { parseExactJson } from '../../core/exact-json.js';
import type { Store } from '../../store/store.js';
import { exactReply } from '../exact-reply.js';
import { parametersOf, whole } from '../input.js';
import { MAX_SEARCH_HITS, PAGE_SIZE } from '../limits.js';

export interface GatewayView extends GatewayStatus {
  openCalls: OpenCall[];
}

export function gatewayRoutes(store: Store): Hono {
  const app = new Hono();
  const openCalls = new OpenCalls(store);
  app.get('/:id', (context) => {
    const id = context.req.param('id');
    return exactReply(context, { ...gatewayStatus(store, id), openCalls: openCalls.of(id) } satisfies GatewayView);
  });
  app.get('/:id/catalogue', (context) => exactReply(context, gatewayCatalogue(store, context.req.param('id'))));
  app.get('/:id/search', async (context) => {
    const { query } = parametersOf(context, { query: z.string() });
    return context.json(await searchGatewayRun(store, context.req.param('id'), query, MAX_SEARCH_HITS));
  });
  app.get('/:id/calls', (context) => {
    const { after } = parametersOf(context, { after: whole.optional() });
    const id = context.req.param('id');
    return exactReply(context, openCalls.paired(id, gatewayCalls(store, id, { after, limit: PAGE_SIZE })));
  });
  app.get('/:id/calls/:seq', (context) => {
    const { seq } = parametersOf(context, { seq: whole });
    const [call] = gatewayCalls(store, context.req.param('id'), { after: seq - 1, limit: 1 });
    if (call?.seq !== seq)
      throw new ProbativeError('call_not_found', `The log has no call ${seq}.`, 'Choose one from the log.');
    const inFull = (value: unknown, blob?: string): unknown => (blob ? parseExactJson(store.blobs.text(blob)) : value);
    const { data } = call;
    return exactReply(context, {
      ...data,
      arguments: inFull(data.arguments, data.argumentsBlob),
      result: inFull(data.result, data.resultBlob),
    });
  });
  return app;
}
