import { messageOf } from '../core/errors.js';
import { truncate } from '../core/escape.js';
import { copyJson, parseExactJson, stringifyExactJson } from '../core/exact-json.js';
import { isDeeperThan } from '../core/json.js';
import { redactText, redactValue } from '../core/redact.js';
import type { Store } from '../store/store.js';
import type { CatalogueTool } from '../tools/catalogue.js';
import { definitionOf, mapTexts } from '../tools/definition.js';
import { MAX_ARGUMENT_DEPTH } from '../tools/limits.js';
import type { Servers } from '../tools/servers.js';
import type { CallEvent, GatewayEvents, GatewayRunMeta, RecordedTool } from './events.js';
import { MAX_INLINE_LENGTH, MAX_NAME_LENGTH, MAX_RECORDED_LENGTH } from './limits.js';
import { inBrief } from './running-arguments.js';
import { SeenSecrets } from './seen-secrets.js';

type Dispatch = GatewayEvents['dispatch'];

interface Dispatched {
  seq: number;
  data: Dispatch;
  sent: unknown;
  /** The secrets that were masked in it. */
  known: string[];
}

/** Writes one gateway's run. A store that cannot be written costs the record, with a warning, but never a call. */
export class Journal {
  readonly runId: string;
  private readonly seen = new SeenSecrets(process.env);
  /** The event of each running call, by its arguments. */
  private readonly dispatched = new Map<unknown, Dispatched>();
  private warned = false;
  private closed = false;

  constructor(
    private readonly store: Store,
    meta: GatewayRunMeta,
    private readonly secrets: () => string[],
    private readonly warn: (message: string) => void,
  ) {
    this.runId = store.runs.create('gateway', meta.config || 'gateway', meta);
  }

  record<Type extends keyof GatewayEvents>(type: Type, data: GatewayEvents[Type]): void {
    this.guarded(() => this.store.runs.append(this.runId, type, data));
  }

  recordDispatch(call: Dispatch, input: unknown): void {
    this.guarded(() => {
      const sent = recordable(input);
      this.seen.learn(sent);
      const known = this.known();
      this.maskRunningCalls(known);
      const data = { ...call, ...inBrief(sent, known) };
      this.dispatched.set(input, { seq: this.store.runs.append(this.runId, 'dispatch', data), data, sent, known });
    });
  }

  recordCall(call: Omit<CallEvent, 'dispatch' | 'argumentsBlob' | 'resultBlob'>): void {
    const early = this.dispatched.get(call.arguments);
    this.dispatched.delete(call.arguments);
    this.guarded(() => {
      // The arguments are last, so that no number of secrets in the result can push theirs out.
      const [returned, sent] = [withoutBinaries(call.result), recordable(call.arguments)];
      this.seen.learn([returned, sent]);
      const known = this.known(early?.known);
      if (early) this.maskAgain(early, known);
      this.maskRunningCalls(known);
      const [inputs, results] = [this.keep(sent, known), this.keep(returned, known)];
      this.record('call', {
        ...call,
        tool: truncate(redactText(call.tool, call.route === 'resources/read' ? known : []), MAX_NAME_LENGTH),
        dispatch: early?.seq ?? null,
        arguments: inputs.value,
        argumentsBlob: inputs.blob,
        result: results.value,
        resultBlob: results.blob,
      });
    });
  }

  recordCatalogue({ catalogue, withheld }: Servers): void {
    const known = this.secrets();
    const recorded = (tool: CatalogueTool, state: RecordedTool['state']): RecordedTool => {
      // A schema may describe a parameter named `password`, so only its texts are masked.
      const definition = { ...mapTexts(definitionOf(tool), (text) => redactText(text, known)), name: tool.name };
      return { domain: tool.domain, ownName: tool.ownName, state, permission: tool.permission, definition };
    };
    this.guarded(() => {
      const tools = catalogue.tools.map((tool) => recorded(tool, tool.changed === 'held' ? 'held' : 'usable'));
      for (const { tool, reason } of withheld.values()) if (reason === 'denied') tools.push(recorded(tool, reason));
      this.record('catalogue', {
        tools: catalogue.tools.length,
        blob: this.store.blobs.put(this.runId, stringifyExactJson(tools)),
      });
    });
  }

  close(stopReason: string): void {
    this.guarded(() => this.store.runs.finish(this.runId, stopReason));
    this.closed = true;
  }

  /** Only the latest secrets are remembered, so a call keeps those that were known when it began. */
  private known(earlier: string[] = []): string[] {
    return [...new Set([...earlier, ...this.secrets(), ...this.seen.values])];
  }

  /** They do not wait for their own end, which a kill may prevent. */
  private maskRunningCalls(known: readonly string[]): void {
    for (const call of this.dispatched.values()) this.maskAgain(call, known);
  }

  /** A result, or another call, may name as a secret what these arguments held with no name. */
  private maskAgain(call: Dispatched, known: readonly string[]): void {
    const before = new Set(call.known);
    const learnt = known.filter((secret) => !before.has(secret));
    if (learnt.length === 0) return;
    call.known = [...call.known, ...learnt];
    const masked = inBrief(call.sent, call.known);
    if (stringifyExactJson(masked.arguments) === stringifyExactJson(call.data.arguments)) return;
    call.data = { ...call.data, ...masked };
    this.store.runs.overwrite(this.runId, call.seq, call.data);
  }

  private keep(value: unknown, known: readonly string[]): { value?: unknown; blob?: string } {
    if (value === undefined) return {};
    let text = stringifyExactJson(redactValue(value, known));
    if (text.length <= MAX_INLINE_LENGTH) return { value: parseExactJson(text) };
    if (text.length > MAX_RECORDED_LENGTH) text = JSON.stringify(truncate(text, MAX_RECORDED_LENGTH));
    return { blob: this.store.blobs.put(this.runId, text) };
  }

  private guarded(write: () => unknown): void {
    if (this.closed) return;
    try {
      write();
    } catch (error) {
      if (!this.warned) this.warn(`Some events are not being recorded: ${messageOf(error)}`);
      this.warned = true;
    }
  }
}

function recordable(input: unknown): unknown {
  return isDeeperThan(input, MAX_ARGUMENT_DEPTH) ? '[nested too deeply]' : withoutBinaries(input);
}

function withoutBinaries(value: unknown): unknown {
  return value === undefined ? value : copyJson(value, withoutBinary);
}

function withoutBinary(this: Record<string, unknown>, key: string, item: unknown): unknown {
  const isBinary = (key === 'blob' && 'uri' in this) || (key === 'data' && 'mimeType' in this);
  return isBinary && typeof item === 'string' ? `[${item.length} characters of base64]` : item;
}
