import { ProbativeError } from '../core/errors.js';
import { stringifyExactJson } from '../core/exact-json.js';
import { countTokens } from '../core/tokens.js';
import { Allowances } from '../gateway/allowances.js';
import { PROFILES, type Profile, pinnedTools } from '../gateway/domains.js';
import { missingTool } from '../gateway/finding-tools.js';
import { openServers } from '../gateway/gateway.js';
import { OWN_TOOLS } from '../gateway/own-tools.js';
import type { Store } from '../store/store.js';
import type { CatalogueTool } from '../tools/catalogue.js';
import { type DefinitionChange, watchedDefinitions } from '../tools/changes.js';
import { gatewayCommand } from '../tools/command-line.js';
import { definitionOf, tokensOf } from '../tools/definition.js';
import { joinName } from '../tools/names.js';
import { chosenModel } from '../tools/search/embedder.js';
import { findLookAlikes, type LookAlike } from '../tools/search/look-alikes.js';
import { OFFER } from '../tools/search/standard/parts.js';
import type { Servers } from '../tools/servers.js';
import { type Suspicion, suspicionsOf } from '../tools/suspicious.js';
import type { Health } from '../tools/upstream/upstream.js';
import { type GatewaySources, loadSources } from './gateway.js';

export interface ServerReport {
  name: string;
  state: Health['state'] | 'denied';
  reason?: string;
  tools: number;
  tokens: number;
}

export interface Inspection {
  /** `bytes` and `tokens` are those of the profile's `tools/list` result. */
  profiles: { name: Profile; tools: string[]; bytes: number; tokens: number }[];
  servers: ServerReport[];
  tools: { name: string; domain: string; tokens: number; permission?: string }[];
  withheld: { name: string; reason: 'denied' | 'held' }[];
  /** The tools that the user allowed for good, at a prompt or with `gateway allow`. */
  allowed: string[];
  /** In what the servers offer now, held changes and instructions included. */
  suspicious: ({ server: string; tool: string } & Suspicion)[];
  /** The model that search would use, or how to get one. */
  search: { model?: string; offer?: string };
  look_alikes: LookAlike[];
  changes: DefinitionChange[];
  /** Rules and group entries that match no tool. A slip in a "deny" would otherwise go unseen. */
  unmatched_rules: string[];
}

