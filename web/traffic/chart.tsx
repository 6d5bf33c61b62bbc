import type { ReactNode } from 'react';
import type { RequestRow } from '../../src/tap/report/schema';
import { count, dollars, percent, sum } from '../format';
import limits from '../limits.json';
import { Link } from '../router';
import { Panel } from '../ui/page';
import { PART_NAMES, PARTS } from './parts';

const MAX_LABELS = 30;

/** Past the most columns, each shows the mean of a run of requests, and leads to the first of them. */
function columnsOf(rows: RequestRow[]) {
  const size = Math.ceil(rows.length / limits.chartColumns) || 1;
  return Array.from({ length: Math.ceil(rows.length / size) }, (_, index) => {
    const group = rows.slice(index * size, (index + 1) * size);
    const mean = (amountOf: (row: RequestRow) => number): number => sum(group, amountOf) / group.length;
    return {
      first: group[0] as RequestRow,
      name:
        group.length > 1
          ? `Mean of requests ${group[0]?.number} to ${group.at(-1)?.number}`
          : `Request ${group[0]?.number}`,
      total: mean(({ estimated }) => estimated.total),
      parts: PART_NAMES.map((part) => [part, mean(({ estimated }) => estimated.parts[part])] as const),
      cached: mean(({ billed }) => billed?.cache_read ?? 0) / (mean(({ billed }) => billed?.input ?? 0) || 1),
      cost: group.some(({ cost }) => cost === null) ? null : mean(({ cost }) => cost ?? 0),
    };
  });
}

export function Chart({
  rows,
  to,
  children,
}: {
  rows: RequestRow[];
  to(row: RequestRow): string;
  children: ReactNode;
}): ReactNode {
  const columns = columnsOf(rows);
  const mostTokens = Math.max(1, ...columns.map(({ total }) => total));
  const mostCost = Math.max(0, ...columns.map(({ cost }) => cost ?? 0));
  const share = (amount: number, whole: number) => ({ height: `${(100 * amount) / (whole || 1)}%` });
  return (
    <Panel title="Estimated input by request" tools={children}>
      <div className="chart">
        <div className="axis">
          <span>{count(mostTokens)} tokens</span>
          <span>0</span>
          <span>cached share</span>
          <span>{mostCost > 0 ? dollars(mostCost) : 'no cost known'}</span>
        </div>
        <div className="columns">
          {columns.map(({ first, name, total, parts, cached, cost }, index) => (
            <Link
              key={name}
              to={to(first)}
              tabIndex={-1}
              title={[
                `${name}: ${count(total)} tokens, ${percent(cached)} cached, ${cost === null ? 'cost not known' : dollars(cost)}`,
                ...parts.flatMap(([part, tokens]) => (tokens > 0 ? `${PARTS[part]}: ${count(tokens)}` : [])),
              ].join('\n')}
            >
              <span className="pile">
                {parts.map(
                  ([part, tokens]) =>
                    tokens > 0 && <i key={part} className={`part-${part}`} style={share(tokens, mostTokens)} />,
                )}
              </span>
              <span className="pile">
                <i className="good" style={share(cached, 1)} />
              </span>
              <span className="pile">
                <i className="plain" style={share(cost ?? 0, mostCost)} />
              </span>
              <span>{index % Math.ceil(columns.length / MAX_LABELS) === 0 && first.number}</span>
            </Link>
          ))}
        </div>
      </div>
    </Panel>
  );
}
