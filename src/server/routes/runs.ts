import { Hono } from 'hono';
import { z } from 'zod';
import { exportRun, listRuns } from '../../app/runs/runs.js';
import { stringifyExactJson } from '../../core/exact-json.js';
import { RUN_KINDS } from '../../store/runs.js';
import type { Store } from '../../store/store.js';
import { parametersOf, whole } from '../input.js';

const kind = z.enum(RUN_KINDS).optional();

export function runRoutes(store: Store): Hono {
  return new Hono()
    .get('/', (context) => context.json(listRuns(store, parametersOf(context, { kind, limit: whole.optional() }))))
    .get('/:id/export', (context) => {
      const text = stringifyExactJson(exportRun(store, context.req.param('id')));
      return context.body(text, 200, { 'content-type': 'application/json' });
    });
}
