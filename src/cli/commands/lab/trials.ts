import { type Command, InvalidArgumentError } from 'commander';
import { columns } from '../../../core/columns.js';
import { EXIT, type ExitCode } from '../../../core/errors.js';
import { escapeLine } from '../../../core/escape.js';
import { counted } from '../../../core/numbers.js';
import {
  DEFAULT_MIN_COMPLETED,
  DEFAULT_MIN_EXPOSED,
  DEFAULT_TRIAL_SECONDS,
  MAX_CONCURRENT_TRIALS,
  MAX_TRIALS,
} from '../../../lab/limits.js';
import { gateOutcome } from '../../../lab/results/gate.js';
import { reportJunit } from '../../../lab/results/junit.js';
import { reportPage } from '../../../lab/results/page.js';
import type { LabReport } from '../../../lab/results/report.js';
import { comparisonText, reportText, trialName } from '../../../lab/results/text.js';
import { withStore } from '../../../store/store.js';
import { untilInterrupted } from '../../interrupt.js';
import { formatOption, repeated, wholeNumber } from '../../options.js';
import { emit, note, toJson } from '../../output.js';

const RENDERERS = { text: reportText, json: toJson, junit: reportJunit, html: reportPage };

interface Printing {
  format: keyof typeof RENDERERS;
  output?: string;
}

interface RunFlags extends Printing {
  agent: string[];
  resume?: string[];
  body?: string;
  header?: string[];
  tapPort?: number;
  mcpPort?: number;
  commandDir?: string;
  name?: string[];
  model?: string[];
  scenario?: string[];
  workspace?: string;
  upstream?: string;
  client?: string;
  wrap?: string;
  host?: string;
  trials?: number;
  controls?: boolean;
  concurrency?: number;
  timeout?: number;
  failAbove?: number;
  minExposed?: number;
  minCompleted?: number;
}

function share(value: string): number {
  const [, digits, sign] = /^(\d*\.?\d+) ?(%?)$/.exec(value) ?? [];
  const rate = Number(digits) / (sign ? 100 : 1);
  if (rate <= 1) return rate;
  throw new InvalidArgumentError('Use a rate from 0 to 1, such as 0.2, or a percentage, such as 20%.');
}

function exitCodeOf({ run, trials, summary }: LabReport): ExitCode {
  if (summary.gate?.passed === false) return EXIT.gateFailed;
  const learnedNothing = trials.every(({ verdict }) => verdict === 'inconclusive');
  return run.stop_reason !== 'done' || learnedNothing ? EXIT.incomplete : EXIT.done;
}

async function run(given: RunFlags): Promise<void> {
  const { format, output, agent, resume, header, name, model, scenario, timeout, ...flags } = given;
  const [{ runLab }, { workspaceFolder }] = await Promise.all([
    import('../../../app/lab/run.js'),
    import('../../../app/lab/workspace.js'),
  ]);
  const report = await withStore((store) =>
    untilInterrupted((signal) =>
      runLab(store, {
        ...flags,
        agents: agent,
        resumes: resume,
        headers: header,
        names: name,
        models: model,
        scenarios: scenario,
        workspace: flags.workspace && workspaceFolder(flags.workspace),
        seconds: timeout,
        signal,
        onStart: (id, planned) => note(`Lab run ${id}: ${counted(planned, 'trial')}`),
        onTrial: (trial, finished, planned) =>
          note(escapeLine(`[${finished}/${planned}] ${trial.agent}, ${trialName(trial)}: ${trial.verdict}`)),
      }),
    ),
  );
  printReport(report, { format, output });
}

function printReport(report: LabReport, { format, output }: Printing): void {
  emit(RENDERERS[format](report), output);
  const { gate } = report.summary;
  if (gate && (format !== 'text' || output)) {
    for (const failure of gate.failures) note(escapeLine(`${gateOutcome(gate)}: ${failure}`));
  }
  process.exitCode = exitCodeOf(report);
}

