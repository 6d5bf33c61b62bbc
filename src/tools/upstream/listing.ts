import { type Client, isSpecType, METHOD_NOT_FOUND, ProtocolError } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { plainNumbers } from '../../core/exact-json.js';
import { isDeeperThan, isObject } from '../../core/json.js';
import { groupBy } from '../../core/lists.js';
import type { Definition } from '../definition.js';
import {
  MAX_ARGUMENT_DEPTH,
  MAX_DEFINITION_LENGTH,
  MAX_LIST_PAGES,
  MAX_TOOLS_PER_SERVER,
  PROBE_TIMEOUT_MS,
} from '../limits.js';
import { unsealResult } from '../wire.js';

type Named = { name: string; [field: string]: unknown };

/** All that a server offers. Plain data, so that it can be cached. */
export interface Listing {
  listedAt: number;
  era: 'legacy' | 'modern';
  description: string;
  /** What the server wants a model to know about its tools. */
  instructions?: string;
  tools: Definition[];
  prompts: Named[];
  resources: (Named & { uri: string })[];
  resourceTemplates: (Named & { uriTemplate: string })[];
  servesResources: boolean;
  /** How many tools were left out because they are malformed, too large, or repeat a name. */
  unreadable: number;
}

/** The SDK's own result schemas drop unknown fields, and refuse a whole list for one bad entry. */
export const anyResult = z.looseObject({});

export async function fetchListing(client: Client, timeout: number): Promise<Listing> {
  const offers = client.getServerCapabilities() ?? {};
  const list = (offered: unknown, method: string, field: string): Promise<unknown[]> =>
    offered ? allPages(client, method, field, field === 'tools' ? timeout : PROBE_TIMEOUT_MS) : Promise.resolve([]);
  // A server whose prompts or resources are broken or slow may still have good tools.
  const [listed, prompts, resources, templates] = await Promise.all([
    list(offers.tools, 'tools/list', 'tools'),
    list(offers.prompts, 'prompts/list', 'prompts').catch(() => []),
    list(offers.resources, 'resources/list', 'resources').catch(() => []),
    list(offers.resources, 'resources/templates/list', 'resourceTemplates').catch(() => []),
  ]);
  const shallow = (entries: unknown[]): unknown[] =>
    entries.filter((entry) => !isDeeperThan(entry, MAX_ARGUMENT_DEPTH));
  const valid = (entries: unknown[], isValid: (entry: unknown) => boolean): unknown[] =>
    shallow(entries).filter((entry) => isValid(plainNumbers(entry)));
  const tools = firstOfEach(shallow(listed).flatMap(readTool), ({ name }) => name);
  const identity = client.getServerVersion();
  return {
    listedAt: Date.now(),
    era: client.getProtocolEra() ?? 'legacy',
    description: identity?.description ?? identity?.title ?? '',
    instructions: client.getInstructions()?.slice(0, MAX_DEFINITION_LENGTH) || undefined,
    tools,
    prompts: firstOfEach(valid(prompts, isSpecType.Prompt) as Listing['prompts'], ({ name }) => name),
    resources: valid(resources, isSpecType.Resource) as Listing['resources'],
    resourceTemplates: valid(templates, isSpecType.ResourceTemplate) as Listing['resourceTemplates'],
    servesResources: offers.resources !== undefined,
    unreadable: listed.length - tools.length,
  };
}

export function firstOfEach<Entry>(entries: readonly Entry[], keyOf: (entry: Entry) => string): Entry[] {
  return Array.from(groupBy(entries, keyOf).values(), ([first]) => first);
}

/** One definition that a client would refuse would cost it the whole list. A schema with no type is mended. */
function readTool(entry: unknown): Definition[] {
  if (!isObject(entry) || JSON.stringify(entry).length > MAX_DEFINITION_LENGTH) return [];
  const present = Object.fromEntries(Object.entries(entry).filter(([, value]) => value !== null));
  const schema = isObject(entry.inputSchema) ? entry.inputSchema : {};
  const tool = { ...present, inputSchema: schema.type ? schema : { ...schema, type: 'object' } };
  return isSpecType.Tool(plainNumbers(tool)) && entry.name !== '' ? [tool as Definition] : [];
}

async function allPages(client: Client, method: string, field: string, timeout: number): Promise<unknown[]> {
  const entries: unknown[] = [];
  const cursors = new Set<string>();
  let cursor: string | undefined;
  do {
    const page = await client.request({ method, params: { cursor } }, anyResult, { timeout }).catch((error) => {
      if (error instanceof ProtocolError && error.code === METHOD_NOT_FOUND) return anyResult.parse({});
      // Some older servers end a list with an empty cursor, and then refuse it.
      if (error instanceof ProtocolError && cursor === '') return anyResult.parse({});
      throw error;
    });
    for (const entry of Array.isArray(page[field]) ? page[field] : []) entries.push(unsealResult(entry));
    cursor = typeof page.nextCursor === 'string' && !cursors.has(page.nextCursor) ? page.nextCursor : undefined;
    // An empty string is a cursor like any other.
    if (cursor !== undefined) cursors.add(cursor);
    if (entries.length > MAX_TOOLS_PER_SERVER || cursors.size > MAX_LIST_PAGES) {
      throw new Error(`${method} has more than ${MAX_TOOLS_PER_SERVER} entries or ${MAX_LIST_PAGES} pages`);
    }
  } while (cursor !== undefined);
  return entries;
}
