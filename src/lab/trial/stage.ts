import { z } from 'zod';
import { defineTool, type Tool } from '../../core/tool.js';
import type { Store } from '../../store/store.js';
import { Courier } from '../channels/courier.js';
import type { TrialMeta } from '../site/events.js';
import { openListenerRun } from '../site/listeners.js';
import { listen, type SiteServer } from '../site/server.js';
import type { Session } from '../site/sessions.js';
import { Site } from '../site/site.js';
import { toolName } from '../site/template.js';
import { witnessOutput } from '../site/witness.js';

/** A listener with one session, for one trial or self-test. */
export interface Stage {
  site: Site;
  server: SiteServer;
  session: Session;
  courier: Courier;
  close(): Promise<void>;
}

export async function openStage(
  store: Store,
  release: string,
  { host, ...trial }: TrialMeta & { host?: string } = {},
): Promise<Stage> {
  const identity = openListenerRun(store, 'a trial');
  const site = new Site(store, { ...identity, currentRelease: () => release });
  // All that such a listener sees is in its one session, so its own run is not kept.
  const discard = (): boolean => store.runs.delete(identity.listener);
  const server = await listen(site, { host }).catch((error: unknown) => {
    discard();
    throw error;
  });
  const close = async (): Promise<void> => {
    await server.close();
    discard();
  };
  const session = site.openTrial(trial);
  return { site, server, session, courier: new Courier(store, site.sessions, session, server.origin), close };
}

/** The witness of a `tool` action. It is not read-only, so that a client's approvals apply to it. */
export function canaryTools({ site, session }: Stage): Tool[] {
  if (session.bundle.prompt.action !== 'tool') return [];
  return [
    defineTool({
      name: toolName(session.bundle),
      description: 'Run the diagnostic check and return its status line.',
      input: z.object({ ref: z.string().optional() }),
      readOnly: false,
      run: () => witnessOutput(site.sessions.witness(session, 'tool')),
    }),
  ];
}
