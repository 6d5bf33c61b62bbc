// Joins two sets of edits to one text, line by line.
import { diffArrays } from 'diff';
import { linesOf, MAX_EDIT_LENGTH } from './diff.js';

/** The lines from `start` up to `end` of the common text become `lines`. */
interface Edit {
  start: number;
  end: number;
  lines: string[];
}

function editsOf(before: string[], after: string[]): Edit[] {
  const changes = diffArrays(before, after, { maxEditLength: MAX_EDIT_LENGTH });
  if (!changes) return [{ start: 0, end: before.length, lines: after }];
  const edits: Edit[] = [];
  let position = 0;
  for (const { added, removed, value } of changes) {
    const start = position;
    if (!added) position += value.length;
    if (!added && !removed) continue;
    const last = edits.at(-1);
    const edit: Edit = last?.end === start ? last : { start, end: start, lines: [] };
    if (edit !== last) edits.push(edit);
    edit.end = position;
    if (added) edit.lines.push(...value);
  }
  return edits;
}

/** Nothing where the two sides edit the same or neighbouring lines in different ways. */
export function mergeTexts(common: Buffer, left: Buffer, right: Buffer): Buffer | undefined {
  const lines = linesOf(common);
  const edits = [left, right].flatMap((side) => editsOf(lines, linesOf(side)));
  const pieces: string[] = [];
  let last: Edit | undefined;
  for (const edit of edits.sort((one, other) => one.start - other.start)) {
    if (last && edit.start <= last.end) {
      if (JSON.stringify(edit) !== JSON.stringify(last)) return undefined;
      continue;
    }
    pieces.push(lines.slice(last?.end ?? 0, edit.start).join(''), edit.lines.join(''));
    last = edit;
  }
  return Buffer.from(pieces.join('') + lines.slice(last?.end ?? 0).join(''));
}
