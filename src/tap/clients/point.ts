import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ProbativeError } from '../../core/errors.js';
import { makeTemporaryFolder } from '../../core/temporary.js';
import type { Routes } from '../proxy/routes.js';
import { claudeCode } from './claude-code.js';
import type { Client, Surroundings } from './client.js';
import { codex } from './codex.js';
import { refuseFolderUpstreams } from './folder-upstreams.js';
import { geminiCli } from './gemini-cli.js';
import { opencode } from './opencode.js';
import { pi } from './pi.js';
import { qwenCode } from './qwen-code.js';

export interface ClientLaunch {
  /** `other` for a command that gets only the usual base-URL variables. */
  client: string;
  command: string;
  args: string[];
  /** The whole environment. */
  env: NodeJS.ProcessEnv;
  /** Why it may have sent nothing through the tap. */
  silence: string;
  /** Removes the files made for it. `Tap.stop` calls this. */
  cleanUp(): void;
}

export interface LaunchContext {
  /** The whole environment that the command would have had. */
  env: NodeJS.ProcessEnv;
  cwd: string;
  client?: string;
  /** Upstreams that the working folder's settings may name, because the user names them too. */
  trusted?: readonly string[];
}

const other: Client = {
  name: 'other',
  program: /^$/,
  silence:
    'It was given ANTHROPIC_BASE_URL, OPENAI_BASE_URL, OPENAI_API_BASE and GOOGLE_GEMINI_BASE_URL, and may read none ' +
    'of them. If it wraps a known client, name that with --client. Otherwise run `probative tap --upstream URL` and ' +
    'put the address that it prints in the settings of the command.',
  point({ env, through }) {
    const openAi = through('openai', env.OPENAI_BASE_URL || env.OPENAI_API_BASE || 'https://api.openai.com/v1', '/v1');
    return {
      env: {
        ANTHROPIC_BASE_URL: through('anthropic', env.ANTHROPIC_BASE_URL || 'https://api.anthropic.com'),
        OPENAI_BASE_URL: openAi,
        OPENAI_API_BASE: openAi,
        GOOGLE_GEMINI_BASE_URL: through(
          'google',
          env.GOOGLE_GEMINI_BASE_URL || 'https://generativelanguage.googleapis.com',
        ),
      },
    };
  },
};

const CLIENTS = [claudeCode, codex, geminiCli, qwenCode, opencode, pi, other];
export const CLIENT_NAMES: string[] = CLIENTS.map(({ name }) => name);

/** Programs that start the client named among their arguments. */
const LAUNCHERS = /^(?:npx|pnpx|bunx|npm|pnpm|yarn|node|bun|env|cmd|nice|timeout|bwrap|firejail|unshare)$/;

/** Windows and macOS find a program by its name in any letter case. */
function programName(word: string): string {
  return word
    .toLowerCase()
    .replace(/^.*[\\/]/, '')
    .replace(/@.*$|\.(?:exe|cmd|bat|ps1|[cm]?js)$/s, '');
}

/** The client, and the index of the word that names it. */
function recognise(command: readonly string[], name: string | undefined): { client: Client; at: number } {
  const named = CLIENTS.find((client) => client.name === name || (name && client.program.test(name)));
  if (name !== undefined && !named) {
    throw new ProbativeError(
      'unknown_client',
      `There is no client "${name}".`,
      `Use one of: ${CLIENT_NAMES.join(', ')}.`,
    );
  }
  const words = command.map(programName);
  const candidates = named ? [named] : CLIENTS;
  const searched = LAUNCHERS.test(words[0] ?? '') ? words : words.slice(0, 1);
  // A launcher's own arguments may name the client's folder. The program comes after them.
  const start = /^(?:bwrap|firejail|unshare)$/.test(words[0] ?? '') ? command.indexOf('--') + 1 : 0;
  for (let at = start; at < searched.length; at++) {
    const client = candidates.find(({ program }) => searched[at] && program.test(searched[at] ?? ''));
    if (client) return { client, at };
    // What follows a script's name belongs to the script.
    if (/\.[cm]?[jt]s$/.test(command[at] ?? '')) return { client: named ?? other, at };
  }
  return { client: named ?? other, at: 0 };
}

export function pointClient(
  command: readonly string[],
  context: LaunchContext & { tapUrl: string; routes: Routes },
): ClientLaunch {
  const { env, cwd, tapUrl, routes } = context;
  const { client, at } = recognise(command, context.client);
  let scratch: string | undefined;
  const surroundings: Surroundings = {
    args: command.slice(at + 1),
    env,
    cwd,
    project: cwd,
    through(_account, upstream, version = '') {
      if (routes.fixed) return routes.fixed.pathname === '/' ? tapUrl + version : tapUrl;
      return tapUrl + routes.add(typeof upstream === 'string' ? { url: upstream } : upstream);
    },
    scratchFile(name, content) {
      scratch ??= makeTemporaryFolder('probative-tap');
      writeFileSync(join(scratch, name), content, { mode: 0o600 });
      return join(scratch, name);
    },
  };
  refuseFolderUpstreams(client, surroundings, context.trusted ?? [], routes.fixed !== undefined);
  const pointed = client.point(surroundings);
  return {
    client: client.name,
    command: command[0] ?? '',
    args: [...command.slice(1, at + 1), ...(pointed.args ?? surroundings.args)],
    env: { ...env, ...pointed.env, ...bypassProxy(env) },
    silence: client.silence,
    cleanUp: () => scratch && rmSync(scratch, { recursive: true, force: true }),
  };
}

/** A network proxy could not reach the tap on this machine's loopback. */
function bypassProxy(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  if (!Object.keys(env).some((name) => /^(?:https?|all)_proxy$/i.test(name))) return {};
  const hosts = [env.no_proxy ?? env.NO_PROXY, '127.0.0.1'].filter(Boolean).join(',');
  return { NO_PROXY: hosts, no_proxy: hosts };
}
