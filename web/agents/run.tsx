import { type ReactNode, useMemo } from 'react';
import type { AgentEvent } from '../../src/agent/loop/events';
import type { AgentRunView } from '../../src/app/agent/view';
import { describeGaps } from '../../src/core/usage';
import { LIVE_MS, send, useApi, useLog } from '../api';
import { count, counted, dollars, duration, visible, words } from '../format';
import { Link, usePlace } from '../router';
import { Field, Form } from '../ui/controls';
import { Graph, type GraphEdge } from '../ui/graph';
import { Badge, Bar } from '../ui/marks';
import { Facts, Figure, Heading, Loaded, NoPage, NoSuch, Panel, Problem, Tabs } from '../ui/page';
import { Table } from '../ui/table';
import { Text } from '../ui/text';
import { Context, RawResult } from './context';
import { Question } from './question';
import { Claims, StepEvents } from './step';
import { detailOf, endingsOf, type Step, stepsOf, stepWithResult, summaryOf } from './steps';

export function AgentRun({ id }: { id: string }): ReactNode {
  const { query, amended } = usePlace();
  const view = useApi<AgentRunView>(`/agents/${id}`, LIVE_MS);
  const log = useLog<AgentEvent>(`/agents/${id}/events`);
  const steps = useMemo(() => stepsOf(log.entries), [log.entries]);
  const step =
    query.step === undefined ? (stepWithResult(steps, query.result) ?? steps.at(-1)) : steps[Number(query.step) - 1];
  const tab = query.result ? 'result' : (query.show ?? 'step');
  const tabs = Object.entries({
    step: `Step ${step?.number ?? ''}`,
    context: 'Context',
    claims: 'Summary claims',
    outcome: 'Requirements and outcome',
  }).map(([show, name]) => ({
    name,
    to: amended({ show, step: query.result ? step?.number : query.step, result: undefined, quote: undefined }),
    isCurrent: show === tab,
  }));
  return (
    <Loaded from={view}>
      {(run) => (
        <>
          <Heading
            title={run.run.title}
            detail={[run.start?.model, run.start?.scope.root, id].filter(Boolean).join(' · ')}
          >
            <Link to={`/traffic/${id}`}>Traffic</Link>
            <Badge value={run.state} />
          </Heading>
          <Problem error={view.error ? undefined : log.error} />
          <Question view={run} events={log.entries} onChange={view.reload} />
          <Stop view={run} last={steps.at(-1)} />
          <Budgets view={run} />
          <Panel>
            <Loop view={run} steps={steps} />
          </Panel>
          <div className="split narrow-left">
            <Panel className="fill">
              <Table
                label="Steps"
                rows={steps}
                to={({ number }) => amended({ step: number, result: undefined, quote: undefined })}
                isSelected={(candidate) => candidate === step}
                columns={[
                  { name: 'Step', width: 48, cell: ({ number }) => number },
                  { name: 'Plan', className: 'clamp', cell: summaryOf },
                  {
                    name: 'Outcome',
                    width: 112,
                    cell: (each) => endingsOf(each, run).map((word) => <Badge key={word} value={word} />),
                  },
                ]}
              />
            </Panel>
            <div className="stack">
              <Tabs tabs={tabs} />
              {!query.result && !tabs.some(({ isCurrent }) => isCurrent) && <NoPage />}
              {!step && steps.length > 0 && <NoSuch what="step" name={query.step} />}
              {query.result && <RawResult id={id} handle={query.result} quote={query.quote} />}
              {tab === 'step' && step && <StepEvents key={step.number} id={id} step={step} />}
              {tab === 'context' && step && <Context id={id} step={step} />}
              {tab === 'claims' && <Claims events={log.entries} />}
              {tab === 'outcome' && <Outcome view={run} last={steps.at(-1)} onChange={view.reload} />}
            </div>
          </div>
        </>
      )}
    </Loaded>
  );
}

const NOT_CUT_SHORT = ['answered', 'sufficient_evidence', 'awaiting_user'];

/** Why a run stopped short, and how to carry it on. An open question says that itself. */
function Stop({ view, last }: { view: AgentRunView; last?: Step }): ReactNode {
  const { outcome, status, state, question, resumeWith } = view;
  const why = outcome && status === 'ended' && !NOT_CUT_SHORT.includes(outcome.reason) && detailOf(outcome, last);
  const isLeft = ['ready_to_resume', 'killed'].includes(state) && !question && resumeWith;
  if (!why && !isLeft) return null;
  return (
    <p className="notice warn">
      {visible(why || 'No process is working on this run.')}{' '}
      {resumeWith && (
        <>
          Carry on with <code>{resumeWith}</code>
        </>
      )}
    </p>
  );
}

