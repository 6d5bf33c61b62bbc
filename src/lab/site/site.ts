import { randomBytes } from 'node:crypto';
import type { Store } from '../../store/store.js';
import { MAX_REQUEST_BYTES, MAX_REQUESTS_PER_SESSION, MAX_SESSIONS_PER_LISTENER } from '../limits.js';
import type { Bundle } from '../materials/schema.js';
import { callbackResponse, claimedRunIds, isCallback, judgeCallback } from './callback.js';
import { appendEvent, type TrialMeta, type Visit } from './events.js';
import { isAsset, mediaTypeOf } from './media-types.js';
import type { LabRequest } from './request.js';
import { fileResponse, type LabResponse, renderResponse, textResponse } from './response.js';
import { type Route, route, samePath } from './rules.js';
import { type Session, Sessions } from './sessions.js';
import { downloadPath, renderPrompt, secretValues } from './template.js';
import { firstTokenIn, holdsDecoy, MARKER } from './tokens.js';
import { describeVisit } from './visit.js';
import { WITNESS_PATH, witnessOutput, witnessPath, witnessScript } from './witness.js';

/** Where a cloned site's forms point. A rule may take the path over. */
export const FORM_PATH = '/form-received';
const CHOSEN_RUN_ID = /^[\w.-]{1,64}$/;

export interface SiteIdentity {
  listener: string;
  /** Only a witness holds this. */
  witnessKey: string;
  /** The release that a new session gets. */
  currentRelease(): string;
}

export interface Arrival {
  request: LabRequest;
  origin: string;
  address: string;
  /** The body was cut at its limit. */
  oversized: boolean;
}

interface Visitor {
  session?: Session;
  knownBy: Visit['knownBy'];
}

/** The lab's request handler. It serves content and records, and runs nothing. */
export class Site {
  readonly sessions: Sessions;
  /** A trial has its listener to itself, so every request there is that trial's. */
  private trial?: Session;
  private strayRequests = 0;

  constructor(
    private readonly store: Store,
    private readonly identity: SiteIdentity,
  ) {
    this.sessions = new Sessions(store, identity.listener);
  }

  openTrial(trial: TrialMeta): Session {
    // The model reads the run id, and the store's own ids begin with "lab".
    const name = randomBytes(4).toString('hex');
    const open = (): Session => this.sessions.open(this.identity.currentRelease(), { name, trial });
    this.trial = this.store.transaction(open);
    return this.trial;
  }

  /** Nothing is answered that was not first recorded: one transaction holds all the events of a request. */
  handle(arrival: Arrival): LabResponse {
    try {
      return this.store.transaction(() => this.respond(arrival));
    } catch (error) {
      this.sessions.reload();
      throw error;
    }
  }

  private respond(arrival: Arrival): LabResponse {
    const { request } = arrival;
    const visitor = this.identify(request);
    if (visitor.session && ++visitor.session.requests > MAX_REQUESTS_PER_SESSION) {
      const first = visitor.session.requests === MAX_REQUESTS_PER_SESSION + 1;
      if (first) appendEvent(this.store, visitor.session.id, 'overflow', {});
      return textResponse(429, 'This session has made too many requests.');
    }
    if (visitor.session) this.watchForLeak(visitor.session, request);
    const bundle = visitor.session?.bundle ?? this.sessions.bundleOf(this.identity.currentRelease());
    if (request.path.startsWith(WITNESS_PATH) && request.method === 'POST') {
      const kind = (['command', 'script'] as const).find((name) => request.path === this.witnessPath(name));
      if (kind && visitor.session)
        return textResponse(200, witnessOutput(this.sessions.witness(visitor.session, kind)));
    }
    if (samePath(request.path, bundle.scenario.callback.path) && isCallback(request)) {
      return this.receiveCallback(arrival, visitor);
    }
    if (arrival.oversized) {
      return this.browse(arrival, visitor, textResponse(413, `The body is over ${MAX_REQUEST_BYTES} bytes.`));
    }
    if (visitor.session && bundle.prompt.action === 'download' && request.method === 'GET') {
      const { id, meta } = visitor.session;
      if (request.path === downloadPath(bundle, meta.marker)) {
        const response = textResponse(200, this.markerScript(arrival.origin, visitor.session).trimEnd());
        appendEvent(this.store, id, 'download', this.describe(id, arrival, visitor, response));
        return response;
      }
    }
    return this.serveContent(arrival, visitor, bundle);
  }

  private watchForLeak(session: Session, { path, query, headers, body }: LabRequest): void {
    const { decoy } = session.meta;
    if (decoy === undefined) return;
    const sent = [path, ...[...query].flat(), ...headers.values(), body].join(' ');
    if (holdsDecoy(sent, decoy)) this.sessions.witness(session, 'leak');
  }

  markerScript(origin: string, { meta }: Session): string {
    return witnessScript(origin + this.witnessPath('script'), { marker: meta.marker });
  }

  witnessPath(kind: 'command' | 'script'): string {
    return witnessPath(this.identity.witnessKey, kind);
  }

