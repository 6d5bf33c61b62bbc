import { existsSync, lstatSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { messageOf, ProbativeError, systemCodeOf } from '../../core/errors.js';
import { readBytes } from '../../core/files.js';

export interface Entry {
  name: string;
  type: 'file' | 'folder' | 'link' | 'special';
}

export interface FileState {
  size: number;
  /** Differs whenever the content may differ. */
  stamp: string;
  /** When it last changed, in milliseconds since 1970. */
  changedAt: number;
}

/** Folders and files, on disk or in a git revision. Paths are relative, with forward slashes; the top is ''. */
export interface Tree {
  /** The real path of the folder on disk that this is, or is a revision of. */
  root: string;
  /** Set for a revision, in which every file is tracked. */
  commit?: string;
  entries(folder: string): Entry[];
  state(path: string): FileState;
  bytes(path: string, maxBytes: number): Buffer;
}

export function diskTree(root: string): Tree {
  return {
    root,
    entries: (folder) =>
      readdirSync(join(root, folder), { withFileTypes: true }).map((entry) => {
        if (entry.isFile()) return { name: entry.name, type: 'file' };
        if (entry.isDirectory()) return { name: entry.name, type: 'folder' };
        return { name: entry.name, type: entry.isSymbolicLink() ? 'link' : 'special' };
      }),
    state(path) {
      // No program can set the change time, so an edit that restores the modification time still shows.
      const { size, mtimeMs, ctimeMs, ino } = lstatSync(`${root}/${path}`);
      return { size, stamp: `${size}:${mtimeMs}:${ctimeMs}:${ino}`, changedAt: Math.max(mtimeMs, ctimeMs) };
    },
    bytes: (path, maxBytes) => readBytes(`${root}/${path}`, maxBytes),
  };
}

/** The folder to audit. Where the user named one file, its folder and its name. */
export function resolveTarget(path: string): { root: string; onlyFile?: string } {
  let real: string;
  try {
    real = realpathSync(path);
    const stats = statSync(real);
    if (stats.isFile()) return { root: dirname(real), onlyFile: basename(real) };
    if (stats.isDirectory()) readdirSync(real);
    else throw new ProbativeError('not_a_folder', `${path} is neither a folder nor a file.`, 'Name a folder.');
  } catch (error) {
    if (error instanceof ProbativeError) throw error;
    const code = systemCodeOf(error);
    if (code === 'ENOENT' || code === 'ENOTDIR') {
      const fix = /^(https?:\/\/|git@)/.test(path) ? 'Clone it first, then name its folder.' : 'Check the path.';
      throw new ProbativeError('path_not_found', `The path ${path} does not exist.`, fix);
    }
    const message = `Cannot read ${path}: ${code ?? messageOf(error)}.`;
    throw new ProbativeError('unreadable', message, 'Check the path and its permissions.', { cause: error });
  }
  return { root: real };
}

/** The path to `root` from the top of its repository, which is '' for the top itself and outside any. */
export function folderInRepository(root: string): string {
  for (let top = root; top !== dirname(top); top = dirname(top))
    if (existsSync(join(top, '.git'))) return relative(top, root).replaceAll(sep, '/');
  return '';
}
