import { posix } from 'node:path';
import { MAX_FOLDER_DEPTH } from '../../code/files/limits.js';
import type { Snapshot } from '../../code/files/snapshot.js';
import { MAX_PATH_CHARACTERS } from '../limits.js';
import type { SarifLocation, SarifRun } from './sarif-schema.js';

/** The audited file that a location means. A log may come from another machine, or from a folder above the root. */
export function fileOf(
  location: SarifLocation | undefined,
  run: SarifRun,
  snapshot: Snapshot,
  scanned = snapshot.tree.root,
): string {
  const direct = location?.physicalLocation?.artifactLocation;
  const artifact = direct?.uri === undefined ? run.artifacts?.[direct?.index ?? -1]?.location : direct;
  const base = run.originalUriBaseIds?.[artifact?.uriBaseId ?? '']?.uri ?? '';
  const path = posix.normalize(decoded(artifact?.uri ?? '(no location)'));
  const root = scanned.replaceAll('\\', '/');
  const full = posix.join(decoded(base), path);
  const inside = [path, full].find((candidate) => candidate.startsWith(`${root}/`))?.slice(root.length + 1);
  if (inside !== undefined) return inside;
  if (snapshot.has(path)) return path;
  const segments = full.split('/');
  const isAbsolute = /^(\/|[a-z]:)/i.test(full);
  for (let start = Math.max(0, segments.length - MAX_FOLDER_DEPTH - 1); start < segments.length; start++) {
    const tail = segments.slice(start).join('/');
    const isRootsOwnName = start === 0 || root.endsWith(`/${segments.slice(0, start).join('/')}`);
    if (snapshot.has(tail) && (isAbsolute || isRootsOwnName)) return tail;
  }
  return path;
}

function decoded(uri: string): string {
  const path = uri
    .slice(0, MAX_PATH_CHARACTERS)
    .replace(/^file:(\/\/[^/]*)?/i, '')
    .replace(/^\/(?=[a-z]:)/i, '');
  try {
    return decodeURIComponent(path).replaceAll('\\', '/');
  } catch {
    return path.replaceAll('\\', '/');
  }
}
