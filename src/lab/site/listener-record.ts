// What the store knows of each listener. Nothing here loads the site.
import { isRunning } from '../../core/process.js';
import type { Store } from '../../store/store.js';
import { HEARTBEAT_LOST_MS } from '../limits.js';

const LISTENERS = 'lab-listeners';

/** A published site. The process that serves it follows this record, so nobody has to signal a process id. */
export interface Listener {
  format: number;
  id: string;
  workspace: string;
  scenario: string;
  /** The release that new sessions get. */
  release: string;
  host: string;
  /** Zero until a free port has been taken. It is then kept, so that delivered URLs stay good. */
  port: number;
  witnessKey: string;
  published: boolean;
  serving?: { pid: number; at: number };
  /** Why the last attempt to serve it failed. */
  failure?: string;
}

/** `published`: no process serves it at present. `failed`: the last one that tried could not. */
export type ListenerState = 'serving' | 'published' | 'failed' | 'stopped';

export function findListener(store: Store, id: string): Listener | undefined {
  return store.records.get<Listener>(LISTENERS, id);
}

export function listListeners(store: Store): Listener[] {
  return store.records
    .list<Listener>(LISTENERS)
    .map((record) => record.value)
    .filter((listener) => store.runs.find(listener.id));
}

export function updateListener(store: Store, id: string, change: Partial<Listener>): void {
  store.transaction(() => store.records.put(LISTENERS, id, { ...findListener(store, id), ...change }));
}

export function isServing({ serving }: Listener): boolean {
  return !!serving && Date.now() - serving.at <= HEARTBEAT_LOST_MS && isRunning(serving.pid);
}

export function stateOfListener(listener: Listener): ListenerState {
  if (isServing(listener)) return 'serving';
  if (!listener.published) return 'stopped';
  return listener.failure ? 'failed' : 'published';
}
