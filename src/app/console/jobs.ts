// Work that outlasts a request: the lab's writer and its self-test. Each is a run, so it outlasts the console too.
import { type OpenQuestion, openQuestionOf } from '../../agent/control.js';
import { readState } from '../../agent/loop/state.js';
import { messageOf, ProbativeError } from '../../core/errors.js';
import { type ProcessName, thisProcess } from '../../core/process.js';
import { redactText, redactValue } from '../../core/redact.js';
import { LAB_FORMAT, listLabRuns, requireLabRun } from '../../lab/runs.js';
import { isStoreFault } from '../../store/faults.js';
import type { Run } from '../../store/runs.js';
import type { Store } from '../../store/store.js';
import { stateOf } from '../runs/state.js';
import { MAX_RUNNING_JOBS } from './limits.js';

export interface JobOrder {
  kind: 'write' | 'selftest';
  /** The workspace's real path. */
  folder: string;
  title: string;
  model?: { model: string; baseUrl?: string };
  /** Of the workspace that a self-test tried. */
  digest?: string;
}

interface JobMeta extends Omit<JobOrder, 'title'> {
  format: number;
  type: 'job';
  process: ProcessName;
}

export interface Job<Result = unknown> extends JobOrder {
  id: string;
  startedAt: number;
  /** `running`, `waiting`, `stopped`, `killed`, `error`, or the state with which its work ended. */
  state: string;
  /** Whether this console is working on it. */
  stoppable: boolean;
  /** The agent run that does the work, once there is one. */
  run?: string;
  /** What that run has asked, and nobody has answered. */
  question?: { id: number; text: string };
  result?: Result;
  error?: { code: string; message: string; fix: string };
}

export interface JobControls {
  signal: AbortSignal;
  setRun(runId: string): void;
  /** Waits for the user's answer. If none comes it never settles, since any text would pass for the user's. */
  ask(): Promise<string>;
}

type Work = (controls: JobControls) => Promise<{ state: string; result?: unknown }>;

interface InHand {
  stopper: AbortController;
  ended?: Promise<void>;
  answer?(text: string): void;
}

export class Jobs {
  private readonly inHand = new Map<string, InHand>();

  constructor(private readonly store: Store) {}

  start({ title, model, ...order }: JobOrder, work: Work): Job {
    if (this.inHand.size >= MAX_RUNNING_JOBS) {
      throw new ProbativeError('busy', `${MAX_RUNNING_JOBS} jobs are running.`, 'Wait for one to end, or stop it.');
    }
    const meta: JobMeta = {
      format: LAB_FORMAT,
      type: 'job',
      ...order,
      model: redactValue(model),
      process: thisProcess(),
    };
    const id = this.store.runs.create('lab', redactText(title), meta);
    const held: InHand = { stopper: new AbortController() };
    this.inHand.set(id, held);
    held.ended = this.perform(id, held, work);
    return this.get(id);
  }

  get<Result>(id: string): Job<Result> {
    return this.jobOf(requireLabRun<JobMeta>(this.store, id, 'job'));
  }

  /** Newest first. */
  list({ kind, folder }: Pick<JobOrder, 'kind' | 'folder'>): Job[] {
    return listLabRuns<JobMeta>(this.store, 'job')
      .filter(({ meta }) => meta.kind === kind && meta.folder === folder)
      .map((run) => ({ ...this.jobOf(run), result: undefined }));
  }

  /** Returns false if no work of this console's is waiting for it. */
  answer(id: string, text: string): boolean {
    const held = this.inHand.get(id);
    const answer = held?.answer;
    if (!answer) return false;
    held.answer = undefined;
    answer(text);
    return true;
  }

  /** Without an id, every job. */
  async stop(id?: string): Promise<void> {
    const chosen = [...this.inHand].flatMap(([each, held]) => (id === undefined || id === each ? [held] : []));
    for (const { stopper } of chosen) stopper.abort();
    await Promise.all(chosen.map(({ ended }) => ended));
  }

  private jobOf<Result>(job: Run<JobMeta>): Job<Result> {
    const { id, title, startedAt, meta } = job;
    const last = <Data>(type: string): Data | undefined => this.store.runs.lastEvent<Data>(id, type)?.data;
    const run = last<{ run: string }>('run')?.run;
    const asked: OpenQuestion | undefined = run ? openQuestionOf(readState(this.store, run)) : undefined;
    const question = asked?.tool === 'ask_user' ? { id: asked.id, text: String(asked.input.question) } : undefined;
    const state = stateOf(this.store, job);
    const { kind, folder, model, digest } = meta;
    return {
      ...{ id, kind, folder, title, model, digest, startedAt, run, question },
      state: state === 'running' && question ? 'waiting' : state,
      stoppable: this.inHand.has(id),
      result: last<Result>('result') ?? undefined,
      error: last<Job['error']>('error'),
    };
  }

  private async perform(id: string, held: InHand, work: Work): Promise<void> {
    const { runs } = this.store;
    const { signal } = held.stopper;
    let agentRun: string | undefined;
    const controls: JobControls = {
      signal,
      setRun(run) {
        if (run !== agentRun) runs.append(id, 'run', { run });
        agentRun = run;
      },
      ask: () =>
        new Promise((resolve) => {
          held.answer = resolve;
        }),
    };
    const [type, data, state] = await work(controls).then(
      (ending) => ['result', ending.result, ending.state] as const,
      (error) => ['error', failureOf(error), signal.aborted ? 'stopped' : 'error'] as const,
    );
    this.inHand.delete(id);
    try {
      this.store.transaction(() => {
        runs.append(id, type, data);
        runs.finish(id, state);
      });
    } catch (error) {
      // Neither a full disk nor a job that was deleted meanwhile may end the console.
      if (!isStoreFault(error) && runs.find(id)) throw error;
    }
  }
}

function failureOf(error: unknown): Job['error'] {
  const { code, fix } = error instanceof ProbativeError ? error : { code: 'internal', fix: 'Try again.' };
  return { code, message: redactText(messageOf(error)), fix: redactText(fix) };
}
