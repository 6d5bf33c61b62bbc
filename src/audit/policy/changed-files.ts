// The files that may have changed since an earlier audit.
import { resolve } from 'node:path';
import { MAX_FILE_BYTES } from '../../code/files/limits.js';
import { revisionTree } from '../../code/files/revision.js';
import type { Snapshot } from '../../code/files/snapshot.js';
import { attempt } from './unread.js';

/** All of them, unless git has that audit's commit. A baseline's own file is no part of the change. */
export function changedSince(snapshot: Snapshot, commit?: string, baselineFile?: string): Map<string, string[]> {
  const { root } = snapshot.tree;
  const base = commit ? attempt(() => revisionTree(root, commit)) : undefined;
  const isAsCommitted = (path: string): boolean =>
    attempt(() => base?.bytes(path, MAX_FILE_BYTES).toString()) === snapshot.text(path);
  const isBaseline = (path: string): boolean => resolve(root, path) === resolve(baselineFile ?? '');
  const changed = snapshot.files.filter(({ path }) => !isBaseline(path) && !isAsCommitted(path));
  return new Map(changed.map(({ path }) => [path, snapshot.lines(path) ?? []]));
}
