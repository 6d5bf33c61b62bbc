// Readers of what git's plumbing prints. They start no program.
import { folderOf } from '../names/path-parts.js';

export interface TreeRow {
  path: string;
  id: string;
  size: number;
  isLink: boolean;
}

const BLOB_ROW = /^(\d+) blob ([\da-f]+) +(\S+)\t(.+)$/s;
const BLOB_HEADER = /^([\da-f]+) blob (\d+)$/;
const LINK_MODE = '120000';

/** The files in the output of `ls-tree -r -z -l`. One that a partial clone lacks has size 0. */
export function readTreeRows(output: string): TreeRow[] {
  return output.split('\0').flatMap((row) => {
    const [, mode, id, size = '', path] = BLOB_ROW.exec(row) ?? [];
    return id && path ? [{ path, id, size: /^\d+$/.test(size) ? Number(size) : 0, isLink: mode === LINK_MODE }] : [];
  });
}

/** The contents in the output of `cat-file --batch`, by id. One that is missing or cut short is left out. */
export function readBlobBatch(output: Buffer): Map<string, Buffer> {
  const contents = new Map<string, Buffer>();
  let position = 0;
  for (let end = output.indexOf('\n'); end >= 0; end = output.indexOf('\n', position)) {
    const [, id, size] = BLOB_HEADER.exec(output.toString('latin1', position, end)) ?? [];
    position = end + 1;
    if (!id) continue;
    const contentEnd = position + Number(size);
    if (contentEnd > output.length) break;
    contents.set(id, output.subarray(position, contentEnd));
    position = contentEnd + 1;
  }
  return contents;
}

/** The files in the output of `ls-files -z`, and every folder that leads to one. */
export function readTrackedPaths(output: string): Set<string> {
  const paths = new Set<string>();
  for (const file of output.split('\0')) {
    for (let path = foldPath(file); path !== '' && !paths.has(path); path = folderOf(path)) paths.add(path);
  }
  return paths;
}

/** A file system may spell a tracked name in another case or Unicode form than the index does. */
export function foldPath(path: string): string {
  return path.normalize().toLowerCase();
}
