import { addSpend, NO_SPEND, type Spend } from '../../core/usage.js';
import type { Store } from '../../store/store.js';
import type { Item } from '../context/items.js';
import type { KeptClaim } from '../context/summary.js';
import { MAX_CYCLE_STEPS } from '../limits.js';
import type { AgentEvent, EventData, Outcome, Plan, Problem, Question, Result } from './events.js';

/** The plan in hand, from when it is made until it is evaluated. */
export interface OpenPlan extends Plan {
  /** By call: the event of its latest start, and the handle of its result. */
  started: Map<string, number>;
  finished: Map<string, string>;
  questions: (Question & { id: number; allow?: boolean })[];
}

export interface State {
  seq: number;
  start?: EventData['start'];
  tools?: EventData['tools'];
  /** The node to run next. Absent once an end node has run. */
  next?: string;
  items: Item[];
  /** Version N is entry N - 1. `admitted` of them are in the context. */
  requirements: string[];
  admitted: number;
  plan?: OpenPlan;
  /** By handle, such as `e12`. */
  results: Map<string, Result>;
  callIds: Set<string>;
  fingerprints: Set<string>;
  trail: { signature: string; isNew: boolean }[];
  claims: KeptClaim[];
  problem?: Problem;
  recoveries: number;
  /** The model has been told that it is going round in circles, and has found nothing new since. */
  warned: boolean;
  /** Set when the provider refused a prompt as too long. */
  contextTokens?: number;
  outcome?: Outcome;
  steps: number;
  toolCalls: number;
  spend: Spend;
  /** Our own count for requests whose usage the provider did not report. It feeds the brakes, and no report. */
  estimatedTokens: number;
  lastRequest?: Spend;
  activeMs: number;
}

export function emptyState(): State {
  return {
    seq: 0,
    items: [],
    requirements: [],
    admitted: 0,
    results: new Map(),
    callIds: new Set(),
    fingerprints: new Set(),
    trail: [],
    claims: [],
    recoveries: 0,
    warned: false,
    steps: 0,
    toolCalls: 0,
    spend: NO_SPEND,
    estimatedTokens: 0,
    activeMs: 0,
  };
}

/** A run's state after its first `events` events, or now. */
export function readState(store: Store, runId: string, events?: number): State {
  const state = emptyState();
  for (const event of store.runs.events(runId, { limit: events })) apply(state, event as AgentEvent);
  return state;
}

export function isSuperseded(state: State): boolean {
  return state.plan !== undefined && state.plan.requirement !== state.requirements.length;
}

/** The spend of a run whose process died. A request is recorded when it ends, and only these nodes send any. */
export function spendAfterKill({ spend, next }: State): Spend {
  return next === 'plan' || next === 'evaluate' ? { ...spend, unrecorded: true } : spend;
}

export function apply(state: State, event: AgentEvent): void {
  state.seq = event.seq;
  switch (event.type) {
    case 'start':
      // Whoever resumes a run that had stopped gives it a fresh chance. A kill does not.
      if (state.next === undefined) Object.assign(state, { outcome: undefined, recoveries: 0, warned: false });
      else state.spend = spendAfterKill(state);
      state.start = event.data;
      state.next = event.data.from;
      break;
    case 'tools':
      state.tools = event.data;
      break;
    case 'requirement':
      state.requirements.push(event.data.text);
      break;
    case 'item':
      state.items.push(event.data);
      if (event.data.kind === 'requirement') {
        Object.assign(state, {
          admitted: event.data.version,
          trail: [],
          fingerprints: new Set(),
          recoveries: 0,
          warned: false,
        });
      }
      break;
    case 'request':
      state.spend = addSpend(state.spend, event.data.spend);
      state.estimatedTokens += event.data.spend.unreported * event.data.estimate;
      if (event.data.purpose === 'plan' && !event.data.failure) state.lastRequest = event.data.spend;
      break;
    case 'plan':
      state.steps++;
      state.plan = { ...event.data, started: new Map(), finished: new Map(), questions: [] };
      for (const { id } of event.data.calls) state.callIds.add(id);
      break;
    case 'question':
      state.plan?.questions.push({ ...event.data, id: event.seq });
      break;
    case 'answer': {
      const { question: id, digest, allow } = event.data;
      const question = state.plan?.questions.find((asked) => asked.id === id && asked.digest === digest);
      if (question) question.allow ??= allow;
      break;
    }
    case 'call':
      if (!state.plan?.started.has(event.data.call)) state.toolCalls++;
      state.plan?.started.set(event.data.call, event.seq);
      break;
    case 'result':
      state.results.set(`e${event.seq}`, event.data);
      state.plan?.finished.set(event.data.call, `e${event.seq}`);
      break;
    case 'evaluation':
      applyEvaluation(state, event.data);
      break;
    case 'problem':
      state.problem = event.data;
      break;
    case 'recovery':
      state.recoveries++;
      state.warned ||= event.data.problem.kind === 'repeat' || event.data.problem.kind === 'cycle';
      state.contextTokens = event.data.contextTokens ?? state.contextTokens;
      break;
    case 'compaction': {
      const { items } = state;
      const head = event.data.head.flatMap((entry) => (typeof entry === 'number' ? (items[entry] ?? []) : entry));
      state.items = [...head, ...items.slice(event.data.replaced)];
      state.claims = event.data.kept;
      state.lastRequest = undefined;
      break;
    }
    case 'outcome':
      state.outcome = event.data;
      break;
    case 'step':
      state.next = event.data.next;
      state.activeMs = event.data.activeMs;
      break;
  }
}

function applyEvaluation(state: State, { signature, evidence, problem }: EventData['evaluation']): void {
  state.plan = undefined;
  state.problem = problem;
  for (const { fingerprint } of evidence) state.fingerprints.add(fingerprint);
  if (evidence.length === 0) return;
  const isNew = evidence.some((entry) => entry.isNew);
  state.trail = [...state.trail.slice(-3 * MAX_CYCLE_STEPS), { signature, isNew }];
  if (isNew && !problem) Object.assign(state, { recoveries: 0, warned: false });
}
