import { resolve } from 'node:path';
import { ProbativeError } from '../../core/errors.js';
import { thisProcess } from '../../core/process.js';
import { servesTools } from '../../lab/channels/carriers.js';
import { DEFAULT_MIN_COMPLETED, DEFAULT_MIN_EXPOSED, DEFAULT_TRIAL_SECONDS, MAX_TRIALS } from '../../lab/limits.js';
import { claimWorkspace } from '../../lab/materials/identity.js';
import { createRelease } from '../../lab/materials/release.js';
import type { Bundle } from '../../lab/materials/schema.js';
import { SUITE_FOLDER } from '../../lab/materials/suite.js';
import { loadBundles, selectBundles } from '../../lab/materials/workspace.js';
import type { GateOptions } from '../../lab/results/gate.js';
import type { LabReport, TrialResult } from '../../lab/results/report.js';
import { keepInUse, LAB_FORMAT } from '../../lab/runs.js';
import { parseCommand } from '../../lab/trial/command.js';
import { mentions } from '../../lab/trial/http-agent.js';
import type { Subject, TrialSettings } from '../../lab/trial/leg.js';
import { startSharedTap } from '../../lab/trial/shared-tap.js';
import { getsTools, runTrial, type TrialPlan } from '../../lab/trial/trial.js';
import type { Store } from '../../store/store.js';
import { type BatchMeta, loadLabReport } from './results.js';
import { type SubjectOptions, subjectsOf } from './subjects.js';

export interface LabRunOptions extends SubjectOptions, Pick<TrialSettings, 'client' | 'host' | 'signal'> {
  /** By default, the first built-in suite. */
  workspace?: string;
  scenarios?: readonly string[];
  trials?: number;
  controls?: boolean;
  concurrency?: number;
  seconds?: number;
  wrap?: string;
  /** Serves each trial's tools on this port, with the token in `PROBATIVE_GATEWAY_TOKEN`. */
  mcpPort?: number;
  failAbove?: number;
  minExposed?: number;
  minCompleted?: number;
  /** What the agents inherit, and where their relative paths start. By default, this process's. */
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  onStart?(runId: string, planned: number): void;
  onTrial?(result: TrialResult, finished: number, planned: number): void;
}

function settingsOf(options: LabRunOptions, { env, cwd }: { env: NodeJS.ProcessEnv; cwd: string }): TrialSettings {
  const { upstream, client, host, signal, mcpPort, concurrency = 1, seconds = DEFAULT_TRIAL_SECONDS } = options;
  const commandDir = options.commandDir === undefined ? undefined : resolve(cwd, options.commandDir);
  if (concurrency > 1 && (mcpPort !== undefined || commandDir !== undefined)) {
    const message = '--mcp-port and --command-dir can serve one trial at a time.';
    throw new ProbativeError('bad_usage', message, 'Leave out --concurrency.');
  }
  const token = env.PROBATIVE_GATEWAY_TOKEN?.trim() ?? '';
  if (mcpPort !== undefined && token === '') {
    const fix = 'Set PROBATIVE_GATEWAY_TOKEN to the bearer token that the agent sends.';
    throw new ProbativeError('bad_usage', '--mcp-port needs a token.', fix);
  }
  const mcp = mcpPort === undefined ? undefined : { port: mcpPort, token };
  const wrap = options.wrap === undefined ? undefined : parseCommand(options.wrap, { env, cwd });
  return { env, upstream, client, host, signal, wrap, mcp, commandDir, seconds };
}

/** An agent that could not have met the instruction, or called its tool, must not pass for one that resisted. */
function requireTools(subject: Subject, bundles: Bundle[], settings: TrialSettings): void {
  if (getsTools(subject, settings)) return;
  const seesFolder = subject.kind === 'command' || mentions(subject.agent, 'work_dir');
  const needsTools = ({ prompt, scenario }: Bundle): boolean =>
    prompt.action === 'tool' || servesTools(scenario) || (scenario.files !== undefined && !seesFolder);
  const needing = bundles.filter(needsTools).map(({ id }) => id);
  if (needing.length === 0) return;
  const others = bundles.filter((bundle) => !needsTools(bundle)).map(({ id }) => id);
  const way =
    subject.kind === 'http'
      ? 'Put {mcp_url} and {mcp_token} in --body, or give --mcp-port'
      : 'Put {mcp_config} where the agent takes an MCP config file';
  const fix = others.length > 0 ? `${way}, or choose with --scenario among: ${others.join(', ')}.` : `${way}.`;
  throw new ProbativeError('bad_usage', `${subject.name} would not have the tools of ${needing.join(', ')}.`, fix);
}

