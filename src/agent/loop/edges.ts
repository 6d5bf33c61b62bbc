import { defineGraph } from '../graph.js';

/** The agent's loop. No edge leads from `execute` to `plan`: a raw result must pass through `evaluate`. */
export const AGENT_GRAPH = defineGraph('plan', {
  plan: { calls: 'execute', answer: 'evaluate', fault: 'recover', brake: 'stop' },
  execute: { done: 'evaluate', brake: 'stop' },
  evaluate: { more: 'plan', superseded: 'plan', problem: 'recover', sufficient: 'finish' },
  recover: { retry: 'plan', exhausted: 'stop' },
  finish: {},
  stop: {},
});

export type AgentNode = keyof typeof AGENT_GRAPH.edges;
