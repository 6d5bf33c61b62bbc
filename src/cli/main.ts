#!/usr/bin/env node
import { EXIT, messageOf, ProbativeError, systemCodeOf } from '../core/errors.js';
import { escapeControls } from '../core/escape.js';
import { VERSION } from '../core/version.js';
import { COMMANDS } from './commands.js';

function usage(): string {
  const rows = Object.entries(COMMANDS).map(([name, { summary }]) => `  ${name.padEnd(9)} ${summary}`);
  return `Usage: probative COMMAND [OPTIONS]\n\n${rows.join('\n')}\n\nRun \`probative COMMAND --help\` for its options.\n`;
}

async function main([name, ...rest]: string[]): Promise<void> {
  if (name === 'help' && rest[0]) return main([rest[0], '--help']);
  if (name === undefined) {
    process.stderr.write(usage());
    process.exitCode = EXIT.badInput;
  } else if (['--help', '-h', 'help'].includes(name)) {
    process.stdout.write(usage());
  } else if (['--version', '-V'].includes(name)) {
    process.stdout.write(`${VERSION}\n`);
  } else {
    await runCommand(name, rest);
  }
}

async function runCommand(name: string, args: string[]): Promise<void> {
  const entry = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!entry) {
    const fix = `Use one of: ${Object.keys(COMMANDS).join(', ')}.`;
    throw new ProbativeError('unknown_command', `There is no command "${name}".`, fix);
  }
  const [{ Command, CommanderError }, { define }] = await Promise.all([import('commander'), entry.load()]);
  const command = new Command(`probative ${name}`).description(entry.summary).exitOverride();
  define(command);
  try {
    await command.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  }
}

function report(error: unknown): void {
  const known = error instanceof ProbativeError;
  const fix = known ? error.fix : 'This is a bug in Probative. Set PROBATIVE_DEBUG=1 for the details, and report it.';
  process.stderr.write(escapeControls(`error: ${messageOf(error)}\n${fix}\n`));
  if (process.env.PROBATIVE_DEBUG) console.error(error);
  process.exitCode = known ? error.exitCode : EXIT.incomplete;
}

// A reader such as `head` may close the pipe early. That is not a failure.
process.stdout.on('error', (error) => {
  if (systemCodeOf(error) !== 'EPIPE') report(error);
});
await main(process.argv.slice(2)).catch(report);
