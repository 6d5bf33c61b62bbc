import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { connectModel, type ModelOptions } from '../../agent/model/connect.js';
import { ProbativeError } from '../../core/errors.js';
import { redactText } from '../../core/redact.js';
import { makeTemporaryFolder } from '../../core/temporary.js';
import { MANIFEST_FILE, normalised, readWorkspaceFiles } from '../../lab/materials/files.js';
import { createFiles } from '../../lab/materials/staging.js';
import { manifestText } from '../../lab/materials/starter.js';
import {
  applyChange,
  type ChangeOutcome,
  discardChange,
  draftOfRun,
  dropDraft,
  listChanges,
  loadChange,
  type PatchOptions,
  placeOf,
  storeChange,
  undoChange,
} from '../../lab/writer/changes.js';
import { diffWorkspaces, type FileChange } from '../../lab/writer/diff.js';
import { bytesOnDisk } from '../../lab/writer/patch.js';
import { runWriter, type WriterOptions, type WriterResult } from '../../lab/writer/writer.js';
import type { Store } from '../../store/store.js';
import { isWorkspace, refuseSuite, workspaceNameOf } from './workspace.js';

export { listChanges, loadChange };
export const CHANGE_ACTIONS: Record<
  'apply' | 'undo' | 'discard',
  (store: Store, id: string, options: PatchOptions) => ChangeOutcome
> = { apply: applyChange, undo: undoChange, discard: discardChange };

export type WriteOptions = Omit<WriterOptions, 'store' | 'model' | 'folder' | 'meta'> & { model: ModelOptions };

export interface WriteResult extends WriterResult {
  /** The id of the stored change. Null where the writer changed nothing. */
  change: string | null;
  changes: FileChange[];
}

/**
 * Lets the writer edit a copy of a workspace, and stores what it changed. The folder is not touched, or even made.
 * The change is stored after each step, so that a kill loses none of it, and `resume` carries on from it.
 */
export async function writeWorkspace(store: Store, folder: string, options: WriteOptions): Promise<WriteResult> {
  refuseSuite(folder);
  const model = await connectModel(options.model);
  const before = new Map(isWorkspace(folder) ? readWorkspaceFiles(folder) : []);
  // An undo gives these back, in their own encoding and with their own line endings.
  const originals = new Map([...before.keys()].map((path) => [path, bytesOnDisk(folder, path)]));
  const start = before.size > 0 ? before : new Map([[MANIFEST_FILE, manifestText(workspaceNameOf(folder), [])]]);
  const draft = new Map(start);
  for (const { path, from, to } of options.resume ? draftOfRun(store, options.resume) : []) {
    originals.set(path, from);
    if (from) before.set(path, normalised(path, from));
    else before.delete(path);
    if (to) draft.set(path, to);
    else draft.delete(path);
  }
  const scratch = makeTemporaryFolder('probative-draft');
  const copy = join(scratch, 'draft');
  const request = model.mask(redactText(options.request));
  const keep = (run: string, finished: boolean): Pick<WriteResult, 'change' | 'changes'> => {
    const after = readWorkspaceFiles(copy);
    const edits = diffWorkspaces(start, after);
    if (edits.length === 0) {
      dropDraft(store, run);
      return { change: null, changes: [] };
    }
    const changes = start === before ? edits : diffWorkspaces(before, after);
    const patches = changes.map(({ path }) => ({ path, from: originals.get(path), to: after.get(path) }));
    return { change: storeChange(store, { folder, request, run, finished }, patches), changes };
  };
  let isEditing = false;
  const onEvent: WriteOptions['onEvent'] = (event, run) => {
    if (event.type === 'call') isEditing = event.data.sideEffects;
    try {
      if (event.type === 'result' && isEditing) keep(run, false);
    } catch (error) {
      // A draft that cannot be stored now may yet be mended. If not, the end reports it.
      if (!(error instanceof ProbativeError)) throw error;
    }
    options.onEvent?.(event, run);
  };
  try {
    createFiles(copy, draft);
    const meta = { workspace: placeOf(folder) };
    const result = await runWriter({ ...options, store, model, folder: copy, meta, onEvent });
    return { ...result, ...keep(result.run, result.finished) };
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
