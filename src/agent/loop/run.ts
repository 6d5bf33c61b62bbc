import { copyJson, stringifyExactJson } from '../../core/exact-json.js';
import { redactText, redactValue } from '../../core/redact.js';
import type { Passage } from '../claims/support.js';
import { type ItemContent, isPinned, makeItem, tokensOf } from '../context/items.js';
import { DEFAULT_EXCERPT_TOKENS } from '../limits.js';
import { Placeholders, withPlainMasks } from '../secrets/placeholders.js';
import type { Budget, Result } from './events.js';
import { Journal } from './journal.js';
import type { AgentOptions } from './options.js';
import type { State } from './state.js';

const MAX_TIMER_MS = 2 ** 31 - 1;
const MIN_EXCERPT_TOKENS = 40;

/** One process's hold on one run: its log, its clock and what must stay out of the store. */
export class Run {
  readonly journal: Journal;
  readonly state: State;
  /** The arguments of the plan in hand as the model wrote them, by call. The stored ones are masked. */
  readonly liveInputs = new Map<string, Record<string, unknown>>();
  /** The finishing tool's accepted arguments, likewise. */
  liveOutput: unknown;
  readonly placeholders: Placeholders = new Placeholders();
  private clockStart: number;

  constructor(
    readonly id: string,
    readonly options: AgentOptions,
    readonly budget: Budget,
    private readonly contextBudget: number,
  ) {
    this.journal = new Journal(options.store, id, options.onEvent);
    this.state = this.journal.state;
    this.clockStart = performance.now() - this.state.activeMs;
  }

  get activeMs(): number {
    return Math.round(performance.now() - this.clockStart);
  }

  get contextTokens(): number {
    return Math.min(this.contextBudget, this.state.contextTokens ?? this.contextBudget);
  }

  get promptTokens(): number {
    return (this.state.tools?.tokens ?? 0) + tokensOf(this.state.items);
  }

  /** What the context has left for the history of the run. */
  get room(): number {
    return this.contextTokens - (this.state.tools?.tokens ?? 0) - tokensOf(this.state.items.filter(isPinned));
  }

  /** The results of one step take at most a third of the room, so that compaction can always keep the latest step. */
  excerptTokens(results = 1): number {
    const share = Math.max(MIN_EXCERPT_TOKENS, Math.floor(this.room / 3 / results));
    return Math.min(this.options.excerptTokens ?? DEFAULT_EXCERPT_TOKENS, share);
  }

  /** The values that are masked wherever they appear. */
  get keys(): string[] {
    return [...(this.options.secrets ?? []), ...this.options.model.keys];
  }

  /** Text that holds no secret keeps its placeholders, although they may look like secrets. */
  mask(text: string): string {
    const plain = withPlainMasks(text);
    const masked = redactText(plain, this.keys);
    return masked === plain ? text : masked;
  }

  /** Likewise, and fields are also masked by their names. */
  maskInput(input: Record<string, unknown>): Record<string, unknown> {
    const plain = copyJson(input, (_key, value) => (typeof value === 'string' ? withPlainMasks(value) : value));
    const masked = redactValue(plain, this.keys);
    return stringifyExactJson(masked) === stringifyExactJson(plain) ? copyJson(input) : masked;
  }

  stageItem(content: ItemContent): void {
    this.journal.stage('item', makeItem({ ...content, text: this.mask(content.text) }));
  }

  /** The result behind `e12`, or `12`. A page of a result stands for that result. */
  originalOf(handle: string): Result | undefined {
    const result = this.state.results.get(/^\d+$/.test(handle) ? `e${handle}` : handle);
    const isPage = result?.tool === 'read_result' && result.status === 'ok';
    return isPage ? this.originalOf(String(result.input.handle)) : result;
  }

  /** The original behind a handle, if it is one that a claim may cite. */
  sourceOf(handle: string): Passage | undefined {
    const result = this.originalOf(handle);
    if (!result?.citable) return undefined;
    const label = `${result.tool} ${stringifyExactJson(result.input).slice(0, 500)}`;
    return { text: this.options.store.blobs.text(result.blob), label, failed: result.status !== 'ok' };
  }

  /** Runs `work` with a signal that fires when the user interrupts or the time budget ends. */
  async withDeadline<Value>(work: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    const leftMs = (this.budget.seconds ?? Number.POSITIVE_INFINITY) * 1000 - this.activeMs;
    const timer = leftMs < MAX_TIMER_MS ? setTimeout(abort, leftMs) : undefined;
    const { signal } = this.options;
    signal?.addEventListener('abort', abort);
    if (signal?.aborted) abort();
    try {
      return await work(controller.signal);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
  }

  /** Like `withDeadline`, for work that may not heed the signal. Returns nothing if it was given up. */
  orGiveUp<Value>(work: (signal: AbortSignal) => Promise<Value>): Promise<Value | undefined> {
    return this.withDeadline(async (signal) => {
      if (signal.aborted) return undefined;
      const aborted = new Promise<undefined>((resolve) => signal.addEventListener('abort', () => resolve(undefined)));
      return Promise.race([aborted, work(signal)]);
    });
  }

  async offTheClock<Value>(wait: () => Promise<Value>): Promise<Value> {
    const startedAt = performance.now();
    try {
      return await wait();
    } finally {
      this.clockStart += performance.now() - startedAt;
    }
  }
}
