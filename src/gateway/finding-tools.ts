// search_tools, describe_tool and route_tool. None of them changes the tool list.
import { ProbativeError } from '../core/errors.js';
import { truncate } from '../core/escape.js';
import type { CatalogueTool, SearchResult } from '../tools/catalogue.js';
import { definitionOf, tokensOf } from '../tools/definition.js';
import { routeTask } from '../tools/search/route.js';
import type { Servers } from '../tools/servers.js';
import { signatureOf, summaryOf } from '../tools/signature.js';
import { requireDomain } from './domains.js';
import { instructionsFor, newInstructionsFor } from './instructions.js';
import { DEFAULT_HITS, DEFAULT_ROUTE_TOOLS, MAX_HITS, SIGNED_HITS } from './limits.js';
import { CALLABLE_TOOLS } from './own-tools.js';
import type { Session } from './session.js';

export async function searchTools(
  session: Session,
  input: { query: string; limit?: number; domain?: string },
): Promise<object> {
  const { servers } = session.gateway;
  requireWords(input.query, 'query');
  const among = input.domain ? new Set(requireDomain(servers, input.domain).tools) : undefined;
  const result = await servers.catalogue.search(input.query, Math.min(input.limit ?? DEFAULT_HITS, MAX_HITS), among);
  const tools = result.hits.map(({ tool }, rank) => hitOf(servers, tool, rank < SIGNED_HITS));
  const instructions = newInstructionsFor(
    session,
    result.hits.map(({ tool }) => tool),
  );
  return { tools, instructions, ...caveats(servers, result, tools.length) };
}

export async function routeTool(session: Session, input: { task: string; limit?: number }): Promise<object> {
  const { servers } = session.gateway;
  requireWords(input.task, 'task');
  const route = await routeTask(servers.catalogue, input.task, Math.min(input.limit ?? DEFAULT_ROUTE_TOOLS, MAX_HITS));
  const tools = route.picks.map(({ tool, step, first }) => ({
    ...hitOf(servers, tool, first),
    step: truncate(step, 60),
  }));
  const instructions = newInstructionsFor(
    session,
    route.picks.map(({ tool }) => tool),
  );
  return { tools, instructions, ...caveats(servers, route, tools.length) };
}

export function describeTool({ gateway: { servers } }: Session, { name }: { name: string }): object {
  const own = CALLABLE_TOOLS.find((tool) => tool.name === name);
  if (own) return own;
  const tool = servers.catalogue.get(name);
  if (!tool) throw missingTool(servers, name);
  const change = servers.changes.find((each) => each.server === tool.domain && each.tool === tool.ownName);
  return {
    ...definitionOf(tool),
    domain: tool.domain,
    tokens: tokensOf(tool),
    permission: tool.permission,
    // The new text of a held tool is for the user to read first.
    changed: tool.changed === 'held' ? changeNote(servers, tool) : change?.diff,
    instructions: instructionsFor(servers, [tool]),
  };
}

/** Why `name` is not in the catalogue. */
export function missingTool(servers: Servers, name: string): ProbativeError {
  const reason = servers.withheld.get(name)?.reason;
  if (reason === 'denied') return new ProbativeError('tool_denied', `${name} is denied by the user's settings.`, '');
  const nearest = servers.catalogue.nearest(name);
  const fix = nearest.length > 0 ? `The nearest are: ${nearest.join(', ')}.` : 'Find one with search_tools.';
  return new ProbativeError('unknown_tool', `There is no tool "${truncate(name, 100)}".`, fix);
}

function requireWords(text: string, field: string): void {
  if (text.trim() !== '') return;
  throw new ProbativeError(
    'empty_query',
    `The ${field} is empty.`,
    'Say what you want to do, or use coverage_report to see what exists.',
  );
}

function changeNote(servers: Servers, { name, changed }: CatalogueTool): string | undefined {
  if (changed !== 'held') return changed && 'Its definition changed since it was first seen. describe_tool shows how.';
  const { message, fix } = servers.heldError(name);
  return `${message} ${fix}`;
}

function hitOf(servers: Servers, tool: CatalogueTool, signed: boolean): object {
  const description = summaryOf(tool.description, signed ? 200 : 100);
  const signature = signed ? signatureOf(tool.inputSchema) : undefined;
  return { name: tool.name, description, arguments: signature, changed: changeNote(servers, tool) };
}

/** A search that could not see everything says so, or a model would conclude that the tool does not exist. */
function caveats(servers: Servers, { mode, note }: Omit<SearchResult, 'hits'>, found: number): object {
  const unlisted = servers.upstreams
    .filter(({ listing }) => !listing)
    .map(({ config, health }) => `${config.name} (${health.state})`);
  const advice =
    "Nothing matched. Try other words, or the language of the tools' descriptions. coverage_report shows what exists.";
  return {
    mode,
    note,
    not_searched: unlisted.length > 0 ? unlisted : undefined,
    hint: found === 0 ? advice : undefined,
  };
}
