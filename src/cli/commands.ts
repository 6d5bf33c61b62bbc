import type { Command } from 'commander';

interface CommandEntry {
  summary: string;
  /** The module adds its arguments, options and action to the command. An action sets `process.exitCode`. */
  load(): Promise<{ define(command: Command): void }>;
}

/** Each command is imported on demand, so that none pays for another's dependencies. */
export const COMMANDS: Record<string, CommandEntry> = {
  // Audit
  // Agents
  run: {
    summary: 'Give a task to an agent with brakes and a checked context',
    load: () => import('./commands/run.js'),
  },
  memory: { summary: 'List, add and delete what agents remember', load: () => import('./commands/memory.js') },
  // Gateway
  gateway: {
    summary: 'Put any number of MCP servers behind eight small tools',
    load: () => import('./commands/gateway.js'),
  },
  // Recording
  // Lab
  // Console
};
