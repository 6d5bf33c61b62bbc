import { resolve } from 'node:path';
import type { z } from 'zod';
import { type FieldPath, parseJsonSettings, parseTomlSettings } from '../core/client-settings.js';
import { ProbativeError } from '../core/errors.js';
import { readText } from '../core/files.js';
import { type Fields, fieldsOf, isObject } from '../core/json.js';
import { type GatewaySettings, gatewaySettings, type ServerEntry, serverEntry } from './config-schema.js';
import { isListedAsOff, isOpencode, type Problem, sectionsOf } from './config-sections.js';
import { DEFAULT_TIMEOUT_SECONDS, MAX_CONFIG_BYTES, MAX_SERVERS } from './limits.js';
import { nearestNames } from './names.js';
import type { Policy } from './policy.js';
import { claudeSettingsBeside, importRestrictions, type Restriction } from './restrictions.js';
import { expandHome, resolveTarget, type Target } from './target.js';

export interface ServerConfig extends Policy {
  name: string;
  /** The file that names it. */
  configPath: string;
  /** What its tools' names start with. */
  prefix: string;
  description?: string;
  timeoutMs: number;
  /** Speak a revision before 2026-07-28 to it, without asking which it prefers. */
  legacy: boolean;
  /** Where the user listed the tools that they want, all others are denied. */
  onlyTools?: ReadonlySet<string>;
  /** Rules that the client's own settings put on its tools. They can only narrow what ours allow. */
  restrictions: Restriction[];
  target: Target;
  /** Values from its settings that must reach no log. */
  secrets: string[];
}

export interface McpConfig {
  /** Absolute, or empty where there is no file. */
  path: string;
  servers: ServerConfig[];
  /** The names of the servers that the file disables. */
  switchedOff: string[];
  settings: GatewaySettings;
}

const MAX_PROBLEMS_SHOWN = 10;

export function emptyMcpConfig(): McpConfig {
  return { path: '', servers: [], switchedOff: [], settings: gatewaySettings.parse({}) };
}

/** Reads the MCP settings of any common client. A server whose variables are not set fails alone, when it starts. */
export function readMcpConfig(file: string, env: NodeJS.ProcessEnv = process.env): McpConfig {
  // A client starts the gateway without a shell, so nothing else has expanded `~`.
  const path = expandHome(file);
  const parse = /\.toml$/i.test(path) ? parseTomlSettings : parseJsonSettings;
  const { value, placeOf } = parse(readText(path, MAX_CONFIG_BYTES, 'MCP config'), file);
  const document = fieldsOf(value);
  const problems = misplacedKeys(document);
  const entries = entriesOf(document, file, problems);
  const settings = check(gatewaySettings, document.gateway ?? {}, ['gateway'], problems);
  const neighbours = claudeSettingsBeside(resolve(path));
  const isOff = (name: string, entry: ServerEntry): boolean =>
    entry.disabled || [document, ...neighbours].some((each) => isListedAsOff(each, name));
  const names = [...entries].flatMap(([name, entry]) => (isOff(name, entry) ? [] : [name]));
  const restrictions = importRestrictions(document, neighbours, names, problems);
  if (!settings || problems.length > 0) {
    const lines = problems
      .slice(0, MAX_PROBLEMS_SHOWN)
      .map((problem) => `${placeOf(problem.path)}: ${problem.path.join('.')}: ${problem.message}`);
    throw new ProbativeError('bad_document', lines.join('\n'), 'Correct the lines named above.');
  }
  const config: McpConfig = { path: resolve(path), servers: [], switchedOff: [], settings };
  for (const [name, entry] of entries) {
    const imported = [...entry.restrictions, ...(restrictions.get(name) ?? [])];
    if (isOff(name, entry)) config.switchedOff.push(name);
    else config.servers.push(serverOf(name, { ...entry, restrictions: imported }, config.path, env));
  }
  return config;
}

function entriesOf(document: Fields, file: string, problems: Problem[]): Map<string, ServerEntry> {
  const sections = sectionsOf(document);
  if (sections.length === 0) {
    const fix = 'Write them as {"mcpServers": {"NAME": {"command": "…", "args": []}}}.';
    throw new ProbativeError('bad_document', `${file} has no "mcpServers" or "servers" section.`, fix);
  }
  const count = new Set(sections.flatMap(({ servers }) => Object.keys(fieldsOf(servers)))).size;
  if (count > MAX_SERVERS) {
    const message = `${file} names ${count} servers; the limit is ${MAX_SERVERS}.`;
    throw new ProbativeError('too_large', message, 'Split it between several gateways.');
  }
  const entries = new Map<string, ServerEntry>();
  for (const { path, servers } of sections) {
    if (!isObject(servers)) problems.push({ path, message: 'Expected an object, with a key for each server.' });
    for (const [name, written] of Object.entries(fieldsOf(servers))) {
      if (name === '') problems.push({ path, message: 'A server needs a name.' });
      const entry = check(serverEntry, written, [...path, name], problems);
      if (entry) entries.set(name, entry);
    }
  }
  return entries;
}

function check<Value>(schema: z.ZodType<Value>, value: unknown, at: FieldPath, problems: Problem[]): Value | undefined {
  const { data, error } = schema.safeParse(value);
  for (const { path, message } of error?.issues ?? []) {
    problems.push({ path: [...at, ...path.map((step) => (typeof step === 'number' ? step : String(step)))], message });
  }
  return data;
}

function serverOf(name: string, entry: ServerEntry, path: string, env: NodeJS.ProcessEnv): ServerConfig {
  const denied = Object.fromEntries(entry.disabledTools.map((tool) => [tool, 'deny' as const]));
  return {
    name,
    configPath: path,
    prefix: entry.prefix ?? name,
    description: entry.description,
    timeoutMs: (entry.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000,
    legacy: entry.legacy,
    permission: entry.permission,
    permissions: { ...entry.permissions, ...denied },
    onlyTools: entry.onlyTools && new Set(entry.onlyTools),
    restrictions: entry.restrictions,
    ...resolveTarget(entry, path, env),
  };
}

/** opencode has a `permission` of its own at the top, and Claude Code has lists under `permissions`. */
function isMisplacedPolicy(document: Fields, key: string): boolean {
  if (key === 'permission') return !isOpencode(document);
  const isOurs = (value: unknown): boolean => typeof value === 'string' && /^(?:ask|deny)$/i.test(value.trim());
  return key === 'permissions' && Object.values(fieldsOf(document[key])).some(isOurs);
}

/** A section that is not read because of a slip in its name would lose its rules without a word. */
function misplacedKeys(document: Fields): Problem[] {
  return Object.keys(document).flatMap((key) => {
    if (isMisplacedPolicy(document, key))
      return [{ path: [key], message: 'Move it into "gateway", or into a server.' }];
    const slipped = key !== 'gateway' && nearestNames(key, ['gateway']).length > 0;
    return slipped ? [{ path: [key], message: 'Unknown key. Use "gateway".' }] : [];
  });
}
