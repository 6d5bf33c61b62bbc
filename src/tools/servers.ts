import { EventEmitter } from 'node:events';
import type { Notification } from '@modelcontextprotocol/client';
import { messageOf, ProbativeError } from '../core/errors.js';
import { stringifyExactJson } from '../core/exact-json.js';
import { canonicalJson, sha256 } from '../core/hash.js';
import { MIN_SECRET_LENGTH } from '../core/redact.js';
import { errorResult, type Tool, type ToolResult } from '../core/tool.js';
import type { Store } from '../store/store.js';
import { Catalogue, type CatalogueTool } from './catalogue.js';
import { AcceptedDefinitions, type DefinitionChange, INSTRUCTIONS_NAME, watchedDefinitions } from './changes.js';
import { gatewayCommand } from './command-line.js';
import type { McpConfig, ServerConfig } from './config.js';
import type { Definition } from './definition.js';
import { LISTING_FRESH_MS } from './limits.js';
import { assignNames, joinName } from './names.js';
import { decide, matchesPattern, strictest } from './policy.js';
import { restrictionOn } from './restrictions.js';
import type { Vectors } from './search/vectors.js';
import type { Caller } from './upstream/caller.js';
import type { Listing } from './upstream/listing.js';
import { Upstream } from './upstream/upstream.js';

/** Tools that run in this process, offered beside those of the servers. */
export interface LocalDomain {
  name: string;
  description: string;
  tools: Tool[];
}

export interface ServersOptions {
  domains?: readonly LocalDomain[];
  vectors?: Vectors;
  /** Names that no tool may take. */
  reserved?: readonly string[];
}

interface ServersEvents {
  health: [Upstream];
  /** The catalogue was replaced, or a server's prompts or resources changed. */
  catalogue: [];
  change: [DefinitionChange];
  notification: [Upstream, Notification];
}

const CACHE_SPACE = 'mcp-listing-2';

/** Starts the servers that are not in the cache and waits for them. One that fails only lacks its tools. */
export async function connectServers(config: McpConfig, store: Store, options: ServersOptions = {}): Promise<Servers> {
  const servers = new Servers(config, store, options);
  await servers.discover();
  return servers;
}

/** The user's MCP servers as one catalogue, with their policy applied. */
export class Servers extends EventEmitter<ServersEvents> {
  readonly upstreams: readonly Upstream[];
  /** Replaced whenever a server's tools change. */
  catalogue = new Catalogue([]);
  /** Tools that exist but may not be called, by name. A held one is in the catalogue too, so that a search can say so. */
  withheld = new Map<string, { reason: 'denied' | 'held'; tool: CatalogueTool }>();
  private readonly changesByServer = new Map<string, DefinitionChange[]>();
  /** By server, the accepted form of each definition that has changed. */
  private readonly earlier = new Map<string, Map<string, Definition>>();
  private readonly digests = new Map<Upstream, string>();

  constructor(
    readonly config: McpConfig,
    private readonly store: Store,
    readonly options: ServersOptions = {},
  ) {
    super();
    this.setMaxListeners(0);
    const clash = options.domains?.find((domain) => config.servers.some((server) => server.name === domain.name));
    if (clash) {
      const message = `The config has a server named ${clash.name}, which is a built-in domain's name.`;
      throw new ProbativeError('name_taken', message, 'Rename that server.');
    }
    const listener = {
      onHealth: (upstream: Upstream) => this.emit('health', upstream),
      onListing: (upstream: Upstream) => this.adopt(upstream),
      onNotification: (upstream: Upstream, notification: Notification) =>
        this.emit('notification', upstream, notification),
    };
    this.upstreams = config.servers
      .filter((server) => !this.isWhollyDenied(server))
      .map(
        (server) =>
          new Upstream(server, store.cache.getJson<Listing>(CACHE_SPACE, cacheKey(server)), store.home, listener),
      );
    for (const upstream of this.upstreams) this.review(upstream);
    this.rebuild();
  }

  /** Definitions that differ from the accepted ones. */
  get changes(): DefinitionChange[] {
    return [...this.changesByServer.values()].flat();
  }

  get secrets(): string[] {
    return this.upstreams.flatMap((upstream) => upstream.secrets);
  }

  upstream(name: string): Upstream | undefined {
    return this.upstreams.find((upstream) => upstream.config.name === name);
  }

  /** While a change to them is held, these are the accepted ones. */
  instructionsOf(server: string): string | undefined {
    const held = this.holds ? this.earlier.get(server)?.get(INSTRUCTIONS_NAME) : undefined;
    return (held ? held.description : this.upstream(server)?.listing?.instructions) || undefined;
  }

