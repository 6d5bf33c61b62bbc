import { hostname } from 'node:os';
import { isLive, openQuestionOf, type Start } from '../../agent/control.js';
import { readState } from '../../agent/loop/state.js';
import { hasRunSince, type ProcessName } from '../../core/process.js';
import { findListener, stateOfListener } from '../../lab/site/listener-record.js';
import type { Run } from '../../store/runs.js';
import type { Store } from '../../store/store.js';

/**
 * A run's stop reason or, while it has none: `running`, `waiting` for its user's answer, `killed`, or `unfinished`
 * where nothing on this machine shows whether a process is working on it. An agent run that was given its answer or
 * a new requirement after it stopped is `ready_to_resume`. The lab's releases, listeners and visitors' sessions have states of their own.
 */
export function stateOf(store: Store, run: Run<object>): string {
  if (run.endedAt !== undefined)
    return isSteeredSinceStop(store, run) ? 'ready_to_resume' : (run.stopReason ?? 'ended');
  const published = run.kind === 'lab' && publishedStateOf(store, run);
  if (published) return published;
  // A run that can be resumed names its process at each start. A gateway names only the id.
  const start = store.runs.lastEvent<Partial<Start>>(run.id, 'start')?.data.process;
  const { process: creator, pid } = run.meta as { process?: ProcessName; pid?: number };
  const worker = start ?? creator ?? (pid === undefined ? undefined : { pid, host: hostname() });
  if (worker?.host !== hostname()) return 'unfinished';
  if (!(start ? isLive(store, run.id) : hasRunSince(worker.pid, run.startedAt))) return 'killed';
  return run.kind === 'agent' && openQuestionOf(readState(store, run.id)) ? 'waiting' : 'running';
}

/** These stay open so that retention spares them, and not because work on them is under way. */
function publishedStateOf(store: Store, { id, meta }: Run<{ type?: string; trial?: unknown }>): string | undefined {
  if (meta.type === 'release') return 'published';
  // Its visitor may always come back.
  if (meta.type === 'session' && !meta.trial) return 'open';
  const listener = meta.type === 'listener' ? findListener(store, id) : undefined;
  return listener && stateOfListener(listener);
}

function isSteeredSinceStop(store: Store, { id, kind, stopReason }: Run<object>): boolean {
  if (kind !== 'agent') return false;
  if (stopReason === 'awaiting_user') return !openQuestionOf(readState(store, id));
  return ['answer', 'requirement'].includes(store.runs.lastEvent(id)?.type ?? '');
}
