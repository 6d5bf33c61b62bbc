import { realpathSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { ProbativeError } from '../../core/errors.js';
import { confine, readBytes } from '../../core/files.js';
import { MAX_FILE_BYTES } from './limits.js';
import { sourceText } from './source-text.js';

/** A path that a user, a report or a model gave, as a relative one with forward slashes. Refuses what leads out. */
export function pathInside(root: string, path: string): string {
  const inside = relative(realpathSync(root), confine(root, path)).replaceAll(sep, '/');
  // A repository's own folder holds credentials for its remotes, and no source.
  if (/(^|\/)\.git(\/|$)/i.test(inside)) {
    throw new ProbativeError('outside_root', `${path} belongs to git, not to the project.`, 'Name a source file.');
  }
  return inside;
}

/** The decoded text of a file under the root, with its secrets still in it. */
export function readInside(root: string, path: string): string {
  const inside = pathInside(root, path);
  let bytes: Buffer;
  try {
    bytes = readBytes(`${root}/${inside}`, MAX_FILE_BYTES);
  } catch (error) {
    if (!(error instanceof ProbativeError)) throw error;
    throw new ProbativeError(error.code, error.message.replace(`${root}/`, ''), error.fix);
  }
  const text = sourceText(inside, bytes);
  if (text === undefined) throw new ProbativeError('not_text', `${inside} is not text.`, 'Name a source file.');
  return text;
}

/** A final line feed ends the last line; it does not start another. */
export function splitLines(text: string): string[] {
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** Whether `path` is `folder` or lies in it. Both are relative to the root, which is ''. */
export function isUnder(folder: string, path: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}
