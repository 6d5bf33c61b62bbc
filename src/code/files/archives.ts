// A runtime may load code from a plain archive, as Python does from a ZIP file on its path.
import { unzipSync } from 'fflate';
import { mayBeCompiled, mayBeSource } from '../names/source-kinds.js';
import { MAX_FILE_BYTES } from './limits.js';
import type { Tree } from './tree.js';

export const ARCHIVED_CODE = 'binary: an archive that may hold code';

const OF_MANY_FILES = /\.(?:zip|tar|tgz|7z|rar)$/i;
const OF_ONE_FILE = /\.(?:gz|bz2|xz|zst)$/i;

/** Only the names in a small ZIP file are read, and nothing is unpacked. Any other archive of many files may hold code. */
export function mayHoldCode(tree: Tree, path: string): boolean {
  if (!/\.zip$/i.test(path)) return isNamedAsArchive(path);
  const names: string[] = [];
  const list = ({ name }: { name: string }): false => {
    names.push(name);
    return false;
  };
  try {
    unzipSync(tree.bytes(path, MAX_FILE_BYTES), { filter: list });
  } catch {
    return true;
  }
  return names.some((name) => mayBeSource(name) || mayBeCompiled(name) || isNamedAsArchive(name));
}

function isNamedAsArchive(path: string): boolean {
  const inner = path.replace(OF_ONE_FILE, '');
  return OF_MANY_FILES.test(inner) || (inner !== path && (mayBeSource(inner) || mayBeCompiled(inner)));
}
