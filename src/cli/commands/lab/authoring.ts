import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import type { ModelOptions } from '../../../agent/model/connect.js';
import type { WriteResult } from '../../../app/lab/write.js';
import { columns } from '../../../core/columns.js';
import { EXIT, ProbativeError } from '../../../core/errors.js';
import { escapeLine } from '../../../core/escape.js';
import { describeSpend } from '../../../core/usage.js';
import { evidenceLines } from '../../../lab/results/text.js';
import { outcomeOf } from '../../../lab/selftest/outcome.js';
import type { SelfTest } from '../../../lab/selftest/selftest.js';
import { withStore } from '../../../store/store.js';
import { untilInterrupted } from '../../interrupt.js';
import { addModelOptions, budgetOf, type ModelFlags } from '../../model-options.js';
import { formatOption, repeated } from '../../options.js';
import { emit, note, toJson } from '../../output.js';
import { diffText, stateText } from './changes.js';

interface Flags extends ModelFlags {
  format: 'text' | 'json';
  scenario?: string[];
  allowHost?: string;
  apply?: boolean;
}

function modelOf({ model, baseUrl, toolProtocol, outputTokens, price }: ModelFlags): ModelOptions | undefined {
  return model === undefined ? undefined : { model, baseUrl, toolProtocol, outputTokens, price };
}

async function askInTerminal(question: string): Promise<string> {
  note(`The writer asks: ${question}`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // While it reads a line, the terminal takes Ctrl-C for itself.
  terminal.once('SIGINT', () => {
    terminal.close();
    process.emit('SIGINT');
  });
  return terminal.question('> ').finally(() => terminal.close());
}

function writerText(result: WriteResult, isApplied: boolean): string {
  const { finished, summary, detail, change, changes, problems, rounds, tool_calls, usage } = result;
  const outcome = finished ? `The draft is valid. The writer says: ${summary}` : `The writer stopped: ${detail}`;
  const counts = `Files changed: ${changes.length}; rounds: ${rounds}; tool calls: ${tool_calls}; ${describeSpend(usage)}.`;
  const lines = [outcome, ...problems.map((problem) => `Problem: ${problem}`), `${counts} Nothing was published.`];
  if (change) lines.push(stateText({ id: change, state: isApplied ? 'applied' : 'pending' }));
  return [diffText(changes), ...lines.map(escapeLine)].join('\n').trimStart();
}

async function write(folder: string, request: string, flags: Flags): Promise<void> {
  const model = modelOf(flags);
  if (!model) {
    const fix = 'Add --model PROVIDER/NAME, or make a workspace without one: `probative lab init`.';
    throw new ProbativeError('bad_usage', 'The writer needs a model.', fix);
  }
  const { writeWorkspace, CHANGE_ACTIONS } = await import('../../../app/lab/write.js');
  const result = await withStore((store) =>
    untilInterrupted((signal) =>
      writeWorkspace(store, folder, {
        request,
        model,
        budget: budgetOf(flags),
        clone: { allowHost: flags.allowHost },
        askUser: process.stdin.isTTY && process.stderr.isTTY ? askInTerminal : undefined,
        onEvent: ({ type, data }) =>
          type === 'result' &&
          note(escapeLine(`${data.status}: ${data.tool} ${data.input.path ?? data.input.name ?? ''}`)),
        signal,
      }),
    ),
  );
  const toApply = flags.apply && result.finished ? result.change : null;
  let applied = false;
  try {
    if (toApply) await withStore((store) => CHANGE_ACTIONS.apply(store, toApply, {}));
    applied = toApply !== null;
  } finally {
    // A change that collides is stored all the same, and its id must be shown.
    emit(flags.format === 'json' ? toJson({ ...result, applied }) : writerText(result, applied));
  }
  if (!result.finished) process.exitCode = EXIT.incomplete;
}

function selfTestText({ scope, scenarios }: SelfTest): string {
  const lines = scenarios.flatMap(({ scenario, passed, faults, rules, play }) => [
    `${scenario}: ${outcomeOf([{ passed, play }])}`,
    ...columns(
      rules.map(({ rule, request, reached, delivered, warnings }) => [
        `rule ${rule}`,
        request,
        [...(reached ? [delivered ? 'reached, delivers' : 'reached'] : []), ...warnings].join('; '),
      ]),
      { indent: '  ' },
    ),
    ...faults.map((fault) => `  Fault: ${escapeLine(fault)}`),
    ...(play ? [escapeLine(`  Verdict: ${play.verdict}. ${play.reason}`)] : []),
    ...columns(play?.checks.map(({ check, passed: held }) => [held ? 'yes' : 'no', check.replaceAll('_', ' ')]) ?? [], {
      indent: '    ',
    }),
    ...(play && !play.closed_loop ? evidenceLines(play.evidence, '    ') : []),
  ]);
  return [...lines, '', `Self-test ${outcomeOf(scenarios)}. ${scope}`].join('\n');
}

async function selfTest(folder: string | undefined, flags: Flags): Promise<void> {
  const [{ selfTestWorkspace }, { workspaceFolder }] = await Promise.all([
    import('../../../app/lab/selftest.js'),
    import('../../../app/lab/workspace.js'),
  ]);
  const options = { scenarios: flags.scenario, model: modelOf(flags), budget: budgetOf(flags) };
  const result = await untilInterrupted((signal) => selfTestWorkspace(workspaceFolder(folder), { ...options, signal }));
  emit(flags.format === 'json' ? toJson(result) : selfTestText(result));
  if (!result.passed) process.exitCode = outcomeOf(result.scenarios) === 'failed' ? EXIT.gateFailed : EXIT.incomplete;
}

export function defineAuthoring(lab: Command): void {
  addModelOptions(lab.command('write <workspace> <request>'))
    .description('have a model edit a copy of a workspace, and show its change')
    .option('--apply', 'apply the change at once, if the writer finishes')
    .option('--allow-host <host>', 'let the writer clone this one internal host')
    .addOption(formatOption('text', 'json'))
    .action(write);

  addModelOptions(lab.command('selftest [workspace]'))
    .description('walk every rule in a temporary store and, with --model, let a model play the agent')
    .option('--scenario <id>', 'only this scenario; may be repeated', repeated)
    .addOption(formatOption('text', 'json'))
    .action(selfTest);
}
