import { type ReactNode, useMemo } from 'react';
import type { AuditReport } from '../../src/audit/report/report';
import { counted, matches, placeOf, words } from '../format';
import { address, Link, usePlace } from '../router';
import { Choice } from '../ui/controls';
import { Badge } from '../ui/marks';
import { useSought, VERDICTS } from './filters';
import { Places } from './places';

export function Sinks({ id, report }: { id: string; report: AuditReport }): ReactNode {
  const { query } = usePlace();
  const sought = useSought();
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
        matches(sought, placeOf(sink), sink.id, sink.sink_symbol, sink.category, sink.verdict, sink.reason)
      }
      filters={
        <>
          <Choice name="verdict" none="any verdict" values={VERDICTS} />
          <Choice name="category" none="any category" values={categories} />
          <Choice name="cause" none="any cause" values={causes} />
        </>
      }
      noteOf={({ reason }) => reason}
      sawOf={({ sink_symbol }) => sink_symbol}
      toolsOf={(sink) => {
        const [first, ...others] = [...report.findings, ...report.suppressed].filter(
          ({ sink_id }) => sink_id === sink.id,
        );
        const base = `/audits/${id}/findings`;
        if (others.length > 0)
          return <Link to={address(base, { q: sink.id })}>See its {counted(others.length + 1, 'finding')}</Link>;
        return first && <Link to={address(base, { finding: first.id })}>See the path</Link>;
      }}
      columns={[
        { name: 'Verdict', width: 104, cell: ({ verdict }) => <Badge value={verdict} /> },
        { name: 'Place', share: 1.7, className: 'mono', cell: placeOf },
        { name: 'Reason', share: 2, cell: ({ reason }) => reason },
        { name: 'Cause', width: 120, minor: true, cell: ({ cause }) => words(cause) },
        { name: 'Category', width: 110, minor: true, cell: ({ category }) => words(category) },
        { name: 'Call', minor: true, className: 'mono', cell: ({ sink_symbol }) => sink_symbol },
      ]}
    />
  );
}
