import { Unzip, UnzipInflate, unzipSync, zipSync } from 'fflate';
import { messageOf, ProbativeError } from '../../core/errors.js';
import {
  checkWorkspaceSize,
  isMaterialPath,
  isPlainPath,
  MANIFEST_FILE,
  maxBytesOf,
  normalised,
  type WorkspaceFiles,
} from './files.js';
import { keysInEnvironment, withoutKeys } from './keys.js';

/** Deflate grows about a thousandfold at most, so a limit is overrun by a few megabytes before it is noticed. */
const SLICE_BYTES = 8192;
const FIXED_TIME = new Date(2000, 0, 1);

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
  const { files, masked } = maskKeys(source);
  return { files, masked, skipped: [], archive: zipSync(Object.fromEntries(files), { mtime: FIXED_TIME }) };
}

/** Unpacks in memory, so that a refused archive has written nothing. */
export function unpackWorkspace(archive: Uint8Array): Transfer {
  try {
    const names = listEntries(archive);
    const root = rootOf(names);
    const pathOf = (name: string): string | undefined =>
      name.startsWith(root) && isMaterialPath(name.slice(root.length)) ? name.slice(root.length) : undefined;
    const files = inflateEntries(archive, pathOf);
    const lost = names.find((name) => pathOf(name) !== undefined && !files.has(name.slice(root.length)));
    if (lost) throw new Error(`${lost} is cut short`);
    return { ...maskKeys(files), skipped: names.filter((name) => pathOf(name) === undefined) };
  } catch (error) {
    if (error instanceof ProbativeError) throw error;
    throw refusal(`The archive is not a readable ZIP file: ${messageOf(error)}.`);
  }
}

function refusal(message: string): ProbativeError {
  return new ProbativeError(
    'bad_archive',
    message,
    'Nothing was written. Make the archive with `probative lab export`.',
  );
}

/** Some Windows tools write backslashes, and some tools start every name with `./`. */
function entryName(raw: string): string {
  const name = raw.replaceAll('\\', '/').replace(/^\.\/(?=.)/, '');
  if (name === './' || isPlainPath(name.replace(/\/$/, ''))) return name;
  throw refusal(`The archive's entry "${raw}" would lead out of the workspace, or is not a portable path.`);
}

function listEntries(archive: Uint8Array): string[] {
  const names: string[] = [];
  let claimed = 0;
  unzipSync(archive, {
    filter(entry) {
      const name = entryName(entry.name);
      if (!name.endsWith('/')) names.push(name);
      claimed += entry.originalSize;
      checkWorkspaceSize(names.length, claimed);
      return false;
    },
  });
  return names;
}

/** A folder zipped by hand has its own name in front of every entry. */
function rootOf(names: string[]): string {
  if (names.includes(MANIFEST_FILE)) return '';
  const [manifest, ...others] = names.filter((name) => name.replace(/^[^/]+\//, '') === MANIFEST_FILE);
  if (manifest && others.length === 0) return manifest.slice(0, -MANIFEST_FILE.length);
  throw refusal(`The archive does not hold exactly one ${MANIFEST_FILE}.`);
}

/** Counts what really comes out: the sizes that an archive claims may be false. */
function inflateEntries(archive: Uint8Array, pathOf: (name: string) => string | undefined): Map<string, Buffer> {
  const files = new Map<string, Buffer>();
  const seen = new Set<string>();
  let total = 0;
  let failure: unknown;
  const reader = new Unzip((entry) => {
    const path = pathOf(entryName(entry.name));
    if (path === undefined) return;
    if (seen.has(path.toLowerCase())) throw refusal(`The archive holds ${path} twice.`);
    seen.add(path.toLowerCase());
    const chunks: Uint8Array[] = [];
    let size = 0;
    entry.ondata = (error, chunk, final) => {
      failure ??= error ?? undefined;
      if (failure) return;
      size += chunk.length;
      total += chunk.length;
      chunks.push(chunk);
      if (size > maxBytesOf(path)) failure = refusal(`${path} unpacks to more than ${maxBytesOf(path)} bytes.`);
      else if (final) files.set(path, normalised(path, Buffer.concat(chunks)));
    };
    entry.start();
  });
  reader.register(UnzipInflate);
  for (let offset = 0; offset < archive.length; offset += SLICE_BYTES) {
    reader.push(archive.subarray(offset, offset + SLICE_BYTES), offset + SLICE_BYTES >= archive.length);
    if (failure) throw failure;
    checkWorkspaceSize(seen.size, total);
  }
  return files;
}
