import { type Context, Hono } from 'hono';
import type { AuditRunner } from '../app/console/audit-runner.js';
import type { Jobs } from '../app/console/jobs.js';
import { EXIT, messageOf, ProbativeError } from '../core/errors.js';
import { redactText } from '../core/redact.js';
import type { Store } from '../store/store.js';
import { adviceFor } from './advice.js';
import { agentRoutes } from './routes/agents.js';
import { auditRoutes } from './routes/audits.js';
import { gatewayRoutes } from './routes/gateway.js';
import { labRoutes } from './routes/lab.js';
import { runRoutes } from './routes/runs.js';
import { trafficRoutes } from './routes/traffic.js';
import { workspaceRoutes } from './routes/workspace.js';
import type { SitePreviews } from './site-preview.js';

/** What one console holds beside the store, for as long as it runs. */
interface Services {
  audits: AuditRunner;
  jobs: Jobs;
  previews: SitePreviews;
}

/** Every route under `/api/`. It has no guard of its own. */
export function api(store: Store, { audits, jobs, previews }: Services): Hono {
  return new Hono()
    .route('/api/runs', runRoutes(store))
    .route('/api/audits', auditRoutes(store, audits))
    .route('/api', agentRoutes(store))
    .route('/api/traffic', trafficRoutes(store))
    .route('/api/gateway', gatewayRoutes(store))
    .route('/api/lab', labRoutes(store))
    .route('/api/lab', workspaceRoutes(store, jobs, previews))
    .all('/api/*', refuseUnknownRoute)
    .onError(describeFailure);
}

function refuseUnknownRoute({ req }: Context): never {
  throw new ProbativeError('route_not_found', `There is no ${req.method} ${req.path}.`, 'See docs/console.md.');
}

function describeFailure(error: unknown, context: Context): Response {
  const message = redactText(messageOf(error));
  if (!(error instanceof ProbativeError)) {
    if (process.env.PROBATIVE_DEBUG) console.error(error);
    const fix = 'This is a bug in Probative. Set PROBATIVE_DEBUG=1 for the details, and report it.';
    return context.json({ error: { code: 'internal', message, fix } }, 500);
  }
  const body = { error: { code: error.code, message, fix: redactText(adviceFor(error)) } };
  if (error.code.endsWith('not_found')) return context.json(body, 404);
  if (error.code === 'too_large') return context.json(body, 413);
  return context.json(body, error.exitCode === EXIT.badInput ? 400 : 503);
}
