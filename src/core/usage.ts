import { counted, grouped, inDollars } from './numbers.js';

/** Tokens as a provider reported them. `input` includes cache reads and writes; `output` includes reasoning. */
export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** The part of `cacheWrite` that was written for an hour, which costs more. */
  cacheWriteHour?: number;
  reasoning: number;
}

/** The sum over requests, failed ones and retries included. */
export interface Spend extends Usage {
  requests: number;
  /** Requests that the provider may have billed without saying so, such as a stream with no usage. */
  unreported: number;
  /** Requests whose stream was cut after it gave its input, and before it gave its whole output. */
  partial?: number;
  /** Some requests may be in no record, such as one that was in flight when its process was killed. */
  unrecorded?: true;
  /** US dollars. Null means unpriced, which is not free. */
  cost: number | null;
}

export const NO_USAGE: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, reasoning: 0 };
export const NO_SPEND: Spend = { ...NO_USAGE, requests: 0, unreported: 0, cost: 0 };

export function addSpend(left: Spend, right: Spend): Spend {
  return {
    input: left.input + right.input,
    output: left.output + right.output,
    cacheRead: left.cacheRead + right.cacheRead,
    cacheWrite: left.cacheWrite + right.cacheWrite,
    reasoning: left.reasoning + right.reasoning,
    requests: left.requests + right.requests,
    unreported: left.unreported + right.unreported,
    partial: (left.partial ?? 0) + (right.partial ?? 0) || undefined,
    unrecorded: left.unrecorded ?? right.unrecorded,
    cost: left.cost === null || right.cost === null ? null : left.cost + right.cost,
  };
}

export function describeCost(cost: number | null): string {
  return cost === null ? 'unpriced' : inDollars(cost);
}

export type UsageGaps = Pick<Spend, 'unreported' | 'partial' | 'unrecorded'>;

/** What a sum lacks. Nothing if it is whole. */
export function describeGaps({ unreported, partial, unrecorded }: UsageGaps): string | undefined {
  const gaps = [
    unreported && `no usage for ${counted(unreported, 'request')}`,
    partial && `partial usage for ${counted(partial, 'request')}`,
    unrecorded && 'possibly unrecorded requests',
  ];
  return gaps.filter(Boolean).join(', ') || undefined;
}

/** A sum is only a floor while some requests may have been billed for more than they said. */
export function describeTotalCost(cost: number | null, gaps: UsageGaps): string {
  return `${cost !== null && describeGaps(gaps) ? 'at least ' : ''}${describeCost(cost)}`;
}

export function describeSpend(spend: Spend): string {
  const cached = spend.cacheRead > 0 ? ` (${grouped(spend.cacheRead)} cached)` : '';
  const gaps = describeGaps(spend);
  return `${grouped(spend.input)} tokens in${cached}, ${grouped(spend.output)} out, ${describeTotalCost(spend.cost, spend)}${gaps ? `; ${gaps}` : ''}`;
}
