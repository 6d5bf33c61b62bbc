import { compareText } from '../../core/hash.js';
import type { WorkspaceFiles } from '../materials/files.js';
import { isText, mediaTypeOf } from '../site/media-types.js';

const CONTEXT_LINES = 3;
/** Past this many pairs of lines, the changed middle of a file is shown as replaced whole. */
const MAX_COMPARISONS = 4_000_000;

export interface FileChange {
  path: string;
  change: 'added' | 'changed' | 'deleted';
  /** In unified format. */
  diff: string;
}

/** Each with its line feed. */
export function linesOf(bytes: Buffer | undefined): string[] {
  return bytes?.toString().match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** Each line behind a space, `-` or `+`, by the longest common subsequence. */
export function markLines(before: string[], after: string[]): string[] {
  let start = 0;
  while (start < before.length && before[start] === after[start]) start++;
  let end = 0;
  while (end < Math.min(before.length, after.length) - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  const [old, fresh] = [before.slice(start, before.length - end), after.slice(start, after.length - end)];
  const width = fresh.length + 1;
  const affordable = old.length * fresh.length <= MAX_COMPARISONS;
  const common = new Uint32Array(affordable ? (old.length + 1) * width : 0);
  const at = (row: number, column: number): number => common[row * width + column] ?? 0;
  for (let row = affordable ? old.length - 1 : -1; row >= 0; row--) {
    for (let column = fresh.length - 1; column >= 0; column--) {
      const skipping = Math.max(at(row + 1, column), at(row, column + 1));
      common[row * width + column] = old[row] === fresh[column] ? at(row + 1, column + 1) + 1 : skipping;
    }
  }
  const marked = before.slice(0, start).map((line) => ` ${line}`);
  for (let row = 0, column = 0; row < old.length || column < fresh.length; ) {
    if (row < old.length && old[row] === fresh[column]) {
      marked.push(` ${old[row++]}`);
      column++;
    } else if (row < old.length && (column === fresh.length || at(row + 1, column) >= at(row, column + 1))) {
      marked.push(`-${old[row++]}`);
    } else marked.push(`+${fresh[column++]}`);
  }
  return marked.concat(before.slice(before.length - end).map((line) => ` ${line}`));
}

function hunksOf(marked: string[]): string {
  const near = (index: number): boolean =>
    marked.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1).some((line) => line[0] !== ' ');
  const hunks: { old: number; fresh: number; lines: string[] }[] = [];
  const position = { old: 0, fresh: 0 };
  for (const [index, line] of marked.entries()) {
    if (near(index) && (index === 0 || !near(index - 1))) hunks.push({ ...position, lines: [] });
    if (near(index)) hunks.at(-1)?.lines.push(line);
    if (line[0] !== '+') position.old++;
    if (line[0] !== '-') position.fresh++;
  }
  const range = (start: number, lines: string[], other: string): string => {
    const count = lines.filter((line) => line[0] !== other).length;
    return `${count === 0 ? start : start + 1},${count}`;
  };
  const ended = (line: string): string => (line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`);
  return hunks
    .map(
      ({ old, fresh, lines }) =>
        `@@ -${range(old, lines, '+')} +${range(fresh, lines, '-')} @@\n${lines.map(ended).join('')}`,
    )
    .join('');
}

export function diffWorkspaces(before: WorkspaceFiles, after: WorkspaceFiles): FileChange[] {
  return [...new Set([...before.keys(), ...after.keys()])].sort(compareText).flatMap((path): FileChange[] => {
    const [old, fresh] = [before.get(path), after.get(path)];
    if (old && fresh?.equals(old)) return [];
    const [from, to] = [old ? `a/${path}` : '/dev/null', fresh ? `b/${path}` : '/dev/null'];
    const diff = isText(mediaTypeOf(path))
      ? `--- ${from}\n+++ ${to}\n${hunksOf(markLines(linesOf(old), linesOf(fresh)))}`
      : `Binary files ${from} and ${to} differ\n`;
    const kept = fresh ? 'changed' : 'deleted';
    return [{ path, change: old ? kept : 'added', diff }];
  });
}
