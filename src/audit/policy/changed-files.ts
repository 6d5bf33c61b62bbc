// The files that may have changed since an earlier audit.
import { resolve } from 'node:path';
import { MAX_FILE_BYTES } from '../../code/files/limits.js';
import { splitLines } from '../../code/files/reading.js';
import { revisionTree } from '../../code/files/revision.js';
import type { Snapshot } from '../../code/files/snapshot.js';
import { attempt } from './attempt.js';

/** If git has that audit's commit, the lines that it holds are blank. A baseline's own file is no part of the change. */
export function changedSince(snapshot: Snapshot, commit?: string, baselineFile?: string): Map<string, string[]> {
  const { root } = snapshot.tree;
  const base = commit ? attempt(() => revisionTree(root, commit)) : undefined;
  const changed = new Map<string, string[]>();
  for (const { path } of snapshot.files) {
    if (baselineFile && resolve(root, path) === resolve(baselineFile)) continue;
    const committed = attempt(() => base?.bytes(path, MAX_FILE_BYTES).toString()) ?? '';
    if (committed === snapshot.text(path)) continue;
    const old = new Set(splitLines(committed));
    const unmasked = splitLines(snapshot.text(path));
    const lines = (snapshot.lines(path) ?? []).map((line, at) => (old.has(unmasked[at] ?? line) ? '' : line));
    changed.set(path, lines);
  }
  return changed;
}
