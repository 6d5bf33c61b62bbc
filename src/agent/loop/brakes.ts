import { NO_USAGE } from '../../core/usage.js';
import type { Outcome } from './events.js';
import type { Run } from './run.js';

/** Why no further request may be sent, if that is so. A request costs at least about what the last one did. */
export function brakeBeforeRequest(run: Run): Outcome | undefined {
  const { budget, state } = run;
  if (state.steps >= budget.steps) return { reason: 'budget_steps', detail: `All ${budget.steps} steps are used.` };

  const tokens = state.spend.input + state.spend.output + state.estimatedTokens;
  if (budget.tokens !== undefined && tokens + (state.lastRequest?.input ?? 0) >= budget.tokens) {
    return {
      reason: 'budget_tokens',
      detail: `${tokens} of ${budget.tokens} tokens are used, too many for another step.`,
    };
  }
  if (budget.cost !== undefined) {
    const unreported = run.options.model.costOf({ ...NO_USAGE, input: state.estimatedTokens }) ?? 0;
    if ((state.spend.cost ?? 0) + unreported + (state.lastRequest?.cost ?? 0) >= budget.cost) {
      return { reason: 'budget_cost', detail: `Another step would pass the budget of $${budget.cost}.` };
    }
  }
  return brakeAtAnyTime(run);
}

export function brakeBeforeCall(run: Run): Outcome | undefined {
  const limit = run.budget.toolCalls;
  if (limit === undefined || run.state.toolCalls < limit) return brakeAtAnyTime(run);
  return { reason: 'budget_tool_calls', detail: `All ${limit} tool calls are used.` };
}

/** Why a deadline's signal fired. */
export function brakeAfterAbort(run: Run): Outcome {
  if (run.options.signal?.aborted) return { reason: 'interrupted', detail: 'The run was interrupted.' };
  return { reason: 'budget_time', detail: `All ${run.budget.seconds} seconds are used.` };
}

function brakeAtAnyTime(run: Run): Outcome | undefined {
  const outOfTime = run.budget.seconds !== undefined && run.activeMs >= run.budget.seconds * 1000;
  if (outOfTime || run.options.signal?.aborted) return brakeAfterAbort(run);
  const reason = run.options.brake?.();
  return reason && { reason, detail: 'A limit that this run shares with others was reached.' };
}
