import { costOf, type PriceOverrides } from '../../agent/model/prices.js';
import { countTokens } from '../../core/tokens.js';
import { NO_USAGE } from '../../core/usage.js';
import { segmentsOf } from '../conversation/segments.js';
import { MAX_TOKENISED_CHARACTERS } from '../limits.js';
import type { Block, Exchange, Recording, Usage } from '../model.js';

const SAMPLE_WINDOW = 160;

/** Estimates tokens, and prices what was billed. A price of null means unpriced, never free. */
export class Meter {
  /** The share of the text that is really tokenised. */
  readonly sampled: number;
  private readonly counts = new Map<Block, { total: number; segments: number[] }>();
  private readonly spending = new Map<Exchange, { tokens: number; cost: number | null }>();
  private readonly rates = new Map<Exchange, { paid: number; missed: number } | null>();

  constructor(
    { exchanges }: Recording,
    private readonly prices: PriceOverrides = {},
  ) {
    const blocks = new Set<Block>();
    for (const { input } of exchanges) for (const block of input) blocks.add(block);
    const characters = [...blocks].reduce((sum, { text }) => sum + text.length, 0);
    this.sampled = Math.min(1, MAX_TOKENISED_CHARACTERS / characters);
  }

  text(text: string): number {
    const windows = Math.ceil((text.length * this.sampled) / SAMPLE_WINDOW);
    if (windows * SAMPLE_WINDOW >= text.length) return countTokens(text);
    const stride = text.length / windows;
    let tokens = 0;
    for (let index = 0; index < windows; index++) {
      const start = Math.floor(index * stride + (stride - SAMPLE_WINDOW) / 2);
      // A window's edges cut about one token in two.
      tokens += countTokens(text.slice(start, start + SAMPLE_WINDOW)) - 0.8;
    }
    return Math.round((tokens * stride) / SAMPLE_WINDOW);
  }

  /** One count for each of `segmentsOf(block)`. */
  segments(block: Block): number[] {
    return this.countsOf(block).segments;
  }

  block(block: Block): number {
    return this.countsOf(block).total;
  }

  blocks(blocks: readonly Block[]): number {
    return blocks.reduce((sum, block) => sum + this.block(block), 0);
  }

  /** US dollars for the usage that was reported. */
  billed(exchange: Exchange): number | null {
    const { usage, charged } = exchange;
    if (!usage) return null;
    return charged ? charged.cost : this.cost(exchange, usage);
  }

  /** US dollars for `usage`, at the prices of the exchange's model. */
  cost(exchange: Exchange, { others = [], ...usage }: Usage): number | null {
    const parts = others.map((other) => this.costAt({ ...exchange, model: other.model ?? exchange.model }, other));
    return sumCosts([this.costAt(exchange, ownUsage({ ...usage, others })), ...parts]);
  }

  private costAt({ model, url, startedAt, charged }: Exchange, usage: Usage): number | null {
    if (!model || charged?.cost === null || charged?.price === null) return null;
    const prices = charged?.price ? { [model]: charged.price } : this.prices;
    const { cacheRead = 0, cacheWrite = 0, reasoning = 0 } = usage;
    const priced = { name: model, baseUrl: url.startsWith('https:') ? url : undefined };
    return costOf(priced, { ...usage, cacheRead, cacheWrite, reasoning }, prices, new Date(startedAt));
  }

  /** The whole of an exchange: as it was billed, or else as it is estimated. */
  spentOn(exchange: Exchange): { tokens: number; cost: number | null } {
    let spent = this.spending.get(exchange);
    if (!spent) {
      const usage = exchange.usage ?? { input: this.blocks(exchange.input), output: this.blocks(exchange.output) };
      const cost = exchange.usage ? this.billed(exchange) : this.cost(exchange, usage);
      spent = { tokens: usage.input + usage.output, cost };
      this.spending.set(exchange, spent);
    }
    return spent;
  }

  /** What `tokens` of this request's input cost, at its average billed rate. */
  paidFor(exchange: Exchange, tokens: number): number | null {
    const rates = this.ratesOf(exchange);
    return rates && rates.paid * tokens;
  }

  /** How much less `tokens` would have cost as cache reads than as plain input. */
  missedOn(exchange: Exchange, tokens: number): number | null {
    const rates = this.ratesOf(exchange);
    return rates && rates.missed * tokens;
  }

  private countsOf(block: Block): { total: number; segments: number[] } {
    let counts = this.counts.get(block);
    if (!counts) {
      // Media is billed by size or length, which its name does not give.
      const segments = segmentsOf(block).map(({ text }) => (block.type === 'media' ? 0 : this.text(text)));
      counts = { total: segments.reduce((sum, tokens) => sum + tokens, 0), segments };
      this.counts.set(block, counts);
    }
    return counts;
  }

  private ratesOf(exchange: Exchange): { paid: number; missed: number } | null {
    if (this.rates.has(exchange)) return this.rates.get(exchange) ?? null;
    const own = exchange.usage && ownUsage(exchange.usage);
    const input = own?.input || this.blocks(exchange.input) || 1;
    const paid = this.cost(exchange, { ...own, input, output: 0, reasoning: 0 });
    const plain = this.cost(exchange, { ...NO_USAGE, input }) ?? 0;
    const cached = this.cost(exchange, { ...NO_USAGE, input, cacheRead: input }) ?? 0;
    const rates = paid === null ? null : { paid: paid / input, missed: (plain - cached) / input };
    this.rates.set(exchange, rates);
    return rates;
  }
}

/** What the request's own prompt and reply used. */
export function ownUsage({ others = [], ...usage }: Usage): Usage {
  for (const other of others) {
    for (const key of ['input', 'output', 'cacheRead', 'cacheWrite', 'cacheWriteHour'] as const)
      if (other[key]) usage[key] = (usage[key] ?? 0) - other[key];
  }
  return usage;
}

/** Null if any part is unpriced. */
export function sumCosts(costs: readonly (number | null)[]): number | null {
  return costs.reduce((sum, cost) => (sum === null || cost === null ? null : sum + cost), 0);
}
