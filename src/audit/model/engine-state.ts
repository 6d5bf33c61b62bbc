// The engine's results as a review keeps them, so that taking or answering an item needs no new analysis.
import { Snapshot } from '../../code/files/snapshot.js';
import { diskTree } from '../../code/files/tree.js';
import type { CallGraph, FunctionNode } from '../../code/results.js';
import { groupBy } from '../../core/lists.js';
import type { Cache } from '../../store/cache.js';
import type { Outcome } from '../orchestrator.js';
import { Neighbours } from './queue/neighbours.js';
import { Source } from './queue/source.js';

export interface Engine {
  outcome: Outcome;
  near: Neighbours;
  /** Files that no longer are what the engine read. */
  changed: ReadonlySet<string>;
  /** The outcome is of the files as they are now, and so later than what reviewers said of the changed ones. */
  isLater?: true;
  /** How many of the review's rules it has applied. */
  rulesApplied: number;
}

export interface StoredEngine {
  hashes: [path: string, hash: string][];
  skipped: Snapshot['skipped'];
  functions: FunctionNode[];
  outcome: Outcome;
  rulesApplied: number;
}

export function engineOf(outcome: Outcome, snapshot: Snapshot, graph: CallGraph, rulesApplied: number): Engine {
  return { outcome, near: new Neighbours(new Source(snapshot), graph), changed: new Set(), rulesApplied };
}

export function toStored({ outcome: { tellings: _live, ...outcome }, near, rulesApplied }: Engine): StoredEngine {
  const { files, skipped } = near.source.snapshot;
  const functions = files.flatMap(({ path }) => near.functionsIn(path));
  return { hashes: files.map(({ path, hash }) => [path, hash]), skipped, functions, outcome, rulesApplied };
}

/** Only the files that the engine read are opened, so a reviewer's own notes in the folder change nothing. */
export function fromStored(stored: StoredEngine, root: string, cache?: Cache): Engine {
  const paths = stored.hashes.map(([path]) => path);
  const snapshot = new Snapshot(diskTree(root), { files: paths, named: paths, skipped: stored.skipped }, cache);
  const engine = engineOf(stored.outcome, snapshot, graphOf(stored.functions), stored.rulesApplied);
  return { ...engine, changed: new Set(changedSince(stored, snapshot)) };
}

export function changedSince({ hashes }: StoredEngine, { files }: Snapshot): string[] {
  const now = new Map(files.map(({ path, hash }) => [path, hash]));
  return hashes.filter(([path, hash]) => now.get(path) !== hash).map(([path]) => path);
}

function graphOf(functions: readonly FunctionNode[]): CallGraph {
  const byId = new Map(functions.map((node) => [node.id, node]));
  const byFile = groupBy(functions, ({ file }) => file);
  return {
    node: (id) => byId.get(id),
    functionsIn: (file) => byFile.get(file) ?? [],
    functionAt(file, line) {
      const [topLevel, ...rest] = byFile.get(file) ?? [];
      const holders = rest.filter((node) => node.line <= line && line <= node.end_line);
      return holders.sort((left, right) => left.end_line - left.line - (right.end_line - right.line))[0] ?? topLevel;
    },
  };
}