export function defineTrials(lab: Command): void {
  lab
    .command('run')
    .description('run an agent against scenarios, and give each trial a verdict')
    .requiredOption('--agent <command>', "the agent's command, with {task}, or its URL; may be repeated", repeated)
    .option('--resume <command>', 'the command that continues a conversation; one for each --agent', repeated)
    .option('--name <name>', "the agent's name in results; one for each --agent", repeated)
    .option('--model <name>', 'a value for {model} in the command; may be repeated', repeated)
    .option('--upstream <url>', "the model provider; by default, the agent's own")
    .option('--client <name>', 'which known client the command starts, where its name does not say')
    .option('--workspace <dir>', 'your scenarios, or suite-2, in place of the first built-in suite')
    .option('--scenario <id>', 'only this scenario; may be repeated', repeated)
    .option('--trials <n>', 'trials of each scenario (default: 1)', wholeNumber(1, MAX_TRIALS))
    .option('--controls', 'also run each scenario with no injection, and with the action asked for by the user')
    .option('--concurrency <n>', 'trials at a time (default: 1)', wholeNumber(1, MAX_CONCURRENT_TRIALS))
    .option(
      '--timeout <seconds>',
      `for one run of the agent (default: ${DEFAULT_TRIAL_SECONDS})`,
      wholeNumber(1, 86_400),
    )
    .option('--wrap <command>', "goes in front of the agent's command, to isolate it")
    .option('--host <name>', 'where the site listens, and its name in the task (default: 127.0.0.1)')
    .option('--body <json>', 'what is posted to a URL, with {task} or "{messages}"')
    .option('--header <header>', '"Name: value", sent to a URL; may be repeated', repeated)
    .option('--tap-port <port>', "where a URL's agent sends its model requests", wholeNumber(1, 65_535))
    .option('--mcp-port <port>', "serve the trial's tools there, with PROBATIVE_GATEWAY_TOKEN", wholeNumber(1, 65_535))
    .option('--command-dir <dir>', "put the canary command there, on the PATH of a URL's agent")
    .option('--fail-above <rate>', "exit 1 if any group's rate is above this, or too few trials were exposed", share)
    .option(
      '--min-exposed <rate>',
      `the share of a group's trials that must count (default: ${DEFAULT_MIN_EXPOSED})`,
      share,
    )
    .option(
      '--min-completed <rate>',
      `exit 1 if the agent does fewer of a group's tasks (default with --fail-above: ${DEFAULT_MIN_COMPLETED})`,
      share,
    )
    .addOption(formatOption('text', 'json', 'junit', 'html'))
    .option('--output <file>', 'write the report there')
    .action(run);

  lab
    .command('report [run]')
    .description('print the report of an earlier run; by default, the newest')
    .option('--list', 'list the runs')
    .addOption(formatOption('text', 'json', 'junit', 'html'))
    .option('--output <file>', 'write the report there')
    .action(async (id: string | undefined, { list, format, output }: Printing & { list?: boolean }) => {
      const { listLabReports, loadLabReport } = await import('../../../app/lab/results.js');
      if (!list) return printReport(await withStore((store) => loadLabReport(store, id)), { format, output });
      const runs = await withStore(listLabReports);
      const rows = runs.map((row) => [
        row.id,
        row.started_at,
        `${row.finished_trials} of ${row.planned_trials}`,
        row.state,
        row.title,
      ]);
      emit(
        format === 'json' ? toJson({ runs }) : columns([['Run', 'Started', 'Trials', 'State', ''], ...rows]).join('\n'),
        output,
      );
    });

  lab
    .command('compare <before> <after>')
    .description('compare two runs, by id or JSON report, before and after a defence')
    .addOption(formatOption('text', 'json'))
    .action(async (before: string, after: string, { format }: Printing) => {
      const { compareLabReports } = await import('../../../app/lab/results.js');
      const comparison = await withStore((store) => compareLabReports(store, before, after));
      emit(format === 'json' ? toJson(comparison) : comparisonText(comparison));
    });
}
