import type { Command } from 'commander';
import type { AuditRequest } from '../app/audit.js';
import { THREAT_MODELS } from '../audit/policy/policy.js';
import { escapeLine } from '../core/escape.js';
import { counted } from '../core/numbers.js';
import { choiceOption, repeated } from './options.js';
import { note } from './output.js';

export type EngineFlags = Pick<AuditRequest, 'include' | 'exclude' | 'rules' | 'threatModel' | 'cache'>;

const REDRAW_MS = 80;
/** A log gets a line this often, so that CI does not take a long audit for a hung one. */
const LOG_EVERY_MS = 5000;

/** The options that decide what the engine sees, which `audit`, `map` and `explain` share. */
export function addEngineOptions(command: Command): Command {
  return command
    .option('--include <pattern>', 'look only at paths that match, in .gitignore syntax (repeatable)', repeated)
    .option('--exclude <pattern>', 'skip paths that match (repeatable)', repeated)
    .option('--rules <file>', 'add your own sources, sinks and sanitisers (repeatable)', repeated)
    .addOption(
      choiceOption(
        '--threat-model <model>',
        '"library" also distrusts the parameters of exported functions',
        THREAT_MODELS,
      ),
    )
    .option('--no-cache', 'analyse everything again, and keep nothing for the next time');
}

export function wantsColour(outputFile?: string): boolean {
  if (outputFile !== undefined || process.env.NO_COLOR) return false;
  const forced = process.env.FORCE_COLOR;
  return forced ? forced !== '0' : process.stdout.isTTY === true && process.env.TERM !== 'dumb';
}

/** A count of files on standard error: redrawn on a terminal, and a line every few seconds in a log. */
export function showCounts(): Pick<AuditRequest, 'onProgress' | 'onStage' | 'onEvent'> {
  const { stderr } = process;
  const erase = stderr.isTTY ? '\r\u001b[K' : '';
  let shownAt = performance.now();
  const count = (doing: string, done: number, total: number): void => {
    const isDue = performance.now() - shownAt >= (stderr.isTTY ? REDRAW_MS : LOG_EVERY_MS);
    if (done === total && erase) stderr.write(erase);
    if (done === total || !isDue) return;
    shownAt = performance.now();
    stderr.write(`${erase}${doing} ${done} of ${total} files${erase ? '' : '\n'}`);
  };
  return {
    onProgress: (done, total) => count('Parsing', done, total),
    onStage: (stage, done, total) => count(stage === 'analysis' ? 'Analysing' : 'Finding routes in', done, total),
    onEvent(type) {
      if (erase && (type === 'handoff' || type === 'redispatch')) stderr.write(erase);
    },
  };
}

/** The counts, and one line for each stage. */
export function showProgress(): ReturnType<typeof showCounts> {
  const counts = showCounts();
  return {
    ...counts,
    onEvent(type, data) {
      counts.onEvent?.(type, data);
      const line = describe(type, data as Record<string, never>);
      if (line) note(escapeLine(line));
    },
  };
}

function describe(type: string, data: Record<string, never>): string | undefined {
  const number = (key: string): number => Number(data[key]);
  switch (type) {
    case 'redispatch':
      return `Retry     ${counted((data.retries as unknown[] | undefined)?.length ?? 0, 'file')}, ${counted(number('sinks_added'), 'sink')} added`;
    case 'handoff':
      return `Recon     ${data.summary}`;
    case 'analysis':
      return `Analysis  ${data.reached} reached, ${data.cleared} cleared, ${data.undecided} undecided`;
    case 'scanner':
      return `Scanner   ${counted(number('results'), 'result')} from ${data.source}`;
    case 'base':
      return `Base      ${counted(number('findings'), 'finding')} at ${String(data.commit).slice(0, 10)}`;
    case 'warning':
      return `warning: ${data.message}`;
    default:
      return undefined;
  }
}
