import { groupBy } from '../../core/lists.js';
import { counted } from '../../core/numbers.js';
import { MAX_EVIDENCE } from '../limits.js';
import type { Block, Exchange } from '../model.js';
import { ownUsage, sumCosts } from '../report/meter.js';
import { type Evidence, evidenceOf, type Finding, type Subject } from './diagnosis.js';

/** Providers cache nothing shorter. */
const MIN_CACHED_TOKENS = 1024;
/** A change nearer the end than this is the ordinary churn of a last message. */
const MIN_LOST_TOKENS = 256;
const DEFAULT_LIFETIME_SECONDS = 300;

const CAUSES = {
  model: ['the model changed', 'Keep one model for a conversation, and give other models a conversation of their own.'],
  settings: [
    'a setting that is part of the cache key changed',
    'Keep thinking, tool choice and output format the same from turn to turn.',
  ],
  tools_reordered: ['the tools came in another order', 'Sort the tools before sending them.'],
  tools_changed: [
    'the list of tools changed',
    'Keep the list fixed. `probative gateway` serves any number of tools behind a list that never changes.',
  ],
  billing_line: [
    "Claude Code's billing line changed, which a third party's cache does not ignore",
    'Set CLAUDE_CODE_ATTRIBUTION_HEADER=0.',
  ],
  clock: [
    'a time or counter in the system text changed',
    'Move it out of the system text, to the end of the latest message.',
  ],
  system: ['the system text changed', 'Keep the system text fixed, and add what changes after the history.'],
  history: [
    'an earlier message was rewritten or removed',
    'Only append to the history. Trim it rarely and in large steps.',
  ],
  expired: ['the cache had expired', 'Ask for a longer cache lifetime, or compact before a long pause.'],
} as const;

interface Break {
  cause: keyof typeof CAUSES;
  exchange: Exchange;
  tokens: number;
  evidence: Evidence[];
}

const isBillingLine = ({ text }: Block): boolean => text.startsWith('x-anthropic-billing-header:');

/** The blocks that a provider's cache key is made of. */
function keyedBlocks(blocks: Block[], { url }: Exchange): Block[] {
  const isFirstParty = url.startsWith('https://api.anthropic.com/');
  return blocks.filter((block) => block.type !== 'thinking' && !(isFirstParty && isBillingLine(block)));
}

function findBreak({ recording, meter }: Subject, previous: Exchange, exchange: Exchange): Break | undefined {
  const before = keyedBlocks(previous.input.slice(0, previous.cacheMark?.blocks), previous);
  const after = keyedBlocks(exchange.input, exchange);
  const cached = meter.blocks(before);
  const read = exchange.usage && ownUsage(exchange.usage).cacheRead;
  const billed = previous.usage && ownUsage(previous.usage).input;
  // The bill outranks the comparison.
  if (cached < MIN_CACHED_TOKENS || (read && billed !== undefined && read >= billed * 0.95)) return undefined;
  const whole = { exchange, tokens: cached, evidence: [] };
  if (previous.model !== exchange.model) return { ...whole, cause: 'model' };
  const at = before.findIndex((block, index) => block !== after[index]);
  const [old, next] = [before[at], after[at]];
  if (!old) {
    const missed = read !== undefined && read < (billed ?? 0) / 2;
    const wasCached = Boolean(previous.usage?.cacheRead || previous.usage?.cacheWrite);
    if (!missed || !wasCached) return undefined;
    if (previous.cacheSettings !== exchange.cacheSettings) return { ...whole, cause: 'settings' };
    const lifetimeMs = (previous.cacheMark?.seconds ?? DEFAULT_LIFETIME_SECONDS) * 1000;
    return exchange.startedAt - previous.startedAt > lifetimeMs ? { ...whole, cause: 'expired' } : undefined;
  }
  const tokens = meter.blocks(before.slice(at));
  if (tokens < MIN_LOST_TOKENS || !next) return undefined;
  let differsAt = 0;
  while (differsAt < old.text.length && old.text[differsAt] === next.text[differsAt]) differsAt++;
  const quote = (label: string, block: Block, { number }: Exchange): Evidence => {
    const start = Math.max(0, differsAt - 60);
    return evidenceOf(
      recording,
      label,
      { block, exchange: number, side: 'input' },
      block.text.slice(start, start + 160),
    );
  };
  const evidence = [quote('before', old, previous), quote('after', next, exchange)];
  return { cause: causeOf(old, next, before, after), exchange, tokens, evidence };
}

