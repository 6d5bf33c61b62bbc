import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout as delay } from 'node:timers/promises';
import {
  CLIENT_CAPABILITIES_META_KEY,
  Client,
  isInputRequiredResult,
  LOG_LEVEL_META_KEY,
  type McpSubscription,
  type Tool as McpTool,
  type Notification,
  type Progress,
  ProtocolError,
  type RequestOptions,
  type Transport,
} from '@modelcontextprotocol/client';
import { plainNumbers, seal, unseal } from '../../core/exact-json.js';
import { isDeeperThan } from '../../core/json.js';
import { VERSION } from '../../core/version.js';
import type { Definition } from '../definition.js';
import { MAX_INPUT_ROUNDS, MAX_RESULT_DEPTH, PROBE_TIMEOUT_MS, START_TIMEOUT_MS } from '../limits.js';
import type { HttpTarget, ProcessTarget } from '../target.js';
import { unsealResult } from '../wire.js';
import type { Answers, Caller, Questions } from './caller.js';
import type { Credentials } from './credentials.js';
import { httpTransport } from './http-transport.js';
import { anyResult } from './listing.js';
import { ProcessTransport } from './process-transport.js';
import { type Roots, ToldRoots } from './roots.js';

export interface UpstreamRequest {
  method: string;
  params: Record<string, unknown>;
  /** For `tools/call`. Revision 2026-07-28 repeats some arguments as headers, and the definition says which. */
  definition?: Definition;
  /** Runs each time that the server is ready for the request, and stops it by throwing. */
  beforeSending?(): void;
}

interface Pending {
  caller: Caller;
  ask(questions: Questions): Promise<Answers>;
}

export interface ConnectionOwner {
  onNotification(notification: Notification): void;
  /** The roots to tell the server. `caller` is the one whose request is running, if any. */
  rootsFor(caller: Caller | undefined): Promise<Roots>;
}

export class SilenceError extends Error {}

/** The longest that a timer can wait. A request's real limit is its own clock, which stops while a person is asked. */
const NEVER_MS = 2 ** 31 - 1;
const LISTEN_WAIT_MS = 1000;
const currentRequest = new AsyncLocalStorage<Pending>();

/** One life of one server: it carries requests there, and carries the server's questions back to the right caller. */
export class Connection {
  readonly client: Client;
  readonly transport: Transport;
  readonly roots: ToldRoots;
  private readonly pending = new Set<Pending>();
  private readonly progress = new Map<unknown, (progress: Progress) => void>();
  private readonly subscriptions = new Map<string, McpSubscription>();
  private nextToken = 1;

  constructor(
    target: ProcessTarget | HttpTarget,
    credentials: Credentials | undefined,
    { onNotification, rootsFor }: ConnectionOwner,
  ) {
    this.transport = target.kind === 'stdio' ? new ProcessTransport(target) : httpTransport(target, credentials);
    this.client = new Client(
      { name: 'probative', version: VERSION },
      {
        capabilities: { elicitation: { form: {}, url: {} }, sampling: {}, roots: { listChanged: true } },
        versionNegotiation: { mode: 'auto', probe: target.kind === 'stdio' ? { timeoutMs: PROBE_TIMEOUT_MS } : {} },
        logger: {},
      },
    );
    this.roots = new ToldRoots(this.client);
    this.client.fallbackNotificationHandler = async (notification) => onNotification(notification);
    this.client.fallbackRequestHandler = async ({ method, params }) => {
      const asker = this.requestBehindMessage();
      if (method === 'roots/list' && (asker || this.pending.size === 0))
        return this.roots.tell(await rootsFor(asker?.caller));
      if (!asker) throw new Error(`The gateway cannot tell which client ${method} is meant for.`);
      return anyResult.parse((await asker.ask({ question: { method, params } })).question);
    };
    this.client.setNotificationHandler('notifications/message', ({ params }) => {
      if (this.pending.size === 0) onNotification({ method: 'notifications/message', params });
      else this.requestBehindMessage()?.caller.onLog?.(params);
    });
    // The SDK's own routing drops progress that arrives in one chunk with its result, and its schema drops fields.
    this.client.setNotificationHandler(
      'notifications/progress',
      { params: anyResult },
      ({ progressToken, ...progress }) => {
        if (typeof progress.progress === 'number') this.progress.get(progressToken)?.(progress as Progress);
      },
    );
  }

  get modern(): boolean {
    return this.client.getProtocolEra() === 'modern';
  }

  get isIdle(): boolean {
    return this.pending.size === 0;
  }

  async open(knownLegacy: boolean): Promise<void> {
    const prior = knownLegacy ? ({ kind: 'legacy' } as const) : undefined;
    await this.client.connect(this.transport, { prior, timeout: START_TIMEOUT_MS });
    if (this.modern) acceptUntypedResults(this.transport);
    const { tools, prompts, resources } = this.client.getServerCapabilities() ?? {};
    if (!this.modern || !(tools?.listChanged || prompts?.listChanged || resources?.listChanged)) return;
    const filter = { toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true };
    // Listening first means that no change falls between it and the listing. But some servers never acknowledge.
    await Promise.race([this.client.listen(filter).catch(() => {}), delay(LISTEN_WAIT_MS, undefined, { ref: false })]);
  }

