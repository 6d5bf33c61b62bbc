import { Fragment, type ReactNode } from 'react';
import { count } from '../format';
import { usePlace } from '../router';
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

/** A list, and beside it the row that is chosen. That is always one that the list shows, so no hidden row is acted on. */
export function Browser<Row>(props: BrowserProps<Row>): ReactNode {
  const { all, name, keyOf, usual, clears = [], filters, className = 'wide-left', children, ...table } = props;
  const { query, amended } = usePlace();
  const { rows } = table;
  const isNamed = (row: Row): boolean => String(keyOf(row)) === query[name];
  const isUnknown = query[name] !== undefined && !all.some(isNamed);
  const chosen = isUnknown ? undefined : (rows.find(isNamed) ?? rows.find((row) => row === usual) ?? rows[0]);
  const cleared = Object.fromEntries(clears.map((field) => [field, undefined]));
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
          to={(row) => amended({ ...cleared, [name]: keyOf(row) })}
          isSelected={(row) => row === chosen}
        />
      </Panel>
      {isUnknown && <NoSuch what={name} name={query[name]} />}
      {chosen && <Fragment key={keyOf(chosen)}>{children(chosen)}</Fragment>}
    </div>
  );
}
