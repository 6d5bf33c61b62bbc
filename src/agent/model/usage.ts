import { grouped, inDollars } from '../../core/numbers.js';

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
  /** Requests that the provider may have billed without saying so, such as a stream that was cut. */
  unreported: number;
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
    cost: left.cost === null || right.cost === null ? null : left.cost + right.cost,
  };
}

export function describeCost(cost: number | null): string {
  return cost === null ? 'unpriced' : inDollars(cost);
}

/** A sum is only a floor while some requests may have been billed without saying so. */
export function describeTotalCost(cost: number | null, unreported: number): string {
  return `${cost !== null && unreported > 0 ? 'at least ' : ''}${describeCost(cost)}`;
}

export function describeSpend(spend: Spend): string {
  const cached = spend.cacheRead > 0 ? ` (${grouped(spend.cacheRead)} cached)` : '';
  const gap =
    spend.unreported > 0 ? `; no usage was reported for ${spend.unreported} of ${spend.requests} requests` : '';
  return `${grouped(spend.input)} tokens in${cached}, ${grouped(spend.output)} out, ${describeTotalCost(spend.cost, spend.unreported)}${gap}`;
}
