import type { AgentEvent } from '../../src/agent/loop/events';

/** One model turn, and all that followed from it. */
export interface Step {
  number: number;
  events: AgentEvent[];
}

/** A step ends where the graph leads back to its start. */
export function stepsOf(events: readonly AgentEvent[]): Step[] {
  const steps: Step[] = [];
  let start: string | undefined;
  let isOpen = false;
  for (const event of events) {
    if (event.type === 'start') start = event.data.graph.start;
    if (!isOpen) steps.push({ number: steps.length + 1, events: [] });
    steps.at(-1)?.events.push(event);
    isOpen = event.type !== 'step' || event.data.next !== start;
  }
  return steps;
}

export function summaryOf({ events }: Step): string {
  const plan = events.findLast((event) => event.type === 'plan')?.data;
  if (!plan) return 'no plan';
  return plan.calls.map(({ name, input }) => `${name} ${JSON.stringify(input)}`).join(', ') || plan.text;
}
