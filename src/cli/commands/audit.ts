import { existsSync, realpathSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import { type AuditRequest, type AuditResult, auditProject } from '../../app/audit.js';
import { REPORT_FORMATS, type ReportFormat } from '../../audit/report/render.js';
import { CONFIDENCES, SEVERITIES } from '../../code/results.js';
import { ProbativeError } from '../../core/errors.js';
import { type Store, withStoreIfUsable } from '../../store/store.js';
import { addEngineOptions, type EngineFlags, showProgress } from '../audit-options.js';
import { addModelOptions, type ModelFlags } from '../model-options.js';
import { choiceOption, formatOption, repeated, wholeNumber } from '../options.js';
import { note } from '../output.js';
import { printReport } from '../print-report.js';

interface Flags
  extends EngineFlags,
    ModelFlags,
    Pick<
      AuditRequest,
      'failOn' | 'minConfidence' | 'baseline' | 'diff' | 'triage' | 'suppressions' | 'semgrep' | 'gitleaks'
    > {
  format: ReportFormat;
  output?: string;
  full?: boolean;
  importSarif?: string[];
  concurrency?: number;
  dryRun?: boolean;
  resume?: string;
}

const NEED_A_MODEL = [
  ...['baseUrl', 'toolProtocol', 'outputTokens', 'price', 'concurrency'],
  ...['maxSteps', 'maxToolCalls', 'maxTokens', 'maxCost', 'maxSeconds'],
] as const;

export function define(command: Command): void {
  // The analysis makes much garbage beside a large live heap, which V8 would otherwise let grow to four times its size.
  setFlagsFromString('--heap-growing-percent=25');
  command
    .argument('[path]', 'the folder or file to audit (default: the working folder)')
    .addOption(formatOption(...REPORT_FORMATS))
    .option('-o, --output <file>', 'write the report to a file')
    .addOption(choiceOption('--fail-on <severity>', 'exit 1 if a finding is this severe or more', SEVERITIES))
    .addOption(
      choiceOption('--min-confidence <level>', 'leave less sure findings out of the report and the gate', CONFIDENCES),
    )
    .option('--full', 'print every finding with all its evidence, and every list whole')
    .option('--baseline <report>', 'report only what this earlier JSON report lacks')
    .option('--diff <revision>', 'report only what this git revision lacks, under the policy that it had');
  addEngineOptions(command)
    .option('--triage <file>', 'the triage file (default: probative-triage.yaml in the audited folder)')
    .option('--no-suppressions', 'obey no comment, triage file or SARIF suppression')
    .option('--import-sarif <file>', "verify and merge another scanner's results (repeatable)", repeated)
    .option('--semgrep <config>', 'also run Semgrep with these rules')
    .option('--gitleaks', 'also run Gitleaks');
  addModelOptions(command)
    .option('--concurrency <n>', 'items that the model works on at once (default: 4)', wholeNumber(1))
    .option('--dry-run', "print the model's queue and an estimate of its cost, and send nothing")
    .option('--resume <run>', 'carry on an audit whose model was stopped')
    .action(async (path: string | undefined, { format, output, full, importSarif, ...flags }: Flags) => {
      const reportFile = output !== undefined && existsSync(output) ? realpathSync(output) : undefined;
      const request = { ...flags, path, sarif: importSarif, reportFile, ...showProgress() };
      let mayRepeat = flags.resume === undefined;
      const work = async (store: Store): Promise<AuditResult> => {
        if (flags.model === undefined && flags.resume === undefined && !flags.dryRun) {
          refuseModelFlags(command, flags);
          return auditProject(store, { ...request, path: path ?? '.' });
        }
        const onEvent: AuditRequest['onEvent'] = (type, data) => {
          // Once a model has answered, starting again would pay for its work twice.
          if (type === 'spend') mayRepeat = false;
          request.onEvent?.(type, data);
        };
        // A resume keeps the run's own choice, unless the flag is given again.
        const switches = { cache: flags.cache && undefined, suppressions: flags.suppressions && undefined };
        return (await import('./audit-model.js')).runWithModel(store, { ...request, ...switches, onEvent });
      };
      await printReport(await withStoreIfUsable(work, note, () => mayRepeat), { format, output, full });
    });
}

/** A limit with no model would be ignored, and the user would believe that a model had looked. */
function refuseModelFlags(command: Command, flags: ModelFlags & Pick<Flags, 'concurrency'>): void {
  const stray = NEED_A_MODEL.find((key) => flags[key] !== undefined);
  if (stray === undefined) return;
  const flag = command.options.find((option) => option.attributeName() === stray)?.long;
  throw new ProbativeError('bad_usage', `${flag} has no effect without a model.`, 'Add --model PROVIDER/NAME.');
}
