import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { connectModel, type ModelOptions } from '../../agent/model/connect.js';
import { redactText } from '../../core/redact.js';
import { makeTemporaryFolder } from '../../core/temporary.js';
import { MANIFEST_FILE, readWorkspaceFiles, type WorkspaceFiles } from '../../lab/materials/files.js';
import { createFiles } from '../../lab/materials/staging.js';
import { manifestText } from '../../lab/materials/starter.js';
import {
  applyChange,
  type ChangeOutcome,
  discardChange,
  listChanges,
  loadChange,
  type PatchOptions,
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

export type WriteOptions = Omit<WriterOptions, 'store' | 'model' | 'folder'> & { model: ModelOptions };

export interface WriteResult extends WriterResult {
  /** The id of the stored change. Null where the writer changed nothing. */
  change: string | null;
  changes: FileChange[];
}

/** Lets the writer edit a copy of a workspace, and stores what it changed. The folder is not touched, or even made. */
export async function writeWorkspace(store: Store, folder: string, options: WriteOptions): Promise<WriteResult> {
  refuseSuite(folder);
  const model = await connectModel(options.model);
  const before: WorkspaceFiles = isWorkspace(folder) ? readWorkspaceFiles(folder) : new Map();
  // An undo gives these back, in their own encoding and with their own line endings.
  const originals = new Map([...before.keys()].map((path) => [path, bytesOnDisk(folder, path)]));
  const start = before.size > 0 ? before : new Map([[MANIFEST_FILE, manifestText(workspaceNameOf(folder), [])]]);
  const scratch = makeTemporaryFolder('probative-draft');
  try {
    const copy = join(scratch, 'draft');
    createFiles(copy, start);
    const result = await runWriter({ ...options, store, model, folder: copy });
    const after = readWorkspaceFiles(copy);
    const edits = diffWorkspaces(start, after);
    if (edits.length === 0) return { ...result, change: null, changes: [] };
    const changes = start === before ? edits : diffWorkspaces(before, after);
    const patches = changes.map(({ path }) => ({ path, from: originals.get(path), to: after.get(path) }));
    const request = model.mask(redactText(options.request));
    const change = storeChange(store, { folder, request, run: result.run, finished: result.finished }, patches);
    return { ...result, change, changes };
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
