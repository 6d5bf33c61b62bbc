// The writer and the self-test as jobs. The models load only when one starts.
import type { StopReason } from '../../agent/loop/events.js';
import { ProbativeError } from '../../core/errors.js';
import { redactValue } from '../../core/redact.js';
import { outcomeOf, type SelfTestOutcome } from '../../lab/selftest/outcome.js';
import type { SelfTest } from '../../lab/selftest/selftest.js';
import { type ChangeSummary, changeOfRun, placeOf } from '../../lab/writer/changes.js';
import type { WriterResult } from '../../lab/writer/writer.js';
import type { Store } from '../../store/store.js';
import { isWorkspace } from '../lab/workspace.js';
import type { Job, JobOrder, Jobs } from './jobs.js';
import { workspaceDigest } from './lab.js';

export interface SelfTestResult extends SelfTest {
  scenarios: (SelfTest['scenarios'][number] & { outcome: SelfTestOutcome })[];
}

export interface JobView<Result = unknown> extends Job<Result> {
  /** What the writer has changed so far. */
  change?: ChangeSummary;
  /** The workspace is no longer the one that the self-test tried. */
  isOutdated: boolean;
}

interface Writing {
  request: string;
  model: NonNullable<JobOrder['model']>;
  /** A run that was cut off at a question, and the answer with which it carries on. */
  resume?: { run: string; answer: string };
}

const WRITER_STATES: Partial<Record<StopReason, string>> = { interrupted: 'stopped', model_error: 'failed' };

export function listJobs(jobs: Jobs, kind: JobOrder['kind'], folder: string): Job[] {
  return jobs.list({ kind, folder: placeOf(folder) });
}

export function viewJob(store: Store, jobs: Jobs, id: string): JobView {
  const job = jobs.get(id);
  const { run, digest, folder } = job;
  const isOutdated = digest !== undefined && !(isWorkspace(folder) && workspaceDigest(folder) === digest);
  // A writer that has carried on asks its questions as the later job.
  const isLatest = !job.question || jobs.list(job).find((other) => other.run === run)?.id === id;
  return {
    ...job,
    question: isLatest ? job.question : undefined,
    change: run === undefined ? undefined : changeOfRun(store, run),
    isOutdated,
  };
}

export async function startSelfTest(jobs: Jobs, folder: string, model?: JobOrder['model']): Promise<Job> {
  const { selfTestWorkspace } = await import('../lab/selftest.js');
  const title = model ? `Self-test with ${model.model}` : 'Self-test';
  const order = { kind: 'selftest' as const, folder: placeOf(folder), title, model, digest: workspaceDigest(folder) };
  return jobs.start(order, async ({ signal }) => {
    const test = await selfTestWorkspace(folder, { model, signal });
    const outcome = outcomeOf(test.scenarios);
    if (signal.aborted && outcome === 'inconclusive') return { state: 'stopped' };
    const scenarios = test.scenarios.map((scenario) => ({ ...scenario, outcome: outcomeOf([scenario]) }));
    return { state: outcome, result: redactValue({ ...test, scenarios } satisfies SelfTestResult) };
  });
}

export async function startWriter(store: Store, jobs: Jobs, folder: string, writing: Writing): Promise<Job> {
  const { writeWorkspace } = await import('../lab/write.js');
  const { request, model, resume } = writing;
  return jobs.start({ kind: 'write', folder: placeOf(folder), title: request, model }, async (controls) => {
    const given = resume ? [resume.answer] : [];
    const {
      change: _change,
      changes: _changes,
      ...result
    } = await writeWorkspace(store, folder, {
      request,
      model,
      resume: resume?.run,
      signal: controls.signal,
      askUser: async () => given.pop() ?? controls.ask(),
      onEvent: (_event, run) => controls.setRun(run),
    });
    const state = result.finished ? 'finished' : (WRITER_STATES[result.stop_reason] ?? result.stop_reason);
    return { state, result: result satisfies WriterResult };
  });
}

/** Answers exactly the question that was shown. A writer that was cut off at it carries on, as a new job. */
export async function answerWriter(
  store: Store,
  jobs: Jobs,
  id: string,
  { question, text }: { question: number; text: string },
): Promise<Job> {
  const job = viewJob(store, jobs, id);
  const { run, model, folder, title: request } = job;
  if (job.question?.id === question && jobs.answer(id, text)) return job;
  if (job.question?.id !== question || job.stoppable || !run || !model)
    throw new ProbativeError('question_not_open', 'That question is no longer open.', 'Read what the writer asks now.');
  if (job.state === 'waiting')
    throw new ProbativeError('job_elsewhere', 'Another console is running this writer.', 'Answer it there.');
  const { state = 'pending' } = job.change ?? {};
  if (state !== 'pending')
    throw new ProbativeError('wrong_state', `This writer's change is already ${state}.`, 'Ask the writer again.');
  return startWriter(store, jobs, folder, { request, model, resume: { run, answer: text } });
}
