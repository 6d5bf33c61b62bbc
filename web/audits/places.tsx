// Lists of places in the code: sinks, entry points and blind spots. Each row opens its line.
import { type ReactNode, useMemo } from 'react';
import type { AuditReport } from '../../src/audit/report/report';
import { count, matches, placeOf, words } from '../format';
import { Link, usePlace } from '../router';
import { Choice, Filter } from '../ui/controls';
import { Badge } from '../ui/marks';
import { Empty, Panel } from '../ui/page';
import { type Column, Table } from '../ui/table';
import { VERDICTS } from './overview';
import { Source } from './source';

interface ReportProps {
  id: string;
  report: AuditReport;
}

interface PlacesProps<Row> {
  id: string;
  label: string;
  all: Row[];
  fits(row: Row): boolean;
  columns: Column<NoInfer<Row>>[];
  filters?: ReactNode;
  /** The place to open, where that is not the row's own. */
  shownOf?(row: Row): { file: string; line: number };
  noteOf(row: Row): string;
  toolsOf?(row: Row): ReactNode;
}

export function Places<Row extends { file: string; line?: number }>(props: PlacesProps<Row>): ReactNode {
  const { id, label, all, fits, columns, filters, shownOf, noteOf, toolsOf } = props;
  const { query, amended } = usePlace();
  const rows = all.flatMap((row, index) => (fits(row) ? [index] : []));
  const selected = query.row === undefined ? rows[0] : Number(query.row);
  const chosen = all[selected ?? -1];
  const shown = chosen && (shownOf?.(chosen) ?? chosen);
  const tools = (
    <>
      <Filter label={`Filter ${label.toLowerCase()}`} />
      {filters}
      <span className="muted">
        {count(rows.length)} of {count(all.length)}
      </span>
    </>
  );
  return (
    <div className="split wide-left">
      <Panel className="fill" tools={tools}>
        <Table
          label={label}
          rows={rows.map((index) => ({ index, row: all[index] as Row }))}
          columns={columns.map((column) => ({
            ...column,
            cell: ({ row }: { index: number; row: Row }) => column.cell(row),
          }))}
          to={({ index }) => amended({ row: index })}
          isSelected={({ index }) => index === selected}
        />
      </Panel>
      {chosen && shown && (
        <Panel className="fill" title={placeOf(shown)} tools={toolsOf?.(chosen)}>
          {shown.line ? (
            <Source id={id} file={shown.file} line={shown.line} note={noteOf(chosen)} />
          ) : (
            <Empty title={noteOf(chosen)} />
          )}
        </Panel>
      )}
    </div>
  );
}

export function Sinks({ id, report }: ReportProps): ReactNode {
  const { query } = usePlace();
  const all = useMemo(() => {
    const verdicts = new Map(report.sinks.map((verdict) => [verdict.id, verdict]));
    return report.project_map.sink_inventory.map((sink) => {
      const { verdict = 'not analysed', reason = '', cause = '' } = verdicts.get(sink.id) ?? {};
      return { ...sink, verdict, reason, cause };
    });
  }, [report]);
  const categories = useMemo(() => [...new Set(all.map(({ category }) => category))].sort(), [all]);
  const causes = useMemo(() => [...new Set(all.flatMap(({ cause }) => cause || []))].sort(), [all]);
  return (
    <Places
      id={id}
      label="Sinks"
      all={all}
      fits={(sink) =>
        (!query.verdict || sink.verdict === query.verdict) &&
        (!query.category || sink.category === query.category) &&
        (!query.cause || sink.cause === query.cause) &&
        matches(query.q, sink.file, sink.sink_symbol, sink.reason)
      }
      filters={
        <>
          <Choice name="verdict" none="any verdict" values={VERDICTS} />
          <Choice name="category" none="any category" values={categories} />
          <Choice name="cause" none="any cause" values={causes} />
        </>
      }
      noteOf={({ reason }) => reason}
      toolsOf={(sink) => {
        const finding = [...report.findings, ...report.suppressed].find(({ sink_id }) => sink_id === sink.id);
        return finding && <Link to={`/audits/${id}/findings?finding=${finding.id}`}>See the path</Link>;
      }}
      columns={[
        { name: 'Verdict', width: 104, cell: ({ verdict }) => <Badge value={verdict} /> },
        { name: 'Cause', width: 120, cell: ({ cause }) => words(cause) },
        { name: 'Category', width: 110, cell: ({ category }) => words(category) },
        { name: 'Call', className: 'mono', cell: ({ sink_symbol }) => sink_symbol },
        { name: 'Place', className: 'mono', cell: placeOf },
        { name: 'Reason', className: 'muted', cell: ({ reason }) => reason },
      ]}
    />
  );
}

export function BlindSpots({ id, report }: ReportProps): ReactNode {
  const { query } = usePlace();
  const { blind_spots: spots, skipped } = report.project_map.coverage_report;
  const all = [...spots, ...skipped.map(({ path, reason }) => ({ file: path, kind: 'skipped', reason }))];
  return (
    <Places
      id={id}
      label="Blind spots and skipped files"
      all={all}
      fits={(spot) => (!query.kind || spot.kind === query.kind) && matches(query.q, spot.file, spot.reason)}
      filters={<Choice name="kind" none="any kind" values={[...new Set(all.map(({ kind }) => kind))]} />}
      noteOf={({ reason }) => reason}
      columns={[
        {
          name: 'Kind',
          width: 170,
          cell: ({ kind }) => <Badge value={kind} tone={kind === 'skipped' ? 'plain' : 'warn'} />,
        },
        { name: 'Place', className: 'mono', cell: placeOf },
        { name: 'Reason', className: 'muted', cell: ({ reason }) => reason },
      ]}
    />
  );
}
