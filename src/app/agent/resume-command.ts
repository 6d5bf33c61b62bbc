import type { StopReason } from '../../agent/loop/events.js';

const FLAGS_TO_RAISE = new Map<string | undefined, string>([
  ['budget_steps', '--max-steps'],
  ['budget_tool_calls', '--max-tool-calls'],
  ['budget_tokens', '--max-tokens'],
  ['budget_cost', '--max-cost'],
  ['budget_time', '--max-seconds'],
  ['context_overflow', '--context-tokens'],
] satisfies [StopReason, string][]);

/** A run that reached a limit would stop there again, so the command raises it. */
export function resumeCommand(runId: string, stopReason?: string): string {
  const flag = FLAGS_TO_RAISE.get(stopReason);
  return `probative run --resume ${runId}${flag ? ` ${flag} N` : ''}`;
}
