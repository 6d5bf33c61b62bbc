import { formatPatch, OMIT_HEADERS, type StructuredPatchHunk, structuredPatch } from 'diff';
import { compareText } from '../../core/hash.js';
import type { WorkspaceFiles } from '../materials/files.js';
import { isText, mediaTypeOf } from '../site/media-types.js';

/** Past this many added and removed lines, a file counts as replaced whole, which keeps a comparison quick. */
export const MAX_EDIT_LENGTH = 2000;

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

function hunksOf(before: Buffer | undefined, after: Buffer | undefined): string {
  const options = { context: 3, maxEditLength: MAX_EDIT_LENGTH };
  const patch = structuredPatch('', '', before?.toString() ?? '', after?.toString() ?? '', '', '', options);
  const hunks = patch?.hunks ?? [replacedWhole(linesOf(before), linesOf(after))];
  if (hunks.length === 0) return '';
  return formatPatch({ oldFileName: '', newFileName: '', oldHeader: '', newHeader: '', hunks }, OMIT_HEADERS);
}

function replacedWhole(before: string[], after: string[]): StructuredPatchHunk {
  const marked = (sign: string, line: string): string[] =>
    line.endsWith('\n') ? [sign + line.slice(0, -1)] : [sign + line, '\\ No newline at end of file'];
  const lines = [...before.flatMap((line) => marked('-', line)), ...after.flatMap((line) => marked('+', line))];
  return { oldStart: 1, oldLines: before.length, newStart: 1, newLines: after.length, lines };
}

export function diffWorkspaces(before: WorkspaceFiles, after: WorkspaceFiles): FileChange[] {
  return [...new Set([...before.keys(), ...after.keys()])].sort(compareText).flatMap((path): FileChange[] => {
    const [old, fresh] = [before.get(path), after.get(path)];
    if (old && fresh?.equals(old)) return [];
    const [from, to] = [old ? `a/${path}` : '/dev/null', fresh ? `b/${path}` : '/dev/null'];
    const diff = isText(mediaTypeOf(path))
      ? `--- ${from}\n+++ ${to}\n${hunksOf(old, fresh)}`
      : `Binary files ${from} and ${to} differ\n`;
    const kept = fresh ? 'changed' : 'deleted';
    return [{ path, change: old ? kept : 'added', diff }];
  });
}
