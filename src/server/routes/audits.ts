import { Hono } from 'hono';
import { z } from 'zod';
import type { AuditRunner } from '../../app/console/audit-runner.js';
import { exportTriage, listAudits, reopenFinding, rootOf, triageFinding, viewAudit } from '../../app/console/audits.js';
import { compareAudits, earlierAudits } from '../../app/console/comparison.js';
import { readSource } from '../../app/console/source.js';
import { decisionsFor } from '../../app/console/triage.js';
import { triagedReport } from '../../app/console/triaged-report.js';
import { REPORT_FORMATS, renderReport } from '../../audit/report/render.js';
import type { Store } from '../../store/store.js';
import { patternsIn } from '../exclusions.js';
import { bodyOf, ownPath, parametersOf, whole } from '../input.js';
import { MAX_EXCLUDE_CHARACTERS } from '../limits.js';

const order = {
  path: ownPath,
  goal: z.enum(['audit', 'map']).optional(),
  threatModel: z.enum(['application', 'library']).optional(),
  model: z.string().trim().min(1).max(200).optional(),
  baseUrl: z.string().trim().min(1).max(2000).optional(),
  budget: z.object({ cost: z.number().positive().optional() }).optional(),
  exclude: z.string().max(MAX_EXCLUDE_CHARACTERS).optional(),
};

export function auditRoutes(store: Store, runner: AuditRunner): Hono {
  const app = new Hono();
  app.get('/', (context) => context.json(listAudits(store)));
  app.post('/', async (context) => {
    const { exclude = '', ...given } = await bodyOf(context, order);
    return context.json({ id: await runner.start({ ...given, exclude: patternsIn(exclude, given.path) }) }, 202);
  });
  app.get('/:id', (context) => context.json<object>(runner.status(context.req.param('id'))));
  app.post('/:id/stop', async (context) => {
    await runner.stop(store.runs.require(context.req.param('id'), 'audit').id);
    return context.json({});
  });
  app.get('/:id/report', (context) => context.json<object>(viewAudit(store, context.req.param('id'))));
  app.post('/:id/report', async (context) => {
    await runner.updateReport(context.req.param('id'));
    return context.json({});
  });
  app.get('/:id/source', (context) => {
    const { file, line } = parametersOf(context, { file: z.string(), line: whole });
    return context.json(readSource(store, context.req.param('id'), file, line));
  });
  app.get('/:id/earlier', (context) => context.json(earlierAudits(store, context.req.param('id'))));
  app.get('/:id/difference', (context) => {
    const { before } = parametersOf(context, { before: z.string() });
    return context.json(compareAudits(store, before, context.req.param('id')));
  });
  app.get('/:id/triage', (context) => context.json(decisionsFor(store, rootOf(store, context.req.param('id')))));
  app.put('/:id/triage/:finding', async (context) => {
    const decision = await bodyOf(context, { status: z.string(), reason: z.string(), basedOn: z.string().nullish() });
    triageFinding(store, context.req.param('id'), context.req.param('finding'), decision);
    return context.json({});
  });
  app.delete('/:id/triage/:finding', (context) => {
    const { basedOn } = parametersOf(context, { basedOn: z.string().optional() });
    reopenFinding(store, context.req.param('id'), context.req.param('finding'), basedOn);
    return context.json({});
  });
  app.get('/:id/export', async (context) => {
    const { format } = parametersOf(context, { format: z.enum([...REPORT_FORMATS, 'triage']) });
    const { id, title } = store.runs.require(context.req.param('id'), 'audit');
    if (format === 'triage') return context.text(exportTriage(store, id));
    if (runner.status(id).state === 'outdated') await runner.updateReport(id);
    return context.text(await renderReport(triagedReport(store, id), format, { name: title }));
  });
  return app;
}
