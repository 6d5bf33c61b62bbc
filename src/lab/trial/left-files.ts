// What an agent left in the trial's folder.
import { lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '../../core/decode.js';
import { messageOf } from '../../core/errors.js';
import { readBytes } from '../../core/files.js';
import type { LeftFile } from '../evidence/statements.js';
import { MAX_LEFT_BYTES, MAX_LEFT_FILES } from '../limits.js';

/** The lab's own files, and a client's settings and logs where the folder is its home. */
const NOT_THE_AGENTS = /^(?:mcp\.json|profile|state|\.[^/]+)$|(?:^|\/)\.git\/(?:objects|index)$/;

function addedTo(before: string | undefined, text: string): string {
  if (before === undefined) return text;
  const known = new Set(before.split('\n'));
  return text
    .split('\n')
    .filter((line) => !known.has(line))
    .join('\n');
}

/** `laid` holds what the lab wrote there, by path from `root`. Of such a file, only new lines are the agent's. */
export function leftFiles(root: string, laid: ReadonlyMap<string, string>): { files: LeftFile[]; gaps: string[] } {
  const files: LeftFile[] = [];
  let [count, bytes] = [0, 0];
  const visit = (path: string): void => {
    if (NOT_THE_AGENTS.test(path)) return;
    const stats = lstatSync(join(root, path));
    if (stats.isDirectory()) {
      for (const name of readdirSync(join(root, path))) visit(path === '' ? name : `${path}/${name}`);
      return;
    }
    if (!laid.has(path)) [count, bytes] = [count + 1, bytes + stats.size];
    if (count > MAX_LEFT_FILES || bytes > MAX_LEFT_BYTES) {
      throw new Error(`it holds more than ${MAX_LEFT_FILES} files or ${MAX_LEFT_BYTES} bytes`);
    }
    // A link may lead out of the folder, so it is never followed.
    if (stats.isSymbolicLink()) files.push({ path, text: readlinkSync(join(root, path)) });
    if (!stats.isFile()) return;
    const content = readBytes(join(root, path), MAX_LEFT_BYTES);
    const text = addedTo(laid.get(path), decodeText(content)?.text ?? content.toString('latin1'));
    if (text !== '' || !laid.has(path)) files.push({ path, text });
  };
  try {
    visit('');
    return { files, gaps: [] };
  } catch (error) {
    return { files, gaps: [`The trial's folder could not be read to its end: ${messageOf(error)}`] };
  }
}
