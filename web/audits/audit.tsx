import { type ReactNode, useState } from 'react';
import type { AuditStatus } from '../../src/app/console/audit-runner';
import type { AuditView } from '../../src/app/console/audits';
import { download, LIST_MS, LIVE_MS, send, useApi } from '../api';
import { clock, count, counted, when, words } from '../format';
import { Action, Form, Options } from '../ui/controls';
import { Badge, Bar } from '../ui/marks';
import { Heading, Loaded, Panel, Problem, Views } from '../ui/page';
import { Table } from '../ui/table';
import { BlindSpots } from './blind-spots';
import { Compare } from './compare';
import { EntryPoints } from './entry-points';
import { Root } from './filters';
import { Findings } from './findings';
import { Overview } from './overview';
import { ModelReview } from './review';
import { setAsideCounts } from './set-aside';
import { Sinks } from './sinks';
import { Revision } from './source';

const EXTENSIONS: Record<string, string> = {
  sarif: 'sarif',
  github: 'github.sarif',
  json: 'json',
  html: 'html',
  markdown: 'md',
  text: 'txt',
};

export function Audit({ id }: { id: string }): ReactNode {
  const [hasEnded, setEnded] = useState(false);
  const status = useApi<AuditStatus>(`/audits/${id}`, hasEnded ? LIST_MS : LIVE_MS / 2);
  const isOver = status.data !== undefined && status.data.state !== 'running';
  if (isOver !== hasEnded) setEnded(isOver);
  const revision = status.data?.revision;
  const hasReport = revision !== undefined;
  const view = useApi<AuditView>(hasReport ? `/audits/${id}/report` : undefined, undefined, { revision });
  const save = ({ format = '' }: Record<string, string>): Promise<void> =>
    download(
      `/audits/${id}/export?format=${format}`,
      format === 'triage' ? 'probative-triage.yaml' : `${id}.${EXTENSIONS[format]}`,
    );
  return (
    <Loaded from={status}>
      {(state) => (
        <>
          <Heading title={state.run.title} detail={`${state.run.meta.root} · ${when(state.run.startedAt)} · ${id}`}>
            <Badge value={state.state} />
            {state.stoppable && !hasReport && <Action run={() => send('POST', `/audits/${id}/stop`)}>Stop</Action>}
            {hasReport && (
              <Form action="Export" draft={`export ${id}`} run={save}>
                <select name="format" aria-label="Format">
                  <Options values={Object.keys(EXTENSIONS)} />
                  <option value="triage">triage file</option>
                </select>
              </Form>
            )}
          </Heading>
          {state.awaitsReport && (
            <div className="notice warn row">
              <span className="grow">
                This review stopped early. Its report will show what was found and spent so far.
              </span>
              <Action run={() => send('POST', `/audits/${id}/report`).then(status.reload)}>Make the report</Action>
            </div>
          )}
          {hasReport ? (
            <Root value={state.run.meta.root}>
              <Revision value={revision}>
                <Loaded from={view}>{(data) => <Report status={state} view={data} onChange={status.reload} />}</Loaded>
              </Revision>
            </Root>
          ) : (
            <Log status={state} />
          )}
        </>
      )}
    </Loaded>
  );
}

function Report({ status, view, onChange }: { status: AuditStatus; view: AuditView; onChange(): void }): ReactNode {
  const { id, meta } = status.run;
  const { report } = view;
  const { findings, suppressed, review, comparison, project_map: map } = report;
  const { blind_spots: spots, skipped } = map.coverage_report;
  const isOutdated = status.state === 'outdated';
  const isMap = meta.goal === 'map';
  const views = {
    Overview: { view: <Overview id={id} view={view} isMap={isMap} /> },
    Findings: {
      number: isMap ? undefined : findings.length,
      aside: setAsideCounts(suppressed)
        .map(({ text }) => text)
        .join(', '),
      view: <Findings id={id} view={view} onChange={onChange} />,
    },
    Sinks: { number: map.sink_inventory.length, view: <Sinks id={id} report={report} /> },
    'Entry points': { number: map.entry_points.length, view: <EntryPoints id={id} report={report} /> },
    'Blind spots': {
      number: spots.length,
      aside: skipped.length > 0 && `${count(skipped.length)} skipped`,
      view: <BlindSpots id={id} report={report} />,
    },
    ...(review && { Review: { view: <ModelReview id={id} view={view} isOutdated={isOutdated} /> } }),
    Compare: { view: <Compare key={status.revision} id={id} report={report} /> },
    Log: { view: <Log status={status} /> },
  };
  return (
    <Views base={`/audits/${id}`} views={views}>
      {isOutdated && (
        <div className="notice warn row">
          <span className="grow">
            Reviewers have answered since this report was made. Their answers are not shown yet.
          </span>
          <Action key={id} run={() => send('POST', `/audits/${id}/report`).then(onChange)}>
            Update the report
          </Action>
        </div>
      )}
      {view.afterEditsAt && (
        <p className="notice warn">
          This report describes the edited code of {when(view.afterEditsAt)}. Later audits are compared with the code of{' '}
          {when(status.run.startedAt)}.
        </p>
      )}
      {comparison && (
        <p className="notice info">
          This audit lists only new findings. {count(comparison.known.length)} more were known from its{' '}
          {comparison.kind === 'diff' ? 'base revision' : 'baseline'}.
        </p>
      )}
    </Views>
  );
}

function describe(data: Record<string, unknown>): string {
  const fields = Object.entries(data).filter(([name]) => !['blob', 'folders', 'source'].includes(name));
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
