import { setTimeout as delay } from 'node:timers/promises';
import {
  InsufficientScopeError,
  type Notification,
  ProtocolError,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { messageOf, ProbativeError } from '../../core/errors.js';
import { truncate } from '../../core/escape.js';
import { redactText } from '../../core/redact.js';
import { gatewayCommand } from '../command-line.js';
import type { ServerConfig } from '../config.js';
import {
  FIRST_BACKOFF_MS,
  MAX_BACKOFF_MS,
  MAX_RESTART_WAIT_MS,
  MAX_SERVER_COPIES,
  PROBE_TIMEOUT_MS,
  STABLE_AFTER_MS,
  START_TIMEOUT_MS,
} from '../limits.js';
import type { Caller } from './caller.js';
import { Connection, SilenceError, type UpstreamRequest } from './connection.js';
import { Credentials } from './credentials.js';
import { SessionExpiredError } from './http-transport.js';
import { fetchListing, type Listing } from './listing.js';
import { ProcessTransport } from './process-transport.js';
import { causeOf, isRefusal } from './refusals.js';
import { areSameRoots, type Roots } from './roots.js';

export interface Health {
  /** `idle`: known from the cache, and started when first needed. */
  state: 'idle' | 'starting' | 'ready' | 'failed' | 'needs_sign_in' | 'stopped';
  reason?: string;
  retryAt?: number;
}

export interface UpstreamListener {
  onHealth(upstream: Upstream): void;
  onListing(upstream: Upstream): void;
  onNotification(upstream: Upstream, notification: Notification): void;
}

const RELIST_PAUSE_MS = 100;
const SEVERAL_CLIENTS = Symbol('several clients');

/** One configured server across its restarts. Nothing that it does can throw outside a request made to it. */
export class Upstream {
  health: Health = { state: 'idle' };
  private readonly credentials: Credentials | undefined;
  private readonly subscribed = new Set<string>();
  private readonly endings = new Set<Promise<void>>();
  /** Replaced connections whose requests have not all ended. */
  private readonly retired = new Set<Connection>();
  /** Further lives of the server, for clients with other roots. The least recently used is first. */
  private copies: Upstream[] = [];
  private roots: Roots = [];
  /** The one client that has sent requests, which may therefore change the roots. */
  private user: unknown;
  private requestsOpen = 0;
  private rooting: Promise<unknown> = Promise.resolve();
  private connection: Connection | undefined;
  private starting: Promise<Connection> | undefined;
  private relisting: Promise<void> | undefined;
  private listingIsStale = false;
  private restartTimer: NodeJS.Timeout | undefined;
  private refusedToken: string | undefined;
  private failures = 0;
  private readySince = Number.POSITIVE_INFINITY;

  constructor(
    readonly config: ServerConfig,
    public listing: Listing | undefined,
    private readonly home: string,
    private readonly listener: UpstreamListener,
  ) {
    const { target } = config;
    const signsIn = 'url' in target && !Object.keys(target.headers).some((name) => /^authorization$/i.test(name));
    this.credentials = signsIn ? new Credentials(target, home) : undefined;
  }

  get secrets(): string[] {
    return [...this.config.secrets, ...(this.credentials?.secrets() ?? [])];
  }

  /** Whether the user has signed in since the server last turned us away. */
  get hasNewSignIn(): boolean {
    return this.health.state === 'needs_sign_in' && this.credentials?.tokens()?.access_token !== this.refusedToken;
  }

  /** Starts the server if need be. Afterwards `listing` is what it offers now. */
  async ready(): Promise<Connection> {
    const wait = (this.health.retryAt ?? 0) - Date.now();
    if (wait > MAX_RESTART_WAIT_MS) throw this.unavailable();
    if (wait > 0) await delay(wait);
    if (this.health.state === 'stopped') throw this.unavailable();
    this.starting ??= this.start();
    const connection = await this.starting;
    await this.relisting;
    return connection;
  }

  get signInCommand(): string {
    return gatewayCommand(this.config.configPath, 'login', this.config.name);
  }

  /** The server's own errors are thrown as they came. A request that is lost is reported, and never sent again. */
  async request(request: UpstreamRequest, caller: Caller = {}): Promise<Record<string, unknown>> {
    const keepsRoots = (await this.ready()).roots.told !== undefined || this.roots.length > 0;
    const roots = keepsRoots ? await caller.roots?.() : undefined;
    const server = roots ? this.serverFor(roots, caller.client) : this;
    if (caller.roots) server.user = (server.user ?? caller.client) === caller.client ? caller.client : SEVERAL_CLIENTS;
    server.requestsOpen++;
    try {
      return await server.inSession((connection) => server.send(connection, request, caller));
    } finally {
      server.requestsOpen--;
    }
  }

  async subscribe(uri: string): Promise<void> {
    await this.inSession((connection) => connection.subscribe(uri));
    this.subscribed.add(uri);
  }

  async unsubscribe(uri: string): Promise<void> {
    if (this.subscribed.delete(uri)) await this.connection?.unsubscribe(uri);
  }

  async close(): Promise<void> {
    clearTimeout(this.restartTimer);
    this.setHealth({ state: 'stopped' });
    this.discardConnection();
    for (const server of [...this.retired, ...this.copies]) this.end(server);
    await Promise.all(this.endings);
  }

  /** A server keeps one set of roots, so a client whose roots differ from another's gets a copy of its own. */
  private serverFor(roots: Roots, client: unknown): Upstream {
    const isFree = this.requestsOpen === 0 && (this.user ?? client) === client;
    const existing = this.copies.find((copy) => areSameRoots(copy.roots, roots));
    if (!existing && isFree) this.roots = roots;
    if (!existing && areSameRoots(this.roots, roots)) return this;
    const evicted =
      !existing && this.copies.length >= MAX_SERVER_COPIES
        ? this.copies.find((copy) => copy.requestsOpen === 0)
        : undefined;
    if (evicted) this.end(evicted);
    this.copies = this.copies.filter((copy) => copy !== existing && copy !== evicted);
    if (this.copies.length >= MAX_SERVER_COPIES) {
      const message = `The server ${this.config.name} is busy with the roots of ${MAX_SERVER_COPIES} other clients.`;
      throw new ProbativeError('upstream_unavailable', message, 'Try again, or give this client a gateway of its own.');
    }
    const listener: UpstreamListener = {
      onHealth() {},
      onListing: ({ listing }) => listing && this.adopt(listing),
      onNotification() {},
    };
    const copy = existing ?? new Upstream(this.config, this.listing, this.home, listener);
    copy.roots = roots;
    this.copies.push(copy);
    return copy;
  }

  /** Work that was refused for its session did not run, so it is tried once more in a new one. */
  private async inSession<Result>(work: (connection: Connection) => Promise<Result>): Promise<Result> {
    for (let isRetry = false; ; isRetry = true) {
      const connection = await this.rooted();
      try {
        return await work(connection);
      } catch (error) {
        if (!causeOf(error, SessionExpiredError)) throw error;
        this.retire(connection);
        if (!isRetry) continue;
        const message = `The server ${this.config.name} refuses even a new session.`;
        throw new ProbativeError('upstream_unavailable', message, 'The request did not run. Try again later.');
      } finally {
        if (connection.isIdle && this.retired.delete(connection)) this.end(connection);
      }
    }
  }

  /** A connection whose server has the current roots. Requests take turns here, so that it is restarted once. */
  private rooted(): Promise<Connection> {
    const rooted = this.rooting.then(async () => {
      const connection = await this.ready();
      if (await connection.roots.bringTo(this.roots)) return connection;
      this.retire(connection);
      const restarted = await this.ready();
      await restarted.roots.bringTo(this.roots);
      return restarted;
    });
    this.rooting = rooted.catch(() => {});
    return rooted;
  }

  private async send(
    connection: Connection,
    request: UpstreamRequest,
    caller: Caller,
  ): Promise<Record<string, unknown>> {
    request.beforeSending?.();
    try {
      return await connection.request(request, caller, this.config.timeoutMs);
    } catch (error) {
      if (caller.signal?.aborted) {
        // The client may have given up on a hang. A busy server gets its full time to show that it is not one.
        void this.dropIfDead(connection, this.config.timeoutMs, 'it stopped answering');
        throw error;
      }
      if (error instanceof ProtocolError || causeOf(error, SessionExpiredError)) throw error;
      // Its other tools may need less, so the server stays in use.
      const lacking = this.lackOfScope(error);
      if (lacking) {
        const fix = this.credentials
          ? `Ask the user to run: ${this.signInCommand}`
          : 'The user must change that token.';
        throw new ProbativeError(
          'scope_missing',
          `The server ${this.config.name} refused the request: ${lacking}.`,
          fix,
        );
      }
      if (causeOf(error, UnauthorizedError)) {
        this.fail(connection, error);
        throw this.unavailable();
      }
      const reason = this.explain(connection, error);
      const patience =
        error instanceof SilenceError ? Math.min(this.config.timeoutMs, PROBE_TIMEOUT_MS) : PROBE_TIMEOUT_MS;
      await this.dropIfDead(connection, patience, messageOf(error));
      const fix = 'The request was not sent again, and may or may not have taken effect.';
      throw new ProbativeError('upstream_failed', `The server ${this.config.name} failed: ${reason}.`, fix);
    }
  }

  /** Describes a 403 for scope, and notes the scope for the next sign-in. */
  private lackOfScope(error: unknown): string | undefined {
    const refusal = causeOf(error, InsufficientScopeError);
    if (!refusal) return undefined;
    this.credentials?.wantScope(refusal.requiredScope);
    const scope = refusal.requiredScope ? `the scope "${truncate(refusal.requiredScope, 200)}"` : 'a wider scope';
    return `it needs ${this.credentials ? 'a sign-in' : 'a token in its "headers"'} with ${scope}`;
  }

  private async start(): Promise<Connection> {
    clearTimeout(this.restartTimer);
    this.setHealth({ state: 'starting' });
    // `ready` must hold this promise before a failure clears it.
    await Promise.resolve();
    try {
      const connection = await this.connect();
      this.listingIsStale = false;
      this.adopt(await fetchListing(connection.client, START_TIMEOUT_MS));
      if (connection !== this.connection || !connection.client.transport) throw new Error('it closed the connection');
      connection.client.onclose = () => this.fail(connection, new Error('it closed the connection'));
      for (const uri of this.subscribed) connection.subscribe(uri).catch(() => {});
      this.readySince = Date.now();
      this.setHealth({ state: 'ready' });
      if (this.listingIsStale) this.relist();
      return connection;
    } catch (error) {
      this.fail(this.connection, error);
      throw this.unavailable();
    }
  }

  /** Some older servers exit when asked which revision they speak, so a failure is tried once the other way. */
  private async connect(): Promise<Connection> {
    const { target } = this.config;
    if (target.kind === 'unusable') throw new Error(target.reason);
    const open = async (legacy: boolean): Promise<Connection> => {
      if (this.health.state === 'stopped') throw this.unavailable();
      this.discardConnection();
      const connection: Connection = new Connection(target, this.credentials, {
        onNotification: (notification) => this.hear(notification),
        rootsFor: async (caller) => {
          // A server that first asks during a request takes the roots of that request's client.
          if (caller?.roots && connection.roots.told === undefined) this.roots = await caller.roots();
          return this.roots;
        },
      });
      this.connection = connection;
      await connection.open(legacy);
      return connection;
    };
    if (this.config.legacy || target.kind === 'sse') return open(true);
    const legacy = this.listing?.era === 'legacy';
    return open(legacy).catch((error) => {
      if (isRefusal(error) || error instanceof ProbativeError || /timed out/i.test(messageOf(error))) throw error;
      return open(!legacy);
    });
  }

  private hear(notification: Notification): void {
    if (!notification.method.endsWith('/list_changed')) {
      this.listener.onNotification(this, notification);
      return;
    }
    this.listingIsStale = true;
    if (this.health.state === 'ready') this.relist();
  }

  /** One listing at a time, with a pause after it, however many notifications arrive. */
  private relist(): void {
    const { connection } = this;
    if (this.relisting || !connection) return;
    this.listingIsStale = false;
    this.relisting = fetchListing(connection.client, this.config.timeoutMs)
      .then((listing) => (connection === this.connection ? this.adopt(listing) : undefined))
      .catch((error) => this.dropIfDead(connection, PROBE_TIMEOUT_MS, messageOf(error)))
      .then(async () => {
        if (this.listingIsStale) await delay(RELIST_PAUSE_MS);
        this.relisting = undefined;
        if (this.listingIsStale && this.health.state === 'ready') this.relist();
      });
  }

  private adopt(listing: Listing): void {
    this.listing = listing;
    this.listener.onListing(this);
  }

  private async dropIfDead(connection: Connection, patienceMs: number, reason: string): Promise<void> {
    if (!(await connection.isAlive(patienceMs))) this.fail(connection, new Error(reason));
  }

  private fail(connection: Connection | undefined, error: unknown): void {
    if (connection !== this.connection || this.health.state === 'stopped') return;
    const lacking = this.lackOfScope(error);
    const reason = lacking ?? this.explain(connection, error);
    this.discardConnection();
    this.starting = undefined;
    if (causeOf(error, UnauthorizedError) || (lacking && this.credentials)) {
      this.refusedToken = this.credentials?.tokens()?.access_token;
      this.setHealth({ state: 'needs_sign_in', reason: lacking ?? 'it needs the user to sign in' });
    } else if (this.config.target.kind === 'unusable') {
      this.setHealth({ state: 'failed', reason });
    } else {
      this.failures = Date.now() - this.readySince > STABLE_AFTER_MS ? 0 : this.failures;
      this.readySince = Number.POSITIVE_INFINITY;
      const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** this.failures++, MAX_BACKOFF_MS);
      this.restartTimer = setTimeout(() => this.ready().catch(() => {}), backoff).unref();
      this.setHealth({ state: 'failed', reason, retryAt: Date.now() + backoff });
    }
  }

  /** The next request starts a new connection. Those still open on this one end in their own time. */
  private retire(connection: Connection): void {
    if (connection !== this.connection) return;
    this.connection = undefined;
    this.starting = undefined;
    if (connection.isIdle) this.end(connection);
    else this.retired.add(connection);
  }

  private discardConnection(): void {
    const { connection } = this;
    this.connection = undefined;
    if (connection) this.end(connection);
  }

  private end(server: Connection | Upstream): void {
    const ending: Promise<void> = server.close().finally(() => this.endings.delete(ending));
    this.endings.add(ending);
  }

  private explain(connection: Connection | undefined, error: unknown): string {
    let reason = error instanceof ProbativeError ? `${error.message} ${error.fix}` : messageOf(error);
    if (error instanceof Error && error.cause instanceof Error && !(error instanceof ProbativeError)) {
      const cause = messageOf(error.cause.cause ?? error.cause);
      if (!reason.includes(cause)) reason += ` (${cause})`;
    }
    const transport = connection?.transport;
    if (transport instanceof ProcessTransport && transport.ending) {
      const lines = redactText(transport.stderr, this.secrets).trim().split('\n');
      const telling = lines.find((line) => /error\b.*:/i.test(line)) ?? lines.at(-1);
      reason = transport.ending + (telling ? ` after printing: ${telling.trim()}` : '');
    }
    return truncate(redactText(reason, this.secrets), 400).replace(/\.$/, '');
  }

  private unavailable(): ProbativeError {
    const { state, reason = 'the gateway is closing', retryAt } = this.health;
    const retry = retryAt ? `It is started again in ${Math.max(1, Math.ceil((retryAt - Date.now()) / 1000))} s. ` : '';
    const fix =
      state === 'needs_sign_in'
        ? `Ask the user to run: ${this.signInCommand}`
        : `${retry}Other servers are not affected.`;
    return new ProbativeError('upstream_unavailable', `The server ${this.config.name} is unavailable: ${reason}.`, fix);
  }

  private setHealth(health: Health): void {
    this.health = health;
    this.listener.onHealth(this);
  }
}