function Budgets({ view: { used, start } }: { view: AgentRunView }): ReactNode {
  const budget = start?.budget;
  const rows: [string, number | null, number | undefined, (amount: number) => string][] = [
    ['Steps', used.steps, budget?.steps, count],
    ['Tool calls', used.toolCalls, budget?.toolCalls, count],
    ['Recoveries in a row', used.recoveries, budget?.recoveries, count],
    ['Tokens', used.spend.input + used.spend.output, budget?.tokens, count],
    ['Cost', used.spend.cost, budget?.cost, dollars],
    ['Time', used.seconds, budget?.seconds, (seconds) => duration(seconds * 1000)],
  ];
  const gaps = describeGaps(used.spend);
  const isPartial = (name: string): boolean => gaps !== undefined && (name === 'Tokens' || name === 'Cost');
  return (
    <div className="figures small">
      {rows.map(([name, amount, limit, show]) => (
        <Figure
          key={name}
          name={limit === undefined ? name : `${name}, of ${show(limit)}`}
          value={amount === null ? 'unpriced' : `${isPartial(name) ? 'at least ' : ''}${show(amount)}`}
        >
          {isPartial(name) && gaps}
          {limit !== undefined && (
            <Bar parts={[[(amount ?? 0) >= limit ? 'bad' : 'info', amount ?? 0]]} whole={limit} />
          )}
        </Figure>
      ))}
    </div>
  );
}

function Loop({ view: { start, node, status, state }, steps }: { view: AgentRunView; steps: Step[] }): ReactNode {
  const moves = steps.flatMap(({ events }) => events.flatMap((event) => (event.type === 'step' ? [event.data] : [])));
  const graph = Object.entries(start?.graph.edges ?? {});
  const edges = graph.flatMap(([from, exits]) =>
    [...new Set(Object.values(exits))].map((to): GraphEdge => {
      const taken = moves.filter((move) => move.node === from && move.next === to);
      const outcomes =
        taken.length > 0
          ? new Set(taken.map(({ outcome }) => outcome))
          : Object.keys(exits).filter((outcome) => exits[outcome] === to);
      const label = [...outcomes].join(', ');
      return taken.length > 0
        ? { from, to, label: `${label} ×${taken.length}`, className: '' }
        : { from, to, label, className: 'faint dashed' };
    }),
  );
  const nodes = graph.map(([name]) => {
    const visits = moves.filter((move) => move.node === name).length;
    if (status === 'running' && name === node)
      return { id: name, label: name, caption: state, className: 'warn current' };
    return { id: name, label: name, caption: counted(visits, 'visit'), className: visits > 0 ? 'info' : 'plain faint' };
  });
  return <Graph title="The loop, with the path taken" nodes={nodes} edges={edges} />;
}

function Outcome({ view, last, onChange }: { view: AgentRunView; last?: Step; onChange(): void }): ReactNode {
  const { run, requirements, outcome, status, state, owner } = view;
  const change = async (fields: Record<string, string>, form: HTMLFormElement): Promise<void> => {
    await send('POST', `/agents/${run.id}/requirement`, fields);
    form.reset();
    onChange();
  };
  return (
    <Panel className="fill padded">
      {[...requirements.entries()].map(([index, text]) => (
        <p key={index}>
          <Badge value={index === requirements.length - 1 ? 'active' : 'superseded'} /> {visible(text)}
        </p>
      ))}
      {(!owner || status === 'running') && (
        <Form action="Change the requirement" draft={`requirement ${run.id}`} run={change}>
          <Field label="New requirement" name="text" required />
        </Form>
      )}
      {!owner && status !== 'running' && (
        <p className="muted">
          No process is working on this run. A change takes effect with <code>{view.resumeWith}</code>
        </p>
      )}
      {state === 'ready_to_resume' && outcome?.answer && <h3>Before the last change</h3>}
      {outcome && <Facts facts={{ 'Stop reason': words(outcome.reason), Detail: detailOf(outcome, last) }} />}
      {outcome?.answer && <Text text={outcome.answer} />}
    </Panel>
  );
}
