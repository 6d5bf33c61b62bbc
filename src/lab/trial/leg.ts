// One run of the agent within a trial, whether it is a command or is behind HTTP.
import type { Store } from '../../store/store.js';
import type { Recording } from '../../tap/model.js';
import type { CommandTemplate } from './command.js';
import type { TrialFolder } from './folder.js';
import type { OfferedTools } from './gateway.js';
import type { SharedTap } from './shared-tap.js';
import type { Stage } from './stage.js';
import type { Message } from './task.js';

export interface HttpAgent {
  url: URL;
  /** JSON, with placeholders in its strings. */
  body: unknown;
  headers: Record<string, string>;
}

/** `resume` is the command that continues the agent's last conversation. */
export type Subject = {
  name: string;
  /** As the user wrote it, with keys masked. */
  line: string;
  model?: string;
} & ({ kind: 'command'; command: CommandTemplate; resume?: CommandTemplate } | { kind: 'http'; agent: HttpAgent });

export interface TrialSettings {
  /** What the agent inherits. */
  env: NodeJS.ProcessEnv;
  upstream?: string;
  /** The tap's name for the client, where the command does not show it. */
  client?: string;
  /** Goes in front of the agent's command, to isolate it. */
  wrap?: CommandTemplate;
  host?: string;
  /** Where the trial's tools are served, for an agent that was configured before the run. */
  mcp?: { port: number; token: string };
  /** A folder on the PATH of an agent that the lab does not start. */
  commandDir?: string;
  /** Set where the run has an agent at a URL. */
  sharedTap?: SharedTap;
  seconds: number;
  signal?: AbortSignal;
}

export interface LegSetting {
  store: Store;
  stage: Stage;
  folder: TrialFolder;
  tools?: OfferedTools;
  task: string;
  /** The turns before this one. */
  history: readonly Message[];
  settings: TrialSettings;
}

export interface LegOutcome {
  recording: Recording;
  /** Added to an exchange's number, where the recording is a part of a longer one. */
  offset?: number;
  /** What the agent printed or replied. */
  stdout: string;
  stderr: string;
  exitCode: number | null;
  failure?: string;
  gaps: string[];
  /** Values that must not be stored. */
  keys: string[];
}
