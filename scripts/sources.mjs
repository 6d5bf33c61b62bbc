// What the build reads, and a digest of it. Uses no dependency: it runs before they are installed.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));
export const stampFile = join(root, 'dist', '.built-from');

/** Sorted paths, relative to the root, with forward slashes. */
export function filesUnder(folder) {
  if (!existsSync(join(root, folder))) return [];
  return readdirSync(join(root, folder), { withFileTypes: true })
    .flatMap((entry) => (entry.isDirectory() ? filesUnder(`${folder}/${entry.name}`) : [`${folder}/${entry.name}`]))
    .sort();
}

export function digestOf(files) {
  const hash = createHash('sha256');
  for (const file of files) hash.update(`${file}\0`).update(readFileSync(join(root, file)));
  return hash.digest('hex');
}

export function sourceDigest() {
  const sources = ['src', 'web', 'scripts'].flatMap(filesUnder).filter((file) => !file.endsWith('.test.ts'));
  return digestOf([...sources, 'package-lock.json', 'tsconfig.json']);
}
