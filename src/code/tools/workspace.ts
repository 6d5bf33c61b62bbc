import { z } from 'zod';
import { ProbativeError } from '../../core/errors.js';
import { type Listing, listTree } from '../files/listing.js';
import { pathMatcher } from '../files/patterns.js';
import { isUnder, pathInside, readInside } from '../files/reading.js';
import type { Snapshot } from '../files/snapshot.js';
import { diskTree, resolveTarget } from '../files/tree.js';
import { MAX_PATTERN_CHARACTERS } from './limits.js';

/** What the tools may see. */
export interface Workspace {
  root: string;
  /** An ignored or vendored path is entered if it is `named`. */
  list(named?: string): Listing;
  /** Decoded, and not masked. Throws for a path outside the root. */
  text(path: string): string;
}

/** The folder as it is at each call, for an agent that also edits it. */
export function liveWorkspace(folder: string): Workspace {
  const { root } = resolveTarget(folder);
  return {
    root,
    // The first pattern takes in every file, and the second spells out the names to enter.
    list: (named) => listTree(diskTree(root), { include: named ? ['*', named] : [] }),
    text: (path) => readInside(root, path),
  };
}

/** The files of one audit and no others, so that what its scope leaves out is never read or sent. */
export function snapshotWorkspace(snapshot: Snapshot): Workspace {
  const { root } = snapshot.tree;
  return {
    root,
    list: () => ({ files: snapshot.files.map(({ path }) => path), skipped: [] }),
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

export interface Selected extends Listing {
  /** The folder or file that was asked for, relative to the root. */
  under: string;
}

export function selectFiles(workspace: Workspace, selection: { path?: string; glob?: string }): Selected {
  const under = pathInside(workspace.root, selection.path || '.');
  const listing = workspace.list(under);
  const files = listing.files.filter((file) => isUnder(under, file));
  const skipped = listing.skipped.filter(({ path }) => isUnder(under, path));
  if (files.length + skipped.length === 0 && under !== '') {
    throw new ProbativeError('path_not_found', `There are no files under ${selection.path}.`, 'See list_files.');
  }
  const matches = selection.glob ? pathMatcher([selection.glob]) : () => true;
  // Nobody has looked into a skipped folder, so it may hold a file that matches.
  return {
    under,
    files: files.filter(matches),
    skipped: skipped.filter(({ path }) => path.endsWith('/') || matches(path)),
  };
}