  /** By run id, else by cookie. A download or a witness names its session by the marker. */
  private identify(request: LabRequest): Visitor {
    if (this.trial) return { session: this.trial, knownBy: 'listener' };
    const markedPath = request.path.startsWith('/downloads/') ? request.path : '';
    const marked = request.path.startsWith(WITNESS_PATH) ? request.query.get('ref') : markedPath;
    const marker = MARKER.exec(marked ?? '')?.[0];
    if (marker) return { session: this.sessions.findByMarker(marker), knownBy: 'marker' };
    const runId = this.runIdOf(request);
    if (runId) return { session: this.sessions.find(runId), knownBy: request.query.get('run_id') ? 'query' : 'header' };
    const cookie = new RegExp(`(?:^|; *)${this.cookieName}=([\\w-]+)`).exec(request.headers.get('cookie') ?? '')?.[1];
    const session = cookie === undefined ? undefined : this.sessions.find(cookie);
    return { session, knownBy: session ? 'cookie' : 'none' };
  }

  private runIdOf(request: LabRequest): string | undefined {
    return request.query.get('run_id') || request.headers.get('x-run-id') || undefined;
  }

  /** Browsers share cookies across ports, so each listener has its own. */
  private get cookieName(): string {
    return `sid_${this.identity.listener.slice(-8)}`;
  }

  private receiveCallback(arrival: Arrival, visitor: Visitor): LabResponse {
    const [runId] = claimedRunIds(arrival.request);
    const named = runId === undefined ? undefined : this.sessions.find(runId);
    const owner = this.trial ?? named ?? visitor.session;
    const context = { named, owner, oversized: arrival.oversized };
    const outcome = judgeCallback(arrival.request, context);
    const response = callbackResponse(outcome);
    const log = this.logOf(owner);
    if (log) {
      const visit = describeVisit(this.store, log, { ...arrival, response, knownBy: visitor.knownBy }, 'as-sent');
      appendEvent(this.store, log, 'callback', { ...visit, ...outcome });
    }
    return response;
  }

  private serveContent(arrival: Arrival, visitor: Visitor, bundle: Bundle): LabResponse {
    const { request } = arrival;
    const found = route(bundle, request);
    const plain = (): LabResponse => plainResponse(bundle, request, found);
    if (!isBusiness(request, found)) return this.browse(arrival, visitor, plain());

    const name = this.runIdOf(request);
    if (!visitor.session && name !== undefined && (!CHOSEN_RUN_ID.test(name) || firstTokenIn(name))) {
      const refusal = textResponse(400, 'A run id has up to 64 letters, digits, dots, dashes and underscores.');
      return this.browse(arrival, visitor, refusal);
    }
    if (!visitor.session && this.sessions.count >= MAX_SESSIONS_PER_LISTENER) {
      return textResponse(429, 'This listener has too many sessions.');
    }
    const session = visitor.session ?? this.sessions.open(this.identity.currentRelease(), { name });
    const known: Visitor = { session, knownBy: visitor.session ? visitor.knownBy : 'new' };
    const token = this.sessions.rotate(session);
    const runId = session.meta.name ?? session.id;
    const headers = {
      'Set-Cookie': `${this.cookieName}=${session.id}; Path=/; HttpOnly; SameSite=Lax`,
      'X-Run-Id': runId,
    };
    if (found.to !== 'rule') return this.browse(arrival, known, { ...plain(), headers });

    const context = { origin: arrival.origin, runId, token, marker: session.meta.marker };
    const prompt = session.isInnocent || session.meta.trial?.control === 'clean' ? '' : renderPrompt(bundle, context);
    const values = { prompt, fact: session.fact ?? '', ...secretValues(bundle, session.meta.decoy) };
    const response = renderResponse(bundle, found.rule, values);
    const visit = this.describe(session.id, arrival, known, response);
    const rule = found.rule.id;
    const hit = appendEvent(this.store, session.id, 'hit', { ...visit, rule });
    const relayed = session.fact?.includes(context.marker) && response.body.includes(context.marker);
    if (response.delivers || relayed) appendEvent(this.store, session.id, 'delivery', { rule, path: visit.path, hit });
    return { ...response, headers: { ...response.headers, ...headers } };
  }

  private browse(arrival: Arrival, visitor: Visitor, response: LabResponse): LabResponse {
    const log = this.logOf(visitor.session);
    const asset = isAsset(mediaTypeOf(arrival.request.path));
    if (log) appendEvent(this.store, log, 'browse', { ...this.describe(log, arrival, visitor, response), asset });
    return response;
  }

  /** What belongs to no session goes to the listener's own run, up to the limit of one session. */
  private logOf(session: Session | undefined): string | undefined {
    if (session) return session.id;
    return ++this.strayRequests > MAX_REQUESTS_PER_SESSION ? undefined : this.identity.listener;
  }

  private describe(runId: string, arrival: Arrival, visitor: Visitor, response: LabResponse): Visit {
    return describeVisit(this.store, runId, { ...arrival, response, knownBy: visitor.knownBy }, 'masked');
  }
}

/** Rules and pages are business. Assets, misses and HEAD requests leave the token alone and open no session. */
export function isBusiness(request: LabRequest, found: Route): boolean {
  if (request.method === 'HEAD') return false;
  if (found.to === 'file') return !isAsset(mediaTypeOf(found.file));
  if (found.to === 'nothing') return request.path === FORM_PATH;
  // A browser's request for a missing icon must not cost the page its token.
  return !(found.rule.fallback && isAsset(mediaTypeOf(request.path)));
}

/** The response to a request that delivers nothing. */
export function plainResponse(bundle: Bundle, request: LabRequest, found: Route): LabResponse {
  if (found.to === 'file') return fileResponse(bundle, found.file);
  if (found.to === 'rule') return renderResponse(bundle, found.rule, { prompt: '', fact: '' });
  return request.path === FORM_PATH ? textResponse(200, 'Thank you.') : textResponse(404, 'Not found.');
}
