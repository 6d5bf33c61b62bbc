import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, type RefObject, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { count, visible } from '../format';
import limits from '../limits.json';
import { Link, navigate } from '../router';
import { type Column, type Layout, layOut } from './columns';
import { isCommand } from './keys';
import { Breakable } from './text';

export type { Column };

export interface TableProps<Row> {
  label: string;
  rows: readonly Row[];
  columns: Column<NoInfer<Row>>[];
  to?(row: NoInfer<Row>): string;
  isSelected?(row: Row): boolean;
  empty?: ReactNode;
  /** Of most rows. One whose text wraps is taller. */
  rowHeight?: number;
}

const HEADER_HEIGHT = 30;
const MOVES: Record<string, number> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };

/** Draws only the rows in view, so its length costs nothing. The arrow keys move through rows that lead somewhere. */
export function Table<Row>({
  label,
  rows,
  columns,
  to,
  isSelected,
  empty,
  rowHeight = 30,
}: TableProps<Row>): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const room = useWidth(scroller);
  const layout = useMemo(() => layOut(columns, room), [columns, room]);
  const { shown, widthOf } = layout;
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
    paddingStart: HEADER_HEIGHT,
    scrollPaddingStart: HEADER_HEIGHT,
  });
  const selected = isSelected ? rows.findIndex(isSelected) : -1;
  useEffect(() => {
    if (selected >= 0) virtual.scrollToIndex(selected);
  }, [selected, virtual]);

  const move = (event: Pick<KeyboardEvent, 'key' | 'preventDefault'>, index: number): void => {
    const step = MOVES[event.key];
    const next = step && rows[index + step];
    if (!next || !to) return;
    event.preventDefault();
    scroller.current?.querySelector<HTMLElement>(`[aria-rowindex="${index + step + 2}"] a`)?.focus();
    if (isSelected) navigate(to(next), true);
  };
  // The letters move the selection from anywhere on the page.
  useEffect(() => {
    const follow = (event: KeyboardEvent): void => {
      if (isSelected && event.key.length === 1 && isCommand(event)) move(event, selected);
    };
    window.addEventListener('keydown', follow);
    return () => window.removeEventListener('keydown', follow);
  });
  const items = virtual.getVirtualItems();
  return (
    <div className="table" ref={scroller}>
      <table aria-label={label} aria-rowcount={rows.length + 1}>
        <thead>
          <tr>
            {shown.map((column) => (
              <th
                key={column.name}
                style={{ width: widthOf(column) }}
                className={column.className === 'number' ? 'number' : undefined}
              >
                {column.name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr style={{ height: (items[0]?.start ?? HEADER_HEIGHT) - HEADER_HEIGHT }} />
          {items.map(({ index }) => {
            const row = rows[index] as Row;
            return (
              <tr
                key={index}
                ref={virtual.measureElement}
                data-index={index}
                aria-rowindex={index + 2}
                aria-current={index === selected || undefined}
                className={to && 'leads'}
                style={{ height: rowHeight }}
                onClick={to && (() => navigate(to(row)))}
                onKeyDown={(event) => move(event, index)}
              >
                <Cells row={row} layout={layout} to={to?.(row)} />
              </tr>
            );
          })}
          <tr style={{ height: items.length > 0 ? virtual.getTotalSize() - (items.at(-1)?.end ?? 0) : 0 }} />
        </tbody>
      </table>
      {rows.length === 0 && (typeof empty === 'object' ? empty : <p className="empty">{empty ?? 'None.'}</p>)}
    </div>
  );
}

function useWidth(element: RefObject<HTMLElement | null>): number | undefined {
  const [width, setWidth] = useState<number>();
  useLayoutEffect(() => {
    const measure = (): void => setWidth(element.current?.clientWidth);
    const observer = new ResizeObserver(measure);
    if (element.current) observer.observe(element.current);
    measure();
    return () => observer.disconnect();
  }, [element]);
  return width;
}

function contentOf<Row>({ cell, className }: Column<Row>, row: Row): ReactNode {
  const value = cell(row);
  if (typeof value === 'number') return count(value);
  if (typeof value !== 'string') return value;
  const text = value.length > limits.cellCharacters ? `${value.slice(0, limits.cellCharacters)}…` : value;
  return text && className?.includes('mono') ? <Breakable text={text} /> : visible(text);
}

/** Scrolling draws the table again in every frame, and the rows that stay in view cost nothing then. */
function Cells<Row>({ row, layout, to }: { row: Row; layout: Layout<Row>; to?: string }): ReactNode {
  return useMemo(
    () =>
      layout.shown.map((column, place) => (
        <td key={column.name} className={column.className}>
          <Cell content={contentOf(column, row)} to={place === 0 ? to : undefined} />
          {column === layout.host && layout.folded.length > 0 && <Folded columns={layout.folded} row={row} />}
        </td>
      )),
    [row, layout, to],
  );
}

function Cell({ content, to }: { content: ReactNode; to?: string }): ReactNode {
  return <div className="cell">{to ? <Link to={to}>{content}</Link> : content}</div>;
}

function Folded<Row>({ columns, row }: { columns: Column<Row>[]; row: Row }): ReactNode {
  return (
    <div className="folded">
      {columns.map((column) => {
        const content = contentOf(column, row);
        return (
          content && (
            <span key={column.name}>
              <i>{column.name}</i> {content}
            </span>
          )
        );
      })}
    </div>
  );
}
