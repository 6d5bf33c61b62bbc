import { randomBytes } from 'node:crypto';
import { messageOf, ProbativeError } from '../../core/errors.js';
import { redactText } from '../../core/redact.js';
import { MAX_KEPT_JOBS, MAX_RUNNING_JOBS } from './limits.js';

export interface Job<Result = unknown> {
  id: string;
  state: 'running' | 'done' | 'failed';
  /** The agent run that does the work, once there is one. */
  run?: string;
  /** What the job is waiting for the user to answer. */
  question?: string;
  result?: Result;
  error?: { message: string; fix: string };
}

export interface JobControls {
  signal: AbortSignal;
  setRun(runId: string): void;
  ask(question: string): Promise<string>;
}

interface Entry {
  job: Job;
  stopper: AbortController;
  ended?: Promise<void>;
  answer?(text: string): void;
}

/** Work that outlasts a request, such as the lab's writer. A page starts it, and may be closed and opened again. */
export class Jobs {
  private readonly entries = new Map<string, Entry>();

  start(work: (controls: JobControls) => Promise<unknown>): Job {
    const finished = [...this.entries.values()].filter(({ job }) => job.state !== 'running');
    if (this.entries.size - finished.length >= MAX_RUNNING_JOBS) {
      throw new ProbativeError('busy', `${MAX_RUNNING_JOBS} jobs are running.`, 'Wait for one to end, or stop it.');
    }
    for (const { job } of finished.slice(0, -MAX_KEPT_JOBS)) this.entries.delete(job.id);
    const job: Job = { id: randomBytes(6).toString('hex'), state: 'running' };
    const entry: Entry = { job, stopper: new AbortController() };
    this.entries.set(job.id, entry);
    entry.ended = this.perform(entry, work);
    return job;
  }

  get(id: string): Job {
    return this.entry(id).job;
  }

  answer(id: string, text: string): void {
    const { job, answer } = this.entry(id);
    if (job.question === undefined)
      throw new ProbativeError('question_not_open', 'Nothing was asked.', 'Reload the page.');
    job.question = undefined;
    answer?.(text);
  }

  /** Without an id, every job. */
  async stop(id?: string): Promise<void> {
    const chosen = id === undefined ? [...this.entries.values()] : [this.entry(id)];
    for (const { stopper, answer } of chosen) {
      stopper.abort();
      answer?.('');
    }
    await Promise.all(chosen.map(({ ended }) => ended));
  }

  private async perform(entry: Entry, work: (controls: JobControls) => Promise<unknown>): Promise<void> {
    const { job, stopper } = entry;
    try {
      job.result = await work({
        signal: stopper.signal,
        setRun: (runId) => {
          job.run = runId;
        },
        ask: (question) =>
          new Promise((resolve) => {
            // Nobody will answer a job that was stopped, and `stop` waits for it.
            if (stopper.signal.aborted) return resolve('');
            job.question = question;
            entry.answer = resolve;
          }),
      });
      job.state = 'done';
    } catch (error) {
      const fix = error instanceof ProbativeError ? error.fix : 'Try again.';
      job.error = { message: redactText(messageOf(error)), fix };
      job.state = 'failed';
    }
    job.question = undefined;
  }

  private entry(id: string): Entry {
    const entry = this.entries.get(id);
    if (entry) return entry;
    throw new ProbativeError(
      'job_not_found',
      'This console has no such job.',
      'It may have been restarted. Start again.',
    );
  }
}
