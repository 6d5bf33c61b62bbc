import { messageOf, ProbativeError } from '../../core/errors.js';
import { childPath } from '../names/path-parts.js';
import { git } from './git.js';
import { readBlobBatch, readTreeRows, type TreeRow } from './git-output.js';
import { MAX_FILE_BYTES } from './limits.js';
import type { Entry, Tree } from './tree.js';

const BATCH_BYTES = 16 * MAX_FILE_BYTES;

/** The folder `root` as it was at a revision, read from git's objects: no checkout, so no filter or hook runs. */
export function revisionTree(root: string, revision: string): Tree {
  const commit = resolveCommit(root, revision);
  const folders = new Map<string, Entry[]>([['', []]]);
  const blobs = new Map<string, TreeRow>();
  for (const row of readTreeRows(git(root, ['ls-tree', '-r', '-z', '-l', commit]).toString())) {
    blobs.set(row.path, row);
    addEntry(folders, row.path, row.isLink ? 'link' : 'file');
  }

  const order = [...blobs.values()];
  let loaded = new Map<string, Buffer>();
  const blobAt = (path: string): TreeRow => {
    const blob = blobs.get(path);
    if (!blob) throw new ProbativeError('path_not_found', `${revision} has no file ${path}.`, 'Check the path.');
    return blob;
  };
  return {
    root,
    commit,
    entries: (folder) => folders.get(folder) ?? [],
    state: (path) => ({ size: blobAt(path).size, stamp: blobAt(path).id, changedAt: 0 }),
    bytes(path, maxBytes) {
      const blob = blobAt(path);
      if (blob.size > maxBytes) {
        throw new ProbativeError('too_large', `${path} in ${revision} has over ${maxBytes} bytes.`, 'Split it.');
      }
      // Files are read in order, so one run of git also serves the next many.
      if (!loaded.has(blob.id)) loaded = readBlobs(root, batchFrom(order, order.indexOf(blob)));
      const bytes = loaded.get(blob.id);
      if (bytes) return bytes;
      throw new ProbativeError('git_failed', `git lacks ${path} of ${revision}.`, 'Fetch that revision in full.');
    },
  };
}

function resolveCommit(root: string, revision: string): string {
  try {
    return git(root, ['rev-parse', '--verify', '--end-of-options', `${revision}^{commit}`])
      .toString()
      .trim();
  } catch (error) {
    if (error instanceof ProbativeError && error.code === 'no_git') throw error;
    const fix = 'Name a commit, branch or tag of a git repository. In a shallow clone, fetch it first.';
    throw new ProbativeError('bad_revision', `Cannot find the revision "${revision}". ${messageOf(error)}`, fix);
  }
}

function addEntry(folders: Map<string, Entry[]>, path: string, type: Entry['type']): void {
  const names = path.split('/');
  let folder = '';
  for (const name of names.slice(0, -1)) {
    const child = childPath(folder, name);
    if (!folders.has(child)) {
      folders.get(folder)?.push({ name, type: 'folder' });
      folders.set(child, []);
    }
    folder = child;
  }
  folders.get(folder)?.push({ name: names.at(-1) ?? '', type });
}

function batchFrom(order: readonly TreeRow[], start: number): string[] {
  const ids: string[] = [];
  let bytes = 0;
  for (const blob of order.slice(start)) {
    if (ids.length > 0 && blob.size > MAX_FILE_BYTES) continue;
    ids.push(blob.id);
    bytes += blob.size;
    if (bytes > BATCH_BYTES) break;
  }
  return ids;
}

function readBlobs(root: string, ids: string[]): Map<string, Buffer> {
  return readBlobBatch(git(root, ['cat-file', '--batch', '--buffer'], `${ids.join('\n')}\n`));
}
