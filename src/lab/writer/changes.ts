// What the writer made of its copy. It is stored, and reaches the workspace only when its user applies it.
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isLive } from '../../agent/control.js';
import { ProbativeError } from '../../core/errors.js';
import { sha256 } from '../../core/hash.js';
import type { Run } from '../../store/runs.js';
import type { Store } from '../../store/store.js';
import { normalised } from '../materials/files.js';
import { LAB_FORMAT, listLabRuns, requireLabRun } from '../runs.js';
import { diffWorkspaces, type FileChange } from './diff.js';
import { carryOut, type FilePatch, planPatch } from './patch.js';

/** `partial`: applying or undoing it broke off. Either command finishes the job. */
export type ChangeState = 'pending' | 'partial' | 'applied' | 'discarded';

interface ChangeMeta {
  format: number;
  type: 'change';
  folder: string;
  /** The writer's run. */
  run: string;
  finished: boolean;
  /** Each version is the hash of a blob. */
  files: { path: string; from?: string; to?: string }[];
}

interface Standing {
  state: ChangeState;
  /** The files that applying it wrote. An undo touches no other. */
  written: string[];
}

export interface ChangeSummary extends Pick<ChangeMeta, 'folder' | 'run' | 'finished'> {
  id: string;
  request: string;
  created_at: string;
  state: ChangeState;
  files: number;
}

export interface Change extends ChangeSummary {
  changes: FileChange[];
}

export interface ChangeOutcome extends ChangeSummary {
  written: string[];
  /** Files that were left as the user has them. */
  kept: string[];
}

/** The real path of a folder that may not exist yet. */
export function placeOf(folder: string): string {
  const path = resolve(folder);
  return existsSync(path) || dirname(path) === path
    ? realpathSync.native(path)
    : join(placeOf(dirname(path)), basename(path));
}

/** It takes the place of any pending change of the same run, which is that writer's earlier draft. */
export function storeChange(
  store: Store,
  { folder, request, ...origin }: Pick<ChangeSummary, 'folder' | 'request' | 'run' | 'finished'>,
  patches: readonly FilePatch[],
): string {
  const files = patches.map(({ path, from, to }) => ({ path, from: from && sha256(from), to: to && sha256(to) }));
  const meta: ChangeMeta = { format: LAB_FORMAT, type: 'change', folder: placeOf(folder), ...origin, files };
  return store.transaction(() => {
    dropDraft(store, origin.run);
    const id = store.runs.create('lab', request, meta);
    for (const bytes of patches.flatMap(({ from, to }) => [from, to])) if (bytes) store.blobs.put(id, bytes);
    record(store, id, { state: 'pending', written: [] });
    return id;
  });
}

/** The change that a writer's run has made so far, if any. */
export function changeOfRun(store: Store, run: string): ChangeSummary | undefined {
  const change = listLabRuns<ChangeMeta>(store, 'change').find(({ meta }) => meta.run === run);
  return change && summaryOf(store, change);
}

export function dropDraft(store: Store, run: string): void {
  const draft = changeOfRun(store, run);
  if (draft?.state === 'pending') store.runs.delete(draft.id);
}

/** The files of a run's pending change, for a writer that carries on. */
export function draftOfRun(store: Store, run: string): FilePatch[] {
  const draft = changeOfRun(store, run);
  return draft ? patchesOf(store, requireChange(store, draft.id, 'pending').meta) : [];
}

function record(store: Store, id: string, standing: Standing): void {
  store.transaction(() => {
    store.runs.append(id, 'standing', standing);
    store.runs.finish(id, standing.state);
  });
}

function standingOf(store: Store, id: string): Standing {
  return store.runs.lastEvent<Standing>(id, 'standing')?.data ?? { state: 'pending', written: [] };
}

function summaryOf(store: Store, { id, title, startedAt, meta }: Run<ChangeMeta>): ChangeSummary {
  const { folder, run, finished, files } = meta;
  const [created, { state }] = [new Date(startedAt).toISOString(), standingOf(store, id)];
  return { id, request: title, created_at: created, state, folder, run, finished, files: files.length };
}

