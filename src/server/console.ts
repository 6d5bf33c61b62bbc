import { randomBytes } from 'node:crypto';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { AuditRunner } from '../app/console/audit-runner.js';
import { Jobs } from '../app/console/jobs.js';
import { labStatus } from '../app/lab/publish.js';
import { LOOPBACK, stopListening } from '../core/listening.js';
import type { Store } from '../store/store.js';
import { api } from './api.js';
import { protectiveHeaders, sameOriginOnly, tokenRequired } from './guard.js';
import { listen } from './listen.js';
import { pages } from './pages.js';
import { SitePreviews } from './site-preview.js';

export interface RunningConsole {
  /** With the token in its fragment, which a browser sends nowhere. */
  url: string;
  close(): Promise<void>;
}

export async function startConsole(store: Store, port = 0): Promise<RunningConsole> {
  const page = pages();
  const labPorts = new Set(
    labStatus(store).listeners.flatMap(({ url }) => (url ? [Number(new URL(url).port || 80)] : [])),
  );
  const main = await listen(port, labPorts);
  const side = await listen(0, labPorts);
  const token = randomBytes(32).toString('base64url');
  const audits = new AuditRunner(store);
  const jobs = new Jobs(store);
  const previews = new SitePreviews(side.port);

  const app = new Hono()
    .use(protectiveHeaders(previews.origin), sameOriginOnly(main.port))
    .use('/api/*', tokenRequired(token))
    .route('/', api(store, { audits, jobs, previews }))
    .get('*', page);
  // The model clients in this process need the platform's own Request and Response.
  main.server.on('request', getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  side.server.on('request', getRequestListener(previews.app.fetch, { overrideGlobalObjects: false }));
  return {
    url: `http://${LOOPBACK}:${main.port}/#token=${token}`,
    async close() {
      await Promise.all([stopListening(main.server), stopListening(side.server), audits.stop(), jobs.stop()]);
    },
  };
}
