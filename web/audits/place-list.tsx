// A list of places in the code, such as sinks. Each row opens its line.
import { type ReactNode, useMemo } from 'react';
import { placeOf } from '../format';
import { usePlace } from '../router';
import { Browser } from '../ui/browser';
import { Filter } from '../ui/controls';
import { Empty, Panel } from '../ui/page';
import type { Column } from '../ui/table';
import { FolderFilter, isInFolder } from './filters';
import { Source } from './source';

interface PlacesProps<Row> {
  id: string;
  label: string;
  all: Row[];
  fits(row: Row): boolean;
  columns: Column<NoInfer<Row>>[];
  filters?: ReactNode;
  noteOf(row: Row): string;
  /** What the audit saw on the row's line. */
  sawOf?(row: Row): string;
  toolsOf?(row: Row): ReactNode;
}

export function Places<Row extends { file: string; line?: number }>(props: PlacesProps<Row>): ReactNode {
  const { id, label, all, fits, columns, filters, noteOf, sawOf, toolsOf } = props;
  const { query } = usePlace();
  const numbers = useMemo(() => new Map(all.map((row, index) => [row, index])), [all]);
  return (
    <Browser
      label={label}
      name="row"
      all={all}
      rows={all.filter((row) => isInFolder(query, row.file) && fits(row))}
      keyOf={(row) => numbers.get(row) ?? -1}
      columns={columns}
      filters={
        <>
          <Filter label={`Filter ${label.toLowerCase()}`} />
          <FolderFilter />
          {filters}
        </>
      }
    >
      {(chosen) => (
        <Panel className="fill" title={placeOf(chosen)} tools={toolsOf?.(chosen)}>
          {chosen.line ? (
            <Source id={id} file={chosen.file} line={chosen.line} note={noteOf(chosen)} quote={sawOf?.(chosen)} />
          ) : (
            <Empty title={noteOf(chosen)} />
          )}
        </Panel>
      )}
    </Browser>
  );
}
