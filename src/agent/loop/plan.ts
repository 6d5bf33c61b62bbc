import { truncate } from '../../core/escape.js';
import { stringifyExactJson } from '../../core/exact-json.js';
import { makeItem } from '../context/items.js';
import { MAX_CALLS_PER_STEP } from '../limits.js';
import type { ModelCall, ModelFailure, ModelReply } from '../model/model.js';
import { brakeAfterAbort, brakeBeforeRequest } from './brakes.js';
import { compact } from './compact.js';
import type { Outcome, Problem } from './events.js';
import type { Run } from './run.js';

/** Puts a reply into the journal and the context, with its secrets masked. */
export function stageReply(run: Run, reply: ModelReply, requirement: number): { text: string; calls: ModelCall[] } {
  const calls = identifyCalls(run, reply.calls);
  const text = run.mask(reply.text).trim();
  const parseErrors = reply.parseErrors.map((error) => run.mask(error));
  const planned = calls.map(({ providerData: _opaque, ...call }) => call);
  run.journal.stage('plan', { requirement, text, calls: planned, parseErrors });
  if (text !== '' || calls.length > 0) {
    const reasoning = reply.reasoning.map((part) => {
      const masked = run.mask(part.text);
      return masked === part.text ? part : { ...part, text: masked, masked: true };
    });
    run.stageItem({ kind: 'plan', text, calls, reasoning });
  }
  return { text, calls };
}

export async function prepareContext(run: Run): Promise<Outcome | undefined> {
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

export function problemOf(reply: ModelReply, text: string): Problem | undefined {
  if (reply.parseErrors.length > 0) return { kind: 'malformed', detail: describeParseErrors(reply.parseErrors) };
  if (reply.cutOff) return { kind: 'cut_off', detail: 'The last reply was cut off at the limit on output tokens.' };
  return text === '' ? { kind: 'empty', detail: 'The last reply was empty.' } : undefined;
}

export function describeParseErrors(errors: readonly string[]): string {
  return `A tool call in the last reply could not be parsed, and was not run: ${truncate(errors.join('; '), 600)}.`;
}

export function outcomeOfFailure(run: Run, { kind, message }: ModelFailure): Outcome {
  if (kind === 'aborted') return brakeAfterAbort(run);
  return { reason: kind === 'refusal' ? 'model_refused' : 'model_error', detail: message };
}
