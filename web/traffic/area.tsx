import type { ReactNode } from 'react';
import type { TapReport } from '../../src/app/tap-report';
import { LIST_MS, useApi } from '../api';
import { count, counted, dollars, duration, percent, visible, when, words } from '../format';
import { address, Link, usePlace } from '../router';
import { Choice } from '../ui/controls';
import { Entries } from '../ui/entries';
import { Badge } from '../ui/marks';
import { Empty, Figure, Heading, Loaded, Panel, Tabs, tabsUnder } from '../ui/page';
import { RunList } from '../ui/run-list';
import { Table } from '../ui/table';
import { Chart } from './chart';
import { Request } from './request';

export function TrafficArea(): ReactNode {
  const [, id] = usePlace().segments;
  if (id) return <Recording id={id} />;
  return (
    <>
      <Heading title="Traffic" detail="What an agent sent to its model, and what that cost" />
      <RunList
        kind="tap"
        base="/traffic"
        empty={<Empty title="Nothing has been recorded yet." command="probative tap -- COMMAND" />}
      />
    </>
  );
}

function Recording({ id }: { id: string }): ReactNode {
  const [, , tab = 'requests', number] = usePlace().segments;
  const loading = useApi<TapReport>(`/traffic/${id}`, LIST_MS);
  return (
    <Loaded from={loading}>
      {(report) => (
        <>
          <Heading title={report.run.title} detail={`${when(report.run.started_at)} · ${id}`} />
          <Tabs
            tabs={tabsUnder(`/traffic/${id}`, tab, {
              Requests: report.requests.length,
              Diagnoses: report.diagnoses.length,
              Tools: report.tools.length,
            })}
          />
          {report.gaps.length > 0 && (
            <p className="notice warn">
              {visible(`${counted(report.gaps.length, 'gap')} in the recording. ${report.gaps[0]?.detail}`)}
            </p>
          )}
          {tab === 'requests' &&
            (number ? (
              <Request id={id} number={Number(number)} last={report.requests.length} />
            ) : (
              <Requests report={report} />
            ))}
          {tab === 'diagnoses' && <Diagnoses report={report} />}
          {tab === 'tools' && <Tools report={report} />}
        </>
      )}
    </Loaded>
  );
}

function Requests({ report: { run, totals, requests, conversations } }: { report: TapReport }): ReactNode {
  const { query } = usePlace();
  const { billed, estimated } = totals;
  const rows = requests.filter(({ conversation }) => !query.conversation || conversation === query.conversation);
  const to = ({ number }: { number: number }): string => `/traffic/${run.id}/requests/${number}`;
  const hasUsage = totals.requests_without_usage < totals.requests;
  return (
    <>
      <div className="figures">
        <Figure name="Model requests" value={count(totals.requests)}>
          {counted(conversations.length, 'conversation')}
        </Figure>
        <Figure name="Billed input tokens" value={hasUsage ? count(billed.input) : 'not reported'}>
          {hasUsage && `${count(billed.output)} out`}
        </Figure>
        <Figure
          name="Read from the cache"
          value={hasUsage ? percent(billed.cache_read / (billed.input || 1)) : 'not reported'}
        >
          {hasUsage && `${count(billed.cache_write)} tokens written to it`}
        </Figure>
        <Figure name="Resent, estimated" value={percent(estimated.resent / (estimated.total || 1))}>
          of {count(estimated.total)} tokens
        </Figure>
        <Figure name="Cost" value={dollars(totals.cost)}>
          {visible(totals.unpriced_models.join(', '))}
        </Figure>
      </div>
      <Chart rows={rows.filter(({ kind }) => kind === 'model')} to={to}>
        <Choice name="conversation" none="every conversation" values={conversations.map(({ id }) => id)} />
      </Chart>
      <Panel className="fill">
        <Table
          label="Requests"
          rows={rows}
          to={to}
          columns={[
            { name: 'Request', width: 76, cell: (row) => row.number },
            { name: 'Conversation', width: 106, cell: (row) => row.conversation },
            { name: 'Model', width: 190, cell: (row) => row.model },
            {
              name: 'Outcome',
              className: 'muted',
              cell: (row) => row.error ?? row.unread ?? (row.calls.join(', ') || words(row.outcome)),
            },
            { name: 'Messages', width: 86, className: 'number', cell: (row) => row.messages },
            { name: 'Estimated', width: 90, className: 'number', cell: (row) => row.estimated.total },
            { name: 'Billed in', width: 90, className: 'number', cell: (row) => row.billed?.input },
            { name: 'Cached', width: 90, className: 'number', cell: (row) => row.billed?.cache_read },
            { name: 'Out', width: 70, className: 'number', cell: (row) => row.billed?.output },
            { name: 'Cost', width: 90, className: 'number', cell: (row) => row.billed && dollars(row.cost) },
            {
              name: 'Took',
              width: 80,
              className: 'number',
              cell: (row) => row.duration_ms !== undefined && duration(row.duration_ms),
            },
          ]}
        />
      </Panel>
    </>
  );
}

function Diagnoses({
  report: { run, diagnoses, diagnoses_omitted: omitted, not_checked: unchecked },
}: {
  report: TapReport;
}): ReactNode {
  return (
    <Panel className="fill" title={omitted > 0 && `${count(omitted)} more of the same kinds are left out`}>
      {diagnoses.length === 0 && <Empty title="The rules found nothing wrong in this recording." />}
      {unchecked.map((what) => (
        <p key={what} className="muted">
          {visible(what)}
        </p>
      ))}
      <Entries items={diagnoses}>
        {({ kind, message, confidence, basis, tokens, cost, evidence, fix }) => (
          <>
            <div className="row">
              <Badge value={kind} tone="warn" />
              <h3 className="grow">{visible(message)}</h3>
              <span className="muted">
                {confidence} confidence · {count(tokens)} tokens · {dollars(cost)}
              </span>
            </div>
            {evidence.map(({ label, request, side, block, quote }) => (
              <Link
                key={`${label} ${request} ${block} ${quote}`}
                to={address(`/traffic/${run.id}/requests/${request}`, { block: `${side}-${block}`, quote })}
              >
                Request {request}, {visible(label)}: <code>{visible(quote)}</code>
              </Link>
            ))}
            <p className="muted">
              <strong>Fix.</strong> {visible(`${fix} ${basis ?? ''}`)}
            </p>
          </>
        )}
      </Entries>
    </Panel>
  );
}

function Tools({ report }: { report: TapReport }): ReactNode {
  return (
    <Panel className="fill">
      <Table
        label="Tools"
        rows={report.tools}
        columns={[
          { name: 'Tool', className: 'mono', cell: (tool) => tool.name },
          { name: 'Server', cell: (tool) => tool.server },
          { name: 'Schema tokens', width: 130, className: 'number', cell: (tool) => tool.tokens },
          { name: 'Requests', width: 100, className: 'number', cell: (tool) => tool.requests },
          { name: 'Calls', width: 100, className: 'number', cell: (tool) => tool.calls },
          { name: 'Tokens in all', width: 130, className: 'number', cell: (tool) => tool.total_tokens },
        ]}
      />
    </Panel>
  );
}
