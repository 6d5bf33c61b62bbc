// An agent run as it stands in the store, for a console or a report. None of this loads a model client.

import type { Item } from '../../agent/context/items.js';
import { answerQuestion, isLive, type OpenQuestion, openQuestionOf } from '../../agent/control.js';
import type { AgentEvent, EventData, Outcome, Result } from '../../agent/loop/events.js';
import { readState, spendAfterKill } from '../../agent/loop/state.js';
import type { ToolSchema } from '../../agent/model/model.js';
import { ProbativeError } from '../../core/errors.js';
import { parseExactJson } from '../../core/exact-json.js';
import type { Spend } from '../../core/usage.js';
import type { Run } from '../../store/runs.js';
import type { Store } from '../../store/store.js';
import { stateOf } from '../runs/state.js';
import { resumeCommand } from './resume-command.js';

export { answerQuestion, changeRequirement } from '../../agent/control.js';

export interface AgentRunView {
  run: Run;
  /** `killed`: it never ended, and no process is working on it. */
  status: 'running' | 'ended' | 'killed';
  /** As a list of runs gives it. */
  state: string;
  /** Set where the run is part of another command's work. That command resumes it, and takes its user's answers. */
  owner?: { kind: 'writer'; folder?: string } | { kind: 'audit'; run: string };
  /** The command that carries it on. The lab's writer has none. */
  resumeWith?: string;
  /** The model, graph, budget and scope of its latest start. */
  start?: EventData['start'];
  /** The node that is running, or would be next. */
  node?: string;
  /** Oldest first. All but the last are superseded. */
  requirements: string[];
  question?: OpenQuestion;
  outcome?: Outcome;
  used: { steps: number; toolCalls: number; recoveries: number; seconds: number; spend: Spend };
  /** Pass it to `listAgentEvents` as `after` to follow the run. */
  lastEvent: number;
}

export function viewAgentRun(store: Store, runId: string): AgentRunView {
  const run = store.runs.require(runId, 'agent');
  const state = readState(store, runId);
  const { start, next: node, requirements, outcome, steps, toolCalls, recoveries } = state;
  const status = statusOf(store, run);
  const spend = status === 'killed' ? spendAfterKill(state) : state.spend;
  const question = openQuestionOf(state);
  return {
    run,
    status,
    state: stateOf(store, run),
    owner: ownerOf(run),
    resumeWith: commandToResume(run),
    start,
    node,
    requirements,
    question,
    outcome: outcome?.reason === 'awaiting_user' && !question ? undefined : outcome,
    used: { steps, toolCalls, recoveries, seconds: state.activeMs / 1000, spend },
    lastEvent: state.seq,
  };
}

function statusOf(store: Store, { id, endedAt }: Run): AgentRunView['status'] {
  if (endedAt !== undefined) return 'ended';
  return isLive(store, id) ? 'running' : 'killed';
}

function ownerOf({ title, meta: { parent, workspace } }: Run): AgentRunView['owner'] {
  if (typeof parent === 'string') return { kind: 'audit', run: parent };
  if (typeof workspace === 'string') return { kind: 'writer', folder: workspace };
  // A writer's run from before its workspace was recorded.
  return title.startsWith('Lab writer: ') ? { kind: 'writer' } : undefined;
}

function commandToResume(run: Run): string | undefined {
  const owner = ownerOf(run);
  if (!owner) return resumeCommand(run.id, run.stopReason);
  return owner.kind === 'audit' ? `probative audit --resume ${owner.run}` : undefined;
}

/** Approves or denies a call. The lab's writer asks for words, which a yes or a no cannot give. */
export function decideCall(store: Store, runId: string, questionId: number, allow: boolean): void {
  if (ownerOf(store.runs.require(runId, 'agent'))?.kind === 'writer') {
    const fix = 'Answer it where the writer was started: in the terminal, or under Lab, Writer.';
    throw new ProbativeError('needs_words', "The lab's writer asks a question, and not for approval.", fix);
  }
  answerQuestion(store, runId, questionId, allow);
}

export function listAgentEvents(
  store: Store,
  runId: string,
  filter: { after?: number; limit?: number } = {},
): AgentEvent[] {
  store.runs.require(runId, 'agent');
  return store.runs.events(runId, filter) as AgentEvent[];
}

/** The context as it was at an event. At a `request` event whose purpose is `plan`, that is exactly what was sent. */
export function viewContext(
  store: Store,
  runId: string,
  seq: number,
): { items: Item[]; tools: ToolSchema[]; toolTokens: number } {
  store.runs.require(runId, 'agent');
  const { items, tools } = readState(store, runId, seq);
  return {
    items,
    tools: tools ? (parseExactJson(store.blobs.text(tools.blob)) as ToolSchema[]) : [],
    toolTokens: tools?.tokens ?? 0,
  };
}

/** The raw result behind a handle such as `e12`, which evidence and claims cite. */
export function viewResult(store: Store, runId: string, handle: string): Result & { text: string } {
  const seq = Number(/^e?(\d{1,15})$/.exec(handle)?.[1] ?? 0);
  const [event] = seq > 0 ? listAgentEvents(store, runId, { after: seq - 1, limit: 1 }) : [];
  if (event?.type !== 'result') {
    throw new ProbativeError(
      'result_not_found',
      `${runId} has no result ${handle}.`,
      'Use a handle from its evidence.',
    );
  }
  return { ...event.data, text: store.blobs.text(event.data.blob) };
}
