// A change cannot silence another scanner either. Under --diff it scans a copy of the audited files, among which its
// ignore files are the base revision's.

import { copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, posix, relative, resolve, sep } from 'node:path';
import { MAX_FILE_BYTES } from '../../code/files/limits.js';
import { revisionTree } from '../../code/files/revision.js';
import type { Snapshot } from '../../code/files/snapshot.js';
import { folderInRepository, type Tree } from '../../code/files/tree.js';
import { childPath, nameOf } from '../../code/names/path-parts.js';
import { isInside } from '../../core/files.js';

const IGNORE_FILES = new Set(['.semgrepignore', '.gitleaksignore']);
const INCLUDED = /^\s*:include\s+(.*\S)/gm;

export interface Stage {
  /** The copy of the audited folder. */
  root: string;
  /** A copy of this file or folder as the base revision has it. Nothing if it has none. */
  fromBase(path: string): string | undefined;
}

export function stage(snapshot: Snapshot, commit: string, folder: string): Stage {
  const { root } = snapshot.tree;
  const prefix = folderInRepository(root);
  const top = resolve(root, posix.relative(`/${prefix}`, '/'));
  const base = revisionTree(top, commit);
  // Git's objects can hold a name such as `..`, which no checkout would write.
  const baseFiles = new Set(filesIn(base, '').filter((path) => !path.split(/[\\/]/).includes('..')));
  const copy = join(folder, 'tree');
  const restore = (path: string, into: string): Buffer => {
    const bytes = base.bytes(path, MAX_FILE_BYTES);
    writeFileSync(withFolder(join(into, path)), bytes);
    return bytes;
  };

  mkdirSync(join(copy, prefix), { recursive: true });
  for (const path of snapshot.citablePaths().filter((each) => !IGNORE_FILES.has(nameOf(each))))
    copyFileSync(join(root, path), withFolder(join(copy, prefix, path)));
  const ignoreFiles = new Set([...baseFiles].filter((path) => IGNORE_FILES.has(nameOf(path))));
  for (const path of ignoreFiles) {
    for (const [, name = ''] of restore(path, copy).toString().matchAll(INCLUDED)) {
      const included = posix.join(posix.dirname(path), name);
      if (baseFiles.has(included)) ignoreFiles.add(included);
      else if (isInside(copy, join(copy, included))) rmSync(join(copy, included), { force: true });
    }
  }

  return {
    root: join(copy, prefix),
    fromBase(path) {
      const name = relative(top, resolve(path)).replaceAll(sep, '/');
      const files = [...baseFiles].filter((file) => file === name || file.startsWith(`${name}/`));
      for (const file of files) restore(file, join(folder, 'base'));
      return files.length > 0 ? join(folder, 'base', name) : undefined;
    },
  };
}

function filesIn(tree: Tree, folder: string): string[] {
  return tree.entries(folder).flatMap(({ name, type }) => {
    const path = childPath(folder, name);
    if (type === 'folder') return filesIn(tree, path);
    return type === 'file' ? [path] : [];
  });
}

function withFolder(path: string): string {
  mkdirSync(dirname(path), { recursive: true });
  return path;
}
