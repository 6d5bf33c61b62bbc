import { Fragment, type ReactNode, useLayoutEffect, useRef } from 'react';
import { count } from '../format';
import { navigate, usePlace } from '../router';
import { NoSuch, Panel } from './page';
import { Table, type TableProps } from './table';

interface BrowserProps<Row> extends Omit<TableProps<Row>, 'to' | 'isSelected'> {
  /** What the filters chose `rows` from. */
  all: readonly Row[];
  /** What a row is, which is also the name of the selection in the URL. */
  name: string;
  keyOf(row: Row): string | number;
  /** The selection where the URL has none. By default, the first row. */
  usual?: Row;
  /** The parts of the URL that belong to one selection. */
  clears?: string[];
  filters?: ReactNode;
  className?: string;
  children(chosen: Row): ReactNode;
}

/** Of the `rows` that are left, the one that came after `at` in the `earlier` list, or else the one before it. */
function neighbourOf<Row>(
  earlier: readonly Row[],
  at: number,
  rows: readonly Row[],
  keyOf: BrowserProps<Row>['keyOf'],
): Row | undefined {
  if (at < 0) return undefined;
  const left = new Map(rows.map((row) => [keyOf(row), row]));
  const isLeft = (row: Row): boolean => left.has(keyOf(row));
  const neighbour = earlier.slice(at).find(isLeft) ?? earlier.findLast(isLeft);
  return neighbour && left.get(keyOf(neighbour));
}

/** A list, and beside it the row that is chosen. That is always one that the list shows, so no hidden row is acted on. */
export function Browser<Row>(props: BrowserProps<Row>): ReactNode {
  const { all, name, keyOf, usual, clears = [], filters, className = 'wide-left', children, ...table } = props;
  const { query, amended } = usePlace();
  const { rows } = table;
  const isNamed = (row: Row): boolean => String(keyOf(row)) === query[name];
  const isUnknown = query[name] !== undefined && !all.some(isNamed);
  const named = rows.find(isNamed);
  // Where the URL is as it was, a chosen row that has left the list has itself changed, as a finding does by triage.
  const place = amended({});
  const shown = useRef({ place, rows });
  const earlier = !named && !isUnknown && shown.current.place === place ? shown.current.rows : [];
  const heir = neighbourOf(earlier, earlier.findIndex(isNamed), rows, keyOf);
  const chosen = isUnknown ? undefined : (named ?? heir ?? rows.find((row) => row === usual) ?? rows[0]);
  const cleared = Object.fromEntries(clears.map((field) => [field, undefined]));
  const to = (row: Row): string => amended({ ...cleared, [name]: keyOf(row) });
  useLayoutEffect(() => {
    shown.current = { place, rows };
    if (heir) navigate(to(heir), true);
  });
  const tools = filters && (
    <>
      {filters}
      <output className="muted">
        {count(rows.length)} of {count(all.length)}
      </output>
    </>
  );
  return (
    <div className={`split ${className}`}>
      <Panel className="fill" tools={tools}>
        <Table
          {...table}
          empty={all.length > 0 ? 'Nothing fits these filters.' : table.empty}
          to={to}
          isSelected={(row) => row === chosen}
        />
      </Panel>
      {isUnknown && <NoSuch what={name} name={query[name]} />}
      {chosen && <Fragment key={keyOf(chosen)}>{children(chosen)}</Fragment>}
    </div>
  );
}
