import type { AuditResult } from '../app/audit.js';
import { type ReportFormat, renderReport } from '../audit/report/render.js';
import { reviewLines } from '../audit/report/review-wording.js';
import { findingsLine } from '../audit/report/wording.js';
import { wantsColour } from './audit-options.js';
import { emit, note } from './output.js';

export interface ReportOptions {
  format: ReportFormat;
  output?: string;
  full?: boolean;
}

/** Prints an audit's report, with its summary on standard error unless that is on the screen, and sets the exit code. */
export async function printReport(
  { report, name, exitCode, policy }: AuditResult,
  { format, output, full }: ReportOptions,
): Promise<void> {
  const isOnScreen = format === 'text' && output === undefined;
  note(isOnScreen ? '' : [findingsLine(report), ...reviewLines(report)].join('\n'));
  const shown = {
    full: full ?? output !== undefined,
    showsLow: policy.minConfidence === 'low',
    failOn: policy.failOn,
  };
  emit(await renderReport(report, format, { name, colour: wantsColour(output), ...shown }), output);
  process.exitCode = exitCode;
}
