import type { PriceOverrides } from '../../agent/model/prices.js';
import { ProbativeError } from '../../core/errors.js';
import { truncate } from '../../core/escape.js';
import { groupBy, sumOf } from '../../core/lists.js';
import { textOfKind } from '../conversation/segments.js';
import { freshPlaces } from '../conversation/turns.js';
import { diagnose, rank, subjectsOf } from '../diagnose/diagnose.js';
import type { Diagnosis, Subject } from '../diagnose/diagnosis.js';
import { MAX_QUOTE_CHARACTERS } from '../limits.js';
import type { Block, Exchange, Gap, Recording, ToolCall } from '../model.js';
import { earlyStopOf } from '../wire/stop-reasons.js';
import { Composer, noParts, PART_NAMES } from './composition.js';
import { Meter } from './meter.js';
import {
  type BlockRow,
  type CallRow,
  REPORT_SCHEMA_VERSION,
  type RequestDetail,
  type RequestRow,
  type TapReport,
  type ToolRow,
  type Totals,
} from './schema.js';
import { skillLoadedBy, toolUsesOf } from './tools.js';

const MEANING =
  'Meaning was not checked: the rules compare words, names and numbers, so a summary or an order may still contradict the history. `tap report --model PROVIDER/NAME` asks a judge.';

/** A recording made ready for reports. Making one is most of the work, so a caller may keep it. */
export interface Analysis {
  recording: Recording;
  meter: Meter;
  subjects: Subject[];
  composers: Map<string, Composer>;
}

export function analyse(recording: Recording, prices?: PriceOverrides): Analysis {
  const meter = new Meter(recording, prices);
  const subjects = subjectsOf(recording, meter);
  const composers = new Map(subjects.map((subject) => [subject.conversation.id, new Composer(subject)]));
  return { recording, meter, subjects, composers };
}

const excerpt = (text: string): string => truncate(text.trim(), MAX_QUOTE_CHARACTERS);

/** `amend` may add to the diagnoses before they are ranked. */
export function buildReport(analysis: Analysis, amend = (found: Diagnosis[]): Diagnosis[] => found): TapReport {
  const { recording, meter, subjects } = analysis;
  const made = groupBy(
    recording.toolCalls.filter(({ origin }) => origin === 'reply'),
    ({ exchange }) => exchange,
  );
  const requests = recording.exchanges.map((exchange) =>
    requestRow(analysis, exchange, made.get(exchange.number) ?? []),
  );
  const uses = toolUsesOf(recording, meter);
  const tools = uses
    .map(({ name, server, schema, offers, calls }): ToolRow => {
      const total_tokens = sumOf(offers, ([, tokens]) => tokens);
      return { name, server, tokens: meter.block(schema), requests: offers.length, calls, total_tokens };
    })
    .sort((left, right) => right.total_tokens - left.total_tokens);
  const found = amend(diagnose(recording, meter, subjects, uses));
  const diagnoses = rank(found);
  return {
    schema_version: REPORT_SCHEMA_VERSION,
    run: { id: recording.runId, title: recording.title, started_at: new Date(recording.startedAt).toISOString() },
    estimator: { encoding: 'o200k_base', sampled: meter.sampled },
    totals: totalsOf(requests, recording.gaps),
    conversations: subjects.map(
      ({ conversation: { id, kind, purpose, parent, exchanges, compactions }, messages }) => ({
        id,
        kind,
        purpose,
        parent,
        opening: excerpt(messages.find(({ author }) => author === 'user')?.text ?? ''),
        requests: exchanges,
        compacted_at: compactions.map(({ exchange }) => exchange),
        totals: totalsOf(
          exchanges.flatMap((number) => requests[number - 1] ?? []),
          recording.gaps,
        ),
      }),
    ),
    requests,
    tools,
    servers: Array.from(
      groupBy(
        tools.filter(({ server }) => server),
        ({ server }) => server ?? '',
      ),
      ([name, rows]) => ({
        name,
        tools: rows.length,
        tokens: sumOf(rows, ({ tokens }) => tokens),
        calls: sumOf(rows, ({ calls }) => calls),
        total_tokens: sumOf(rows, (row) => row.total_tokens),
      }),
    ),
    tool_calls: recording.toolCalls.map((call) => callRow(call, meter)),
    skill_loads: subjects.flatMap(skillLoadsOf),
    diagnoses,
    diagnoses_omitted: found.length - diagnoses.length,
    not_checked: [MEANING],
    gaps: recording.gaps,
  };
}

