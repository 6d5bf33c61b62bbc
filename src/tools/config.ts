import { resolve } from 'node:path';
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { ProbativeError } from '../core/errors.js';
import { readText } from '../core/files.js';
import { configFile, type GatewaySettings, gatewaySettings, type ServerEntry } from './config-schema.js';
import { DEFAULT_TIMEOUT_SECONDS, MAX_CONFIG_BYTES, MAX_SERVERS } from './limits.js';
import { nearestNames } from './names.js';
import type { Policy } from './policy.js';
import { resolveTarget, type Target } from './target.js';

export interface ServerConfig extends Policy {
  name: string;
  /** What its tools' names start with. */
  prefix: string;
  description?: string;
  timeoutMs: number;
  /** Speak a revision before 2026-07-28 to it, without asking which it prefers. */
  legacy: boolean;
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

/** Reads the MCP file of Claude, Cursor or VS Code. A server whose variables are not set fails alone, when it starts. */
export function readMcpConfig(file: string, env: NodeJS.ProcessEnv = process.env): McpConfig {
  const path = resolve(file);
  const document = parseConfig(readText(file, MAX_CONFIG_BYTES, 'MCP config'), file);
  const sections = [
    document.mcp?.servers,
    document.servers,
    document.mcpServers,
    document.projects?.[process.cwd()]?.mcpServers,
  ];
  if (sections.every((section) => section === undefined)) {
    const fix = 'Write them as {"mcpServers": {"NAME": {"command": "…", "args": []}}}.';
    throw new ProbativeError('bad_document', `${file} has no "mcpServers" or "servers" section.`, fix);
  }
  const entries = [...new Map(sections.flatMap((section) => Object.entries(section ?? {})))];
  if (entries.length > MAX_SERVERS) {
    const message = `${file} names ${entries.length} servers; the limit is ${MAX_SERVERS}.`;
    throw new ProbativeError('too_large', message, 'Split it between several gateways.');
  }
  const servers = entries
    .filter(([, entry]) => !entry.disabled && entry.enabled !== false)
    .map(([name, entry]) => serverOf(name, entry, path, env));
  const switchedOff = entries.map(([name]) => name).filter((name) => !servers.some((server) => server.name === name));
  return { path, servers, switchedOff, settings: document.gateway };
}

function serverOf(name: string, entry: ServerEntry, path: string, env: NodeJS.ProcessEnv): ServerConfig {
  const switchedOff = Object.fromEntries((entry.disabledTools ?? []).map((tool) => [tool, 'deny' as const]));
  return {
    name,
    prefix: entry.prefix ?? name,
    description: entry.description,
    timeoutMs: (entry.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000,
    legacy: entry.legacy ?? false,
    permission: entry.permission,
    permissions: { ...entry.permissions, ...switchedOff },
    ...resolveTarget(entry, path, env),
  };
}

function parseConfig(text: string, file: string): ReturnType<typeof configFile.parse> {
  const placeOf = (offset: number): string => `${file}:${text.slice(0, offset).split('\n').length}`;
  const errors: ParseError[] = [];
  let tree: Node | undefined;
  let value: unknown;
  try {
    tree = parseTree(text, errors, { allowTrailingComma: true });
    value = tree && getNodeValue(tree);
  } catch {
    throw new ProbativeError('bad_syntax', `${file} is nested too deeply.`, 'Name an MCP config file.');
  }
  const [syntax] = errors;
  if (syntax || !tree) {
    const fault = syntax
      ? printParseErrorCode(syntax.error)
          .replace(/(?<=.)[A-Z]/g, ' $&')
          .toLowerCase()
      : 'no value';
    const fix = 'Correct the JSON there. Use straight double quotes, and write each \\ in a path as \\\\.';
    throw new ProbativeError('bad_syntax', `${placeOf(syntax?.offset ?? 0)}: ${fault}.`, fix);
  }
  const root = tree;
  const offsetOf = (path: (string | number)[]): number =>
    path.length === 0 ? root.offset : (findNodeAtLocation(root, path)?.offset ?? offsetOf(path.slice(0, -1)));
  const result = configFile.safeParse(value);
  const issues = [...(result.error?.issues ?? []), ...misplacedKeys(result.data ?? {})];
  const problems = issues.slice(0, MAX_PROBLEMS_SHOWN).map(({ path, message }) => {
    const steps = path.map((step) => (typeof step === 'number' ? step : String(step)));
    return `${placeOf(offsetOf(steps))}: ${steps.length > 0 ? `${steps.join('.')}: ` : ''}${message}`;
  });
  if (result.success && problems.length === 0) return result.data;
  throw new ProbativeError('bad_document', problems.join('\n'), 'Correct the lines named above.');
}

/** A section that is not read because of a slip in its name would lose its rules without a word. */
function misplacedKeys(document: object): { path: string[]; message: string }[] {
  return Object.keys(document).flatMap((key) => {
    if (key === 'permission') return [{ path: [key], message: 'Move it into "gateway", or into a server.' }];
    const slipped = key !== 'gateway' && nearestNames(key, ['gateway']).length > 0;
    return slipped ? [{ path: [key], message: 'Unknown key. Use "gateway".' }] : [];
  });
}