function causeOf(old: Block, next: Block, before: Block[], after: Block[]): Break['cause'] {
  if (old.type === 'tool_schema' || next.type === 'tool_schema') {
    const [had, has] = [before, after].map((blocks) => new Set(blocks.filter(({ type }) => type === 'tool_schema')));
    return had?.size === has?.size && [...(had ?? [])].every((tool) => has?.has(tool))
      ? 'tools_reordered'
      : 'tools_changed';
  }
  if (isBillingLine(old)) return 'billing_line';
  if (old.role !== 'system' || before.slice(0, before.indexOf(old)).some(({ role }) => role !== 'system'))
    return 'history';
  return old.text.replace(/\d+/g, '0') === next.text.replace(/\d+/g, '0') ? 'clock' : 'system';
}

/** Where a request stopped sharing its start with the one before, and whether the cache was ever read. */
export function diagnoseCache(subject: Subject): Finding[] {
  const { meter, conversation } = subject;
  const exchanges = subject.exchanges.filter(({ error, input }) => !error && input.length > 0);
  const compacted = new Set(conversation.compactions.map(({ exchange }) => exchange));
  const breaks = exchanges.flatMap((exchange, index) => {
    const previous = exchanges[index - 1];
    return (previous && !compacted.has(exchange.number) && findBreak(subject, previous, exchange)) || [];
  });
  const findings = Array.from(
    groupBy(breaks, ({ cause }) => cause),
    ([cause, group]): Finding => {
      const [reason, fix] = CAUSES[cause];
      const [{ exchange: first, evidence }] = group;
      const place = evidence[1] ? `block ${evidence[1].block} of request ${first.number}` : `request ${first.number}`;
      const isBilled = group.every(({ exchange }) => exchange.usage?.cacheRead !== undefined);
      return {
        kind: 'cache_break',
        message: `The cache broke at ${place}${group.length > 1 ? `, and ${counted(group.length - 1, 'more time')}` : ''}: ${reason}.`,
        confidence: isBilled ? 'high' : 'medium',
        basis: isBilled ? undefined : 'The requests were compared; the provider reported no cache figures.',
        requests: group.map(({ exchange }) => exchange.number),
        tokens: group.reduce((sum, { tokens }) => sum + tokens, 0),
        cost: sumCosts(group.map(({ exchange, tokens }) => meter.missedOn(exchange, tokens))),
        evidence: group.flatMap((found) => found.evidence).slice(0, MAX_EVIDENCE - 2),
        fix,
      };
    },
  );
  return [...neverHits(subject, exchanges, breaks), ...findings];
}

function neverHits({ meter }: Subject, exchanges: Exchange[], breaks: Break[]): Finding[] {
  const billed = exchanges.filter(({ usage }) => usage && usage.input >= MIN_CACHED_TOKENS);
  if (billed.length < 3 || billed.some(({ usage }) => usage?.cacheRead)) return [];
  const misses = billed.slice(1).map((exchange, index) => ({
    exchange,
    tokens: Math.min(billed[index]?.usage?.input ?? 0, exchange.usage?.input ?? 0),
  }));
  const isUnmarked = billed.every(({ protocol, cacheMark }) => protocol === 'anthropic' && !cacheMark);
  const isReported = billed.some(({ usage }) => usage?.cacheRead !== undefined);
  let [reason, fix]: readonly string[] = [
    isReported ? 'although each request began as the one before did' : 'or the provider does not report it',
    'Check that this provider and model cache prompts, and that no relay spreads the requests over several accounts.',
  ];
  if (isUnmarked)
    [reason, fix] = [
      'because no request has a cache_control marker',
      'Add cache_control to the last block of each request.',
    ];
  else if (breaks[0] && breaks.length * 2 >= misses.length)
    [reason, fix] = [`because ${CAUSES[breaks[0].cause][0]}`, CAUSES[breaks[0].cause][1]];
  return [
    {
      kind: 'cache_never_hits',
      message: `The cache was not read in any of ${billed.length} requests, ${reason}.`,
      confidence: isReported || isUnmarked ? 'high' : 'low',
      requests: misses.map(({ exchange }) => exchange.number),
      tokens: misses.reduce((sum, { tokens }) => sum + tokens, 0),
      cost: sumCosts(misses.map(({ exchange, tokens }) => meter.missedOn(exchange, tokens))),
      evidence: [],
      fix: fix ?? '',
    },
  ];
}
