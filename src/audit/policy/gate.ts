import type { Severity } from '../../code/results.js';
import { EXIT, type ExitCode } from '../../core/errors.js';
import { isAtLeast } from '../finding.js';
import type { AuditReport } from '../report/report.js';

/** Suppressed findings, and those that a comparison already knew, fail no gate. Code that was not read passes none. */
export function exitCodeOf(report: AuditReport, failOn?: Severity): ExitCode {
  if (failOn && report.findings.some(({ severity }) => isAtLeast(severity, failOn))) return EXIT.gateFailed;
  if (failOn && report.comparison?.unread?.length) return EXIT.incomplete;
  if (report.comparison?.weaker_policy?.length) return EXIT.incomplete;
  return report.run.stop_reason === 'completed' ? EXIT.done : EXIT.incomplete;
}
