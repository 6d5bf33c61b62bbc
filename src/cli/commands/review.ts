import { existsSync, realpathSync } from 'node:fs';
import type { Command } from 'commander';
import { z } from 'zod';
import type { AuditRequest } from '../../app/audit.js';
import { checkFix } from '../../app/review/fix-check.js';
import { nextItem, releaseItem, reportReview, startReview, submitAnswer } from '../../app/review/review.js';
import { installSkill, skillText } from '../../app/review/skill.js';
import { DEFAULT_LEASE_SECONDS, MAX_ANSWER_BYTES, MAX_LEASE_SECONDS } from '../../audit/model/limits.js';
import { REPORT_FORMATS } from '../../audit/report/render.js';
import { CONFIDENCES, SEVERITIES } from '../../code/results.js';
import { decodeText } from '../../core/decode.js';
import { parseYaml } from '../../core/document.js';
import { EXIT, messageOf, ProbativeError } from '../../core/errors.js';
import { counted } from '../../core/numbers.js';
import { redactText } from '../../core/redact.js';
import { withStore } from '../../store/store.js';
import { addEngineOptions, type EngineFlags, showCounts, showProgress } from '../audit-options.js';
import { choiceOption, formatOption, wholeNumber } from '../options.js';
import { emit, note, toJson } from '../output.js';
import { printReport, type ReportOptions } from '../print-report.js';
import { fixText, itemText, progressText, receiptText } from './review-text.js';

type Printed = { format: 'text' | 'json' };
type Named = Printed & { reviewer?: string };
type ReportFlags = ReportOptions & Pick<AuditRequest, 'failOn' | 'minConfidence'>;

const RUN = ['<run>', 'the id that `start` gave'] as const;
const REVIEWER = ['--reviewer <name>', 'a name for this context, where several work on one run'] as const;

export function define(command: Command): void {
  const subcommand = (name: string, description: string): Command =>
    command.command(name).description(description).addOption(formatOption('text', 'json'));
  const print = <Result>({ format }: Printed, result: Result, asText: (result: Result) => string): void =>
    emit(format === 'json' ? toJson(result) : asText(result));

  addEngineOptions(subcommand('start', 'audit with the engine, and open a queue of what it left'))
    .argument('[path]', 'the folder or file to review (default: the working folder)')
    .option('--diff <revision>', 'report only what this git revision lacks, under the policy that it had')
    .option('--no-suppressions', 'obey no comment or triage file')
    .action(
      async (path = '.', { format, ...flags }: Printed & EngineFlags & Pick<AuditRequest, 'diff' | 'suppressions'>) => {
        const started = await withStore((store) => startReview(store, { ...flags, path, ...showProgress() }));
        print(
          { format },
          started,
          ({ run, items, findings }) =>
            `${run.id}: ${counted(findings, 'finding')} from the engine, and ${counted(items, 'item')} to review.\nTake one with: probative review next ${run.id}`,
        );
      },
    );

  subcommand('next', 'take the next item')
    .argument(...RUN)
    .option(...REVIEWER)
    .option('--verify', "take other reviewers' claims to verify")
    .option(
      '--lease <seconds>',
      `how long until an unanswered item comes back (default: ${DEFAULT_LEASE_SECONDS})`,
      wholeNumber(1, MAX_LEASE_SECONDS),
    )
    .action(async (runId: string, flags: Named & { verify?: boolean; lease?: number }) => {
      const handed = await withStore((store) => nextItem(store, runId, { ...flags, leaseSeconds: flags.lease }));
      print(flags, handed, (result) => itemText(runId, result));
    });

  subcommand('submit', 'answer an item, with JSON on standard input')
    .argument(...RUN)
    .argument('<item>', 'the id that `next` gave')
    .option(...REVIEWER)
    .action(async (runId: string, item: string, flags: Named) => {
      const answer = await answerOnInput();
      print(flags, await withStore((store) => submitAnswer(store, runId, item, answer, flags.reviewer)), receiptText);
    });

  subcommand('release', 'give an item back unanswered')
    .argument(...RUN)
    .argument('<item>', 'the id that `next` gave')
    .action(async (runId: string, item: string, flags: Printed) => {
      print(flags, await withStore((store) => releaseItem(store, runId, item)), progressText);
    });

  command
    .command('report')
    .description("print the audit's report, with the review so far")
    .argument(...RUN)
    .addOption(formatOption(...REPORT_FORMATS))
    .option('-o, --output <file>', 'write the report to a file')
    .addOption(choiceOption('--fail-on <severity>', 'exit 1 if a finding is this severe or more', SEVERITIES))
    .addOption(
      choiceOption('--min-confidence <level>', 'leave less sure findings out of the report and the gate', CONFIDENCES),
    )
    .option('--full', 'print every finding with all its evidence, and every list whole')
    .action(async (runId: string, { format, output, full, ...flags }: ReportFlags) => {
      const reportFile = output !== undefined && existsSync(output) ? realpathSync(output) : undefined;
      const result = await withStore((store) => reportReview(store, runId, { ...flags, reportFile, ...showCounts() }));
      for (const warning of result.report.warnings) note(`warning: ${warning}`);
      await printReport(result, { format, output, full });
    });

  addEngineOptions(subcommand('check', 'say whether the fix of a finding holds'))
    .argument('<run>', 'the review or audit that reported it')
    .argument('<finding>', "the finding's id")
    .action(async (runId: string, findingId: string, { format, ...flags }: Printed & EngineFlags) => {
      const check = await withStore((store) =>
        checkFix(store, runId, findingId, { ...flags, cache: flags.cache && undefined }),
      );
      print({ format }, check, fixText);
      const isRefuted = check.status === 'still_there' || check.new_findings.length > 0;
      process.exitCode = check.holds ? EXIT.done : isRefuted ? EXIT.gateFailed : EXIT.incomplete;
    });

  command
    .command('skill')
    .description('print the skill that teaches an agent the routine, or install it')
    .argument('[folder]', "a client's folder of skills")
    .action((folder?: string) => emit(folder === undefined ? skillText() : installSkill(folder)));
}

async function answerOnInput(): Promise<unknown> {
  const refuse = (message: string): ProbativeError =>
    new ProbativeError('bad_answer', message, 'Pipe in one JSON object, such as {"findings": []}.');
  if (process.stdin.isTTY) throw refuse('The answer is read from standard input, which is a terminal.');
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > MAX_ANSWER_BYTES) {
      throw new ProbativeError(
        'too_large',
        `The answer has more than ${MAX_ANSWER_BYTES} bytes.`,
        'Answer the item several times.',
      );
    }
    chunks.push(chunk);
  }
  const text = decodeText(Buffer.concat(chunks))?.text;
  if (!text?.trim()) throw refuse('Standard input is empty, or is not text.');
  let answer: unknown;
  try {
    answer = JSON.parse(text);
  } catch (error) {
    throw refuse(`The answer is not JSON: ${redactText(messageOf(error))}`);
  }
  // Of a repeated key, `JSON.parse` drops all but the last value. This refuses it.
  parseYaml(text, 'answer', z.unknown());
  return answer;
}
