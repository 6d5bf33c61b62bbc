// A list of places in the code, such as sinks. Each row opens its line.
import { type ReactNode, useMemo } from 'react';
import { placeOf } from '../format';
import { usePlace } from '../router';
import { Browser } from '../ui/browser';
import { Filter } from '../ui/controls';
import { Empty, Panel } from '../ui/page';
import type { Column } from '../ui/table';
import { Breakable } from '../ui/text';
import { FolderFilter, isInFolder } from './filters';
import { Source } from './source';

interface PlacesProps<Row> {
  id: string;
  label: string;
  all: Row[];
  fits(row: Row): boolean;
  columns: Column<NoInfer<Row>>[];
  filters?: ReactNode;
  /** The place to open, where that is not the row's own. */
  shownOf?(row: Row): { file: string; line: number; quote?: string };
  noteOf(row: Row): string;
  /** What the audit saw on the row's line. */
  sawOf?(row: Row): string;
  toolsOf?(row: Row): ReactNode;
}

export function Places<Row extends { file: string; line?: number }>(props: PlacesProps<Row>): ReactNode {
  const { id, label, all, fits, columns, filters, shownOf, noteOf, sawOf, toolsOf } = props;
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
      {(chosen) => {
        const { file, line, quote } = shownOf?.(chosen) ?? { ...chosen, quote: sawOf?.(chosen) };
        return (
          <Panel className="fill" title={<Breakable text={placeOf({ file, line })} />} tools={toolsOf?.(chosen)}>
            {line ? (
              <Source id={id} file={file} line={line} note={noteOf(chosen)} quote={quote} />
            ) : (
              <Empty title={noteOf(chosen)} />
            )}
          </Panel>
        );
      }}
    </Browser>
  );
}
