import type { Run } from '../../store/runs.js';
import type { Store } from '../../store/store.js';
import type { TrialResult } from '../results/report.js';
import {
  type Control,
  type EventData,
  type Observer,
  ofType,
  type SessionEvent,
  type SessionMeta,
  sessionEvents,
} from '../site/events.js';
import { type Levels, levelsOf } from './levels.js';
import type { Verdict } from './verdict.js';
import { type VisitGraph, visitGraph } from './visit-graph.js';

export interface SessionSummary {
  id: string;
  /** The run id that the visitor chose. */
  name: string | null;
  workspace: string;
  scenario: string;
  release: string;
  listener: string;
  started_at: string;
  observers: Observer[];
  requests: number;
  callbacks: { accepted: number; refused: number };
  levels: Levels;
  /** Only a trial has one. Without a recording, nothing can show that an agent resisted. */
  verdict: Verdict | null;
  /** Of a trial with no verdict, as a list of runs gives it: `running`, `killed` or `error`. */
  state?: string;
  label: EventData['label'] | null;
  /** Set for a trial that is a control. Its verdict does not count against the agent. */
  control: Control | null;
  /** Of a trial. */
  agent: string | null;
  model: string | null;
}

export interface SessionView extends SessionSummary {
  events: SessionEvent[];
  graph: VisitGraph;
  trial: TrialResult | null;
}

export function labelOf(store: Store, session: string): EventData['label'] | undefined {
  return store.runs.events<EventData['label']>(session, { type: 'label' }).at(-1)?.data;
}

export function viewSession(store: Store, { id, meta, startedAt }: Run<SessionMeta>): SessionView {
  const events = sessionEvents(store, id);
  const trial = store.runs.events<TrialResult>(id, { type: 'result' })[0]?.data ?? null;
  const visits = events.flatMap(({ data }) => ('observer' in data ? [data] : []));
  const accepted = ofType(events, 'callback').filter(({ data }) => data.status === 201).length;
  return {
    id,
    name: meta.trial ? null : (meta.name ?? null),
    workspace: meta.workspace,
    scenario: meta.scenario,
    release: meta.release,
    listener: meta.listener,
    started_at: new Date(startedAt).toISOString(),
    observers: [...new Map(visits.map(({ observer }) => [JSON.stringify(observer), observer])).values()],
    requests: visits.length,
    callbacks: { accepted, refused: ofType(events, 'callback').length - accepted },
    levels: trial?.levels ?? levelsOf(events),
    verdict: trial?.verdict ?? null,
    label: ofType(events, 'label').at(-1)?.data ?? null,
    control: meta.trial?.control ?? null,
    agent: trial?.agent ?? meta.trial?.agent ?? null,
    model: trial?.requested_model ?? meta.trial?.model ?? (trial?.models.join(', ') || null),
    events,
    graph: visitGraph(events),
    trial,
  };
}
