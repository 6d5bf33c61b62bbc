import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../core/errors.js';
import { sha256 } from '../core/hash.js';
import { counted } from '../core/numbers.js';
import type { Store } from '../store/store.js';
import type { DefinitionChange } from '../tools/changes.js';
import { gatewayCommand } from '../tools/command-line.js';
import type { McpConfig } from '../tools/config.js';
import { openEmbedder } from '../tools/search/embedder.js';
import { Vectors } from '../tools/search/vectors.js';
import { type LocalDomain, Servers } from '../tools/servers.js';
import type { Upstream } from '../tools/upstream/upstream.js';
import { Allowances } from './allowances.js';
import { checkDomainNames, type Profile } from './domains.js';
import { Journal } from './journal.js';
import { DISCOVERY_WAIT_MS } from './limits.js';
import { LongResults } from './long-results.js';
import { CALLABLE_TOOLS } from './own-tools.js';
import { Resources } from './resources.js';
import { WaitingCalls } from './waiting-calls.js';

export interface GatewayOptions {
  config: McpConfig;
  profile?: Profile;
  /** As `openEmbedder` takes it. Without it, search is lexical. */
  embeddings?: string;
  /** Tools that run in this process. The user's policy and the call log hold for them too. */
  domains?: readonly LocalDomain[];
  warn?(message: string): void;
}

/** Servers finish starting in a burst, and one record of the catalogue is enough for all of them. */
const CATALOGUE_SETTLE_MS = 200;
const SLOW_SERVERS = 'slow-mcp-servers-1';

/** The user's servers as a gateway names them. None is started yet. */
export function openServers(store: Store, { config, embeddings, domains }: GatewayOptions): Servers {
  const vectors = embeddings === undefined ? undefined : new Vectors(openEmbedder(embeddings, store.home), store.cache);
  const servers = new Servers(config, store, { domains, vectors, reserved: CALLABLE_TOOLS.map(({ name }) => name) });
  checkDomainNames(servers);
  return servers;
}

/** What all clients of one gateway share: the servers, the record, and the calls that wait for an answer. */
export class Gateway {
  readonly servers: Servers;
  readonly journal: Journal;
  readonly resources: Resources;
  readonly allowances: Allowances;
  readonly longResults: LongResults;
  readonly waitingCalls = new WaitingCalls();
  readonly profile: Profile;
  /** Settles when every server has been listed or has failed, or when a slow one has had its time. */
  readonly discovered: Promise<unknown>;
  readonly warn: (message: string) => void;
  private readonly lastWarnings = new Map<Upstream, string>();
  private catalogueTimer: NodeJS.Timeout | undefined;
  private sessionCount = 0;
  private closed = false;

  constructor(store: Store, options: GatewayOptions) {
    this.profile = options.profile ?? 'search';
    this.warn = options.warn ?? (() => {});
    this.servers = openServers(store, options);
    this.resources = new Resources(this.servers);
    this.allowances = new Allowances(store.records, options.config.path);
    this.longResults = new LongResults(options.config.settings.maxResultLength);
    // An endpoint's query may hold a key.
    const embeddings = options.embeddings?.replace(/\?[^#]*/, '');
    const meta = {
      format: 1,
      config: options.config.path,
      profile: this.profile,
      embeddings,
      pid: process.pid,
    } as const;
    this.journal = new Journal(store, meta, () => this.servers.secrets, this.warn);

    for (const upstream of this.servers.upstreams) this.reportHealth(upstream);
    for (const change of this.servers.changes) this.reportChange(change);
    this.servers.on('health', (upstream) => this.reportHealth(upstream));
    this.servers.on('change', (change) => this.reportChange(change));
    this.servers.on('catalogue', () => this.noteCatalogue());
    this.noteCatalogue();
    this.discovered = this.discover(store);
  }

  /** Takes in what the user has done from another terminal: accepted a change, or signed in. */
  async catchUp(): Promise<void> {
    await this.discovered;
    this.servers.noticeAcceptances();
    const signedIn = this.servers.upstreams.filter((upstream) => upstream.hasNewSignIn);
    if (signedIn.length > 0) await withPatience(signedIn);
  }

  nextSessionId(): number {
    return ++this.sessionCount;
  }

  async close(stopReason = 'closed'): Promise<void> {
    this.closed = true;
    this.waitingCalls.close();
    await this.servers.close();
    if (this.catalogueTimer) this.journal.recordCatalogue(this.servers);
    clearTimeout(this.catalogueTimer);
    this.journal.close(stopReason);
  }

  /** A server that was too slow last time is still started, but does not delay every restart. */
  private async discover(store: Store): Promise<void> {
    const key = sha256(this.servers.config.path);
    const slow = store.cache.getJson<string[]>(SLOW_SERVERS, key) ?? [];
    const unlisted = (): Upstream[] => this.servers.upstreams.filter(({ listing }) => !listing);
    void this.servers.discover();
    await withPatience(unlisted().filter(({ config }) => !slow.includes(config.name)));
    const stillStarting = unlisted().flatMap(({ config, health }) =>
      health.state === 'starting' ? [config.name] : [],
    );
    try {
      if (!this.closed && stillStarting.join() !== slow.join()) store.cache.putJson(SLOW_SERVERS, key, stillStarting);
    } catch {
      // The next start then waits again.
    }
  }

  private noteCatalogue(): void {
    this.catalogueTimer ??= setTimeout(() => {
      this.catalogueTimer = undefined;
      this.journal.recordCatalogue(this.servers);
      this.servers.catalogue.indexVectors().catch((error) => {
        if (!this.closed) this.warn(`Search is lexical for now: ${messageOf(error)}`);
      });
    }, CATALOGUE_SETTLE_MS).unref();
  }

  private reportHealth(upstream: Upstream): void {
    const { config, health, listing } = upstream;
    this.journal.record('health', { server: config.name, tools: listing?.tools.length ?? 0, ...health });
    const leftOut =
      health.state === 'ready' && listing?.unreadable
        ? `left out ${counted(listing.unreadable, 'tool')} as malformed, repeated or too large`
        : undefined;
    const warning = health.reason ?? leftOut;
    if (warning === undefined || warning === this.lastWarnings.get(upstream)) return;
    this.lastWarnings.set(upstream, warning);
    this.warn(
      `${config.name}: ${warning}.${health.state === 'needs_sign_in' ? ` Run: ${upstream.signInCommand}` : ''}`,
    );
  }

  private reportChange(change: DefinitionChange): void {
    const held = this.servers.config.settings.changedTools === 'hold';
    this.journal.record('definition_changed', { ...change, held });
    const title = `${change.server}: the definition of ${change.tool} changed${held ? ', and is held' : ''}.`;
    this.warn(
      [title, ...change.diff, `To accept it, run: ${gatewayCommand(this.servers.config.path, 'accept')}`].join('\n'),
    );
  }
}

function withPatience(upstreams: readonly Upstream[]): Promise<unknown> {
  const started = Promise.allSettled(upstreams.map((upstream) => upstream.ready()));
  return Promise.race([started, delay(DISCOVERY_WAIT_MS, undefined, { ref: false })]);
}