function requestRow({ meter, composers }: Analysis, exchange: Exchange, calls: ToolCall[]): RequestRow {
  const { number, kind, conversation, protocol, model, method, url, status, outcome, error, unread, messages, usage } =
    exchange;
  return {
    ...{ number, kind, conversation, protocol, model, method, url, status, outcome, error, unread, messages },
    started_at: new Date(exchange.startedAt).toISOString(),
    first_byte_ms: exchange.firstByteMs,
    duration_ms: exchange.durationMs,
    request_bytes: exchange.requestBytes,
    response_bytes: exchange.responseBytes,
    billed: usage
      ? {
          input: usage.input,
          output: usage.output,
          cache_read: usage.cacheRead ?? 0,
          cache_write: usage.cacheWrite ?? 0,
          reasoning: usage.reasoning ?? 0,
        }
      : null,
    unreported: isUnreported(exchange) || undefined,
    partial: hasPartialUsage(exchange) || undefined,
    cost: meter.billed(exchange),
    estimated: composers.get(conversation ?? '')?.compose(exchange) ?? {
      total: 0,
      new: 0,
      resent: 0,
      parts: noParts(),
    },
    calls: calls.map(({ name }) => name),
    cut_off: cutOffOf(exchange),
    empty: (Boolean(exchange.finishReason) && exchange.output.length === 0) || undefined,
    refused: refusalOf(exchange),
  };
}

/** Probative's own agent has recorded this of each request, and its word is taken. */
function isUnreported({ kind, usage, charged, status = 0, outcome }: Exchange): boolean {
  if (kind !== 'model' || usage) return false;
  if (charged) return charged.unreported > 0;
  const wasTurnedAway = outcome === 'complete' && status >= 400;
  return !wasTurnedAway;
}

function hasPartialUsage({ protocol, usage, charged, finishReason }: Exchange): boolean {
  if (charged) return Boolean(charged.partial);
  // A log keeps no stop reasons.
  return usage !== undefined && protocol !== 'log' && !finishReason;
}

function refusalOf({ finishReason }: Exchange): RequestRow['refused'] {
  const stop = earlyStopOf(finishReason);
  return stop === 'refusal' || stop === 'content_filter' ? stop : undefined;
}

function cutOffOf({ kind, protocol, status, outcome, error, unread, finishReason }: Exchange): RequestRow['cut_off'] {
  const stop = earlyStopOf(finishReason);
  if (stop === 'output_limit' || stop === 'provider') return stop;
  // A log keeps no stop reasons, and a reply that failed has a better explanation.
  const seemsWhole = kind === 'model' && protocol !== 'log' && status === 200 && outcome === 'complete';
  return seemsWhole && !error && !unread && !finishReason ? 'no_stop_reason' : undefined;
}

