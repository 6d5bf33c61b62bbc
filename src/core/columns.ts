import stringWidth from 'string-width';
import { escapeLine } from './escape.js';

/** Rows of foreign text as lines of a terminal. `alignment` has an `r` for each column that is set to the right. */
export function columns(rows: readonly (readonly string[])[], { indent = '', alignment = '' } = {}): string[] {
  const cells = rows.map((row) => row.map(escapeLine));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell));
  }
  const pad = (cell: string, column: number): string => {
    const room = ' '.repeat((widths[column] ?? 0) - stringWidth(cell));
    return alignment[column] === 'r' ? room + cell : cell + room;
  };
  return cells.map((row) => (indent + row.map(pad).join('  ')).trimEnd());
}
