// Code as a model is shown it: masked, numbered, and measured in tokens.

import type { Snapshot, TextFile } from '../../../code/files/snapshot.js';
import { languageOfPath } from '../../../code/names/file-kinds.js';
import { otherLanguageOf } from '../../../code/names/source-kinds.js';
import { MAX_LINE_CHARACTERS } from '../../../code/tools/limits.js';
import { truncate } from '../../../core/escape.js';
import { compareText } from '../../../core/hash.js';
import { sumOf } from '../../../core/lists.js';
import { countTokens } from '../../../core/tokens.js';
import type { LineRange } from '../../report/review.js';
import { LARGE_REPOSITORY_LINES } from '../limits.js';

/** Counts each line of the snapshot at most once. */
export class Source {
  private readonly counts = new Map<string, Uint32Array>();

  /** The files that are code, in a language that the engine knows or not. */
  readonly files: readonly TextFile[];
  readonly isLarge: boolean;

  constructor(readonly snapshot: Snapshot) {
    this.files = snapshot.files.filter(({ readAs }) => languageOfPath(readAs) ?? otherLanguageOf(readAs));
    this.isLarge = sumOf(this.files, ({ lines }) => lines) > LARGE_REPOSITORY_LINES;
  }

  lines(file: string): readonly string[] {
    return this.snapshot.lines(file) ?? [];
  }

  /** The range, cut to the lines that the file has. */
  range(file: string, line: number, endLine: number): LineRange {
    return { file, line: Math.max(1, line), end_line: Math.min(endLine, this.lines(file).length) };
  }

  whole(file: string): LineRange {
    return this.range(file, 1, Number.POSITIVE_INFINITY);
  }

  /** Ranges with only blank lines between them become one. */
  join(ranges: readonly LineRange[]): LineRange[] {
    const merged = mergeRanges(ranges);
    const blanks = merged.flatMap(({ file, end_line: endLine }, index) => {
      const next = merged[index + 1];
      let line = endLine + 1;
      while (next?.file === file && line < next.line && this.isBlank(file, line)) line++;
      return next?.file === file && line === next.line ? [{ file, line: endLine, end_line: line }] : [];
    });
    return mergeRanges([...merged, ...blanks]);
  }

  lineTokens(file: string, line: number): number {
    const counts = this.counts.get(file) ?? new Uint32Array(this.lines(file).length + 1);
    this.counts.set(file, counts);
    counts[line] ||= this.isBlank(file, line) ? 0 : countTokens(`${this.row(file, line)}\n`);
    return counts[line] ?? 0;
  }

  tokens({ file, line, end_line: endLine }: LineRange): number {
    let total = 0;
    for (let at = line; at <= endLine; at++) total += this.lineTokens(file, at);
    return total;
  }

  /** The same form as `read_file` gives, without the blank lines. */
  render(ranges: readonly LineRange[]): string {
    const blocks = ranges.map((range) => {
      const rows = linesOf(range).flatMap((line) => (this.isBlank(range.file, line) ? [] : this.row(range.file, line)));
      return [this.heading(range), ...rows].join('\n');
    });
    return blocks.join('\n\n');
  }

  heading({ file, line, end_line: endLine }: LineRange): string {
    return `${file}, lines ${line}-${endLine} of ${this.lines(file).length}`;
  }

  /** Consecutive parts of at most `limit` tokens. */
  split(range: LineRange, limit: number): LineRange[] {
    const parts: LineRange[] = [];
    let tokens = 0;
    for (const line of linesOf(range)) {
      const cost = this.lineTokens(range.file, line);
      const last = parts.at(-1);
      const fits = last !== undefined && tokens + cost <= limit;
      if (fits) last.end_line = line;
      else parts.push({ file: range.file, line, end_line: line });
      tokens = fits ? tokens + cost : cost;
    }
    return parts;
  }

  private isBlank(file: string, line: number): boolean {
    return !this.lines(file)[line - 1]?.trim();
  }

  private row(file: string, line: number): string {
    return `${line}: ${truncate(this.lines(file)[line - 1] ?? '', MAX_LINE_CHARACTERS)}`;
  }
}

export function linesOf({ line, end_line: endLine }: LineRange): number[] {
  return Array.from({ length: Math.max(0, endLine - line + 1) }, (_, offset) => line + offset);
}

export function holds(range: LineRange, { file, line }: { file: string; line: number }): boolean {
  return range.file === file && range.line <= line && line <= range.end_line;
}

/** The same lines, in order, with ranges that touch made one. */
export function mergeRanges(ranges: readonly LineRange[]): LineRange[] {
  const merged: LineRange[] = [];
  const ordered = ranges.toSorted((left, right) => compareText(left.file, right.file) || left.line - right.line);
  for (const { file, line, end_line: endLine } of ordered) {
    if (endLine < line) continue;
    const last = merged.at(-1);
    if (last?.file === file && line <= last.end_line + 1) last.end_line = Math.max(last.end_line, endLine);
    else merged.push({ file, line, end_line: endLine });
  }
  return merged;
}