/** Starts every server, and reports what a client would be shown and what that costs. */
export function inspectGateway(store: Store, sources: GatewaySources & { embeddings?: string }): Promise<Inspection> {
  return withServers(store, sources, async (servers) => {
    await servers.discover(true);
    const tools = servers.catalogue.tools.map((tool) => ({
      name: tool.name,
      domain: tool.domain,
      tokens: tokensOf(tool),
      permission: tool.permission,
    }));
    const profiles = PROFILES.map((name) => {
      const listed = [...OWN_TOOLS, ...pinnedTools(servers, name).map(definitionOf)];
      const text = stringifyExactJson({ tools: listed });
      return {
        name,
        tools: listed.map((tool) => tool.name),
        bytes: Buffer.byteLength(text),
        tokens: countTokens(text),
      };
    });
    const reports = [...(servers.options.domains ?? []), ...servers.config.servers].map((domain): ServerReport => {
      const own = tools.filter((tool) => tool.domain === domain.name);
      const health = 'target' in domain ? servers.upstream(domain.name)?.health : { state: 'ready' as const };
      const tokens = own.reduce((sum, tool) => sum + tool.tokens, 0);
      return { name: domain.name, state: health?.state ?? 'denied', reason: health?.reason, tools: own.length, tokens };
    });
    const allowances = new Allowances(store.records, servers.config.path);
    // An endpoint's query may hold a key.
    const model = chosenModel(sources.embeddings, store.home)?.replace(/\?[^#]*/, '');
    return {
      profiles,
      servers: reports,
      tools,
      withheld: Array.from(servers.withheld, ([name, { reason }]) => ({ name, reason })),
      allowed: servers.catalogue.tools.filter((tool) => allowances.has(tool)).map(({ name }) => name),
      suspicious: servers.upstreams.flatMap(({ config, listing }) =>
        watchedDefinitions(listing).flatMap((definition) =>
          suspicionsOf(definition).map((suspicion) => ({ server: config.name, tool: definition.name, ...suspicion })),
        ),
      ),
      search: { model, offer: (model ?? sources.embeddings) === undefined ? OFFER : undefined },
      look_alikes: findLookAlikes(servers.catalogue),
      changes: servers.changes,
      unmatched_rules: servers.unmatchedRules(),
    };
  });
}

/**
 * Accepts the changes to the named servers or tools, or all. It starts no server, so what it accepts is what was last
 * shown, and not whatever a server says next.
 */
export function acceptChanges(
  store: Store,
  sources: GatewaySources,
  names: readonly string[],
): Promise<DefinitionChange[]> {
  return withServers(store, sources, async (servers) => {
    const tools = [...servers.catalogue.tools, ...[...servers.withheld.values()].map(({ tool }) => tool)];
    const namesOf = ({ server, tool }: DefinitionChange): (string | undefined)[] => [
      server,
      joinName({ prefix: server, name: tool }),
      tools.find(({ domain, ownName }) => domain === server && ownName === tool)?.name,
    ];
    const unknown = names.find((name) => !servers.changes.some((change) => namesOf(change).includes(name)));
    if (unknown !== undefined)
      throw new ProbativeError('no_change', `${unknown} has no change to accept.`, 'See: probative gateway changes');
    const chosen = servers.changes.filter(
      (change) => names.length === 0 || names.some((name) => namesOf(change).includes(name)),
    );
    servers.accept(chosen);
    return chosen;
  });
}

/** Lets these tools run unasked from now on. If one cannot be allowed, none is. Returns their names. */
export function allowTools(store: Store, sources: GatewaySources, names: readonly string[]): Promise<string[]> {
  return withServers(store, sources, async (servers) => {
    const tools = await toolsNamed(servers, names);
    for (const { name, permission, changed } of tools) {
      if (changed) {
        const fix = `Read \`${gatewayCommand(servers.config.path, 'changes')}\`, and accept the change first.`;
        throw new ProbativeError('tool_held', `The definition of ${name} has changed.`, fix);
      }
      if (permission === 'ask')
        throw new ProbativeError('tool_asks', `The settings say to ask for ${name}.`, 'Change that rule instead.');
    }
    const allowances = new Allowances(store.records, servers.config.path);
    store.transaction(() => {
      for (const tool of tools) allowances.add(tool);
    });
    return tools.map(({ name }) => name);
  });
}

/** Takes back what `allowTools`, or an answer at a prompt, allowed: for these tools, or all. Returns those it was. */
export function revokeTools(store: Store, sources: GatewaySources, names: readonly string[]): Promise<string[]> {
  return withServers(store, sources, async (servers) => {
    const allowances = new Allowances(store.records, servers.config.path);
    if (names.length === 0) return allowances.clear().map(joinName);
    return (await toolsNamed(servers, names)).filter((tool) => allowances.remove(tool)).map(({ name }) => name);
  });
}

async function toolsNamed(servers: Servers, names: readonly string[]): Promise<CatalogueTool[]> {
  if (names.some((name) => !servers.catalogue.get(name))) await servers.discover();
  return names.map((name) => {
    const tool = servers.catalogue.get(name);
    if (!tool) throw missingTool(servers, name);
    return tool;
  });
}

async function withServers<Result>(
  store: Store,
  sources: GatewaySources,
  work: (servers: Servers) => Promise<Result>,
): Promise<Result> {
  const servers = openServers(store, await loadSources(store, sources));
  try {
    return await work(servers);
  } finally {
    await servers.close();
  }
}
