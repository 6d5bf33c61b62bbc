import type { AgentEvent, Outcome } from '../../src/agent/loop/events';
import type { AgentRunView } from '../../src/app/agent/view';
import { json } from '../format.js';

/** One model turn, and all that followed from it. */
export interface Step {
  number: number;
  events: AgentEvent[];
}

const asksForPlan = (event: AgentEvent): boolean => event.type === 'request' && event.data.purpose === 'plan';

/** A step ends where the graph leads back to its start or to an end, and where a resumed run plans anew. */
export function stepsOf(events: readonly AgentEvent[]): Step[] {
  const steps: Step[] = [];
  let start: string | undefined;
  let isOpen = false;
  /** What has no request of its own, such as a brake or the rest of a plan, belongs to the step before. */
  const joinWithPrevious = (): void => {
    const [previous, last] = steps.slice(-2);
    if (previous && last && !last.events.some(asksForPlan)) previous.events.push(...(steps.pop()?.events ?? []));
  };
  for (const event of events) {
    if (event.type === 'start') start = event.data.graph.start;
    const plansAnew = event.type === 'start' && event.data.from === start && steps.at(-1)?.events.some(asksForPlan);
    if ((!isOpen || plansAnew) && !hasFailed(steps.at(-1))) steps.push({ number: steps.length + 1, events: [] });
    steps.at(-1)?.events.push(event);
    if (event.type === 'outcome' || (event.type === 'start' && event.data.from !== start)) joinWithPrevious();
    isOpen = event.type !== 'step' || (event.data.next !== start && event.data.next !== undefined);
  }
  joinWithPrevious();
  return steps;
}

/** The run does not count a step whose request failed, so the next attempt has its number. */
function hasFailed(step?: Step): boolean {
  const events = step?.events ?? [];
  return (
    events.every(({ type }) => type !== 'plan') &&
    events.some((event) => event.type === 'request' && asksForPlan(event) && event.data.failure)
  );
}

/** `handle` is as evidence and memories cite it: `e12`. */
export function stepWithResult(steps: Step[], handle?: string): Step | undefined {
  return handle ? steps.find(({ events }) => events.some(({ seq }) => `e${seq}` === handle)) : undefined;
}

function callText({ name, input }: { name: string; input: Record<string, unknown> }): string {
  const isWrapped = name === 'call_tool' && typeof input.name === 'string';
  return isWrapped ? `${input.name} ${json(input.arguments ?? {}, 0)}` : `${name} ${json(input, 0)}`;
}

export function summaryOf({ events }: Step): string {
  const plan = events.findLast((event) => event.type === 'plan')?.data;
  if (!plan) return 'no plan';
  return plan.calls.map(callText).join(', ') || plan.text;
}

/** The calls of a step that the user denied. */
export function deniedIn({ events }: Step): Set<string> {
  const calls = new Map(events.flatMap(({ type, data, seq }) => (type === 'question' ? [[seq, data.call]] : [])));
  return new Set(
    events.flatMap(({ type, data }) => (type === 'answer' && !data.allow && calls.get(data.question)) || []),
  );
}

/** Denying a second try does not undo a first that was cut off. */
export function statusOf({ call, status }: { call: string; status: string }, denied: Set<string>): string {
  if (status === 'unknown') return 'may_have_run';
  return denied.has(call) ? 'denied_by_you' : status;
}

export function isOnlyDenied(step: Step): boolean {
  const denied = deniedIn(step);
  return denied.size > 0 && step.events.every(({ type, data }) => type !== 'result' || denied.has(data.call));
}

/** Older runs counted a denied call among those that did not succeed. To its user, that is no failure. */
export function detailOf({ reason, detail }: Outcome, last?: Step): string {
  const wasDenied = reason === 'recovery_exhausted' && last && isOnlyDenied(last);
  return wasDenied ? 'You denied its last calls, and it has no recoveries left with which to plan again.' : detail;
}

/** A request that the user or a budget ended has not failed. */
export const failureWord = ({ kind }: { kind: string }): string => (kind === 'aborted' ? 'stopped' : 'failed');

type Progress = Pick<AgentRunView, 'status' | 'question' | 'owner'>;

/** How the step's calls and requests ended, or where they stand, each word once. */
export function endingsOf(step: Step, progress: Progress): string[] {
  const denied = deniedIn(step);
  const hasPlan = step.events.some(({ type }) => type === 'plan');
  const ended = new Set(step.events.flatMap(({ type, data }) => (type === 'result' ? data.call : [])));
  const endings = step.events.flatMap(({ type, data }): string | string[] => {
    if (type === 'result') return statusOf(data, denied);
    if ((type === 'question' || type === 'call') && !ended.has(data.call)) return standingOf(data.call, step, progress);
    if (type === 'request' && data.failure && !hasPlan) return failureWord(data.failure);
    // The results of failed calls have said so already.
    if (type === 'evaluation' && data.problem && data.problem.kind !== 'failed') return data.problem.kind;
    return type === 'problem' ? data.kind : [];
  });
  return [...new Set(endings)];
}

/** Of a call with no result. A run that was stopped or killed records one only when it is resumed. */
function standingOf(call: string, step: Step, { status, question, owner }: Progress): string[] {
  const { events } = step;
  const waits = events.some(
    (event) => event.type === 'question' && event.seq === question?.id && event.data.call === call,
  );
  // A stopped writer takes an answer only while its change is pending, which its run does not record.
  const isOver = owner?.kind === 'writer' && status !== 'running';
  const waiting = waits ? [isOver ? 'unanswered' : 'waiting'] : [];
  const began = events.filter((event) => event.type === 'call').findLast(({ data }) => data.call === call);
  if (!began) return deniedIn(step).has(call) ? ['denied_by_you'] : waits ? waiting : ['not_run'];
  const wasResumed = events.some(({ type, seq }) => type === 'start' && seq > began.seq);
  if (status === 'running' && !wasResumed) return ['running'];
  return [began.data.sideEffects ? 'may_have_run' : 'cut_off', ...waiting];
}
