import { existsSync, realpathSync } from 'node:fs';
import type { Command } from 'commander';
import { type AuditRequest, auditProject } from '../../app/audit.js';
import { REPORT_FORMATS, type ReportFormat, renderReport } from '../../audit/report/render.js';
import { findingsLine } from '../../audit/report/wording.js';
import { SEVERITIES } from '../../code/results.js';
import { withStore } from '../../store/store.js';
import { addEngineOptions, choiceOption, type EngineFlags, showProgress, wantsColour } from '../audit-options.js';
import { formatOption, repeated } from '../options.js';
import { emit, note } from '../output.js';

interface Flags
  extends EngineFlags,
    Pick<AuditRequest, 'failOn' | 'baseline' | 'diff' | 'triage' | 'suppressions' | 'semgrep' | 'gitleaks'> {
  format: ReportFormat;
  output?: string;
  importSarif?: string[];
}

export function define(command: Command): void {
  command
    .argument('[path]', 'the folder or file to audit', '.')
    .addOption(formatOption(...REPORT_FORMATS))
    .option('-o, --output <file>', 'write the report to a file')
    .addOption(choiceOption('--fail-on <severity>', 'exit 1 if a finding is this severe or more', SEVERITIES))
    .option('--baseline <report>', 'report only what this earlier JSON report lacks')
    .option('--diff <revision>', 'report only what this git revision lacks, under the policy that it had');
  addEngineOptions(command)
    .option('--triage <file>', 'the triage file (default: probative-triage.yaml in the audited folder)')
    .option('--no-suppressions', 'obey neither inline suppressions nor the triage file')
    .option('--import-sarif <file>', "verify and merge another scanner's results (repeatable)", repeated)
    .option('--semgrep <config>', 'also run Semgrep with these rules')
    .option('--gitleaks', 'also run Gitleaks')
    .action(async (path: string, { format, output, importSarif, ...flags }: Flags) => {
      const reportFile = output !== undefined && existsSync(output) ? realpathSync(output) : undefined;
      const request = { ...flags, path, sarif: importSarif, reportFile, ...showProgress() };
      const { report, name, exitCode } = await withStore((store) => auditProject(store, request));
      const isOnScreen = format === 'text' && output === undefined;
      note(isOnScreen ? '' : findingsLine(report));
      emit(await renderReport(report, format, { name, colour: wantsColour(output) }), output);
      process.exitCode = exitCode;
    });
}
