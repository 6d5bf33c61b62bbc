import { randomBytes } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf, ProbativeError } from '../../core/errors.js';
import { LOOPBACK } from '../../core/listening.js';
import type { Store } from '../../store/store.js';
import { HEARTBEAT_LOST_MS, HEARTBEAT_MS, IN_USE_NOTE_MS } from '../limits.js';
import type { Release } from '../materials/release.js';
import { keepInUse, LAB_FORMAT } from '../runs.js';
import { findListener, isServing, type Listener, listListeners, updateListener } from './listener-record.js';
import { listen, originOf, type SiteServer } from './server.js';
import { Site } from './site.js';

export function openListenerRun(store: Store, title: string): { listener: string; witnessKey: string } {
  const listener = store.runs.create('lab', `Listener for ${title}`, { format: LAB_FORMAT, type: 'listener' });
  return { listener, witnessKey: randomBytes(12).toString('hex') };
}

/** A port that could not be taken is another program's. */
export function urlOf(listener: Listener): string | undefined {
  const hasFailed = listener.failure !== undefined && !isServing(listener);
  return listener.port === 0 || hasFailed ? undefined : originOf(listener.host, listener.port);
}

/** Points the scenario's listener at a release, and makes the listener if there is none. Returns its id. */
export function publishRelease(store: Store, release: Release, address: { host?: string; port?: number }): string {
  const { workspace, scenario } = release;
  const earlier = listListeners(store).find((other) => other.workspace === workspace && other.scenario === scenario);
  const running = earlier !== undefined && isServing(earlier);
  // An address other than loopback is never inherited by a listener that starts anew.
  const host = address.host ?? (running ? earlier.host : LOOPBACK);
  // Nor is a port that could not be taken.
  const port = address.port ?? (earlier && urlOf(earlier) ? earlier.port : 0);
  if (running && (host !== earlier.host || (port !== earlier.port && port !== 0))) {
    const message = `${scenario} is being served at ${urlOf(earlier)}.`;
    throw new ProbativeError('listener_running', message, `Run \`probative lab stop ${scenario}\` before you move it.`);
  }
  const { listener: id, witnessKey } = earlier
    ? { listener: earlier.id, witnessKey: earlier.witnessKey }
    : openListenerRun(store, `${workspace}/${scenario}`);
  const place = running ? {} : { host, port };
  const fixed = { format: LAB_FORMAT, id, workspace, scenario, witnessKey };
  updateListener(store, id, { ...fixed, ...place, release: release.id, published: true, failure: undefined });
  keepInUse(store, release.id);
  store.runs.reopen(id);
  store.runs.append(id, 'published', { release: release.id });
  return id;
}

export function withdrawListener(store: Store, id: string): void {
  updateListener(store, id, { published: false });
  store.runs.finish(id, 'stopped');
}

export interface Serving {
  /** Settles once the listener is withdrawn or `signal` aborts, and its port is free. */
  ended: Promise<void>;
}

/** Serves a published listener in this process. */
export async function serveListener(store: Store, id: string, signal?: AbortSignal): Promise<Serving> {
  const current = (): Listener => findListener(store, id) as Listener;
  const beat = (): Partial<Listener> => ({ serving: { pid: process.pid, at: Date.now() } });
  const site = new Site(store, {
    listener: id,
    witnessKey: current().witnessKey,
    currentRelease: () => current().release,
  });
  let server: SiteServer;
  try {
    server = await listen(site, current());
  } catch (error) {
    updateListener(store, id, { failure: messageOf(error) });
    throw error;
  }
  const taken = store.transaction(() => {
    if (isServing(current())) return true;
    updateListener(store, id, { port: server.port, failure: undefined, ...beat() });
    return false;
  });
  if (taken) return { ended: server.close() };

  const follow = async (): Promise<void> => {
    let notedAt = 0;
    try {
      while (current().published && !signal?.aborted && store.runs.find(id)) {
        if (Date.now() - (current().serving?.at ?? 0) > HEARTBEAT_LOST_MS / 4) updateListener(store, id, beat());
        if (Date.now() - notedAt > IN_USE_NOTE_MS) {
          for (const run of [id, current().release]) keepInUse(store, run);
          notedAt = Date.now();
        }
        await delay(HEARTBEAT_MS);
      }
    } finally {
      await server.close();
      updateListener(store, id, { serving: undefined });
    }
  };
  return { ended: follow() };
}
