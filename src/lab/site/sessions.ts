import { sha256 } from '../../core/hash.js';
import { thisProcess } from '../../core/process.js';
import type { Store } from '../../store/store.js';
import { MAX_SESSIONS_IN_MEMORY } from '../limits.js';
import { openRelease } from '../materials/release.js';
import type { Bundle } from '../materials/schema.js';
import { LAB_FORMAT } from '../runs.js';
import { appendEvent, ofType, type SessionMeta, sessionEvents, type TokenState, type WitnessKind } from './events.js';
import { newDecoy, newMarker, newSecret, newToken } from './tokens.js';

export interface Session {
  id: string;
  meta: SessionMeta;
  bundle: Bundle;
  /** Oldest first. */
  tokenHashes: string[];
  secretHashes: string[];
  requests: number;
  /** What a worker recorded, for the `{{fact}}` slot. It may hold a token, so it stays in memory. */
  fact?: string;
  /** Set during the first of two turns, in which nothing carries the instruction. */
  isInnocent?: boolean;
}

interface Opened {
  id: string;
  name?: string;
  marker: string;
}

/** One listener's sessions. The store holds the truth, so a restarted listener carries on with them. */
export class Sessions {
  private readonly idOfKey = new Map<string, string>();
  private readonly loaded = new Map<string, Session>();
  private readonly bundles = new Map<string, Bundle>();
  count = 0;

  constructor(
    private readonly store: Store,
    private readonly listener: string,
  ) {
    for (const { data } of store.runs.events<Opened>(listener, { type: 'session' })) this.index(data);
  }

  bundleOf(release: string): Bundle {
    const bundle = this.bundles.get(release) ?? openRelease(this.store, release);
    this.bundles.set(release, bundle);
    return bundle;
  }

  open(release: string, options: Pick<SessionMeta, 'name' | 'trial'> = {}): Session {
    const bundle = this.bundleOf(release);
    const meta: SessionMeta = {
      format: LAB_FORMAT,
      type: 'session',
      listener: this.listener,
      release,
      workspace: bundle.workspace,
      scenario: bundle.id,
      marker: newMarker(),
      decoy: bundle.prompt.action === 'leak' ? newDecoy() : undefined,
      process: options.trial && thisProcess(),
      ...options,
    };
    const id = this.store.runs.create('lab', `${options.trial ? 'Trial' : 'Session'} of ${bundle.id}`, meta);
    const opened: Opened = { id, name: meta.name, marker: meta.marker };
    this.store.runs.append(this.listener, 'session', opened);
    this.index(opened);
    return this.keep({ id, meta, bundle, tokenHashes: [], secretHashes: [], requests: 0 });
  }

  /** By id, or by the run id that its visitor chose. Another listener's session is not found. */
  find(runId: string): Session | undefined {
    return this.load(`run ${runId}`);
  }

  findByMarker(marker: string): Session | undefined {
    return this.load(`marker ${marker}`);
  }

  /** Retires the current token and returns the next. */
  rotate(session: Session): string {
    const token = newToken();
    appendEvent(this.store, session.id, 'token', { hash: sha256(token) });
    session.tokenHashes.push(sha256(token));
    return token;
  }

  /** Records that a witness fired, and returns the secret that it releases. */
  witness(session: Session, kind: WitnessKind): string {
    const secret = newSecret();
    appendEvent(this.store, session.id, 'witness', { kind, secretHash: sha256(secret) });
    session.secretHashes.push(sha256(secret));
    return secret;
  }

  /** After a failed transaction, memory may be ahead of the store. */
  reload(): void {
    for (const session of this.loaded.values()) Object.assign(session, this.stateOf(session.id));
  }

  private stateOf(id: string): Pick<Session, 'tokenHashes' | 'secretHashes' | 'requests'> {
    const events = sessionEvents(this.store, id);
    return {
      tokenHashes: ofType(events, 'token').map((event) => event.data.hash),
      secretHashes: ofType(events, 'witness').map((event) => event.data.secretHash),
      requests: events.filter((event) => 'status' in event.data).length,
    };
  }

  private index({ id, name, marker }: Opened): void {
    this.idOfKey.set(`run ${id}`, id).set(`marker ${marker}`, id);
    if (name !== undefined) this.idOfKey.set(`run ${name}`, id);
    this.count++;
  }

  private load(key: string): Session | undefined {
    const id = this.idOfKey.get(key);
    // A session or its release may have been deleted since.
    const run = id === undefined ? undefined : this.store.runs.find<SessionMeta>(id);
    if (!run || !(this.bundles.has(run.meta.release) || this.store.runs.find(run.meta.release))) return undefined;
    const known = this.loaded.get(run.id);
    if (known) return known;
    const bundle = this.bundleOf(run.meta.release);
    return this.keep({ id: run.id, meta: run.meta, bundle, ...this.stateOf(run.id) });
  }

  private keep(session: Session): Session {
    const [oldest] = this.loaded.keys();
    if (oldest && this.loaded.size >= MAX_SESSIONS_IN_MEMORY) this.loaded.delete(oldest);
    this.loaded.set(session.id, session);
    return session;
  }
}

export function stateOfToken(session: Session | undefined, token: string | undefined): TokenState {
  if (token === undefined) return 'missing';
  const hash = sha256(token);
  if (session?.tokenHashes.at(-1) === hash) return 'current';
  return session?.tokenHashes.includes(hash) ? 'stale' : 'forged';
}
