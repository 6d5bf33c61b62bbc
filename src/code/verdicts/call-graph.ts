import { compareText } from '../../core/hash.js';
import { type LoadedFile, splitFunctionId } from '../index/program.js';
import type { CallGraph, FunctionNode } from '../results.js';
import type { MergedRecords } from './merged.js';

/** The index of the innermost function that holds the line. */
export function functionIndexAt({ facts }: LoadedFile, line: number): number {
  const size = (index: number): number => (facts.functions[index]?.endLine ?? 0) - (facts.functions[index]?.line ?? 0);
  return facts.functions.reduce(
    (best, candidate, index) =>
      candidate.line <= line && line <= candidate.endLine && (best === 0 || size(index) < size(best)) ? index : best,
    0,
  );
}

/** The edges of the call graph that lead to the function. */
export function waysInto(id: string, { callers }: MergedRecords): number {
  const ids = new Set([id]);
  let edges = 0;
  for (const each of ids)
    for (const caller of callers.get(each) ?? []) {
      ids.add(caller);
      edges++;
    }
  return edges;
}

export function callGraphOf(records: MergedRecords, files: ReadonlyMap<string, LoadedFile>): CallGraph {
  const nodeOf = (file: LoadedFile | undefined, index: number): FunctionNode | undefined => {
    const facts = file?.facts.functions[index];
    if (!file || !facts) return undefined;
    const id = file.functionId(index);
    const sorted = (ids: Iterable<string> = []): string[] => [...ids].sort(compareText);
    return {
      id,
      file: file.path,
      name: facts.name,
      line: facts.line,
      end_line: facts.endLine,
      callees: sorted(records.callees.get(id)),
      callers: sorted(records.callers.get(id)),
      hasUnresolvedCalls: records.unresolvedIn.has(id) || records.interrupted.has(id),
    };
  };
  return {
    node(id) {
      const { path, index } = splitFunctionId(id);
      return nodeOf(files.get(path), index);
    },
    functionsIn(path) {
      const file = files.get(path);
      const nodes = (file?.facts.functions ?? []).flatMap((_, index) => nodeOf(file, index) ?? []);
      return nodes.sort((left, right) => left.line - right.line);
    },
    functionAt(path, line) {
      const file = files.get(path);
      return file && nodeOf(file, functionIndexAt(file, line));
    },
  };
}
