// Takes a workspace's files from one version to another, and keeps what its user has edited since.
import { isUtf8 } from 'node:buffer';
import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { encodeLike } from '../../core/encode.js';
import { ProbativeError, systemCodeOf } from '../../core/errors.js';
import { confine, readBytes } from '../../core/files.js';
import { sumOf } from '../../core/lists.js';
import {
  checkMaterial,
  checkWorkspaceSize,
  findClash,
  isWorkspace,
  MANIFEST_FILE,
  maxBytesOf,
  normalised,
  readWorkspaceFiles,
  writeMaterial,
} from '../materials/files.js';
import { isText, mediaTypeOf } from '../site/media-types.js';
import { mergeTexts } from './merge.js';

/** A version is absent where there is no such file. */
export interface FilePatch {
  path: string;
  from?: Buffer;
  to?: Buffer;
}

export interface Plan {
  /** With no content, the file is deleted. */
  writes: { path: string; content?: Buffer }[];
  /** Files whose edits by the user cannot be joined with the patch. */
  conflicts: string[];
}

/** A file's bytes as they are on the disk, in its own encoding. */
export function bytesOnDisk(folder: string, path: string): Buffer | undefined {
  const file = existsSync(join(folder, path)) ? confine(folder, path) : undefined;
  return file === undefined ? undefined : readBytes(file, maxBytesOf(path));
}

/** The writer sees plain UTF-8 with line feeds. An undo brings a file's own bytes, which stay as they are. */
function inOwnEncoding(folder: string, path: string, content: Buffer): Buffer {
  const isPlainText = isText(mediaTypeOf(path)) && isUtf8(content) && normalised(path, content).equals(content);
  return isPlainText ? encodeLike(content.toString(), bytesOnDisk(folder, path)) : content;
}

/** Refuses what would leave a workspace that cannot be read. Nothing is written. */
export function planPatch(folder: string, patches: readonly FilePatch[]): Plan {
  const files = isWorkspace(folder) ? new Map(readWorkspaceFiles(folder)) : undefined;
  const plan: Plan = { writes: [], conflicts: [] };
  const same = (left?: Buffer, right?: Buffer): boolean => (left && right ? left.equals(right) : left === right);
  for (const patch of patches) {
    const { path } = patch;
    const versions = [patch.from, patch.to, files ? files.get(path) : bytesOnDisk(folder, path)];
    const [from, to, current] = versions.map((bytes) => bytes && normalised(path, bytes));
    if (same(current, to)) continue;
    if (same(current, from)) {
      plan.writes.push({ path, content: patch.to && current ? inOwnEncoding(folder, path, patch.to) : patch.to });
      continue;
    }
    const merged = from && to && current && isText(mediaTypeOf(path)) ? mergeTexts(from, to, current) : undefined;
    if (!merged) plan.conflicts.push(path);
    else if (!same(merged, current)) plan.writes.push({ path, content: inOwnEncoding(folder, path, merged) });
  }
  const result = files ?? new Map<string, Buffer>();
  for (const { path, content } of plan.writes) {
    checkMaterial(path, content ?? '');
    if (content) result.set(path, content);
    else result.delete(path);
  }
  checkWorkspaceSize(
    result.size,
    sumOf([...result.values()], ({ length }) => length),
  );
  const clash = findClash(result.keys());
  if (clash) throw new ProbativeError('edit_conflict', `The workspace would have ${clash}.`, 'Rename your own file.');
  return plan;
}

function removeFile(folder: string, path: string): void {
  rmSync(confine(folder, path));
  for (let parent = dirname(path); parent !== '.'; parent = dirname(parent)) {
    if (readdirSync(join(folder, parent)).length > 0) return;
    rmdirSync(join(folder, parent));
  }
}

/** Deletions go first, since one may free a name. The manifest goes last, so half a new workspace is none. */
export function carryOut(folder: string, { writes }: Plan): void {
  const rank = ({ path, content }: Plan['writes'][number]): number => (path === MANIFEST_FILE ? 2 : content ? 1 : 0);
  try {
    if (writes.length > 0) mkdirSync(folder, { recursive: true });
    for (const { path, content } of writes.toSorted((left, right) => rank(left) - rank(right))) {
      if (content) writeMaterial(folder, path, content);
      else removeFile(folder, path);
    }
  } catch (error) {
    const code = error instanceof ProbativeError ? undefined : systemCodeOf(error);
    if (code === undefined) throw error;
    const fix = 'Check its permissions, and give the command again.';
    throw new ProbativeError('unwritable', `Cannot write in ${folder}: ${code}.`, fix, { cause: error });
  }
}
