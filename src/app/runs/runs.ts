import { isUtf8 } from 'node:buffer';
import { ProbativeError } from '../../core/errors.js';
import { MEGABYTE } from '../../core/files.js';
import { sumOf } from '../../core/lists.js';
import type { Run, RunEvent, RunKind } from '../../store/runs.js';
import type { Store } from '../../store/store.js';
import { EXPORT_FORMAT } from '../../tap/import/export.js';
import { adoptGapNotes } from '../../tap/record/gap-notes.js';
import { stateOf } from './state.js';

export interface RunSummary {
  id: string;
  kind: RunKind;
  title: string;
  started_at: string;
  /** Null while the run goes on, and after a kill. */
  ended_at: string | null;
  stop_reason: string | null;
}

export interface ListedRun extends RunSummary {
  /** Its stop reason, or else `running`, `waiting`, `ready_to_resume`, `killed` or `unfinished`. */
  state: string;
}

export interface RunExport {
  probative_export: number;
  run: RunSummary & { meta: unknown };
  events: RunEvent[];
  blobs: Record<string, { text: string } | { base64: string }>;
}

/** A run goes when it is older than `days`, or is not among the latest `count` of its kind. */
export interface Retention {
  days?: number;
  count?: number;
}

export interface Removal {
  deleted: string[];
  freed_bytes: number;
}

const DAY_MS = 86_400_000;
/** In the store, and not in `probative.yaml`: a file that comes with someone's code must not delete the user's runs. */
const RETENTION = ['settings', 'retention'] as const;
const RETENTION_FORMAT = 1;
export const CACHE_DAYS = 30;
/** An export is one string, which Node limits to 512 MB. This leaves room for JSON's escapes. */
export const MAX_EXPORT_BYTES = 400 * MEGABYTE;

function summaryOf({ id, kind, title, startedAt, endedAt, stopReason }: Run): RunSummary {
  const ended = endedAt === undefined ? null : new Date(endedAt).toISOString();
  return {
    id,
    kind,
    title,
    started_at: new Date(startedAt).toISOString(),
    ended_at: ended,
    stop_reason: stopReason ?? null,
  };
}

/** A run that another run started, as an audit does for each item that a model reviews, is part of that run. */
function ownRuns(store: Store, kind?: RunKind): Run[] {
  return store.runs.list({ kind }).filter(({ meta }) => meta.parent === undefined);
}

/** Newest first. */
export function listRuns(store: Store, filter: { kind?: RunKind; limit?: number } = {}): ListedRun[] {
  adoptGapNotes(store);
  return ownRuns(store, filter.kind)
    .slice(0, filter.limit)
    .map((run) => ({ ...summaryOf(run), state: stateOf(store, run) }));
}

/** All that the store holds of a run. Secrets were masked before they were stored. */
export function exportRun(store: Store, runId: string): RunExport {
  adoptGapNotes(store);
  const run = store.runs.require(runId);
  const events = store.runs.events(runId);
  let size = sumOf(events, ({ data }) => JSON.stringify(data).length);
  const blobs = store.blobs.heldBy(runId).map((hash) => {
    const bytes = store.blobs.get(hash);
    size += bytes.length;
    if (size > MAX_EXPORT_BYTES) {
      const message = `${runId} holds more than ${MAX_EXPORT_BYTES / MEGABYTE} MB, which is too much for one export.`;
      throw new ProbativeError('too_large', message, `Copy the folder ${store.home} instead.`);
    }
    return [hash, isUtf8(bytes) ? { text: bytes.toString() } : { base64: bytes.toString('base64') }];
  });
  return {
    probative_export: EXPORT_FORMAT,
    run: { ...summaryOf(run), meta: run.meta },
    events,
    blobs: Object.fromEntries(blobs),
  };
}

/** Deletes all of the runs or, if one is unknown, none, and gives their space back to the disk. */
export function deleteRuns(store: Store, runIds: readonly string[]): Removal {
  const before = store.bytes();
  const deleted = store.transaction(() => deleteWithChildren(store, runIds));
  return reclaimed(store, deleted, before);
}

function deleteWithChildren(store: Store, runIds: readonly string[]): string[] {
  const parents = new Set<unknown>(runIds);
  const deleted = [...new Set(runIds)];
  for (const id of deleted) store.runs.delete(store.runs.require(id).id);
  for (const { id, meta } of store.runs.list()) if (parents.has(meta.parent)) store.runs.delete(id);
  return deleted;
}

function reclaimed(store: Store, deleted: string[], bytesBefore: number): Removal {
  store.reclaim();
  return { deleted, freed_bytes: Math.max(0, bytesBefore - store.bytes()) };
}

export function retentionOf(store: Store): Retention {
  const { days, count } = store.records.get<Retention>(...RETENTION) ?? {};
  return { days, count };
}

export function setRetention(store: Store, { days, count }: Retention): void {
  store.records.put(...RETENTION, { format: RETENTION_FORMAT, days, count });
}

/** A run that has not ended is spared while it may still be going on: for a day after its last event. */
export function expiredRuns(
  store: Store,
  { days = Infinity, count = Infinity }: Retention,
  now: number = Date.now(),
): string[] {
  const seen = new Map<RunKind, number>();
  return ownRuns(store).flatMap(({ id, kind, startedAt, endedAt }) => {
    const place = (seen.get(kind) ?? 0) + 1;
    seen.set(kind, place);
    if (place <= count && now - startedAt <= days * DAY_MS) return [];
    const idle = now - (endedAt ?? Math.max(startedAt, store.runs.lastEvent(id)?.at ?? 0));
    const mayBeRunning = endedAt === undefined && idle < DAY_MS;
    return !mayBeRunning && (place > count || idle > days * DAY_MS) ? [id] : [];
  });
}

/** Deletes old cache entries, and the runs that `retention` no longer keeps. An empty one keeps them all. */
export function applyRetention(
  store: Store,
  now: number = Date.now(),
  retention: Retention = retentionOf(store),
): Removal {
  const before = store.bytes();
  // Chosen under the write lock, since two recordings may end at once.
  const deleted = store.transaction(() => deleteWithChildren(store, expiredRuns(store, retention, now)));
  const dropped = store.cache.dropBefore(now - CACHE_DAYS * DAY_MS);
  return deleted.length + dropped > 0 ? reclaimed(store, deleted, before) : { deleted, freed_bytes: 0 };
}
