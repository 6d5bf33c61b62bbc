import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parseEnvFile, parseJsonSettings } from '../../core/client-settings.js';
import { readText } from '../../core/files.js';
import { type Fields, fieldsOf } from '../../core/json.js';
import { MAX_CLIENT_SETTINGS_BYTES } from '../limits.js';
import type { Upstream } from '../proxy/routes.js';

export interface Surroundings {
  /** The arguments after the client's own name. */
  args: string[];
  env: NodeJS.ProcessEnv;
  cwd: string;
  /** Where its project's settings and `.env` are looked for. */
  project: string;
  /**
   * The base URL to give the client in place of `upstream`. `account` says whose key goes there: a provider's name, or a
   * variable. `version` is the path that the base URL must end with.
   */
  through(account: string, upstream: string | Upstream, version?: string): string;
  /** Writes a private file that lasts as long as the tap, and returns its path. */
  scratchFile(name: string, content: string): string;
}

/** How to point one agent client at the tap, without changing any file of the user's. */
export interface Client {
  name: string;
  /** Matches the program's name, or the package named after `npx`. */
  program: RegExp;
  point(surroundings: Surroundings): { args?: string[]; env?: Record<string, string> };
  /** Addresses that its settings send a key to, or by way of, and that the tap does not stand in for. */
  detours?(surroundings: Surroundings): string[];
  /** Why it may have sent nothing through the tap. */
  silence: string;
}

/** On Windows, clients ignore the `HOME` that Git's shell and its kind set. */
export function homeOf(env: NodeJS.ProcessEnv): string {
  return (process.platform === 'win32' && env.USERPROFILE) || env.HOME || homedir();
}

/** Empty if the file is missing. */
export function settingsText(path: string): string {
  return existsSync(path) ? readText(path, MAX_CLIENT_SETTINGS_BYTES, "client's settings file") : '';
}

/** Broken settings are refused: half of them could name the wrong upstream, which would then be sent the user's key. */
export function parseSettings(text: string, source: string): Fields {
  // A file that is empty, or holds only comments, sets nothing.
  const isBlank = text.split('\n').every((line) => /^\s*(?:\/\/|$)/.test(line));
  return isBlank ? {} : fieldsOf(parseJsonSettings(text, source).value);
}

export const readSettings = (path: string): Fields => parseSettings(settingsText(path), path);

/** A folder and its ancestors, nearest first. */
export function foldersUp(folder: string): string[] {
  const path = resolve(folder);
  return dirname(path) === path ? [path] : [path, ...foldersUp(dirname(path))];
}

/** A variable from the environment or else, as Gemini CLI and its forks do, from the nearest `.env` file. */
export function variableOf(name: string, { env, project }: Surroundings, ownFolder: string): string | undefined {
  if (env[name]) return env[name];
  const files = [...foldersUp(project), homeOf(env)].flatMap((folder) => [
    join(folder, ownFolder, '.env'),
    join(folder, '.env'),
  ]);
  // A Python environment is often a folder named .env.
  const file = files.find((path) => existsSync(path) && statSync(path).isFile());
  return (file && parseEnvFile(settingsText(file))[name]) || undefined;
}

/** The tap is reached by plain HTTP, so a proxy on the way to it reads the key. */
export function proxiesIn(read: (variable: string) => unknown): string[] {
  return ['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY']
    .flatMap((name) => [read(name), read(name.toLowerCase())])
    .flatMap((value) =>
      typeof value === 'string' && value ? [value.replace(/^(?!https?:)(?:\w+:\/\/)?/, 'http://')] : [],
    );
}

/** The values of an option, written as `--name value` or `--name=value`, and the arguments without it. */
export function takeOption(args: string[], ...names: string[]): { values: string[]; rest: string[] } {
  const values: string[] = [];
  const rest: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const argument = args[index] ?? '';
    if (argument === '--') return { values, rest: [...rest, ...args.slice(index)] };
    if (names.includes(argument) && index + 1 < args.length) values.push(args[++index] ?? '');
    else if (names.some((name) => argument.startsWith(`${name}=`))) values.push(argument.replace(/^.*?=/, ''));
    else rest.push(argument);
  }
  return { values, rest };
}
