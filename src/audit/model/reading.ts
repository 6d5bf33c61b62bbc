// Which lines one context has read. A line counts once it has been sent to the model, and not when a tool returns
// it: a long result is cut on the way, and a claim in the same reply as the call was made without it.
import { fence } from '../../agent/context/fence.js';
import type { ModelRequest } from '../../agent/model/model.js';
import type { LineRange } from '../report/review.js';
import { mergeRanges } from './queue/source.js';

const HEADING = /^(.+), lines \d+-\d+ of \d+$/;
const NUMBERED_ROW = /^(\d+): /;
const MATCH_ROW = /^(.+?):(\d+): /;

export class Reading {
  private readonly read: LineRange[];
  /** Rows that a tool has returned, as they will stand in a request. */
  private returned: { row: string; range: LineRange }[] = [];

  constructor(slice: readonly LineRange[]) {
    this.read = [...slice];
  }

  /** Our tools begin each row with its place, so a file's own text cannot pose as another line. */
  noteResult(tool: string, text: string): void {
    const rows = text.split('\n');
    const fenced = fence('data', {}, text).split('\n').slice(1);
    let opened: string | undefined;
    const isSearch = tool === 'grep' || tool === 'ast_grep';
    for (const [index, row] of rows.entries()) {
      if (tool === 'read_file' && !NUMBERED_ROW.test(row)) opened = HEADING.exec(row)?.[1];
      const [file, line] = isSearch ? (MATCH_ROW.exec(row)?.slice(1) ?? []) : [opened, NUMBERED_ROW.exec(row)?.[1]];
      if (!file || !line) continue;
      this.returned.push({ row: fenced[index] ?? row, range: { file, line: Number(line), end_line: Number(line) } });
    }
  }

  noteRequest({ messages }: ModelRequest): void {
    const sent = new Set(messages.flatMap(({ role, text }) => (role === 'tool' ? text.split('\n') : [])));
    for (const { row, range } of this.returned) if (sent.has(row)) this.read.push(range);
    this.returned = this.returned.filter(({ row }) => !sent.has(row));
  }

  ranges(): LineRange[] {
    return mergeRanges(this.read);
  }
}
