// Home-made logs: rows of {ts, kind, round} for requests and replies, or rows that each hold a whole exchange.

import { type Fields, fieldsOf, isDeeperThan, isObject } from '../../core/json.js';
import { MAX_JSON_DEPTH } from '../limits.js';
import type { ModelReply, ModelRequest, Traffic } from '../model.js';
import { anthropicUsage } from '../wire/anthropic.js';
import { eventsOf } from '../wire/body.js';
import { chatBlocks, openAiUsage } from '../wire/chat.js';
import { asText, errorOf, listOf, partsOf, readJson, stringOf } from '../wire/json.js';
import { READERS } from '../wire/traffic.js';
import { type Imported, interner, LOGGED, timeOf } from './imported.js';

export interface Row {
  /** Such as `log.jsonl:12`. */
  place: string;
  /** Absent if the line is not JSON. */
  value: unknown;
  bytes: number;
}

const REQUEST_KIND = /^(?:llm|model|api|chat)?_?(?:request|req|call|input)$/;
const RESPONSE_KIND = /^(?:llm|model|api|chat)?_?(?:response|resp|reply|output|error)$/;

/** A value that a logger may have written as JSON text. */
const unwrapped = (value: unknown): unknown => (typeof value === 'string' ? (readJson(value) ?? value) : value);

/** The row with its keys in lower case, and with the fields of its payload brought up. */
function flattened(row: Fields): Fields {
  const lower = (fields: Fields): Fields =>
    Object.fromEntries(Object.entries(fields).map(([key, value]) => [key.trim().toLowerCase(), value]));
  const own = lower(row);
  return { ...lower(fieldsOf(unwrapped(own.data ?? own.payload))), ...own };
}

function bodyOf(value: unknown): unknown {
  const message = unwrapped(value);
  return unwrapped(fieldsOf(message).body ?? fieldsOf(message).body_raw ?? message);
}

function readRequest(body: Fields): ModelRequest | undefined {
  const messages = unwrapped(body.messages);
  if (Array.isArray(messages)) {
    if (body.system && !listOf(messages).some((message) => message.tool_calls || message.role === 'tool')) {
      return READERS.anthropic.request({ ...body, messages });
    }
    const system = body.system ? [{ role: 'system', content: body.system }] : [];
    return {
      ...READERS['openai-chat'].request({ ...body, messages: [...system, ...messages] }),
      messages: messages.length,
    };
  }
  if (body.contents) return READERS.gemini.request(body);
  return body.input ? READERS['openai-responses'].request(body) : undefined;
}

function readReply(body: unknown): ModelReply {
  const events = typeof body === 'string' ? eventsOf(body).events : listOf([body].flat());
  const [first = { content: body }] = events;
  if (first.choices) return READERS['openai-chat'].reply(events);
  if (first.candidates) return READERS.gemini.reply(events);
  if (first.type === 'message_start') return READERS.anthropic.reply(events);
  if (Array.isArray(first.output) || asText(first.type).startsWith('response.'))
    return READERS['openai-responses'].reply(events);
  const usage = fieldsOf(first.usage);
  const isAnthropic = ['cache_read_input_tokens', 'cache_creation_input_tokens', 'iterations'].some(
    (key) => key in usage,
  );
  const calls = unwrapped(first.native_calls ?? first.tool_calls);
  return {
    model: stringOf(first.model),
    output: chatBlocks({
      ...first,
      content: partsOf(first.content ?? first.text),
      tool_calls: [calls].flat(),
      ...fieldsOf(first.message),
      role: 'assistant',
    }),
    usage: isAnthropic ? anthropicUsage(usage) : openAiUsage(usage),
    error: errorOf(first),
  };
}

/** A request that has no reply yet. */
interface Unanswered {
  exchange: Traffic;
  isTimed: boolean;
  /** Its keys among the waiting. */
  keys: string[];
}

function kindOf(row: Fields): 'request' | 'reply' | undefined {
  const kind = asText(row.kind ?? row.event ?? row.type ?? '')
    .trim()
    .toLowerCase()
    .replace(/[-. ]/g, '_');
  if (RESPONSE_KIND.test(kind)) return 'reply';
  return REQUEST_KIND.test(kind) || row.request !== undefined || (kind === '' && row.messages) ? 'request' : undefined;
}

/** A reply answers the request of its own round. Where either has no round, it answers its session's latest. */
function pairingKeys(row: Fields): { asRequest: string[]; asReply: string[] } {
  const session = asText(row.session_id ?? row.session ?? row.conversation_id ?? row.agent ?? '');
  const round = asText(row.request_id ?? row.round ?? '').trim();
  const [latest, unnumbered] = [`${session} `, `${session} unnumbered`];
  const own = row.request_id || /\d/.test(round) ? `${session} ${round}` : undefined;
  return { asRequest: [own ?? unnumbered, latest], asReply: [own ?? latest, unnumbered] };
}

export function readRows(rows: Iterable<Row>): Imported {
  const { traffic, gaps }: Imported = { traffic: [], gaps: [] };
  const intern = interner();
  const waiting = new Map<string, Unanswered>();
  let clock = 0;
  const answer = (exchange: Traffic, body: unknown): void => {
    const reply = readReply(body);
    Object.assign(exchange, reply, { model: reply.model ?? exchange.model, output: reply.output.map(intern) });
  };
  // Each of these two returns what is wrong with the row, if anything.
  const takeRequest = (row: Fields, bytes: number, isTimed: boolean): string | undefined => {
    const request = readRequest(row.request === undefined ? row : fieldsOf(bodyOf(row.request)));
    if (!request) return 'this request has no list of messages';
    const exchange = { ...LOGGED, ...request, input: request.input.map(intern), startedAt: clock, requestBytes: bytes };
    traffic.push(exchange);
    if (row.response !== undefined) answer(exchange, bodyOf(row.response));
    const unanswered = { exchange, isTimed, keys: row.response === undefined ? pairingKeys(row).asRequest : [] };
    for (const key of unanswered.keys) waiting.set(key, unanswered);
    return undefined;
  };
  const takeReply = (row: Fields, bytes: number, isTimed: boolean): string | undefined => {
    const [asked] = pairingKeys(row).asReply.flatMap((key) => waiting.get(key) ?? []);
    const exchange = asked?.exchange ?? { ...LOGGED, startedAt: clock };
    answer(exchange, row.response === undefined ? row : bodyOf(row.response));
    exchange.responseBytes = bytes;
    if (!asked) {
      traffic.push(exchange);
      return 'this reply has no request before it';
    }
    if (asked.isTimed && isTimed) exchange.durationMs = clock - exchange.startedAt;
    for (const key of asked.keys) if (waiting.get(key) === asked) waiting.delete(key);
    return undefined;
  };
  const take = ({ value, bytes }: Row): string | undefined => {
    if (!isObject(value)) return value === undefined ? 'this line is not JSON' : 'this line is not a JSON object';
    if (isDeeperThan(value, MAX_JSON_DEPTH)) return `this line has more than ${MAX_JSON_DEPTH} levels`;
    const row = flattened(value);
    const time = timeOf(row.ts ?? row.timestamp ?? row.time);
    // A log is in order, whatever its clock says.
    clock = Math.max(clock, time ?? 0);
    const kind = kindOf(row);
    return kind && (kind === 'request' ? takeRequest : takeReply)(row, bytes, time !== undefined);
  };
  for (const row of rows) {
    const problem = take(row);
    if (problem) gaps.push({ reason: 'bad_line', detail: `${row.place}: ${problem}.` });
  }
  return { traffic, gaps };
}
