// Other scanners run only when the user names them on the command line. No setting can start one.

import { once } from 'node:events';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gitEnvironment } from '../../code/files/git.js';
import type { Snapshot } from '../../code/files/snapshot.js';
import { messageOf, ProbativeError } from '../../core/errors.js';
import { endProcessTree, startProcess } from '../../core/process.js';
import { redactText } from '../../core/redact.js';
import { makeTemporaryFolder } from '../../core/temporary.js';
import type { Claim } from '../finding.js';
import { SCANNER_TIMEOUT_MS } from '../limits.js';
import type { Log } from '../log.js';
import { importSarif } from './sarif-import.js';
import { type Stage, stage } from './staging.js';

export interface ScannerOptions {
  /** SARIF files from any scanner. */
  sarif?: readonly string[];
  /** Runs Semgrep with this `--config`. */
  semgrep?: string;
  gitleaks?: boolean;
}

const ERROR_TAIL_CHARACTERS = 400;
/** No file that the audited code brings may stand in for these. */
const IN_REGISTRY = /^(?:auto|[prs]\/[\w.:-]+(?<!\.ya?ml))$/;

/** A bad SARIF file is bad input. A scanner that fails is a failure to report beside our own results. */
export async function collectClaims(
  options: ScannerOptions,
  snapshot: Snapshot,
  { log, obeysSuppressions, baseCommit }: { log: Log; obeysSuppressions: boolean; baseCommit?: string },
): Promise<{ claims: Claim[]; failures: string[]; finished: string[] }> {
  const batches: Claim[][] = [];
  const failures: string[] = [];
  const finished = new Set<string>();
  const take = (source: string, file: string, scanned?: string): void => {
    const { claims, unfinished, scanners } = importSarif(file, snapshot, obeysSuppressions, scanned);
    batches.push(claims);
    for (const name of scanners) if (!unfinished.includes(name)) finished.add(name);
    for (const name of unfinished)
      failures.push(`${name} says that its scan did not finish, so results may be missing.`);
    log('scanner', { source, results: claims.length });
  };
  for (const file of options.sarif ?? []) take(file, file);

  const inPlace: Stage = { root: snapshot.tree.root, fromBase: () => undefined };
  const programs: [string, (target: Stage, folder: string, output: string) => string[]][] = [];
  const { semgrep } = options;
  if (semgrep) programs.push(['semgrep', (target, _folder, output) => semgrepArguments(target, output, semgrep)]);
  if (options.gitleaks)
    programs.push([
      'gitleaks',
      ({ root }, folder, output) => gitleaksArguments(root, output, !obeysSuppressions && folder),
    ]);
  for (const [program, argumentsFor] of programs) {
    const folder = makeTemporaryFolder('probative-scanner');
    try {
      const output = join(folder, 'results.sarif');
      const target = baseCommit ? stage(snapshot, baseCommit, folder) : inPlace;
      await runToEnd(program, argumentsFor(target, folder, output), folder);
      take(program, output, target.root);
    } catch (error) {
      const fix = error instanceof ProbativeError ? ` ${error.fix}` : '';
      failures.push(redactText(`The results of ${program} are missing. ${messageOf(error)}${fix}`));
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
  return { claims: batches.flat(), failures, finished: [...finished].sort() };
}

/** Our own listing decides which files count: a result in any other is rejected. */
function semgrepArguments({ root, fromBase }: Stage, output: string, config: string): string[] {
  const quiet = ['--metrics=off', '--disable-version-check', '--no-git-ignore', '--no-rewrite-rule-ids', '--quiet'];
  const rules = fromBase(config) ?? (!IN_REGISTRY.test(config) && existsSync(config) ? resolve(config) : config);
  return ['scan', `--config=${rules}`, ...quiet, '--dataflow-traces', '--sarif', `--output=${output}`, root];
}

/** With `ownSettingsFolder`, the repository's settings and comments for Gitleaks are not obeyed. */
function gitleaksArguments(root: string, output: string, ownSettingsFolder: string | false): string[] {
  const common = [
    'dir',
    root,
    '--redact',
    '--no-banner',
    '--exit-code=0',
    '--report-format=sarif',
    `--report-path=${output}`,
  ];
  if (!ownSettingsFolder) return common;
  const settings = join(ownSettingsFolder, 'gitleaks.toml');
  writeFileSync(settings, '[extend]\nuseDefault = true\n');
  return [...common, `--config=${settings}`, '--ignore-gitleaks-allow'];
}

async function runToEnd(program: string, args: string[], folder: string): Promise<void> {
  const child = await startProcess(program, args, {
    cwd: folder,
    env: gitEnvironment(),
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let errors = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    errors = (errors + text).slice(-ERROR_TAIL_CHARACTERS);
  });
  let isLate = false;
  const timer = setTimeout(() => {
    isLate = true;
    void endProcessTree(child);
  }, SCANNER_TIMEOUT_MS);
  const [code, signal] = (await once(child, 'close')) as [number | null, string | null];
  clearTimeout(timer);
  if (isLate) throw new Error(`It was stopped after ${SCANNER_TIMEOUT_MS / 60_000} minutes.`);
  if (code !== 0) throw new Error(`It ended with ${signal ?? `exit code ${code}`}. ${errors.trim()}`.trim());
}
