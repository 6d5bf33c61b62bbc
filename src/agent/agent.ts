import { z } from 'zod';
import { ProbativeError } from '../core/errors.js';
import { truncate } from '../core/escape.js';
import { stringifyExactJson } from '../core/exact-json.js';
import { redactText } from '../core/redact.js';
import { countTokens } from '../core/tokens.js';
import type { Spend } from '../core/usage.js';
import {
  checkRequirement,
  isLive,
  isNewRequirement,
  lastStartOf,
  type OpenQuestion,
  openQuestionOf,
  runsInHand,
  stillRunning,
  thisProcess,
} from './control.js';
import { DEFAULT_BUDGET, DEFAULT_CONTEXT_TOKENS, MIN_CONTEXT_TOKENS } from './limits.js';
import { memoryItems } from './loop/compact.js';
import { AGENT_FORMAT, type Budget, type EventData, type Outcome, type StopReason } from './loop/events.js';
import { AGENT_GRAPH, type AgentNode, runLoop } from './loop/loop.js';
import type { AgentOptions } from './loop/options.js';
import { Run } from './loop/run.js';
import type { State } from './loop/state.js';
import { ratesOf } from './model/rates.js';
import { prompt } from './prompts/prompt.js';
import { listSkills } from './tools/skill-tools.js';
import { Toolbox } from './tools/toolbox.js';

export type { AgentEvent, Budget, Evidence, Question, StopReason, Verdict } from './loop/events.js';
export type { AgentOptions, StepReport } from './loop/options.js';

export interface AgentResult {
  runId: string;
  /** True for `answered` and `sufficient_evidence`. Any other run can be resumed. */
  finished: boolean;
  stopReason: StopReason;
  detail: string;
  /** The model's last words, or the finishing tool's result. */
  answer?: string;
  /** The arguments of the finishing tool's accepted call. */
  output?: unknown;
  /** What a run that stopped with `awaiting_user` wants to know. */
  question?: OpenQuestion;
  /** For the whole run, across resumes. */
  usage: Spend;
  steps: number;
  toolCalls: number;
}

/** Our count of tokens is an estimate, and the reply needs room too. */
const WINDOW_SHARE = 0.7;

const limit = z.number().nonnegative();
const budgetSchema = z.partialRecord(z.enum(['steps', 'recoveries', 'toolCalls', 'tokens', 'cost', 'seconds']), limit);

/** Runs an agent until it finishes or a brake stops it. A failing model or tool is a stop reason, not an exception. */
export async function runAgent(options: AgentOptions): Promise<AgentResult> {
  const { run, toolbox } = open(options);
  try {
    if (run.state.next !== undefined) await runLoop(run, toolbox);
    return resultOf(run);
  } finally {
    runsInHand.delete(run.id);
  }
}

/** Creates the run or takes it up again, and logs what this process will work with. */
function open(options: AgentOptions): { run: Run; toolbox: Toolbox } {
  const { store, resume } = options;
  if (options.task !== undefined || resume === undefined) checkRequirement(options.task ?? '');
  const earlier = resume === undefined ? undefined : earlierStartOf(options, resume);
  const budget = budgetOf(options, earlier?.budget);
  const model = budget.cost === undefined ? options.model : options.model.underCostLimit();
  const fitting = Math.min(DEFAULT_CONTEXT_TOKENS, Math.floor((model.contextWindow ?? Infinity) * WINDOW_SHARE));
  const contextTokens = Math.max(MIN_CONTEXT_TOKENS, options.contextTokens ?? earlier?.contextTokens ?? fitting);
  const scope = { ...earlier?.scope, ...options.scope };
  const task = options.task && model.mask(redactText(options.task, options.secrets));
  const title = truncate(options.title ?? task ?? '', 200);
  const runId = resume ?? store.runs.create('agent', title, { ...options.meta, model: model.id });

  const run = new Run(runId, { ...options, model, scope }, budget, contextTokens);
  const { journal, state } = run;
  const toolbox = new Toolbox(run);
  const isNewTask = task !== undefined && isNewRequirement(state.requirements, task);
  if (isNewTask) journal.stage('requirement', { text: task });
  const finished = state.next === undefined && isFinished(state.outcome?.reason);
  if (finished && !isNewTask && state.admitted === state.requirements.length) return { run, toolbox };

  const schemas = stringifyExactJson(toolbox.offered);
  const blob = store.blobs.put(runId, schemas);
  const names = toolbox.offered.map(({ name }) => name);
  if (blob !== state.tools?.blob) journal.stage('tools', { names, blob, tokens: countTokens(schemas) });
  if (resume === undefined) stageOpeningItems(run, task);
  const start = {
    format: AGENT_FORMAT,
    model: model.id,
    price: ratesOf(model),
    graph: AGENT_GRAPH,
    from: entryOf(state),
    budget,
    scope,
    contextTokens,
  };
  // The check and the claim are one transaction, so two processes cannot both take the run.
  journal.record('start', { ...start, process: thisProcess() }, () => {
    if (isLive(store, runId) || store.runs.events(runId, { after: state.seq, type: 'start' }).length > 0) {
      throw stillRunning(runId);
    }
    store.runs.reopen(runId);
  });
  runsInHand.add(runId);
  return { run, toolbox };
}

function earlierStartOf({ store }: AgentOptions, runId: string): EventData['start'] {
  store.runs.require(runId, 'agent');
  const start = lastStartOf<EventData['start']>(store, runId, AGENT_FORMAT);
  if (!start) throw new ProbativeError('run_not_started', `${runId} was cut off before it began.`, 'Start a new run.');
  return start;
}

function budgetOf({ budget = {} }: AgentOptions, earlier?: Budget): Budget {
  const given = budgetSchema.safeParse(
    Object.fromEntries(Object.entries(budget).filter(([, value]) => value !== undefined)),
  );
  if (!given.success) throw new ProbativeError('bad_budget', z.prettifyError(given.error), 'Correct the budget.');
  return { ...DEFAULT_BUDGET, ...earlier, ...given.data };
}

function stageOpeningItems(run: Run, task: string | undefined): void {
  const { system, constraints = [], attachments = [], skills = [], finishTool } = run.options;
  const ending = finishTool
    ? `The run ends when you call ${finishTool.name}.`
    : 'A reply with no tool call is your final answer, and ends the run.';
  run.stageItem({ kind: 'policy', text: [system ?? prompt('policy'), prompt('context'), ending].join('\n\n') });
  const skillList = listSkills(skills);
  if (skillList) run.stageItem({ kind: 'skills', source: 'skills', text: skillList });
  for (const item of memoryItems(run, task)) run.stageItem(item);
  for (const attachment of attachments) run.stageItem({ ...attachment, kind: 'attachment' });
  for (const text of constraints) run.stageItem({ kind: 'constraint', text });
}

/** After a kill, the node that was next. After a stop, `execute` if calls are still waiting. */
function entryOf(state: State): AgentNode {
  return (state.next as AgentNode | undefined) ?? (state.plan?.calls.length ? 'execute' : 'plan');
}

function isFinished(reason: StopReason | undefined): boolean {
  return reason === 'answered' || reason === 'sufficient_evidence';
}

function resultOf({ id, state, liveOutput }: Run): AgentResult {
  const { reason, detail, answer, output } = state.outcome as Outcome;
  return {
    runId: id,
    finished: isFinished(reason),
    stopReason: reason,
    detail,
    answer,
    output: output && (liveOutput ?? output),
    question: openQuestionOf(state),
    usage: state.spend,
    steps: state.steps,
    toolCalls: state.toolCalls,
  };
}
