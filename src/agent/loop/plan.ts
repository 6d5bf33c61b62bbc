import { truncate } from '../../core/escape.js';
import { stringifyExactJson } from '../../core/exact-json.js';
import { assemble, makeItem } from '../context/items.js';
import { MAX_CALLS_PER_STEP } from '../limits.js';
import type { ModelCall, ModelFailure, ModelReply } from '../model/model.js';
import type { Toolbox } from '../tools/toolbox.js';
import { brakeAfterAbort, brakeBeforeRequest } from './brakes.js';
import { compact } from './compact.js';
import type { Outcome, Problem } from './events.js';
import { request } from './request.js';
import type { Run } from './run.js';

type Exit = 'calls' | 'answer' | 'fault' | 'brake';

/** One model turn, on a context that holds the newest requirement and fits its budget. */
export async function plan(run: Run, toolbox: Toolbox): Promise<Exit> {
  const { journal, state } = run;
  const early = brakeBeforeRequest(run) ?? (await prepareContext(run));
  if (early) return stop(run, early);

  const requirement = state.admitted;
  const { reply, failure } = await request(run, 'plan', { ...assemble(state.items), tools: toolbox.offered });
  if (failure) return onFailure(run, failure);

  const calls = identifyCalls(run, reply.calls);
  const text = run.mask(reply.text).trim();
  const parseErrors = reply.parseErrors.map((error) => run.mask(error));
  const planned = calls.map(({ providerData: _opaque, ...call }) => call);
  journal.stage('plan', { requirement, text, calls: planned, parseErrors });
  if (text !== '' || calls.length > 0) {
    const reasoning = reply.reasoning.map((part) => {
      const masked = run.mask(part.text);
      return masked === part.text ? part : { ...part, text: masked, masked: true };
    });
    run.stageItem({ kind: 'plan', text, calls, reasoning });
  }
  if (calls.length > 0) return 'calls';
  const problem = problemOf(reply, text);
  return problem ? fault(run, problem) : 'answer';
}

async function prepareContext(run: Run): Promise<Outcome | undefined> {
  admitRequirements(run);
  if (run.promptTokens <= run.contextTokens) return undefined;
  if (run.room > 0) await compact(run);
  admitRequirements(run);
  if (run.promptTokens <= run.contextTokens) return brakeBeforeRequest(run);
  const detail = `The task, its constraints and the tools leave too little of a context of ${run.contextTokens} tokens.`;
  return { reason: 'context_overflow', detail };
}

/** A requirement enters only here, between steps, and so always at the prompt's tail. */
function admitRequirements(run: Run): void {
  const { journal, state } = run;
  journal.refresh();
  while (state.admitted < state.requirements.length) {
    const text = run.mask(state.requirements[state.admitted] ?? '');
    journal.record('item', makeItem({ kind: 'requirement', text, version: state.admitted + 1 }));
  }
}

/** Some servers number every reply's calls from zero, and a provider refuses a history that repeats an id. */
function identifyCalls(run: Run, calls: readonly ModelCall[]): (ModelCall & { masked?: boolean })[] {
  run.liveInputs.clear();
  return calls.slice(0, MAX_CALLS_PER_STEP).map((call, index) => {
    const usable = /^[\w-]{1,64}$/.test(call.id) && !run.state.callIds.has(call.id) && !run.liveInputs.has(call.id);
    const id = usable ? call.id : `call_e${run.state.seq}_${index}`;
    run.liveInputs.set(id, call.input);
    const input = run.maskInput(call.input);
    const masked = stringifyExactJson(input) !== stringifyExactJson(call.input) || undefined;
    // A provider also refuses a history with a name that it could never have offered.
    const name =
      run
        .mask(call.name)
        .replace(/[^\w-]/g, '_')
        .slice(0, 64) || 'unnamed';
    return { ...call, id, name, input, masked, parseError: call.parseError && run.mask(call.parseError) };
  });
}

function problemOf(reply: ModelReply, text: string): Problem | undefined {
  if (reply.parseErrors.length > 0) return { kind: 'malformed', detail: describeParseErrors(reply.parseErrors) };
  if (reply.cutOff) return { kind: 'cut_off', detail: 'The last reply was cut off at the limit on output tokens.' };
  return text === '' ? { kind: 'empty', detail: 'The last reply was empty.' } : undefined;
}

export function describeParseErrors(errors: readonly string[]): string {
  return `A tool call in the last reply could not be parsed, and was not run: ${truncate(errors.join('; '), 600)}.`;
}

function onFailure(run: Run, { kind, message }: ModelFailure): Exit {
  if (kind === 'overflow') return fault(run, { kind: 'overflow', detail: message });
  if (kind === 'aborted') return stop(run, brakeAfterAbort(run));
  return stop(run, { reason: kind === 'refusal' ? 'model_refused' : 'model_error', detail: message });
}

function fault(run: Run, problem: Problem): 'fault' {
  run.journal.stage('problem', { ...problem, detail: run.mask(problem.detail) });
  return 'fault';
}

function stop(run: Run, outcome: Outcome): 'brake' {
  run.journal.stage('outcome', outcome);
  return 'brake';
}
