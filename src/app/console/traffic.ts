// A recording as the console shows it: the terminal's report, with the terminal's own words for each claim.
import { describeGaps } from '../../core/usage.js';
import type { Store } from '../../store/store.js';
import { TITLES } from '../../tap/diagnose/diagnose.js';
import { type Analysis, analyse, buildReport, describeRequest } from '../../tap/report/build.js';
import type {
  CallRow,
  ConversationRow,
  RequestDetail,
  RequestRow,
  TapReport,
  Totals,
} from '../../tap/report/schema.js';
import {
  confidenceText,
  conversationText,
  costText,
  gapsOf,
  outcomeText,
  rangesText,
  requestCostText,
  resultText,
  troubleText,
} from '../../tap/report/wording.js';
import { stateOf } from '../runs/state.js';
import { pricesFor, recordingOfRun } from '../tap-report.js';

/** `failed` counts the model requests that got no whole reply. */
export type WordedTotals = Totals & { cost_text: string; gaps_text?: string; failed: number };
export type WordedRequest = RequestRow & { cost_text: string; outcome_text: string; trouble?: string };

export interface TrafficView extends TapReport {
  state: string;
  totals: WordedTotals;
  conversations: (ConversationRow & { kind_text: string; totals: WordedTotals })[];
  requests: WordedRequest[];
  tool_calls: (CallRow & { result_text: string })[];
  diagnoses: (TapReport['diagnoses'][number] & { title: string; confidence_text: string; requests_text: string })[];
}

interface Reading {
  key: string;
  analysis: Analysis;
  view?: Omit<TrafficView, 'state'>;
}

const wordedRequest = (row: RequestRow): WordedRequest => ({
  ...row,
  cost_text: row.billed ? requestCostText(row) : 'no usage',
  outcome_text: outcomeText(row),
  trouble: troubleText(row),
});

function worded(report: TapReport): Omit<TrafficView, 'state'> {
  const requests = report.requests.map(wordedRequest);
  const failures = requests.filter(({ kind, trouble }) => kind === 'model' && trouble);
  const wordedTotals = (totals: Totals, id?: string): WordedTotals => ({
    ...totals,
    cost_text: costText(totals),
    gaps_text: describeGaps(gapsOf(totals)),
    failed: failures.filter(({ conversation }) => id === undefined || conversation === id).length,
  });
  return {
    ...report,
    totals: wordedTotals(report.totals),
    conversations: report.conversations.map((row) => ({
      ...row,
      kind_text: conversationText(row),
      totals: wordedTotals(row.totals, row.id),
    })),
    requests,
    tool_calls: report.tool_calls.map((call) => ({ ...call, result_text: resultText(call) })),
    diagnoses: report.diagnoses.map((found) => ({
      ...found,
      title: TITLES[found.kind],
      confidence_text: confidenceText(found),
      requests_text: rangesText(found.requests),
    })),
  };
}

/** Keeps the analysis of the recording in view until it grows or the prices change, since making it is most of the work. */
export class TrafficReader {
  private last: Reading | undefined;

  constructor(private readonly store: Store) {}

  report(runId: string): TrafficView {
    const reading = this.read(runId);
    reading.view ??= worded(buildReport(reading.analysis));
    return { ...reading.view, state: stateOf(this.store, this.store.runs.require(runId)) };
  }

  request(runId: string, number: number): RequestDetail {
    return describeRequest(this.read(runId).analysis, number);
  }

  private read(runId: string): Reading {
    const state = stateOf(this.store, this.store.runs.require(runId));
    const prices = pricesFor(this.store, runId);
    const key = JSON.stringify([runId, this.store.runs.lastEvent(runId)?.seq, state, prices]);
    if (this.last?.key !== key) this.last = { key, analysis: analyse(recordingOfRun(this.store, runId), prices) };
    return this.last;
  }
}