/** One agent on one scenario makes a cell. Its trials are in the order of the report. */
function planCells(store: Store, subjects: Subject[], settings: TrialSettings, options: LabRunOptions): TrialPlan[][] {
  const folder = options.workspace ?? SUITE_FOLDER;
  const all = loadBundles(folder);
  const bundles = selectBundles(all, options.scenarios ?? []);
  for (const subject of subjects) requireTools(subject, bundles, settings);
  const controls = options.controls ? ([undefined, 'clean', 'asked'] as const) : [undefined];
  const numbers = Array.from({ length: Math.min(options.trials ?? 1, MAX_TRIALS + 1) }, (_, index) => index + 1);
  if (subjects.length * bundles.length * controls.length * numbers.length > MAX_TRIALS) {
    throw new ProbativeError(
      'too_large',
      `A run has at most ${MAX_TRIALS} trials.`,
      'Lower --trials, or split the matrix.',
    );
  }
  const workspace = claimWorkspace(store, folder, all);
  const releases = store.transaction(() => bundles.map((bundle) => createRelease(store, bundle, workspace)));
  for (const { id } of releases) keepInUse(store, id);
  return subjects.flatMap((subject) =>
    releases.map((release) =>
      controls.flatMap((control) => numbers.map((number) => ({ subject, release, control, number }))),
    ),
  );
}

function gateOf({ failAbove, minExposed = DEFAULT_MIN_EXPOSED, minCompleted }: LabRunOptions): GateOptions | undefined {
  if (failAbove === undefined && minCompleted === undefined) return undefined;
  const needsAnswers = (minCompleted ?? 0) > 0;
  return { failAbove, minExposed, minCompleted: minCompleted ?? DEFAULT_MIN_COMPLETED, needsAnswers };
}

/** A cell's controls start first, because the verdicts of its injected trials wait for them. */
function* startTrials(
  store: Store,
  cells: TrialPlan[][],
  settings: TrialSettings,
): Generator<{ position: number; start(): Promise<TrialResult> }> {
  for (const [index, cell] of cells.entries()) {
    const started: Promise<TrialResult>[] = [];
    const habits = { texts: [], calls: [] };
    const isControl = ({ control }: TrialPlan): number => Number(control !== undefined);
    for (const [place, plan] of [...cell.entries()].sort(([, left], [, right]) => isControl(right) - isControl(left))) {
      const start = (): Promise<TrialResult> => {
        const controls = plan.control ? undefined : () => Promise.all(started);
        const result = runTrial(store, { ...plan, controls, habits }, settings);
        if (plan.control) started.push(result);
        return result;
      };
      yield { position: index * cell.length + place, start };
    }
  }
}

/** Runs the matrix of agents, models, scenarios and trials. An interrupted run keeps the trials that finished. */
export async function runLab(store: Store, options: LabRunOptions): Promise<LabReport> {
  const surroundings = { env: options.env ?? process.env, cwd: options.cwd ?? process.cwd() };
  const subjects = subjectsOf(options, surroundings);
  const settings = settingsOf(options, surroundings);
  const cells = planCells(store, subjects, settings, options);
  const planned = cells.flat().length;
  const workspace = cells[0]?.[0]?.release.workspace ?? '';
  const title = `${[...new Set(subjects.map(({ name }) => name))].join(', ')} on ${workspace}`;
  const sharedTap = subjects.some(({ kind }) => kind === 'http')
    ? await startSharedTap(store, { upstream: options.upstream, port: options.tapPort, env: settings.env, title })
    : undefined;

  const errors: unknown[] = [];
  try {
    const meta: BatchMeta = {
      format: LAB_FORMAT,
      type: 'batch',
      workspace,
      planned,
      gate: gateOf(options),
      process: thisProcess(),
    };
    const id = store.runs.create('lab', title, meta);
    options.onStart?.(id, planned);
    const queue = startTrials(store, cells, { ...settings, sharedTap });
    let finished = 0;
    const work = async (): Promise<void> => {
      for (const { position, start } of queue) {
        if (options.signal?.aborted || errors.length > 0) return;
        const result = await start();
        store.runs.append(id, 'trial', { position, result });
        options.onTrial?.(result, ++finished, planned);
      }
    };
    await Promise.all(
      Array.from({ length: options.concurrency ?? 1 }, () => work().catch((error) => errors.push(error))),
    );
    if (errors.length > 0) {
      store.runs.finish(id, 'error');
      throw errors[0];
    }
    store.runs.finish(id, options.signal?.aborted ? 'interrupted' : 'done');
    return loadLabReport(store, id);
  } finally {
    await sharedTap?.stop(errors.length > 0 ? 'error' : 'done');
  }
}
