import { zipSync } from 'fflate';
import { messageOf, ProbativeError } from '../../core/errors.js';
import { keysInEnvironment } from '../../core/redact.js';
import {
  checkWorkspaceSize,
  findClash,
  isMaterialPath,
  isPlainPath,
  MANIFEST_FILE,
  maxBytesOf,
  normalised,
  type WorkspaceFiles,
} from './files.js';
import { withoutKeys } from './keys.js';
import { type ZipEntry, zipEntries } from './zip.js';

const FIXED_TIME = new Date(2000, 0, 1);
/** Windows and macOS find these in any letter case, so a workspace from there may spell them so. */
const FIXED_NAME = /^(?:(?:sites|scenarios|prompts)\/|lab\.yaml$)/i;

export interface Transfer {
  files: WorkspaceFiles;
  /** Files in which a key was masked. */
  masked: string[];
  /** Entries of an archive that are not materials. */
  skipped: string[];
}

function maskKeys(files: WorkspaceFiles): Omit<Transfer, 'skipped'> {
  const known = keysInEnvironment();
  const clean = new Map([...files].map(([path, bytes]) => [path, withoutKeys(path, bytes, known)]));
  return { files: clean, masked: [...files.keys()].filter((path) => clean.get(path) !== files.get(path)) };
}

/** A ZIP file that is the same for the same materials. */
export function packWorkspace(source: WorkspaceFiles): Transfer & { archive: Uint8Array } {
  const clash = findClash(source.keys());
  if (clash) throw new ProbativeError('bad_workspace', `The workspace has ${clash}.`, 'Rename one of them.');
  const { files, masked } = maskKeys(source);
  return { files, masked, skipped: [], archive: zipSync(Object.fromEntries(files), { mtime: FIXED_TIME }) };
}

/** Unpacks in memory, so that a refused archive has written nothing. */
export async function unpackWorkspace(archive: Buffer): Promise<Transfer> {
  const entries = await fromZip(() => listFiles(archive));
  const root = rootOf(entries.map(({ name }) => name));
  const materials: [path: string, entry: ZipEntry][] = [];
  const skipped: string[] = [];
  for (const entry of entries) {
    const path = entry.name.slice(root.length).replace(FIXED_NAME, (name) => name.toLowerCase());
    if (entry.name.startsWith(root) && isMaterialPath(path)) materials.push([path, entry]);
    else skipped.push(entry.name);
  }
  const clash = findClash(materials.map(([path]) => path));
  if (clash) throw refusal(`The archive holds ${clash}.`);
  const files = new Map<string, Buffer>();
  for (const [path, { isLink, size, read }] of materials) {
    if (isLink) throw refusal(`The archive's entry ${path} is a symbolic link.`);
    if (size > maxBytesOf(path)) throw refusal(`${path} unpacks to more than ${maxBytesOf(path)} bytes.`);
    files.set(path, normalised(path, await fromZip(read)));
  }
  return { ...maskKeys(files), skipped };
}

function refusal(message: string): ProbativeError {
  return new ProbativeError(
    'bad_archive',
    message,
    'Nothing was written. Make the archive with `probative lab export`.',
  );
}

async function fromZip<Result>(read: () => Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof ProbativeError) throw error;
    const cause = error instanceof RangeError ? 'it is damaged or cut short' : messageOf(error).replace(/\.$/, '');
    throw refusal(`The archive is not a readable ZIP file: ${cause}.`);
  }
}

async function listFiles(archive: Buffer): Promise<ZipEntry[]> {
  const files: ZipEntry[] = [];
  let bytes = 0;
  for await (const entry of zipEntries(archive)) {
    // Some Windows tools write backslashes, some tools start every name with `./`, and macOS decomposes accents.
    const name = entry.name
      .normalize()
      .replaceAll('\\', '/')
      .replace(/^\.\/(?=.)/, '');
    if (name !== './' && !isPlainPath(name.replace(/\/$/, ''))) {
      throw refusal(`The archive's entry "${entry.name}" would lead out of the workspace, or is not a portable path.`);
    }
    if (!name.endsWith('/')) files.push({ ...entry, name });
    bytes += entry.size;
    checkWorkspaceSize(files.length, bytes);
  }
  return files;
}

/** A folder zipped by hand has its own name in front of every entry. */
function rootOf(names: string[]): string {
  if (names.some((name) => name.toLowerCase() === MANIFEST_FILE)) return '';
  const [manifest, ...others] = names.filter((name) => name.toLowerCase().replace(/^[^/]+\//, '') === MANIFEST_FILE);
  if (manifest && others.length === 0) return manifest.slice(0, -MANIFEST_FILE.length);
  throw refusal(`The archive does not hold exactly one ${MANIFEST_FILE}.`);
}
