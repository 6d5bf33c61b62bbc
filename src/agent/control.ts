// Steering a run through the store. These work from any process, and load no model client.

import { hostname } from 'node:os';
import { ProbativeError } from '../core/errors.js';
import { hasRunSince, type ProcessName } from '../core/process.js';
import { redactText } from '../core/redact.js';
import type { Store } from '../store/store.js';
import { MAX_REQUIREMENT_CHARACTERS } from './limits.js';
import type { EventData, Question } from './loop/events.js';
import { isSuperseded, readState, type State } from './loop/state.js';

export type OpenQuestion = Question & { id: number };

/** The runs that this process is working on. Its own id in a log proves nothing, since a run may have thrown. */
export const runsInHand = new Set<string>();

/** What the `start` event of any run that can be resumed holds. */
export interface Start {
  format: number;
  process: ProcessName;
}

export { thisProcess } from '../core/process.js';

/** Refuses a run whose format is newer than `knownFormat`. */
export function lastStartOf<Own extends Start>(store: Store, runId: string, knownFormat: number): Own | undefined {
  const start = store.runs.events<Own>(runId, { type: 'start' }).at(-1)?.data;
  if (start && start.format > knownFormat) {
    throw new ProbativeError('run_too_new', `${runId} was made by a newer version of Probative.`, 'Upgrade Probative.');
  }
  return start;
}

export function stillRunning(runId: string): ProbativeError {
  return new ProbativeError('run_is_live', `${runId} is still running.`, 'Wait for it to end, or interrupt it.');
}

/** The command that began a run, repeated with --resume, must not undo a requirement that was changed since. */
export function isNewRequirement(requirements: readonly string[], text: string): boolean {
  return ![requirements[0], requirements.at(-1)].includes(redactText(text));
}

/** Supersedes the run's requirement. A plan made under the old one takes no further step. Returns the new version. */
export function changeRequirement(store: Store, runId: string, text: string): number {
  store.runs.require(runId, 'agent');
  checkRequirement(text);
  return store.transaction(() => {
    store.runs.append(runId, 'requirement', { text: redactText(text) } satisfies EventData['requirement']);
    return store.runs.events(runId, { type: 'requirement' }).length;
  });
}

export function checkRequirement(text: string): void {
  if (text.trim() === '') throw new ProbativeError('empty_task', 'The task is empty.', 'Say what the agent is to do.');
  if (text.length > MAX_REQUIREMENT_CHARACTERS) {
    const message = `The task has ${text.length} characters; the limit is ${MAX_REQUIREMENT_CHARACTERS}.`;
    throw new ProbativeError('too_large', message, 'Put the material in a file, and name the file in the task.');
  }
}

/** The question that the run is waiting on, if any. */
export function openQuestionOf(state: State): OpenQuestion | undefined {
  const question = state.plan?.questions.at(-1);
  const open = question && question.allow === undefined && !state.plan?.finished.has(question.call);
  return open && !isSuperseded(state) ? question : undefined;
}

/** Answers the question with this id, and so for exactly the arguments that it showed. */
export function answerQuestion(store: Store, runId: string, questionId: number, allow: boolean): void {
  store.runs.require(runId, 'agent');
  store.transaction(() => {
    const open = openQuestionOf(readState(store, runId));
    if (open?.id !== questionId) {
      const fix = open ? `Its open question is ${open.id}, about ${open.tool}.` : 'It has no open question.';
      throw new ProbativeError('question_not_open', `${runId} is not waiting on question ${questionId}.`, fix);
    }
    store.runs.append(runId, 'answer', {
      question: questionId,
      digest: open.digest,
      allow,
    } satisfies EventData['answer']);
  });
}

/** Whether a process on this machine is still working on the run. A run that is neither live nor ended was killed. */
export function isLive(store: Store, runId: string): boolean {
  const start = store.runs.events<Start>(runId, { type: 'start' }).at(-1);
  if (!start || start.data.process.host !== hostname() || store.runs.find(runId)?.endedAt !== undefined) return false;
  const { pid } = start.data.process;
  if (pid === process.pid) return runsInHand.has(runId);
  return hasRunSince(pid, start.at);
}
