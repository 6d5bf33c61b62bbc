import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { Model } from '../agent/model/model.js';
import { loadPriceOverrides, loadPriceTables, mergedPrices, type PriceOverrides } from '../agent/model/prices.js';
import { ProbativeError } from '../core/errors.js';
import type { Store } from '../store/store.js';
import { readAgentRun } from '../tap/import/agent-run.js';
import { readTrafficFile } from '../tap/import/file.js';
import { recordingOf } from '../tap/import/imported.js';
import type { JudgeBudget } from '../tap/judge/judge.js';
import type { Gap, Recording } from '../tap/model.js';
import { newRunHeader } from '../tap/record/format.js';
import { adoptGapNotes } from '../tap/record/gap-notes.js';
import { loadRecording } from '../tap/record/load.js';
import { Scrubber } from '../tap/record/scrub.js';
import { RecordingWriter } from '../tap/record/writer.js';
import { analyse, buildReport, describeRequest } from '../tap/report/build.js';
import type { RequestDetail, TapReport } from '../tap/report/schema.js';

export type { RequestDetail, TapReport };

/** The traffic of a run. Without an id, that of the latest recording. */
export function recordingOfRun(store: Store, runId?: string): Recording {
  adoptGapNotes(store);
  const id = runId ?? store.runs.list({ kind: 'tap', limit: 1 })[0]?.id;
  if (id === undefined) {
    const fix = 'Make one with `probative tap -- COMMAND`, or name a HAR file or a log.';
    throw new ProbativeError('run_not_found', 'The store has no recording yet.', fix);
  }
  const run = store.runs.require(id);
  if (run.kind === 'tap') return loadRecording(store, id);
  if (run.kind === 'agent') return recordingOf(run, readAgentRun(store, id), new Scrubber());
  const message = `${id} is a run of kind ${run.kind}, which holds no traffic of its own.`;
  throw new ProbativeError('run_not_found', message, 'Name a tap or agent run. See `probative runs`.');
}

/** The user's own prices, under those of the folder in which a run was recorded, under those of the working folder. */
export function pricesFor(store: Store, runId: string): PriceOverrides {
  const { folder } = store.runs.require(runId).meta;
  const own = loadPriceOverrides(typeof folder === 'string' ? folder : undefined);
  return mergedPrices({ own, folder: loadPriceTables().folder });
}

/** The traffic of a file, which is not stored. */
export function recordingOfFile(path: string): Recording {
  const scrubber = new Scrubber();
  const imported = readTrafficFile(path, scrubber);
  const startedAt = imported.traffic[0]?.startedAt ?? 0;
  return recordingOf({ id: 'file', title: basename(path), startedAt }, imported, scrubber);
}

/** Whether what a user typed names a file and not a run. */
export function namesFile(source: string): boolean {
  return existsSync(source) || /[./\\]/.test(source);
}

/** Stores a HAR file, a log or an export as a recording. */
export function importTraffic(store: Store, path: string): { run: string; requests: number; gaps: Gap[] } {
  const scrubber = new Scrubber();
  const { traffic, gaps } = readTrafficFile(path, scrubber);
  const header = newRunHeader(basename(path), { imported: true });
  const writer = new RecordingWriter(header, scrubber);
  store.transaction(() => {
    for (const item of traffic) {
      writer.add(item);
      writer.write(store);
    }
    for (const gap of gaps) writer.addGap(gap);
    writer.write(store, 'imported');
  });
  return { run: header.id, requests: traffic.length, gaps };
}

export function reportOn(recording: Recording, prices?: PriceOverrides): TapReport {
  return buildReport(analyse(recording, prices));
}

/** The report, with a model's findings added where their quotes are in the recording. */
export async function judgedReportOn(
  recording: Recording,
  model: Model,
  budget?: JudgeBudget,
  prices?: PriceOverrides,
): Promise<TapReport> {
  const { judge, withJudged } = await import('../tap/judge/judge.js');
  const analysis = analyse(recording, prices);
  const { diagnoses, outcome } = await judge(model, analysis.subjects, budget);
  const unjudged = outcome.incomplete ? [`Meaning was not checked in all of the recording: ${outcome.incomplete}`] : [];
  return { ...buildReport(analysis, (found) => withJudged(found, diagnoses)), not_checked: unjudged, judge: outcome };
}

/** One request's blocks, and its difference from the one before. */
export function requestOf(recording: Recording, number: number, prices?: PriceOverrides): RequestDetail {
  return describeRequest(analyse(recording, prices), number);
}
