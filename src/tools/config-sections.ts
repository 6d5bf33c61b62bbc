// Where each client's file keeps its servers, and its lists of those that are switched off.
import { sep } from 'node:path';
import type { FieldPath } from '../core/client-settings.js';
import { type Fields, fieldsOf } from '../core/json.js';

export interface Section {
  path: FieldPath;
  /** Servers by name, not yet checked. */
  servers: unknown;
}

export interface Problem {
  path: FieldPath;
  message: string;
}

export function isOpencode(document: Fields): boolean {
  return sectionsOf(document).some(({ path }) => path[0] === 'mcp');
}

/** A server in a later section replaces one of the same name in an earlier one. */
export function sectionsOf(document: Fields): Section[] {
  const mcp = fieldsOf(document.mcp);
  const isOpencodeServer = ([name, entry]: [string, unknown]): boolean =>
    name !== 'servers' && ['type', 'command', 'url'].some((key) => key in fieldsOf(entry));
  const opencode = Object.entries(mcp).filter(isOpencodeServer);
  const [folder, project] = projectOf(document);
  return [
    { path: ['mcp'], servers: opencode.length > 0 ? Object.fromEntries(opencode) : undefined },
    // VS Code's settings, and opencode from version 2.
    { path: ['mcp', 'servers'], servers: mcp.servers },
    // VS Code's mcp.json.
    { path: ['servers'], servers: document.servers },
    // Codex.
    { path: ['mcp_servers'], servers: document.mcp_servers },
    { path: ['mcpServers'], servers: document.mcpServers },
    { path: ['projects', folder, 'mcpServers'], servers: project.mcpServers },
  ].filter(({ servers }) => servers !== undefined);
}

/** Gemini CLI and Claude Code switch a server off in a list of names, apart from its entry. */
export function isListedAsOff(document: Fields, name: string): boolean {
  const { allowed, excluded } = fieldsOf(document.mcp);
  const isNamed = (entry: unknown): boolean => entry === name || fieldsOf(entry).serverName === name;
  const holds = (list: unknown): boolean => Array.isArray(list) && list.some(isNamed);
  const disables = ({ disabledMcpServers, disabledMcpjsonServers }: Fields): boolean =>
    holds(disabledMcpServers) || holds(disabledMcpjsonServers);
  const { allowedMcpServers, deniedMcpServers, allowMCPServers, excludeMCPServers } = document;
  const omits = (list: unknown): boolean => Array.isArray(list) && list.length > 0 && !holds(list);
  return (
    [excluded, excludeMCPServers, deniedMcpServers].some(holds) ||
    [document, projectOf(document)[1]].some(disables) ||
    [allowed, allowMCPServers].some(omits) ||
    (Array.isArray(allowedMcpServers) && !holds(allowedMcpServers))
  );
}

/** Claude Code's entry for the working folder. On Windows it writes the folder with either kind of slash. */
function projectOf(document: Fields): [folder: string, project: Fields] {
  const projects = fieldsOf(document.projects);
  const here = process.cwd();
  const folder = Object.keys(projects).find((path) => path === here || path.replaceAll('/', sep) === here);
  return [folder ?? here, fieldsOf(folder && projects[folder])];
}
