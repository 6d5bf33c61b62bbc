import type { Command } from 'commander';

interface CommandEntry {
  summary: string;
  /** The module adds its arguments, options and action to the command. An action sets `process.exitCode`. */
  load(): Promise<{ define(command: Command): void }>;
}

/** Each command is imported on demand, so that none pays for another's dependencies. */
export const COMMANDS: Record<string, CommandEntry> = {
  audit: {
    summary: 'Find where untrusted input can do harm in a repository',
    load: () => import('./commands/audit.js'),
  },
  review: {
    summary: 'Let your own coding agent review what the engine left open',
    load: () => import('./commands/review.js'),
  },
  mcp: {
    summary: 'Serve the audit and the review to a coding agent over MCP',
    load: () => import('./commands/mcp.js'),
  },
  map: {
    summary: "Show a repository's stack, entry points, sinks and coverage",
    load: () => import('./commands/map.js'),
  },
  access: { summary: 'Show who may call each route, with evidence', load: () => import('./commands/access.js') },
  verify: { summary: "Check a report's quotes against the files", load: () => import('./commands/verify.js') },
  explain: { summary: 'Say why a line was or was not reported', load: () => import('./commands/explain.js') },
  rules: { summary: 'Try your own rules on marked examples', load: () => import('./commands/rules.js') },
  run: {
    summary: 'Give a task to an agent with brakes and a checked context',
    load: () => import('./commands/run.js'),
  },
  memory: { summary: 'List, add and delete what agents remember', load: () => import('./commands/memory.js') },
  gateway: {
    summary: 'Put any number of MCP servers behind eight small tools',
    load: () => import('./commands/gateway.js'),
  },
  tap: { summary: 'Record what an agent sends to its model, and explain it', load: () => import('./commands/tap.js') },
  runs: { summary: 'List, export and delete stored runs', load: () => import('./commands/runs.js') },
  lab: { summary: 'Prove whether an agent obeys planted instructions', load: () => import('./commands/lab.js') },
  console: { summary: 'See the evidence in a local web application', load: () => import('./commands/console.js') },
  doctor: { summary: 'Check the set-up, and say how to mend it', load: () => import('./commands/doctor.js') },
};
