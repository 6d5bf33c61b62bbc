// The phrases that the terminal and the page share.

import { counted, grouped } from '../../core/numbers.js';
import { describeCost, describeGaps, describeTotalCost, type UsageGaps } from '../../core/usage.js';
import type { Diagnosis } from '../diagnose/diagnosis.js';
import type { CallRow, ConversationRow, JudgeOutcome, RequestRow, TapReport, Totals } from './schema.js';

export function gapsOf(totals: Totals): UsageGaps {
  return { unreported: totals.requests_unreported, partial: totals.requests_partial, unrecorded: totals.unrecorded };
}

export function requestCostText({ cost, partial }: RequestRow): string {
  return describeTotalCost(cost, { unreported: 0, partial: partial && 1 });
}

export function costText(totals: Totals): string {
  const { cost, priced_cost: priced, unpriced_models: models } = totals;
  if (cost !== null) return describeTotalCost(cost, gapsOf(totals));
  if (models.length === 0) return 'no usage reported';
  return `${priced > 0 ? `${describeCost(priced)} and ` : ''}unpriced (${models.join(', ')})`;
}

export function billedText(totals: Totals): string {
  const { billed } = totals;
  if (totals.requests_without_usage === totals.requests) return 'nothing reported';
  const cache = `${grouped(billed.cache_read)} read from the cache, ${grouped(billed.cache_write)} written to it`;
  const gaps = describeGaps(gapsOf(totals));
  return `${grouped(billed.input)} tokens in (${cache}), ${grouped(billed.output)} out${gaps ? `; ${gaps}` : ''}`;
}

export const percent = (part: number, whole: number): string => `${whole > 0 ? Math.round((100 * part) / whole) : 0}%`;

export function estimateText({ totals: { estimated }, estimator }: TapReport): string {
  const sample = estimator.sampled < 1 ? ', from a sample' : '';
  return `${grouped(estimated.total)} tokens in, ${percent(estimated.resent, estimated.total)} of them resent (${estimator.encoding}${sample})`;
}

export function conversationText({ kind, purpose, parent, compacted_at: compacted }: ConversationRow): string {
  const label = { main: 'main', subagent: `sub-agent of ${parent}`, side: `side call: ${purpose}` }[kind];
  return compacted.length > 0 ? `${label}, compacted at ${rangesText(compacted)}` : label;
}

/** "1-4, 7" */
export function rangesText(numbers: number[]): string {
  const ranges: [number, number][] = [];
  for (const number of numbers) {
    const last = ranges.at(-1);
    if (last && last[1] === number - 1) last[1] = number;
    else ranges.push([number, number]);
  }
  const shown = ranges.slice(0, 8).map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`));
  return shown.join(', ') + (ranges.length > 8 ? ', …' : '');
}

/** "2 requests: 3, 7". Nothing if none was refused. */
export function refusedText({ requests }: TapReport): string | undefined {
  const numbers = requests.filter(({ refused }) => refused).map(({ number }) => number);
  return numbers.length > 0 ? `${counted(numbers.length, 'request')}: ${rangesText(numbers)}` : undefined;
}

/** What came of a request. */
export function outcomeText(row: RequestRow): string {
  const { kind, method, url, status, calls, empty } = row;
  const trouble = troubleText(row);
  if (trouble) return trouble;
  if (kind !== 'model') return `${method} ${url.replace(/^\w+:\/\/[^/]*/, '')} ${status ?? ''}`;
  return empty && calls.length === 0 ? 'empty reply' : calls.join(', ');
}

/** Nothing for a request that got its whole reply. */
export function troubleText({
  status,
  outcome,
  error,
  unread,
  refused,
  cut_off: cutOff,
}: RequestRow): string | undefined {
  if (outcome === 'websocket_refused') return 'WebSocket declined, for HTTP';
  if (outcome === 'client_aborted') return 'aborted by the client';
  if (outcome === 'upstream_failed') return `upstream failed: ${error}`;
  if (error) return `error${status ? ` ${status}` : ''}: ${error}`;
  if (unread) return `unread: ${unread}`;
  if (refused) return refused === 'refusal' ? 'refused by the model' : 'refused by a content filter';
  if (cutOff === 'provider') return 'cut off by the provider';
  if (cutOff === 'output_limit') return 'cut off at the limit on output';
  return cutOff && 'cut off: the reply ends with no stop reason';
}

export function resultText({ result }: CallRow): string {
  if (!result) return 'no result';
  if (result.is_denied) return 'denied by you';
  return `${result.is_error ? 'error' : 'result'} in ${result.request}, ${counted(result.tokens, 'token')}`;
}

export function judgeText(outcome: JudgeOutcome): string {
  const { model, requests, tokens, cost, accepted, rejected, incomplete } = outcome;
  const spent = `${counted(requests, 'request')}, ${grouped(tokens)} tokens, ${describeTotalCost(cost, outcome)}`;
  return `${model} (${spent}): ${accepted} accepted, ${rejected.length} rejected on their quotes.${incomplete ? ` Incomplete: ${incomplete}` : ''}`;
}

export function confidenceText({ confidence, origin }: Diagnosis): string {
  return `${confidence} confidence${{ rule: '', model: ', from the judge', both: ', and the judge agrees' }[origin]}`;
}