function totalsOf(all: RequestRow[], gaps: readonly Gap[]): Totals {
  const rows = all.filter(({ kind }) => kind === 'model');
  const billed = rows.flatMap((row) => row.billed ?? []);
  const unpriced = rows.filter((row) => row.billed && row.cost === null);
  const pricedCost = sumOf(rows, ({ cost }) => cost ?? 0);
  const parts = noParts();
  for (const part of PART_NAMES) parts[part] = sumOf(rows, ({ estimated }) => estimated.parts[part]);
  return {
    requests: rows.length,
    billed: {
      input: sumOf(billed, ({ input }) => input),
      output: sumOf(billed, ({ output }) => output),
      cache_read: sumOf(billed, (usage) => usage.cache_read),
      cache_write: sumOf(billed, (usage) => usage.cache_write),
      reasoning: sumOf(billed, ({ reasoning }) => reasoning),
    },
    requests_without_usage: rows.length - billed.length,
    requests_unreported: rows.filter(({ unreported }) => unreported).length,
    requests_partial: rows.filter(({ partial }) => partial).length,
    // A request that is unread still has its row.
    unrecorded: gaps.some(({ reason }) => reason !== 'unread') || undefined,
    cost: unpriced.length > 0 || billed.length === 0 ? null : pricedCost,
    priced_cost: pricedCost,
    unpriced_models: [...new Set(unpriced.map(({ model }) => model ?? 'unnamed'))],
    estimated: {
      total: sumOf(rows, ({ estimated }) => estimated.total),
      new: sumOf(rows, ({ estimated }) => estimated.new),
      resent: sumOf(rows, ({ estimated }) => estimated.resent),
      parts,
    },
  };
}

function callRow(
  { conversation, exchange, origin, form, name, arguments: input, result }: ToolCall,
  meter: Meter,
): CallRow {
  const answer = result && {
    request: result.exchange,
    tokens: meter.text(result.text),
    is_error: result.isError,
    ...(result.isDenied && { is_denied: true }),
    excerpt: excerpt(result.text),
  };
  return { conversation, request: exchange, origin, form, name, arguments: excerpt(input), result: answer ?? null };
}

function skillLoadsOf({ conversation, calls, meter }: Subject): TapReport['skill_loads'] {
  return calls.flatMap((call) => {
    const name = skillLoadedBy(call);
    if (!name || call.result?.isError) return [];
    // A host may answer the call with a line, and send the skill's text in a turn of its own.
    const next = conversation.turns
      .slice(call.turn + 1, call.turn + 8)
      .find(({ block }) => block.type === 'text' && textOfKind(block, 'skills').includes(name));
    const tokens = meter.text(call.result?.text ?? '') + (next ? meter.block(next.block) : 0);
    return [{ name, conversation: conversation.id, request: call.exchange, tokens }];
  });
}

export function describeRequest(analysis: Analysis, number: number): RequestDetail {
  const { recording, meter, composers } = analysis;
  const exchange = recording.exchanges[number - 1];
  if (!exchange) {
    const fix = `It has ${recording.exchanges.length} requests, counted from 1.`;
    throw new ProbativeError('request_not_found', `${recording.runId} has no request ${number}.`, fix);
  }
  const rowOf = (block: Block, isNew: boolean): BlockRow => {
    const { type, role, name, text } = block;
    return { type, role, name, text, tokens: meter.block(block), new: isNew };
  };
  const composer = composers.get(exchange.conversation ?? '');
  const before = composer?.before(exchange);
  const input = exchange.input.map((block) => rowOf(block, false));
  const largest = new Map<number, number>();
  composer?.visit(exchange, ({ place, part, tokens, isNew }) => {
    if (tokens < (largest.get(place) ?? 0)) return;
    largest.set(place, tokens);
    Object.assign(input[place] ?? {}, { part, new: isNew });
  });
  for (const place of before ? freshPlaces(exchange.input, before.input) : []) {
    const row = input[place];
    if (row && !row.new) row.returned = true;
  }
  const calls = recording.toolCalls.filter((call) => call.exchange === number && call.origin === 'reply');
  return {
    schema_version: REPORT_SCHEMA_VERSION,
    request: requestRow(analysis, exchange, calls),
    previous: before?.number,
    input,
    output: exchange.output.map((block) => rowOf(block, true)),
    removed: freshPlaces(before?.input ?? [], exchange.input)
      .flatMap((place) => before?.input[place] ?? [])
      .map((block) => rowOf(block, false)),
  };
}
