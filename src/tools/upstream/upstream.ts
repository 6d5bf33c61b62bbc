import { setTimeout as delay } from 'node:timers/promises';
import { type Notification, ProtocolError, UnauthorizedError } from '@modelcontextprotocol/client';
import { messageOf, ProbativeError } from '../../core/errors.js';
import { truncate } from '../../core/escape.js';
import { redactText } from '../../core/redact.js';
import type { ServerConfig } from '../config.js';
import {
  FIRST_BACKOFF_MS,
  MAX_BACKOFF_MS,
  MAX_RESTART_WAIT_MS,
  PROBE_TIMEOUT_MS,
  STABLE_AFTER_MS,
  START_TIMEOUT_MS,
} from '../limits.js';
import type { Caller } from './caller.js';
import { Connection, SilenceError, type UpstreamRequest } from './connection.js';
import { Credentials } from './credentials.js';
import { fetchListing, type Listing } from './listing.js';
import { ProcessTransport } from './process-transport.js';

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

/** One configured server across its restarts. Nothing that it does can throw outside a request made to it. */
export class Upstream {
  health: Health = { state: 'idle' };
  private readonly credentials: Credentials | undefined;
  private readonly subscribed = new Set<string>();
  private readonly endings = new Set<Promise<void>>();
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
    home: string,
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

  /** The server's own errors are thrown as they came. A request that is lost is reported, and never sent again. */
  async request(request: UpstreamRequest, caller: Caller = {}): Promise<Record<string, unknown>> {
    const connection = await this.ready();
    try {
      return await connection.request(request, caller, this.config.timeoutMs);
    } catch (error) {
      if (caller.signal?.aborted) {
        // The client may have given up on a hang. A busy server gets its full time to show that it is not one.
        void this.dropIfDead(connection, this.config.timeoutMs, 'it stopped answering');
        throw error;
      }
      if (error instanceof ProtocolError) throw error;
      if (needsSignIn(error)) {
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

  async subscribe(uri: string): Promise<void> {
    await (await this.ready()).subscribe(uri);
    this.subscribed.add(uri);
  }

  async unsubscribe(uri: string): Promise<void> {
    if (this.subscribed.delete(uri)) await this.connection?.unsubscribe(uri);
  }

  async close(): Promise<void> {
    clearTimeout(this.restartTimer);
    this.setHealth({ state: 'stopped' });
    this.discardConnection();
    await Promise.all(this.endings);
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
      const connection = new Connection(target, this.credentials, (notification) => this.hear(notification));
      this.connection = connection;
      await connection.open(legacy);
      return connection;
    };
    if (this.config.legacy || target.kind === 'sse') return open(true);
    const legacy = this.listing?.era === 'legacy';
    return open(legacy).catch((error) => {
      if (needsSignIn(error) || error instanceof ProbativeError || /timed out/i.test(messageOf(error))) throw error;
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
    const reason = this.explain(connection, error);
    this.discardConnection();
    this.starting = undefined;
    if (needsSignIn(error)) {
      this.refusedToken = this.credentials?.tokens()?.access_token;
      this.setHealth({ state: 'needs_sign_in', reason: 'it needs the user to sign in' });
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

  private discardConnection(): void {
    const { connection } = this;
    this.connection = undefined;
    if (!connection) return;
    const ending: Promise<void> = connection.close().finally(() => this.endings.delete(ending));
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
        ? `Ask the user to run: probative gateway login ${this.config.name}`
        : `${retry}Other servers are not affected.`;
    return new ProbativeError('upstream_unavailable', `The server ${this.config.name} is unavailable: ${reason}.`, fix);
  }

  private setHealth(health: Health): void {
    this.health = health;
    this.listener.onHealth(this);
  }
}

function needsSignIn(error: unknown): boolean {
  return error instanceof UnauthorizedError || (error instanceof Error && needsSignIn(error.cause));
}
