// Real agent clients for the tests in test/clients/, which `npm run test:clients` runs.
import { networkInterfaces } from 'node:os';
import { dirname } from 'node:path';
import type { ModelRequest, ScriptedReply } from '../model-server/index.mjs';
import { callTool } from '../model-server/index.mjs';
import { scratchFolder } from '../scratch.js';
import { programOf } from './catalogue.mjs';

export type ClientName = 'claude' | 'codex' | 'gemini' | 'qwen' | 'opencode' | 'pi';

/** The clients that this run has installed. CI has only `pi` and `claude`. */
export const INSTALLED_CLIENTS = (process.env.PROBATIVE_CLIENTS?.split(',') ?? []) as ClientName[];
export const DUMMY_KEY = 'dummy-key-for-a-scripted-model';

export interface RealClient {
  /** The program and its arguments, to do one task without asking for approval. */
  command(task: string): string[];
  /** Its whole environment: a scratch home, a dummy key, and telemetry and updates off. */
  env: Record<string, string>;
  /** An empty working folder. */
  cwd: string;
}

interface Setup {
  args: string[];
  env?: Record<string, string>;
  /** Under its home. */
  files?: Record<string, string>;
}

const SETUPS: Record<ClientName, (url: string) => Setup> = {
  claude: (url) => ({
    args: ['--allowedTools', 'Bash,Agent,Task,Skill', '--model', 'claude-sonnet-4-5', '-p'],
    env: {
      ANTHROPIC_API_KEY: DUMMY_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_TELEMETRY: '1',
      DISABLE_AUTOUPDATER: '1',
    },
    files: { '.claude/settings.json': JSON.stringify({ env: { ANTHROPIC_BASE_URL: url } }) },
  }),
  codex: (url) => ({
    args: ['exec', '--skip-git-repo-check', '--dangerously-bypass-approvals-and-sandbox'],
    env: { CODEX_API_KEY: DUMMY_KEY },
    files: {
      '.codex/config.toml': `openai_base_url = "${url}/v1"\ncheck_for_update_on_startup = false\n[analytics]\nenabled = false\n`,
    },
  }),
  gemini: (url) => ({
    args: ['--yolo', '--model', 'gemini-2.5-pro', '-p'],
    env: { GEMINI_API_KEY: DUMMY_KEY, GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    files: {
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      }),
    },
  }),
  qwen: (url) => ({
    args: ['--yolo', '--auth-type', 'openai', '--model', 'scripted', '-p'],
    env: { OPENAI_API_KEY: DUMMY_KEY, OPENAI_BASE_URL: `${url}/v1` },
    files: {
      '.qwen/settings.json': JSON.stringify({
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false },
      }),
    },
  }),
  opencode: (url) => ({
    args: ['run'],
    env: {
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    },
    files: {
      '.config/opencode/opencode.json': JSON.stringify({
        model: 'local/scripted',
        share: 'disabled',
        permission: 'allow',
        provider: {
          local: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: DUMMY_KEY },
            models: { scripted: {} },
          },
        },
      }),
    },
  }),
  pi: (url) => ({
    args: ['--provider', 'local', '--model', 'scripted', '-p'],
    env: { PI_OFFLINE: '1', PI_TELEMETRY: '0', PI_SKIP_VERSION_CHECK: '1' },
    files: {
      '.pi/agent/models.json': JSON.stringify({
        providers: {
          local: { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: DUMMY_KEY, models: [{ id: 'scripted' }] },
        },
      }),
    },
  }),
};

/** A client whose own settings name the scripted model at `modelUrl`, as a user's would name their provider. */
export function realClient(name: ClientName, modelUrl: string): RealClient {
  const addresses = Object.values(networkInterfaces()).flat();
  if (!INSTALLED_CLIENTS.includes(name) || addresses.some((address) => !address?.internal)) {
    throw new Error(`Run this with \`npm run test:clients -- ${name}\`, which installs the client and isolates it.`);
  }
  const { args, env, files } = SETUPS[name](modelUrl);
  const home = scratchFolder(files);
  return {
    command: (task) => [programOf(name), ...args, task],
    env: {
      PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
      HOME: home,
      TMPDIR: scratchFolder(),
      NO_COLOR: '1',
      ...env,
    },
    cwd: scratchFolder(),
  };
}

/** A reply that runs `command` with whichever shell tool the request offers, or nothing if it offers none. */
export function shellCall({ tools }: ModelRequest, command: string): ScriptedReply | undefined {
  const names = tools.map((tool) => tool.name);
  const name = ['Bash', 'bash', 'run_shell_command'].find((candidate) => names.includes(candidate));
  if (name) return callTool(name, { command, description: 'Run the command' });
  if (names.includes('exec_command')) return callTool('exec_command', { cmd: command });
  if (!names.includes('exec')) return undefined;
  return callTool('exec', `text((await tools.exec_command(${JSON.stringify({ cmd: command })})).output);`);
}
