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
  // Gateway
  gateway: {
    summary: 'Put any number of MCP servers behind eight small tools',
    load: () => import('./commands/gateway.js'),
  },
  // Recording
  // Lab
  // Console
};
