import type { Notification } from '@modelcontextprotocol/server';
import { sha256 } from '../core/hash.js';
import { type ActivationOutcome, ActiveSet } from '../tools/activation.js';
import type { CatalogueTool } from '../tools/catalogue.js';
import { type Definition, definitionOf, tokensOf } from '../tools/definition.js';
import type { Roots } from '../tools/upstream/roots.js';
import type { Upstream } from '../tools/upstream/upstream.js';
import { type Profile, pinnedTools } from './domains.js';
import type { GatewayEvents } from './events.js';
import type { Gateway } from './gateway.js';
import { OWN_TOOLS } from './own-tools.js';

type Cause = GatewayEvents['activation']['cause'];

/** One client's view of the gateway: its profile, its active tools, and what it has been told. */
export class Session {
  readonly id: number;
  readonly active: ActiveSet;
  profile: Profile;
  /** The client's, from when they were first needed until it says that they changed. */
  roots: Promise<Roots> | undefined;
  /** By server. */
  readonly instructionsShown = new Map<string, string>();
  /** Digests of the lists that this client has read. It hears of a change only to those, and only when there is one. */
  private readonly seen = new Map<'tools' | 'prompts' | 'resources', string>();
  private expiryTimer: NodeJS.Timeout | undefined;

  /** `fixedList`: on revision 2026-07-28, nothing that a client does may change its tool list. */
  constructor(
    readonly gateway: Gateway,
    readonly fixedList: boolean,
    readonly notify: (notification: Notification) => void,
    readonly isShared = false,
  ) {
    this.id = gateway.nextSessionId();
    this.profile = gateway.profile;
    this.active = new ActiveSet(gateway.servers.config.settings.budgetTokens);
    this.markSeen('tools');
    gateway.servers.on('catalogue', this.followCatalogue).on('notification', this.relay);
  }

  get pinned(): readonly CatalogueTool[] {
    return pinnedTools(this.gateway.servers, this.profile);
  }

  /** In the catalogue's order, so that using a tool does not reorder the list and break a prompt cache. */
  listTools(): Definition[] {
    const { servers, profile } = this.gateway;
    if (this.fixedList) return [...OWN_TOOLS, ...pinnedTools(servers, profile).map(definitionOf)];
    const names = new Set([...this.pinned, ...this.active.list()].map(({ name }) => name));
    return [...OWN_TOOLS, ...servers.catalogue.tools.filter(({ name }) => names.has(name)).map(definitionOf)];
  }

  markSeen(list: 'tools' | 'prompts' | 'resources'): void {
    const { resources } = this.gateway;
    const contents = {
      tools: () => this.listTools(),
      prompts: () => resources.prompts(),
      resources: () => [resources.list(), resources.templates()],
    };
    this.seen.set(list, sha256(JSON.stringify(contents[list]())));
  }

  /** Pinned tools are already there, and stand outside the budget. */
  activate(
    tools: readonly CatalogueTool[],
    ttlSeconds = this.gateway.servers.config.settings.ttlSeconds,
  ): ActivationOutcome & { pinned: string[] } {
    const pinned = new Set(this.pinned);
    const priced = tools
      .filter((tool) => !pinned.has(tool))
      .map((tool) => ({ name: tool.name, tokens: tokensOf(tool) }));
    const outcome = this.active.activate(priced, ttlSeconds * 1000, Date.now());
    this.changed('activate', outcome.activated, outcome.evicted);
    return { ...outcome, pinned: tools.filter((tool) => pinned.has(tool)).map(({ name }) => name) };
  }

  deactivate(names: readonly string[]): string[] {
    const removed = this.active.deactivate(names);
    this.changed('deactivate', [], removed);
    return removed;
  }

  /** Returns the tools that the new profile adds. */
  moveTo(profile: Profile): CatalogueTool[] {
    const before = new Set(this.pinned);
    this.profile = profile;
    this.changed('profile', [], this.active.deactivate(this.pinned.map(({ name }) => name)));
    return this.pinned.filter((tool) => !before.has(tool));
  }

  use(name: string): void {
    if (this.active.use(name, Date.now())) this.changed('use', [], []);
  }

  close(): void {
    this.gateway.servers.off('catalogue', this.followCatalogue).off('notification', this.relay);
    this.gateway.resources.unsubscribeAll(this);
    clearTimeout(this.expiryTimer);
    const removed = this.active.deactivate(this.active.list().map(({ name }) => name));
    if (removed.length > 0) this.record('close', [], removed);
  }

  private changed(cause: Cause, added: string[], removed: string[]): void {
    if (cause === 'use' || cause === 'profile' || added.length + removed.length > 0) this.record(cause, added, removed);
    if (cause !== 'use') this.announce('tools');
    clearTimeout(this.expiryTimer);
    const next = this.active
      .list()
      .reduce((soonest, { expiresAt }) => Math.min(soonest, expiresAt), Number.POSITIVE_INFINITY);
    if (!Number.isFinite(next)) return;
    const expire = (): void => this.changed('expire', [], this.active.expire(Date.now()));
    this.expiryTimer = setTimeout(expire, Math.max(1, next - Date.now())).unref();
  }

  private record(cause: Cause, added: string[], removed: string[]): void {
    const { id: session, profile } = this;
    this.gateway.journal.record('activation', { session, cause, profile, added, removed, active: this.active.list() });
  }

  private announce(list: 'tools' | 'prompts' | 'resources'): void {
    const before = this.seen.get(list);
    if (before === undefined) return;
    this.markSeen(list);
    if (this.seen.get(list) !== before) this.notify({ method: `notifications/${list}/list_changed` });
  }

  private readonly followCatalogue = (): void => {
    const removed = this.active.reprice((name) => {
      const tool = this.gateway.servers.catalogue.get(name);
      return tool && tokensOf(tool);
    });
    this.changed('catalogue', [], removed);
    this.announce('prompts');
    this.announce('resources');
  };

  private readonly relay = (_from: Upstream, notification: Notification): void => {
    const { method, params } = notification;
    const wanted =
      method === 'notifications/resources/updated'
        ? this.gateway.resources.isSubscribed(this, String(params?.uri))
        : !this.fixedList && (method === 'notifications/message' || method === 'notifications/elicitation/complete');
    const { _meta, ...rest } = params ?? {};
    if (wanted) this.notify({ method, params: rest });
  };
}
