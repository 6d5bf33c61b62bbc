import type { Command } from 'commander';
import { CLIENT_NAMES, runInForeground, startTap, type Tap, titleOf } from '../../app/tap.js';
import { EXIT, messageOf, ProbativeError } from '../../core/errors.js';
import { probativeHome } from '../../core/home.js';
import { interruption } from '../interrupt.js';
import { addModelOptions } from '../model-options.js';
import { formatOption, repeated, wholeNumber } from '../options.js';
import { emit, note } from '../output.js';

interface TapFlags {
  upstream?: string;
  trustUpstream?: string[];
  port?: number;
  client?: string;
  title?: string;
  quiet?: boolean;
}

/** The report's code is loaded after the agent has run, so that the agent starts sooner. */
const reporting = (): Promise<typeof import('./tap-report.js')> => import('./tap-report.js');

export function define(command: Command): void {
  command
    .usage('[options] [-- COMMAND...]')
    .enablePositionalOptions()
    .passThroughOptions()
    .argument('[command...]', 'the agent to run; without one, the proxy runs until it is interrupted')
    .option('--upstream <url>', 'where to forward; by default, where the agent was set to go')
    .option('--trust-upstream <url>', "let this folder's settings send your key there; may be repeated", repeated)
    .option('--port <n>', 'the port on 127.0.0.1; by default, a free one', wholeNumber(0, 65535))
    .option('--client <name>', `for a wrapper script, the client inside it: ${CLIENT_NAMES.join(', ')}`)
    .option('--title <text>', "the run's title")
    .option('--quiet', 'print no explanation at the end')
    .action(record);
  const report = command
    .command('report')
    .description('Explain a recording')
    .argument('[run]', 'a tap or agent run, a HAR file or a log; by default, the latest recording')
    .addOption(formatOption('text', 'json', 'html'))
    .option('--output <file>', 'write the report to this file')
    .option('--request <n>', "show one request's blocks, and how it differs from the one before", wholeNumber(1));
  addModelOptions(report).action(async (source, flags) => (await reporting()).report(source, flags));
  command
    .command('import')
    .description('Store a HAR file, a JSON Lines log or an export as a recording')
    .argument('<file>')
    .addOption(formatOption('text', 'json'))
    .action(async (file, flags) => (await reporting()).importFile(file, flags));
}

async function record(agent: string[], flags: TapFlags): Promise<void> {
  const { upstream, trustUpstream, port, client, title, quiet } = flags;
  if (agent.length === 0 && upstream === undefined) {
    const fix = 'Run `probative tap -- COMMAND`, or `probative tap --upstream URL` for the proxy alone.';
    throw new ProbativeError('nothing_to_tap', 'There is no command to run and no upstream to forward to.', fix);
  }
  const named = title ?? (agent.length > 0 ? titleOf(agent) : undefined);
  const tap = await startTap({ home: probativeHome(), upstream, port, title: named, env: process.env });
  let silence = `Set the client's base URL to ${tap.url}.`;
  let stopReason = 'interrupted';
  try {
    if (agent.length === 0) await serve(tap);
    else {
      const launch = tap.point(agent, { env: process.env, cwd: process.cwd(), client, trusted: trustUpstream });
      process.exitCode = await runInForeground(launch);
      stopReason = process.exitCode === 0 ? 'done' : `exit ${process.exitCode}`;
      silence = `The command may have ended before it asked a model. ${launch.silence}`;
    }
  } catch (error) {
    await tap.stop('not_started');
    throw error;
  }
  const gaps = await tap.stop(stopReason);
  for (const { detail, requests } of gaps)
    note(`warning: ${requests ?? 'some'} request(s) were not recorded. ${detail}`);
  if (gaps.length > 0) {
    if (agent.length === 0) process.exitCode = EXIT.incomplete;
    return;
  }
  // Nothing that goes wrong from here on may change the agent's exit code.
  await (await reporting())
    .explain(tap.runId, { silence, quiet })
    .catch((error) => note(`warning: ${messageOf(error)}`));
}

async function serve({ url, runId }: Tap): Promise<void> {
  const interrupted = interruption();
  emit(url);
  note(`Recording ${runId}. Give ${url} to the client as its base URL. Ctrl-C stops.`);
  await interrupted;
}
