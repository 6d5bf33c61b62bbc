import type { ReactNode } from 'react';
import type { TrafficView, WordedRequest, WordedTotals } from '../../src/app/console/traffic';
import { count, counted, duration, percent, visible } from '../format';
import { usePlace } from '../router';
import { Choice } from '../ui/controls';
import { Figure, NoSuch, Panel } from '../ui/page';
import { Table } from '../ui/table';
import { Chart } from './chart';
import { Parts } from './parts';

const figure = (name: string, width: number, cell: (row: WordedRequest) => ReactNode) => ({
  name,
  width,
  minor: true,
  className: 'number',
  cell,
});

export function Requests({ report }: { report: TrafficView }): ReactNode {
  const { run, requests, conversations } = report;
  const { query } = usePlace();
  const chosen = conversations.find(({ id }) => id === query.conversation);
  const { totals } = chosen ?? report;
  const rows = requests.filter(({ conversation }) => !chosen || conversation === chosen.id);
  const to = ({ number }: { number: number }): string => `/traffic/${run.id}/requests/${number}`;
  const kinds = new Map(conversations.map(({ id, kind_text: kind }) => [id, kind]));
  const choice = (
    <div className="row">
      <Choice
        name="conversation"
        none="every conversation"
        values={[...kinds.keys()]}
        labelOf={(id) => `${id}: ${kinds.get(id)}`}
      />
      <span className="muted grow">{visible(chosen?.opening ?? '')}</span>
    </div>
  );
  if (query.conversation && !chosen)
    return (
      <>
        {choice}
        <NoSuch what="conversation" name={query.conversation} />
      </>
    );
  return (
    <>
      {choice}
      <Totals totals={totals} scope={chosen?.kind_text ?? counted(conversations.length, 'conversation')} />
      <Chart rows={rows.filter(({ kind }) => kind === 'model')} to={to}>
        <Parts estimated={totals.estimated} />
      </Chart>
      <Panel className="fill">
        <Table
          label="Requests"
          rows={rows}
          to={to}
          columns={[
            { name: 'Request', width: 76, cell: (row) => row.number },
            {
              name: 'Outcome',
              share: 1.6,
              cell: (row) =>
                row.trouble ? <span className="trouble">{visible(row.trouble)}</span> : row.outcome_text || 'answered',
            },
            { name: 'Cost', width: 90, className: 'number', cell: (row) => row.kind === 'model' && row.cost_text },
            figure('Billed in', 84, (row) => row.billed?.input),
            figure('Cached', 84, (row) => row.billed?.cache_read),
            figure('Out', 70, (row) => row.billed?.output),
            figure('Estimated', 90, (row) => row.estimated.total),
            figure('Took', 80, (row) => row.duration_ms !== undefined && duration(row.duration_ms)),
            { name: 'Conversation', width: 106, minor: true, cell: (row) => row.conversation },
            { name: 'Model', width: 190, minor: true, cell: (row) => row.model },
            figure('Messages', 86, (row) => row.messages),
          ]}
        />
      </Panel>
    </>
  );
}

function Totals({ totals, scope }: { totals: WordedTotals; scope: string }): ReactNode {
  const { requests, gaps_text: gaps, failed, billed, estimated } = totals;
  const hasUsage = totals.requests_without_usage < requests;
  const lacksInput = totals.requests_unreported > 0 || totals.unrecorded;
  const gap = gaps && hasUsage && <span className="trouble">{gaps}</span>;
  return (
    <div className="figures small">
      <Figure name="Model requests" value={`${totals.unrecorded ? 'at least ' : ''}${count(requests)}`}>
        {visible(scope)} {failed > 0 && <span className="trouble">{count(failed)} with no whole reply</span>}
      </Figure>
      <Figure
        name="Billed input tokens"
        value={hasUsage ? `${lacksInput ? 'at least ' : ''}${count(billed.input)}` : 'not reported'}
      >
        {hasUsage && `${gap ? 'at least ' : ''}${count(billed.output)} out`}
      </Figure>
      <Figure
        name="Read from the cache"
        value={hasUsage ? percent(billed.cache_read / (billed.input || 1)) : 'not reported'}
      >
        {hasUsage && `${count(billed.cache_read)} read, ${count(billed.cache_write)} written`}
      </Figure>
      <Figure name="Resent, estimated" value={percent(estimated.resent / (estimated.total || 1))}>
        of {count(estimated.total)} tokens
      </Figure>
      <Figure name="Cost" value={visible(totals.cost_text)}>
        {gap}
      </Figure>
    </div>
  );
}