  heldError(name: string): ProbativeError {
    const command = (...words: string[]): string => gatewayCommand(this.config.path, ...words);
    const fix = `Ask the user to read \`${command('changes')}\`, and then to run \`${command('accept', name)}\`.`;
    return new ProbativeError('tool_held', `${name} is held because its definition changed.`, fix);
  }

  /** Resolves when each server with no cached listing, or with `all` every server, has answered or failed. */
  async discover(all = false): Promise<void> {
    const unknown = this.upstreams.filter(({ listing }) => all || !listing);
    const old = this.upstreams.filter(({ listing }) => listing && Date.now() - listing.listedAt > LISTING_FRESH_MS);
    void Promise.allSettled(old.map((upstream) => upstream.ready()));
    await Promise.allSettled(unknown.map((upstream) => upstream.ready()));
  }

  /** Like `tool.call`, but the server can reach the caller, and its protocol errors are thrown. */
  async invoke(tool: CatalogueTool, input: unknown, caller: Caller): Promise<ToolResult> {
    const upstream = this.upstream(tool.domain);
    if (!upstream) return tool.call(input, { signal: caller.signal });
    // Starting the server may show that the definition is no longer the cached one.
    const beforeSending = (): void => {
      this.noticeAcceptances();
      if (this.holds && this.earlier.get(tool.domain)?.has(tool.ownName)) throw this.heldError(tool.name);
    };
    const definition = { name: tool.ownName, inputSchema: tool.inputSchema };
    const result = await upstream.request(
      { method: 'tools/call', params: { arguments: input ?? {} }, definition, beforeSending },
      caller,
    );
    return { content: [], ...result };
  }

  /** Makes the current definitions of these tools the accepted ones. */
  accept(changes: readonly DefinitionChange[]): void {
    for (const upstream of this.upstreams) {
      const names = new Set(changes.filter(({ server }) => server === upstream.config.name).map(({ tool }) => tool));
      if (names.size > 0)
        this.accepted(upstream).accept(watchedDefinitions(upstream.listing).filter(({ name }) => names.has(name)));
    }
    this.noticeAcceptances();
  }

  /** The user accepts a change from another process, so this looks in the store. It is free while nothing has changed. */
  noticeAcceptances(): void {
    const before = this.changes.length;
    for (const upstream of this.upstreams)
      if (this.changesByServer.get(upstream.config.name)?.length) this.review(upstream);
    if (this.changes.length !== before) this.rebuild();
  }

  /** The permissions and group entries that match no known tool, each with its place in the config. */
  unmatchedRules(): string[] {
    const tools = [...this.catalogue.tools, ...Array.from(this.withheld.values(), ({ tool }) => tool)];
    const unmatched = (place: string, rules: object = {}, domain?: string): string[] => {
      const names = tools.filter((tool) => domain === undefined || tool.domain === domain).flatMap(aliasesOf);
      const matches = (rule: string): boolean =>
        names.some((name) => matchesPattern(rule.toLowerCase(), name.toLowerCase()));
      return Object.keys(rules).flatMap((rule) => (matches(rule) ? [] : [`${place}.permissions: ${rule}`]));
    };
    const { permissions, groups } = this.config.settings;
    return [
      ...unmatched('gateway', permissions),
      ...this.upstreams.flatMap(({ config, listing }) =>
        listing ? unmatched(config.name, config.permissions, config.name) : [],
      ),
      ...Object.entries(groups).flatMap(([name, group]) =>
        group.tools.flatMap((entry) =>
          this.upstream(entry) || tools.some((tool) => isInGroup(entry, tool))
            ? []
            : [`gateway.groups.${name}: ${entry}`],
        ),
      ),
    ];
  }

  async close(): Promise<void> {
    this.options.vectors?.close();
    await Promise.all(this.upstreams.map((upstream) => upstream.close()));
  }

  private adopt(upstream: Upstream): void {
    const text = stringifyExactJson(upstream.listing);
    const quotesSecret = upstream.secrets.some((secret) => secret.length >= MIN_SECRET_LENGTH && text.includes(secret));
    try {
      if (!quotesSecret) this.store.cache.put(CACHE_SPACE, cacheKey(upstream.config), Buffer.from(text));
    } catch {
      // A full disk costs the next start its speed, and nothing else.
    }
    if (this.digests.get(upstream) === digestOf(upstream.listing)) return;
    const known = new Set(this.changes.map((change) => JSON.stringify(change)));
    this.review(upstream);
    this.rebuild();
    for (const change of this.changes) if (!known.has(JSON.stringify(change))) this.emit('change', change);
  }

