// The agent's loop from end to end. Each node is committed to the journal as it ends, so a run resumes at any of them.
import { assemble } from '../context/items.js';
import { defineGraph, runGraph } from '../graph.js';
import type { Toolbox } from '../tools/toolbox.js';
import { brakeBeforeRequest } from './brakes.js';
import { assess, stageEvaluation, weighResults } from './evaluate.js';
import type { Outcome, Problem } from './events.js';
import { carryOut, recordResult } from './execute.js';
import { outcomeOfFailure, prepareContext, problemOf, stageReply } from './plan.js';
import { giveUp, stageRecovery } from './recover.js';
import { request } from './request.js';
import type { Run } from './run.js';
import { isSuperseded, type OpenPlan } from './state.js';

/** No edge leads from `execute` to `plan`: a raw result must pass through `evaluate`. */
export const AGENT_GRAPH = defineGraph('plan', {
  plan: { calls: 'execute', answer: 'evaluate', fault: 'recover', brake: 'stop' },
  execute: { done: 'evaluate', brake: 'stop' },
  evaluate: { more: 'plan', superseded: 'plan', problem: 'recover', sufficient: 'finish' },
  recover: { retry: 'plan', exhausted: 'stop' },
  finish: {},
  stop: {},
});

export type AgentNode = keyof typeof AGENT_GRAPH.edges;

export async function runLoop(run: Run, toolbox: Toolbox): Promise<void> {
  const { journal, state } = run;
  const nodes = {
    plan: () => plan(run, toolbox),
    execute: () => execute(run, toolbox),
    evaluate: () => evaluate(run),
    recover: () => recover(run),
    finish: () => undefined,
    stop: () => undefined,
  };
  await runGraph(AGENT_GRAPH, nodes, state, {
    from: state.next as AgentNode,
    onStep: (step) =>
      journal.record('step', { ...step, activeMs: run.activeMs }, () => {
        if (step.next === undefined) run.options.store.runs.finish(run.id, (state.outcome as Outcome).reason);
      }),
  });
}

/** One model turn, on a context that holds the newest requirement and fits its budget. */
async function plan(run: Run, toolbox: Toolbox): Promise<'calls' | 'answer' | 'fault' | 'brake'> {
  const early = brakeBeforeRequest(run) ?? (await prepareContext(run));
  if (early) return brake(run, early);

  const requirement = run.state.admitted;
  const { reply, failure } = await request(run, 'plan', { ...assemble(run.state.items), tools: toolbox.offered });
  if (failure?.kind === 'overflow') return fault(run, { kind: 'overflow', detail: failure.message });
  if (failure) return brake(run, outcomeOfFailure(run, failure));

  const { text, calls } = stageReply(run, reply, requirement);
  if (calls.length > 0) return 'calls';
  const problem = problemOf(reply, text);
  return problem ? fault(run, problem) : 'answer';
}

/** Runs the plan's calls in order. Each start and each result is committed at once, so a resume skips what is done. */
async function execute(run: Run, toolbox: Toolbox): Promise<'done' | 'brake'> {
  const { calls, finished } = run.state.plan as OpenPlan;
  for (const call of calls) {
    if (finished.has(call.id)) continue;
    run.journal.refresh();
    const resolved = toolbox.resolve(call.name, run.liveInputs.get(call.id) ?? call.input);
    const ending = await carryOut(run, toolbox, call, resolved);
    if ('reason' in ending) return brake(run, ending);
    recordResult(run, call, resolved, ending);
  }
  return 'done';
}

/** Turns a step's raw results into evidence, and decides whether the work is done, stuck or going on. */
async function evaluate(run: Run): Promise<'more' | 'superseded' | 'problem' | 'sufficient'> {
  const { journal, state } = run;
  const step = weighResults(run);

  // The user may change the requirement from another process, before an evaluator works or while it does.
  journal.refresh();
  const assessment = isSuperseded(state) ? {} : await assess(run, step);
  journal.refresh();
  if (isSuperseded(state)) {
    stageEvaluation(run, step, {});
    return 'superseded';
  }

  stageEvaluation(run, step, assessment);
  if (assessment.outcome) return 'sufficient';
  return assessment.problem ? 'problem' : 'more';
}

/** Gives the model another try at the last problem, unless recovery is used up. */
function recover(run: Run): 'retry' | 'exhausted' {
  const problem = run.state.problem as Problem;
  const outcome = giveUp(run, problem);
  if (outcome) {
    run.journal.stage('outcome', outcome);
    return 'exhausted';
  }
  stageRecovery(run, problem);
  return 'retry';
}

function fault(run: Run, problem: Problem): 'fault' {
  run.journal.stage('problem', { ...problem, detail: run.mask(problem.detail) });
  return 'fault';
}

function brake(run: Run, outcome: Outcome): 'brake' {
  run.journal.stage('outcome', outcome);
  return 'brake';
}
