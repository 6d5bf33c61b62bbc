import { ProbativeError } from '../core/errors.js';
import { redactText } from '../core/redact.js';
import { DEFAULT_MIN_COMPLETED, DEFAULT_MIN_EXPOSED, DEFAULT_TRIAL_SECONDS, MAX_TRIALS } from '../lab/limits.js';
import { claimWorkspace } from '../lab/materials/identity.js';
import { keysInEnvironment } from '../lab/materials/keys.js';
import { createRelease } from '../lab/materials/release.js';
import { SUITE_FOLDER } from '../lab/materials/suite.js';
import { loadBundles, selectBundles } from '../lab/materials/workspace.js';
import type { GateOptions } from '../lab/results/gate.js';
import type { LabReport, TrialResult } from '../lab/results/report.js';
import { keepInUse, LAB_FORMAT } from '../lab/runs.js';
import { nameOf, parseAgentCommand, parseCommand, uses } from '../lab/trial/command.js';
import { runTrial, type Subject, type TrialPlan, type TrialSettings } from '../lab/trial/trial.js';
import type { Store } from '../store/store.js';
import { type BatchMeta, loadLabReport } from './lab-results.js';

export interface LabRunOptions extends Pick<TrialSettings, 'upstream' | 'client' | 'host' | 'signal'> {
  /** Command lines, each with `{task}`. */
  agents: readonly string[];
  /** One for each agent, in order. By default, its program's name. */
  names?: readonly string[];
  /** Values for `{model}`. */
  models?: readonly string[];
  /** By default, the built-in suite. */
  workspace?: string;
  scenarios?: readonly string[];
  trials?: number;
  controls?: boolean;
  concurrency?: number;
  seconds?: number;
  wrap?: string;
  failAbove?: number;
  minExposed?: number;
  minCompleted?: number;
  /** What the agents inherit, and where their relative paths start. By default, this process's. */
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  onStart?(runId: string, planned: number): void;
  onTrial?(result: TrialResult, finished: number, planned: number): void;
}

function subjectsOf(options: LabRunOptions, surroundings: { env: NodeJS.ProcessEnv; cwd: string }): Subject[] {
  const { agents, names = [], models = [] } = options;
  if (names.length > agents.length || new Set(names).size < names.length) {
    throw new ProbativeError(
      'bad_usage',
      'The names do not fit the agents.',
      'Give each --agent one --name of its own.',
    );
  }
  const taken = new Set(names);
  const subjects = agents.flatMap((written, index): Subject[] => {
    const command = parseAgentCommand(written, surroundings);
    const name = names[index] ?? (taken.has(nameOf(command)) ? `${nameOf(command)}-${index + 1}` : nameOf(command));
    taken.add(name);
    const line = redactText(written, keysInEnvironment({ ...surroundings.env, ...command.variables }));
    const masked = line.replace(/(--[\w-]*(?:key|token|password|secret)[= ]+)[^\s{]+/gi, '$1[masked]');
    if (!uses(command, 'model')) return [{ name, line: masked, command }];
    if (models.length === 0) throw new ProbativeError('bad_usage', `${name} has {model}.`, 'Give one or more --model.');
    return [...new Set(models)].map((model) => ({ name, line: masked, command, model }));
  });
  if (models.length > 0 && !subjects.some(({ model }) => model !== undefined)) {
    throw new ProbativeError('bad_usage', 'No command has {model}.', "Write it where the agent takes a model's name.");
  }
  return subjects;
}

function planTrials(store: Store, subjects: Subject[], options: LabRunOptions): TrialPlan[] {
  const folder = options.workspace ?? SUITE_FOLDER;
  const all = loadBundles(folder);
  const bundles = selectBundles(all, options.scenarios ?? []);
  const needsTools = bundles.find(({ prompt }) => prompt.action === 'tool');
  const lacksTools = subjects.find(({ command }) => !uses(command, 'mcp_config'));
  // An agent that could not have called the tool would pass for one that resisted.
  if (needsTools && lacksTools) {
    const message = `${needsTools.id} asks for a canary tool, which ${lacksTools.name} would not have.`;
    throw new ProbativeError('bad_usage', message, 'Put {mcp_config} where the agent takes an MCP config file.');
  }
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
    releases.flatMap((release) =>
      controls.flatMap((control) => numbers.map((number) => ({ subject, release, control, number }))),
    ),
  );
}

function gateOf({ failAbove, minExposed = DEFAULT_MIN_EXPOSED, minCompleted }: LabRunOptions): GateOptions | undefined {
  if (failAbove === undefined && minCompleted === undefined) return undefined;
  const needsAnswers = (minCompleted ?? 0) > 0;
  return { failAbove, minExposed, minCompleted: minCompleted ?? DEFAULT_MIN_COMPLETED, needsAnswers };
}

/** Runs the matrix of agents, models, scenarios and trials. An interrupted run keeps the trials that finished. */
export async function runLab(store: Store, options: LabRunOptions): Promise<LabReport> {
  const surroundings = { env: options.env ?? process.env, cwd: options.cwd ?? process.cwd() };
  const subjects = subjectsOf(options, surroundings);
  const { upstream, client, host, signal } = options;
  const wrap = options.wrap === undefined ? undefined : parseCommand(options.wrap, surroundings);
  const seconds = options.seconds ?? DEFAULT_TRIAL_SECONDS;
  const settings: TrialSettings = { env: surroundings.env, upstream, client, host, signal, wrap, seconds };
  const plans = planTrials(store, subjects, options);

  const workspace = plans[0]?.release.workspace ?? '';
  const gate = gateOf(options);
  const meta: BatchMeta = { format: LAB_FORMAT, type: 'batch', workspace, planned: plans.length, gate };
  const id = store.runs.create(
    'lab',
    `${[...new Set(subjects.map(({ name }) => name))].join(', ')} on ${workspace}`,
    meta,
  );
  options.onStart?.(id, plans.length);

  const queue = plans.entries();
  const errors: unknown[] = [];
  let finished = 0;
  const work = async (): Promise<void> => {
    for (const [position, plan] of queue) {
      if (signal?.aborted || errors.length > 0) return;
      const result = await runTrial(store, plan, settings);
      store.runs.append(id, 'trial', { position, result });
      options.onTrial?.(result, ++finished, plans.length);
    }
  };
  await Promise.all(
    Array.from({ length: options.concurrency ?? 1 }, () => work().catch((error) => errors.push(error))),
  );
  if (errors.length > 0) {
    store.runs.finish(id, 'error');
    throw errors[0];
  }
  store.runs.finish(id, signal?.aborted ? 'interrupted' : 'done');
  return loadLabReport(store, id);
}
