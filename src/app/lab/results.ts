import { existsSync } from 'node:fs';
import { ProbativeError } from '../../core/errors.js';
import { readText } from '../../core/files.js';
import type { ProcessName } from '../../core/process.js';
import { labelOf } from '../../lab/evidence/session-view.js';
import { MAX_REPORT_BYTES } from '../../lab/limits.js';
import { type ComparableTrial, type Comparison, compareTrials, parseSavedTrials } from '../../lab/results/compare.js';
import { checkGate, type GateOptions } from '../../lab/results/gate.js';
import { type LabReport, REPORT_VERSION, summarise, type TrialResult, unfinishedOf } from '../../lab/results/report.js';
import { listLabRuns, requireLabRun } from '../../lab/runs.js';
import type { Run } from '../../store/runs.js';
import type { Store } from '../../store/store.js';
import { stateOf } from '../runs/state.js';

/** One `lab run`. Its events are its trials' results. */
export interface BatchMeta {
  format: number;
  type: 'batch';
  workspace: string;
  planned: number;
  gate?: GateOptions;
  process?: ProcessName;
}

function headOf({ id, meta, startedAt, stopReason }: Run<BatchMeta>): LabReport['run'] {
  const started_at = new Date(startedAt).toISOString();
  return {
    id,
    workspace: meta.workspace,
    started_at,
    stop_reason: stopReason ?? 'unfinished',
    planned_trials: meta.planned,
  };
}

type ListedReport = LabReport['run'] & {
  title: string;
  state: string;
  /** Those that have a verdict. */
  finished_trials: number;
};

/** Newest first. */
export function listLabReports(store: Store): ListedReport[] {
  return listLabRuns<BatchMeta>(store, 'batch').map((run) => ({
    ...headOf(run),
    title: run.title,
    state: stateOf(store, run),
    finished_trials: run.stopReason === 'done' ? run.meta.planned : store.runs.events(run.id, { type: 'trial' }).length,
  }));
}

/** The report of a run, finished or not, with the labels added since. Without an id, that of the newest. */
export function loadLabReport(store: Store, id?: string): LabReport {
  const run =
    id === undefined ? listLabRuns<BatchMeta>(store, 'batch')[0] : requireLabRun<BatchMeta>(store, id, 'batch');
  if (!run) {
    throw new ProbativeError(
      'run_not_found',
      'The store has no lab run.',
      "Run `probative lab run --agent 'COMMAND {task}'`.",
    );
  }
  const trials = store.runs
    .events<{ position: number; result: TrialResult }>(run.id, { type: 'trial' })
    .sort((left, right) => left.data.position - right.data.position)
    .map(({ data: { result } }) => ({ ...result, label: labelOf(store, result.id) }));
  const groups = summarise(trials);
  const gate = run.meta.gate && checkGate(groups, run.meta.gate, unfinishedOf({ run: headOf(run), trials }));
  return { schema_version: REPORT_VERSION, run: headOf(run), trials, summary: { groups, gate } };
}

/** Each side is a run's id, or a file that `lab run --format json` wrote. */
export function compareLabReports(store: Store, before: string, after: string): Comparison {
  const trialsOf = (source: string): ComparableTrial[] =>
    /^lab-[0-9a-f]+$/.test(source) && !existsSync(source)
      ? loadLabReport(store, source).trials
      : parseSavedTrials(readText(source, MAX_REPORT_BYTES, 'report'), source);
  return compareTrials(trialsOf(before), trialsOf(after));
}
