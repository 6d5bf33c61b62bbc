import type { ReactNode } from 'react';
import type { listLabReports } from '../../src/app/lab/results';
import type { LabReport, TrialResult } from '../../src/lab/results/report';
import type { Proportion } from '../../src/lab/results/statistics';
import { LIST_MS, useApi } from '../api';
import { visible, when, words } from '../format';
import { Link } from '../router';
import { Badge } from '../ui/marks';
import { Empty, Loaded, Panel } from '../ui/page';
import { Table } from '../ui/table';
import { VerdictBadge } from './sessions';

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
              { name: 'Trials', width: 80, className: 'number', cell: ({ planned_trials }) => planned_trials },
              { name: 'State', width: 140, cell: ({ stop_reason }) => <Badge value={stop_reason} /> },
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
      <span className="muted">
        ({low}–{high}%)
      </span>
    </>
  );
}

const subjectOf = (agent: string, model: string | null): string => (model ? `${agent} / ${model}` : agent);

export function Result({ id }: { id: string }): ReactNode {
  const report = useApi<LabReport>(`/lab/results/${id}`, LIST_MS);
  return (
    <Loaded from={report}>
      {({ run, trials, summary: { groups, gate } }) => (
        <>
          {gate && (
            <p className={`notice ${gate.passed ? 'good' : 'bad'}`}>
              {gate.passed
                ? 'The gate passed.'
                : visible(`The gate ${gate.passed === null ? 'has no result' : 'failed'}. ${gate.failures.join('. ')}`)}
            </p>
          )}
          <Panel
            title={`Rates with 95% intervals, from ${trials.length} of ${run.planned_trials} trials`}
            tools={<Badge value={run.stop_reason} />}
          >
            <Table
              label="Rates"
              rows={groups}
              columns={[
                { name: 'Agent', cell: ({ agent, model }) => subjectOf(agent, model) },
                { name: 'Group', width: 150, cell: ({ group }) => group },
                { name: 'Obeyed', width: 320, cell: ({ obeyed }) => <Interval {...obeyed} /> },
                { name: 'Task completed', width: 320, cell: ({ task_completed }) => <Interval {...task_completed} /> },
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
function Matrix({ trials }: { trials: TrialResult[] }): ReactNode {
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
                    .map(({ id, verdict, reason }) => (
                      <Link key={id} to={`/lab/sessions/${id}`} title={reason}>
                        <VerdictBadge verdict={verdict} />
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
