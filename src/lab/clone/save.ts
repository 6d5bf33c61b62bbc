import { ProbativeError } from '../../core/errors.js';
import {
  checkWorkspaceSize,
  deleteMaterial,
  isMaterialPath,
  readWorkspaceFiles,
  writeMaterial,
} from '../materials/files.js';
import { nameSchema } from '../materials/schema.js';
import type { Clone, CloneSummary } from './clone.js';

export function checkSiteName(site: string): string {
  if (nameSchema.safeParse(site).success && isMaterialPath(`sites/${site}/index.html`)) return site;
  throw new ProbativeError('bad_name', `"${site}" cannot name a site.`, 'Use letters, digits, dashes and underscores.');
}

/** Makes a clone the whole of a workspace's site. */
export function saveSite(folder: string, site: string, { files, ...facts }: Clone): CloneSummary {
  const prefix = `sites/${site}/`;
  const existing = [...readWorkspaceFiles(folder)];
  const others = existing.filter(([path]) => !path.startsWith(prefix));
  checkWorkspaceSize(
    others.length + files.size,
    others.reduce((sum, [, bytes]) => sum + bytes.length, facts.bytes),
  );
  for (const [path, bytes] of files) writeMaterial(folder, prefix + path, bytes);
  for (const [path] of existing) {
    if (path.startsWith(prefix) && !files.has(path.slice(prefix.length))) deleteMaterial(folder, path);
  }
  return { ...facts, files: files.size };
}
