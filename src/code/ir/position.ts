import type { Position } from './ir.js';

const COLUMNS = 2 ** 16;

export function positionOf(line: number, column: number): Position {
  return line * COLUMNS + Math.min(column, COLUMNS - 1);
}

export function lineOf(position: Position): number {
  return Math.floor(position / COLUMNS);
}

export function columnOf(position: Position): number {
  return position % COLUMNS;
}

/** Turns offsets in a text into positions. Lines and columns count from 1. */
export class LineTable {
  private readonly starts = [0];

  constructor(text: string) {
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) this.starts.push(end + 1);
  }

  at(offset: number): Position {
    let low = 0;
    let high = this.starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return positionOf(low + 1, offset - (this.starts[low] ?? 0) + 1);
  }

  line(offset: number): number {
    return lineOf(this.at(offset));
  }
}
