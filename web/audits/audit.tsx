import { type ReactNode, useState } from 'react';
import type { AuditStatus } from '../../src/app/console/audit-runner';
import type { AuditView } from '../../src/app/console/audits';
import { download, LIVE_MS, send, useApi } from '../api';
import { clock, count, counted, when, words } from '../format';
import { usePlace } from '../router';
import { Action, Form, Options } from '../ui/controls';
import { Badge, Bar } from '../ui/marks';
import { Heading, Loaded, Panel, Problem, Tabs, tabsUnder } from '../ui/page';
import { Table } from '../ui/table';
import { Compare } from './compare';
import { Findings } from './findings';
import { Overview } from './overview';
import { BlindSpots, EntryPoints, Sinks } from './places';
import { ModelReview } from './review';

const EXTENSIONS: Record<string, string> = {
  sarif: 'sarif',
  github: 'sarif',
  json: 'json',
  html: 'html',
  markdown: 'md',
  text: 'txt',
};

export function Audit({ id }: { id: string }): ReactNode {
  const [hasEnded, setEnded] = useState(false);
  const status = useApi<AuditStatus>(`/audits/${id}`, hasEnded ? undefined : LIVE_MS / 2);
  if (!hasEnded && status.data?.run.endedAt) setEnded(true);
  // A resumed audit writes a newer report, so the event's number is part of the address.
  const written = status.data?.events.findLast(({ type }) => type === 'report')?.seq;
  const hasReport = written !== undefined;
  const view = useApi<AuditView>(hasReport ? `/audits/${id}/report?event=${written}` : undefined);
  const save = ({ format = '' }: Record<string, string>): Promise<void> =>
    download(
      `/audits/${id}/export?format=${format}`,
      format === 'triage' ? 'probative-triage.yaml' : `${id}.${EXTENSIONS[format]}`,
    );
  return (
    <Loaded from={status}>
      {(state) => (
        <>
          <Heading title={state.run.title} detail={`${when(state.run.startedAt)} · ${id}`}>
            <Badge value={state.run.stopReason ?? (state.stoppable ? 'running' : 'not ended')} />
            {state.stoppable && !hasReport && <Action run={() => send('POST', `/audits/${id}/stop`)}>Stop</Action>}
            {hasReport && (
              <Form action="Export" run={save}>
                <select name="format" aria-label="Format">
                  <Options values={Object.keys(EXTENSIONS)} />
                  <option value="triage">triage file</option>
                </select>
              </Form>
            )}
          </Heading>
          {hasReport ? (
            <Loaded from={view}>{(data) => <Report status={state} view={data} />}</Loaded>
          ) : (
            <Log status={state} />
          )}
        </>
      )}
    </Loaded>
  );
}

function Report({ status, view }: { status: AuditStatus; view: AuditView }): ReactNode {
  const [, id = '', tab = 'overview'] = usePlace().segments;
  const { report } = view;
  const map = report.project_map;
  const numbers = {
    Overview: undefined,
    Findings: report.run.stop_reason === 'map_only' ? undefined : report.findings.length,
    Sinks: map.sink_inventory.length,
    'Entry points': map.entry_points.length,
    'Blind spots': map.coverage_report.blind_spots.length,
    ...(report.review && { Review: report.review.items.length }),
    Compare: undefined,
    Log: undefined,
  };
  return (
    <>
      <Tabs tabs={tabsUnder(`/audits/${id}`, tab, numbers)} />
      {report.comparison && (
        <p className="notice info">
          This audit lists only new findings. {count(report.comparison.known.length)} more were known from its{' '}
          {report.comparison.kind === 'diff' ? 'base revision' : 'baseline'}.
        </p>
      )}
      {tab === 'overview' && <Overview id={id} view={view} isMap={status.run.meta.goal === 'map'} />}
      {tab === 'findings' && <Findings id={id} report={report} />}
      {tab === 'sinks' && <Sinks id={id} report={report} />}
      {tab === 'entry-points' && <EntryPoints id={id} report={report} />}
      {tab === 'blind-spots' && <BlindSpots id={id} report={report} />}
      {tab === 'review' && <ModelReview id={id} report={report} />}
      {tab === 'compare' && <Compare run={status.run} />}
      {tab === 'log' && <Log status={status} />}
    </>
  );
}

function describe(data: Record<string, unknown>): string {
  const fields = Object.entries(data).filter(([name]) => name !== 'blob' && name !== 'folders');
  return fields
    .map(([name, value]) => `${words(name)}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join(' · ');
}

function Log({ status: { events, progress } }: { status: AuditStatus }): ReactNode {
  const failure = events.find(({ type }) => type === 'error');
  return (
    <>
      <Problem error={failure && { message: String(failure.data.message) }} />
      {progress && (
        <Panel className="padded" title={`Parsed ${progress.done} of ${counted(progress.total, 'file')}`}>
          <Bar parts={[['info', progress.done]]} whole={progress.total} />
        </Panel>
      )}
      <Panel className="fill">
        <Table
          label="Log"
          rows={events}
          empty="Reading the files…"
          columns={[
            { name: 'Time', width: 90, cell: ({ at }) => clock(at) },
            { name: 'Event', width: 120, cell: ({ type }) => words(type) },
            { name: 'Detail', className: 'muted', cell: ({ data }) => describe(data) },
          ]}
        />
      </Panel>
    </>
  );
}
