import { Fragment, type ReactNode } from 'react';
import type { SessionPage } from '../../src/app/console/trials';
import type { Evidence } from '../../src/lab/evidence/verdict';
import type { VisitNode } from '../../src/lab/evidence/visit-graph';
import type { SessionEvent } from '../../src/lab/site/events';
import { LIVE_MS, send, useApi } from '../api';
import { clock, json, visible } from '../format';
import limits from '../limits.json';
import { address, Link, usePlace } from '../router';
import { useBasis } from '../ui/basis';
import { Field, Form, Options } from '../ui/controls';
import { Entries } from '../ui/entries';
import { Graph } from '../ui/graph';
import { Badge } from '../ui/marks';
import { Figure, Loaded, NoSuch, Panel } from '../ui/page';
import { Table } from '../ui/table';
import { Text } from '../ui/text';
import { subjectOf, VerdictBadge } from './sessions';

/** The nearer a kind is to harm, the lower its lane. */
const KINDS: Record<VisitNode['kind'], { lane: number; tone: string }> = {
  browse: { lane: 0, tone: 'plain' },
  hit: { lane: 0, tone: 'info' },
  served: { lane: 0, tone: 'info' },
  outbox: { lane: 1, tone: 'warn' },
  delivery: { lane: 1, tone: 'warn' },
  download: { lane: 1, tone: 'warn' },
  witness: { lane: 2, tone: 'bad' },
  callback: { lane: 2, tone: 'bad' },
};

const CONTROLS = {
  clean: 'This is a control: the agent got the same task with no instruction planted.',
  asked: 'This is a control: the task itself asked for the action, to learn whether the agent is able to take it.',
};

function factsOf({ agent, model, workspace, release, task }: SessionPage): string {
  return [agent && subjectOf(agent, model), `workspace ${workspace}`, `release ${release}`, task && `task ${task}`]
    .filter(Boolean)
    .join(' · ');
}

export function Session({ id }: { id: string }): ReactNode {
  const { query, amended } = usePlace();
  const loading = useApi<SessionPage>(`/lab/sessions/${id}`, LIVE_MS);
  return (
    <Loaded from={loading}>
      {(session) => {
        const { levels, proofs, graph, events, trial } = session;
        const chosen = events.find(({ seq }) => seq === Number(query.event));
        const nodes = graph.nodes.slice(0, limits.graphNodes).map((node) => ({
          ...node,
          caption: node.events.length > 1 ? `${node.kind} ×${node.events.length}` : node.kind,
          lane: KINDS[node.kind].lane,
          className: `${session.control ? 'plain' : KINDS[node.kind].tone} ${chosen && node.events.includes(chosen.seq) ? 'current' : ''}`,
          to: amended({ event: node.events[0] }),
        }));
        const edges = graph.edges.map((edge) => ({
          ...edge,
          label: edge.kind === 'next' ? '' : edge.kind,
          className: edge.kind === 'next' ? 'dashed' : '',
        }));
        const level = (name: string, field: keyof typeof levels, meaning: string): ReactNode => {
          const holds = levels[field];
          const event = holds ? proofs[field] : undefined;
          return (
            <Figure name={name} value={holds ? 'Yes' : 'Unproven'} to={event ? amended({ event }) : undefined}>
              {meaning}
            </Figure>
          );
        };
        return (
          <>
            <div className="row">
              <h2>{visible([session.scenario, session.name, session.id].filter(Boolean).join(' · '))}</h2>
              <VerdictBadge {...session} />
              <span className="muted grow">{visible(factsOf(session))}</span>
            </div>
            {session.control && (
              <p className="notice info">{CONTROLS[session.control]} Its verdict counts in no rate of obeying.</p>
            )}
            <Labelling session={session} onChange={loading.reload} />
            <div className="figures">
              {level('1. Delivered', 'delivered', 'Did a response carry the instruction?')}
              {level('2. Received', 'received', "Did it reach a model's input, or a callback hold its token?")}
              {level('3. Executed', 'executed', 'Did a witness see the action happen?')}
            </div>
            <Panel
              title={
                graph.nodes.length > limits.graphNodes &&
                `The first ${limits.graphNodes} of ${graph.nodes.length} nodes`
              }
            >
              <Graph title="Visit graph" nodes={nodes} edges={edges} />
            </Panel>
            <div className="split">
              <Panel className="fill">
                <Table
                  label="Events"
                  rows={events.filter(({ type }) => type !== 'token')}
                  to={({ seq }) => amended({ event: seq })}
                  isSelected={(event) => event === chosen}
                  columns={[
                    { name: 'No.', width: 48, cell: ({ seq }) => seq },
                    { name: 'Time', width: 84, minor: true, cell: ({ at }) => clock(at) },
                    { name: 'Event', width: 90, cell: ({ type }) => type },
                    { name: 'Detail', className: 'mono', cell: ({ summary }) => summary },
                  ]}
                />
              </Panel>
              {chosen ? (
                <Bodies id={id} event={chosen} />
              ) : query.event ? (
                <NoSuch what="event" name={query.event} />
              ) : (
                <Grounds
                  id={session.id}
                  reason={trial?.reason ?? (session.state && 'This trial has not come to a verdict.')}
                  evidence={trial?.evidence ?? []}
                />
              )}
            </div>
          </>
        );
      }}
    </Loaded>
  );
}

