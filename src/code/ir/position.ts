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

/** In the translation of a template, what follows this is on line 1 again. */
export const RESTART_LINES = '\n\f\n';

/** Turns offsets in a text into positions. Lines and columns count from 1. */
export class LineTable {
  private readonly starts = [0];

  /** The indexes in `starts` at which a line 1 begins. */
  private readonly firsts = [0];

  constructor(text: string, translated = false) {
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) {
      this.starts.push(end + 1);
      if (translated && text.endsWith(RESTART_LINES, end + 1)) this.firsts.push(this.starts.length - 1);
    }
  }

  at(offset: number): Position {
    let low = 0;
    let high = this.starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    const first = this.firsts.length === 1 ? 0 : (this.firsts.findLast((index) => index <= low) ?? 0);
    return positionOf(low - first + 1, offset - (this.starts[low] ?? 0) + 1);
  }

  line(offset: number): number {
    return lineOf(this.at(offset));
  }
}