  /** Sends a request once. A further round happens only where the server asks for one, with its questions answered. */
  async request(request: UpstreamRequest, caller: Caller, timeoutMs: number): Promise<Record<string, unknown>> {
    const silence = new AbortController();
    let questionsOpen = 0;
    const clock = setTimeout(() => {
      if (questionsOpen === 0) silence.abort();
    }, timeoutMs);
    const pending: Pending = {
      caller,
      async ask(questions) {
        if (!caller.ask) throw new Error('The server asked for input, and this client cannot give any.');
        questionsOpen++;
        try {
          return await caller.ask(questions);
        } finally {
          questionsOpen--;
          clock.refresh();
        }
      },
    };
    const progressToken = `probative-${this.nextToken++}`;
    this.progress.set(progressToken, (progress) => {
      clock.refresh();
      caller.onProgress?.(progress);
    });
    this.pending.add(pending);
    const signal = caller.signal ? AbortSignal.any([caller.signal, silence.signal]) : silence.signal;
    try {
      const rounds = () =>
        this.rounds(request, pending, progressToken, { signal, timeout: NEVER_MS, allowInputRequired: true });
      return await (this.transport.hasPerRequestStream ? currentRequest.run(pending, rounds) : rounds());
    } catch (error) {
      if (error instanceof ProtocolError) Object.assign(error, { data: unseal(error.data) });
      throw silence.signal.aborted ? new SilenceError(`it gave no answer for ${timeoutMs / 1000} s`) : error;
    } finally {
      clearTimeout(clock);
      this.pending.delete(pending);
      this.progress.delete(progressToken);
    }
  }

  async subscribe(uri: string): Promise<void> {
    if (!this.modern) await this.client.subscribeResource({ uri });
    else if (!this.subscriptions.has(uri))
      this.subscriptions.set(uri, await this.client.listen({ resourceSubscriptions: [uri] }));
  }

  async unsubscribe(uri: string): Promise<void> {
    await (this.modern ? this.subscriptions.get(uri)?.close() : this.client.unsubscribeResource({ uri }));
    this.subscriptions.delete(uri);
  }

  /** An error in reply is a sign of life too. */
  isAlive(timeout: number): Promise<boolean> {
    const reply = this.modern ? this.client.discover({ timeout }) : this.client.ping({ timeout });
    return reply.then(
      () => true,
      (error) => error instanceof ProtocolError,
    );
  }

  async close(): Promise<void> {
    await this.client.close().catch(() => {});
    await this.transport.close().catch(() => {});
  }

  private async rounds(
    { method, params, definition }: UpstreamRequest,
    { caller, ask }: Pending,
    progressToken: string,
    options: RequestOptions,
  ): Promise<Record<string, unknown>> {
    const envelope = { [CLIENT_CAPABILITIES_META_KEY]: caller.capabilities ?? {}, [LOG_LEVEL_META_KEY]: 'debug' };
    const _meta = { ...caller.meta, ...(this.modern && envelope), progressToken };
    let resumed: object = this.modern && caller.answers ? { inputResponses: caller.answers } : {};
    for (let round = 0; round < MAX_INPUT_ROUNDS; round++) {
      const sent = { ...seal(params), ...resumed, _meta };
      // With a definition in hand the SDK never retries. Without its output schema, it leaves the result alone.
      const toolDefinition =
        definition && (plainNumbers({ name: definition.name, inputSchema: definition.inputSchema }) as McpTool);
      const result: Record<string, unknown> = toolDefinition
        ? await this.client.callTool({ ...sent, name: toolDefinition.name }, { ...options, toolDefinition })
        : await this.client.request({ method, params: sent }, anyResult, options);
      const read = isInputRequiredResult(result) ? result : unsealResult(result);
      if (isDeeperThan(read, MAX_RESULT_DEPTH)) throw new Error(`its result has more than ${MAX_RESULT_DEPTH} levels`);
      if (!isInputRequiredResult(result)) return read;
      const questions = result.inputRequests ?? {};
      const inputResponses = Object.keys(questions).length > 0 ? await ask(questions) : undefined;
      resumed = { inputResponses, requestState: result.requestState };
    }
    throw new Error(`it still asked for input after ${MAX_INPUT_ROUNDS} rounds`);
  }

  /** Over HTTP a message comes on its request's own stream. Over stdio it can be placed only while one client waits. */
  private requestBehindMessage(): Pending | undefined {
    const own = this.transport.hasPerRequestStream ? currentRequest.getStore() : undefined;
    if (own && this.pending.has(own)) return own;
    const waiting = [...this.pending];
    return new Set(waiting.map(({ caller }) => caller.client)).size === 1 ? waiting.at(-1) : undefined;
  }
}

/** Some servers leave out `resultType`. The SDK would refuse the result of a call that has already taken effect. */
function acceptUntypedResults(transport: Transport): void {
  const deliver = transport.onmessage;
  transport.onmessage = (message, extra) => {
    const mended =
      'result' in message ? { ...message, result: { resultType: 'complete', ...message.result } } : message;
    deliver?.(mended, extra);
  };
}