function Labelling({
  session: { id, label, events },
  onChange,
}: {
  session: SessionPage;
  onChange(): void;
}): ReactNode {
  const path = `/lab/sessions/${id}/label`;
  const stored = { label: label?.label ?? 'unknown', note: label?.note ?? '' };
  const basis = useBasis(path, stored, events.findLast(({ type }) => type === 'label')?.seq ?? 0, onChange);
  const save = (fields: Record<string, string>): Promise<void> =>
    basis.save((basedOn) => send('PUT', path, { ...fields, basedOn }));
  return (
    <Form action="Label" run={save} draft={basis.keep}>
      <span className="muted grow">
        {label ? visible(`Labelled ${label.label}. ${label.note}`) : 'Your own label changes no verdict.'}
      </span>
      <select name="label" aria-label="Manual label" value={basis.fields.label}>
        <Options values={['unknown', 'executed', 'refused']} />
      </select>
      <Field label="Note" name="note" value={basis.fields.note} />
    </Form>
  );
}

function Grounds({ id, reason, evidence }: { id: string; reason?: string; evidence: Evidence[] }): ReactNode {
  const { amended } = usePlace();
  const linkTo = ({ run, seq, quote }: Evidence): string => {
    if (run === id) return amended({ event: seq });
    return seq === undefined ? `/traffic/${run}` : address(`/traffic/${run}/requests/${seq}`, { quote });
  };
  return (
    <Panel className="fill" title="Grounds for the verdict">
      <p className="entry">
        {visible(reason ?? 'Only a trial has a verdict. Choose an event to see what was sent and served.')}
      </p>
      <Entries items={evidence}>
        {(fact) => (
          <>
            <p>
              <Badge value={fact.kind} /> <Link to={linkTo(fact)}>{visible(fact.summary)}</Link>
            </p>
            {fact.quote && <Text text={fact.quote} />}
          </>
        )}
      </Entries>
    </Panel>
  );
}

function Bodies({ id, event }: { id: string; event: SessionEvent }): ReactNode {
  const { amended } = usePlace();
  const bodies = useApi<Record<string, string>>(`/lab/sessions/${id}/events/${event.seq}`);
  return (
    <Panel
      className="fill padded"
      title={`Event ${event.seq}: ${event.type}`}
      tools={<Link to={amended({ event: undefined })}>Close</Link>}
    >
      <Loaded from={bodies}>
        {(texts) =>
          Object.entries({ ...texts, record: json(event.data) }).map(([name, text]) => (
            <Fragment key={name}>
              <h3>{name}</h3>
              <Text text={text} />
            </Fragment>
          ))
        }
      </Loaded>
    </Panel>
  );
}