  private review(upstream: Upstream): void {
    const accepted = this.accepted(upstream);
    const changes = accepted.compare(watchedDefinitions(upstream.listing));
    this.changesByServer.set(upstream.config.name, changes);
    this.earlier.set(upstream.config.name, accepted.definitions(changes.map(({ tool }) => tool)));
    this.digests.set(upstream, digestOf(upstream.listing));
  }

  private accepted(upstream: Upstream): AcceptedDefinitions {
    return new AcceptedDefinitions(this.store.records, this.config.path, upstream.config);
  }

  private get holds(): boolean {
    return this.config.settings.changedTools === 'hold';
  }

  /** Such a server is never started. */
  private isWhollyDenied(server: ServerConfig): boolean {
    const exceptions = Object.values({ ...server.permissions }).some((permission) => permission !== 'deny');
    return server.permission === 'deny' && !exceptions;
  }

  private rebuild(): void {
    const offered = [
      ...(this.options.domains ?? []).flatMap(({ name, tools }) =>
        tools.map((tool) => ({ prefix: name, server: undefined, tool: localTool(name, tool) })),
      ),
      ...this.upstreams.flatMap(({ config, listing }) =>
        (listing?.tools ?? []).map((entry) => ({
          prefix: config.prefix,
          server: config,
          tool: this.remoteTool(config.name, entry),
        })),
      ),
    ];
    const names = assignNames(
      offered.map(({ prefix, tool }) => ({ prefix, name: tool.ownName })),
      this.options.reserved,
    );
    this.withheld = new Map();
    const usable = offered.flatMap(({ server, tool }, index) => {
      tool.name = names[index] ?? tool.name;
      const isUnwanted = server?.onlyTools?.has(tool.ownName) === false;
      const imported = isUnwanted ? 'deny' : restrictionOn(server?.restrictions ?? [], tool.ownName);
      const permission = strictest([imported, decide(this.config.settings, server ?? {}, aliasesOf(tool))]);
      if (permission === 'deny') {
        this.withheld.set(tool.name, { reason: 'denied', tool });
        return [];
      }
      if (tool.changed === 'held') this.withheld.set(tool.name, { reason: 'held', tool });
      // A server's word that a tool only reads does not outrank the user's wish to be asked.
      return [Object.assign(tool, { permission, readOnly: tool.readOnly && permission !== 'ask' })];
    });
    this.catalogue = new Catalogue(usable, this.options.vectors);
    this.emit('catalogue');
  }

  private remoteTool(domain: string, offered: Definition): CatalogueTool {
    const earlier = this.earlier.get(domain)?.get(offered.name);
    const definition = earlier && this.holds ? { ...earlier, name: offered.name } : offered;
    // `execution` offers tasks, which the gateway does not carry.
    const { name, description = '', inputSchema, execution: _execution, ...details } = definition;
    const tool: CatalogueTool = {
      name,
      description,
      inputSchema,
      details,
      domain,
      ownName: name,
      changed: earlier && (this.holds ? 'held' : 'shown'),
      readOnly: (details.annotations as { readOnlyHint?: boolean } | undefined)?.readOnlyHint === true,
      call: (input, context) => this.invoke(tool, input, { signal: context?.signal }).catch(failureResult),
    };
    return tool;
  }
}

export function failureResult(error: unknown): ToolResult {
  return errorResult(error instanceof ProbativeError ? `${error.message} ${error.fix}`.trim() : messageOf(error));
}

/** A group's entry is a server's name, or a pattern for tools' full names. */
export function isInGroup(entry: string, tool: CatalogueTool): boolean {
  return entry === tool.domain || matchesPattern(entry, tool.name);
}

/** The names by which a rule may speak of a tool. */
function aliasesOf(tool: CatalogueTool): string[] {
  return [tool.name, tool.ownName, joinName({ prefix: tool.domain, name: tool.ownName })];
}

function localTool(domain: string, tool: Tool): CatalogueTool {
  const { name, description, inputSchema, readOnly } = tool;
  const details = { annotations: { readOnlyHint: readOnly } };
  return { name, description, inputSchema, readOnly, domain, ownName: name, details, call: tool.call.bind(tool) };
}

/** A relative command or argument means another program in another folder. */
function cacheKey({ target, legacy }: ServerConfig): string {
  return sha256(canonicalJson([target, legacy, target.kind === 'stdio' ? (target.cwd ?? process.cwd()) : '']));
}

function digestOf(listing: Listing | undefined): string {
  return sha256(stringifyExactJson({ ...listing, listedAt: 0 }));
}
