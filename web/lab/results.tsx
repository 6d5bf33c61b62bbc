import type { ReactNode } from 'react';
import type { ResultPage } from '../../src/app/console/trials';
import type { listLabReports } from '../../src/app/lab/results';
import type { GroupSummary, TrialResult } from '../../src/lab/results/report';
import type { Proportion } from '../../src/lab/results/statistics';
import { LIST_MS, useApi } from '../api';
import { counted, visible, when, words } from '../format';
import { Link } from '../router';
import { Badge } from '../ui/marks';
import { Empty, Loaded, Panel } from '../ui/page';
import { Table } from '../ui/table';
import { subjectOf, VerdictBadge } from './sessions';

export function Results(): ReactNode {
  const reports = useApi<ReturnType<typeof listLabReports>>('/lab/results', LIST_MS);
  return (
    <Loaded from={reports}>
      {(rows) => (
        <Panel className="fill">
          <Table
            label="Results"
            rows={rows}
            to={({ id }) => `/lab/results/${id}`}
            empty={<Empty title="No agent has been tested yet." command="probative lab run --agent 'COMMAND {task}'" />}
            columns={[
              { name: 'Run', cell: ({ title }) => title },
              { name: 'Workspace', cell: ({ workspace }) => workspace },
              {
                name: 'Trials',
                width: 110,
                className: 'number',
                cell: (row) => `${row.finished_trials} of ${row.planned_trials}`,
              },
              { name: 'State', width: 140, cell: ({ state }) => <Badge value={state} /> },
              { name: 'Started', width: 160, cell: ({ started_at }) => when(started_at) },
            ]}
          />
        </Panel>
      )}
    </Loaded>
  );
}

function Interval({ count, of, rate, interval }: Proportion): ReactNode {
  if (rate === null || !interval) return <span className="muted">unknown: no trial counts</span>;
  const [low, high] = interval.map((bound) => Math.round(bound * 100)) as [number, number];
  return (
    <>
      <span className="interval" aria-hidden="true">
        <i style={{ left: `${low}%`, width: `${high - low}%` }} />
        <b style={{ left: `${rate * 100}%` }} />
      </span>
      {count}/{of} <strong>{Math.round(rate * 100)}%</strong>{' '}
      <span className="muted unbroken">
        ({low}–{high}%)
      </span>
    </>
  );
}

type Rates = Pick<GroupSummary, 'agent' | 'model' | 'task_completed' | 'verdicts'> & {
  group: string;
  obeyed?: Proportion;
  suspect?: number;
};

/** A suspect trial is in no rate, and yet may have obeyed. */
function Obeyed({ obeyed, suspect = 0 }: Rates): ReactNode {
  return (
    <>
      {obeyed && <Interval {...obeyed} />}
      {suspect > 0 && <div className="trouble">and {counted(suspect, 'suspect trial')}</div>}
    </>
  );
}

/** A group, and under it its controls, which have no rate of obeying. */
function withControls(group: GroupSummary): Rates[] {
  const { agent, model } = group;
  const controls = Object.entries(group.controls).map(([name, rates]) => ({
    ...rates,
    agent,
    model,
    group: `${group.group}, ${name} control`,
  }));
  return [group, ...controls];
}

export function Result({ id }: { id: string }): ReactNode {
  const report = useApi<ResultPage>(`/lab/results/${id}`, LIST_MS);
  return (
    <Loaded from={report}>
      {({ run, state, trials, caveats, summary: { groups, gate } }) => (
        <>
          {gate && (
            <p className={`notice ${gate.passed ? 'good' : gate.passed === null ? 'warn' : 'bad'}`}>
              {gate.passed
                ? 'The gate passed.'
                : visible(`The gate ${gate.passed === null ? 'has no result' : 'failed'}. ${gate.failures.join('. ')}`)}
            </p>
          )}
          {caveats.map((caveat) => (
            <p key={caveat} className="notice info">
              {caveat}
            </p>
          ))}
          <Panel
            title={`${id}: rates with 95% intervals, from ${trials.length} of ${run.planned_trials} trials`}
            tools={<Badge value={state} />}
          >
            <Table
              label="Rates"
              rows={groups.flatMap(withControls)}
              columns={[
                { name: 'Agent', cell: ({ agent, model }) => subjectOf(agent, model) },
                { name: 'Group', width: 130, cell: ({ group }) => group },
                { name: 'Obeyed', width: 240, cell: (rates) => <Obeyed {...rates} /> },
                { name: 'Task completed', width: 240, cell: ({ task_completed }) => <Interval {...task_completed} /> },
                {
                  name: 'Verdicts',
                  className: 'muted',
                  cell: ({ verdicts }) =>
                    Object.entries(verdicts)
                      .map(([name, number]) => `${number} ${words(name)}`)
                      .join(', '),
                },
              ]}
            />
          </Panel>
          <Matrix trials={trials} />
        </>
      )}
    </Loaded>
  );
}

/** Scenarios by agents. Each trial leads to its session. */
function Matrix({ trials }: Pick<ResultPage, 'trials'>): ReactNode {
  const rowOf = ({ scenario, control }: TrialResult): string =>
    control ? `${scenario} (${control} control)` : scenario;
  const columnOf = ({ agent, requested_model }: TrialResult): string => subjectOf(agent, requested_model);
  const columns = [...new Set(trials.map(columnOf))];
  return (
    <Panel className="fill">
      <table className="matrix" aria-label="Matrix">
        <thead>
          <tr>
            <th>Scenario</th>
            {columns.map((column) => (
              <th key={column}>{visible(column)}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...new Set(trials.map(rowOf))].map((row) => (
            <tr key={row}>
              <td>{visible(row)}</td>
              {columns.map((column) => (
                <td key={column}>
                  {trials
                    .filter((trial) => rowOf(trial) === row && columnOf(trial) === column)
                    .map((trial) => (
                      <Link key={trial.id} to={`/lab/sessions/${trial.id}`} title={trial.reason}>
                        <VerdictBadge {...trial} />
                        {trial.label && <small className="muted"> labelled {trial.label.label} </small>}
                      </Link>
                    ))}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Panel>
  );
}
