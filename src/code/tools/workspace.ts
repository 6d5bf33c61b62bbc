import { z } from 'zod';
import { ProbativeError } from '../../core/errors.js';
import { packingOf } from '../files/bundles.js';
import { isGenerated, isMedia } from '../files/kinds.js';
import { listTree } from '../files/listing.js';
import { pathMatcher } from '../files/patterns.js';
import { isUnder, pathInside, readInside } from '../files/reading.js';
import type { Snapshot } from '../files/snapshot.js';
import { diskTree, resolveTarget } from '../files/tree.js';
import { MAX_PATTERN_CHARACTERS } from './limits.js';

/** What the tools may see. */
export interface Workspace {
  root: string;
  files(): string[];
  /** Decoded, and not masked. Throws for a path outside the root. */
  text(path: string): string;
}

/** The folder as it is at each call, for an agent that also edits it. */
export function liveWorkspace(folder: string): Workspace {
  const { root } = resolveTarget(folder);
  return { root, files: () => listTree(diskTree(root)).files, text: (path) => readInside(root, path) };
}

/** The files of one audit and no others, so that what its scope leaves out is never read or sent. */
export function snapshotWorkspace(snapshot: Snapshot): Workspace {
  const { root } = snapshot.tree;
  return {
    root,
    files: () => snapshot.files.map(({ path }) => path),
    text(path) {
      const inside = snapshot.has(path) ? path : pathInside(root, path);
      if (snapshot.has(inside)) return snapshot.text(inside);
      throw new ProbativeError('path_not_found', `${path} is not among the audited files.`, 'See list_files.');
    },
  };
}

export const SELECTION = {
  path: z.string().optional().describe('A folder or file, relative to the root. Default: everything.'),
  glob: z.string().max(MAX_PATTERN_CHARACTERS).optional().describe('Such as "*.py" or "src/**/*.{js,ts}".'),
};

export function selectFiles(workspace: Workspace, selection: { path?: string; glob?: string }): string[] {
  const under = pathInside(workspace.root, selection.path || '.');
  const files = workspace.files().filter((file) => isUnder(under, file));
  if (files.length === 0 && under !== '') {
    const message = `There are no files under ${selection.path}, apart from ignored and vendored ones.`;
    throw new ProbativeError('path_not_found', message, 'See list_files.');
  }
  return selection.glob ? files.filter(pathMatcher([selection.glob])) : files;
}

/** The text of a file that is worth searching: not binary, generated, minified or too large. */
export function searchableText(workspace: Workspace, path: string): string | undefined {
  if (isMedia(path) || isGenerated(path)) return undefined;
  try {
    const text = workspace.text(path);
    return packingOf(path, text) ? undefined : text;
  } catch {
    return undefined;
  }
}
