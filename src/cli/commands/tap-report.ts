import { loadPriceOverrides, type PriceOverrides } from '../../agent/model/prices.js';
import { applyRetention } from '../../app/runs/runs.js';
import {
  importTraffic,
  judgedReportOn,
  namesFile,
  pricesFor,
  recordingOfFile,
  recordingOfRun,
  reportOn,
  requestOf,
  type TapReport,
} from '../../app/tap-report.js';
import { EXIT, ProbativeError } from '../../core/errors.js';
import { counted } from '../../core/numbers.js';
import { withStore } from '../../store/store.js';
import type { Recording } from '../../tap/model.js';
import { renderPage } from '../../tap/report/page.js';
import { renderRequestText, renderText } from '../../tap/report/text.js';
import { budgetOf, type ModelFlags } from '../model-options.js';
import { emit, note, toJson } from '../output.js';

interface ReportFlags extends ModelFlags {
  format: 'text' | 'json' | 'html';
  output?: string;
  request?: number;
}

export async function report(source: string | undefined, flags: ReportFlags): Promise<void> {
  const { format, output, request } = flags;
  if (request !== undefined && format === 'html') {
    throw new ProbativeError('bad_usage', 'One request has no HTML form.', 'Use --format text or json with --request.');
  }
  const isFile = source !== undefined && namesFile(source);
  const { recording, prices } = isFile
    ? { recording: recordingOfFile(source), prices: loadPriceOverrides() }
    : await withStore((store) => {
        const stored = recordingOfRun(store, source);
        return { recording: stored, prices: pricesFor(store, stored.runId) };
      });
  if (request !== undefined) {
    for (const gap of recording.gaps) note(`warning: ${gap.detail}`);
    const detail = requestOf(recording, request, prices);
    emit(format === 'json' ? toJson(detail) : renderRequestText(detail), output);
    return;
  }
  const result = await reportFor(recording, prices, flags);
  emit({ text: renderText, json: toJson, html: renderPage }[format](result), output);
  if (result.judge?.incomplete) note(`warning: the judge did not finish: ${result.judge.incomplete}`);
  if (result.totals.requests === 0) note('warning: this run holds no request to a model.');
  if (result.judge?.incomplete || result.totals.requests === 0) process.exitCode = EXIT.incomplete;
}

async function reportFor(recording: Recording, prices: PriceOverrides, flags: ModelFlags): Promise<TapReport> {
  if (flags.model === undefined) return reportOn(recording, prices);
  const { connectModel } = await import('../../agent/model/connect.js');
  const connected = await connectModel({ ...flags, model: flags.model });
  const model = flags.maxCost === undefined ? connected : connected.underCostLimit();
  return judgedReportOn(recording, model, budgetOf(flags), prices);
}

export async function importFile(file: string, { format }: { format: string }): Promise<void> {
  const result = await withStore((store) => importTraffic(store, file));
  for (const { detail } of result.gaps) note(`warning: ${detail}`);
  emit(format === 'json' ? toJson(result) : result.run);
  note(`Imported ${counted(result.requests, 'request')}. See \`probative tap report ${result.run}\`.`);
}

/** What the tap says when it ends. It goes to standard error: standard output is the agent's. */
export async function explain(runId: string, { silence, quiet }: { silence: string; quiet?: boolean }): Promise<void> {
  await withStore((store) => {
    const recording = recordingOfRun(store, runId);
    if (recording.exchanges.every(({ kind }) => kind === 'auxiliary')) {
      note(`No request to a model came through the tap. ${silence}`);
    } else if (!quiet) {
      note(`\n${renderText(reportOn(recording, pricesFor(store, runId)), true)}`);
      note(`\nMore: probative tap report ${runId} [--format html --output report.html]`);
    }
    applyRetention(store);
  });
}
