// How a table shares its width. Nothing is dropped: where room is short, the minor columns fold into a second line.
import type { ReactNode } from 'react';

export interface Column<Row> {
  name: string;
  /** In pixels. Columns without one share what is left, in proportion to `share`. */
  width?: number;
  share?: number;
  /** Never for a verdict or an error. The last folds first. */
  minor?: boolean;
  /** `clamp` shows only the start of a text that is whole elsewhere. */
  className?: string;
  cell(row: Row): ReactNode;
}

export interface Layout<Row> {
  shown: Column<Row>[];
  folded: Column<Row>[];
  /** The column that takes the folded ones. */
  host?: Column<Row>;
  widthOf(column: Column<Row>): number | undefined;
}

const LEAST_SHARE_WIDTH = 150;

export function layOut<Row>(columns: readonly Column<Row>[], room: number | undefined): Layout<Row> {
  const shown = [...columns];
  const fixed = (): number => shown.reduce((total, { width = 0 }) => total + width, 0);
  const shares = (): number => shown.reduce((total, { width, share = 1 }) => total + (width ? 0 : share), 0);
  while (room && fixed() + shares() * LEAST_SHARE_WIDTH > room && shown.some(({ minor }) => minor)) {
    shown.splice(
      shown.findLastIndex(({ minor }) => minor),
      1,
    );
  }
  return {
    shown,
    folded: columns.filter((column) => !shown.includes(column)),
    host: shown.find(({ width }) => !width) ?? shown[0],
    widthOf: ({ width, share = 1 }) => width ?? (room && Math.floor((Math.max(0, room - fixed()) * share) / shares())),
  };
}
