import type { Store } from '../../store/store.js';
import { type Analysis, analyse, buildReport, describeRequest } from '../../tap/report/build.js';
import type { RequestDetail, TapReport } from '../../tap/report/schema.js';
import { recordingOfRun } from '../tap-report.js';

interface Reading {
  runId: string;
  lastEvent: number;
  endedAt?: number;
  analysis: Analysis;
  report?: TapReport;
}

/** Keeps the analysis of the recording in view until that recording grows, since making it is most of the work. */
export class TrafficReader {
  private last: Reading | undefined;

  constructor(private readonly store: Store) {}

  report(runId: string): TapReport {
    const reading = this.read(runId);
    reading.report ??= buildReport(reading.analysis);
    return reading.report;
  }

  request(runId: string, number: number): RequestDetail {
    return describeRequest(this.read(runId).analysis, number);
  }

  private read(runId: string): Reading {
    const { endedAt } = this.store.runs.require(runId);
    const known = this.last?.runId === runId ? this.last : undefined;
    const lastEvent = this.store.runs.lastEvent(runId)?.seq ?? 0;
    if (known?.lastEvent === lastEvent && known.endedAt === endedAt) return known;
    this.last = { runId, lastEvent, endedAt, analysis: analyse(recordingOfRun(this.store, runId)) };
    return this.last;
  }
}
