import { Hono } from 'hono';
import { TrafficReader } from '../../app/console/traffic.js';
import type { Store } from '../../store/store.js';
import { parametersOf, whole } from '../input.js';

export function trafficRoutes(store: Store): Hono {
  const reader = new TrafficReader(store);
  const app = new Hono();
  app.get('/:id', (context) => context.json<object>(reader.report(context.req.param('id'))));
  app.get('/:id/requests/:number', (context) => {
    const { number } = parametersOf(context, { number: whole });
    return context.json<object>(reader.request(context.req.param('id'), number));
  });
  return app;
}