function patchesOf(store: Store, { files }: ChangeMeta): FilePatch[] {
  const read = (hash?: string): Buffer | undefined => (hash === undefined ? undefined : store.blobs.get(hash));
  return files.map(({ path, from, to }) => ({ path, from: read(from), to: read(to) }));
}

/** Newest first. With `folder`, only those of that workspace. */
export function listChanges(store: Store, folder?: string): ChangeSummary[] {
  const place = folder === undefined ? undefined : placeOf(folder);
  return listLabRuns<ChangeMeta>(store, 'change')
    .filter(({ meta }) => place === undefined || meta.folder === place)
    .map((run) => summaryOf(store, run));
}

export function loadChange(store: Store, id: string): Change {
  const run = requireLabRun<ChangeMeta>(store, id, 'change');
  const patches = patchesOf(store, run.meta);
  const side = (version: 'from' | 'to'): Map<string, Buffer> =>
    new Map(patches.flatMap(({ path, [version]: bytes }) => (bytes ? [[path, normalised(path, bytes)]] : [])));
  return { ...summaryOf(store, run), changes: diffWorkspaces(side('from'), side('to')) };
}

const NEXT_STEP: Record<ChangeState, string> = {
  pending: 'Apply or discard it.',
  partial: 'Apply or undo it.',
  applied: 'It can be undone.',
  discarded: 'Ask the writer again.',
};

function requireChange(store: Store, id: string, ...states: ChangeState[]): Run<ChangeMeta> & Standing {
  const run = requireLabRun<ChangeMeta>(store, id, 'change');
  const standing = standingOf(store, id);
  if (isLive(store, run.meta.run)) {
    throw new ProbativeError(
      'still_writing',
      `The writer is still working on ${id}.`,
      'Wait for it to end, or stop it.',
    );
  }
  if (states.includes(standing.state)) return { ...run, ...standing };
  throw new ProbativeError('wrong_state', `The change ${id} is ${standing.state}.`, NEXT_STEP[standing.state]);
}

export interface PatchOptions {
  /** Where the user's edits collide with the change, leave that file as it is and go on with the others. */
  keepMine?: boolean;
}

function move(
  store: Store,
  change: Run<ChangeMeta> & Standing,
  patches: readonly FilePatch[],
  { keepMine, state }: PatchOptions & { state: 'applied' | 'pending' },
): ChangeOutcome {
  const plan = planPatch(change.meta.folder, patches);
  if (plan.conflicts.length > 0 && !keepMine) {
    const message = `Your edits to ${plan.conflicts.join(', ')} collide with this change. Nothing was written.`;
    throw new ProbativeError(
      'edit_conflict',
      message,
      'Take them back, or choose to keep those files as they are (--keep-mine).',
    );
  }
  const paths = plan.writes.map(({ path }) => path);
  const written = [...new Set([...change.written, ...paths])];
  // Recorded first, so that what a kill leaves can still be undone.
  record(store, change.id, { state: 'partial', written });
  carryOut(change.meta.folder, plan);
  record(store, change.id, { state, written: state === 'applied' ? written : [] });
  return { ...summaryOf(store, change), written: paths, kept: plan.conflicts };
}

export function applyChange(store: Store, id: string, options: PatchOptions = {}): ChangeOutcome {
  const change = requireChange(store, id, 'pending', 'partial');
  return move(store, change, patchesOf(store, change.meta), { ...options, state: 'applied' });
}

/** The change is pending again afterwards. */
export function undoChange(store: Store, id: string, options: PatchOptions = {}): ChangeOutcome {
  const change = requireChange(store, id, 'applied', 'partial');
  const written = new Set(change.written);
  const reversed = patchesOf(store, change.meta)
    .filter(({ path }) => written.has(path))
    .map(({ path, from, to }) => ({ path, from: to, to: from }));
  return move(store, change, reversed, { ...options, state: 'pending' });
}

export function discardChange(store: Store, id: string): ChangeOutcome {
  const change = requireChange(store, id, 'pending');
  record(store, id, { state: 'discarded', written: [] });
  return { ...summaryOf(store, change), written: [], kept: [] };
}
