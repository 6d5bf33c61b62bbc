import { messageOf } from '../../core/errors.js';
import { type Fields, fieldsOf, isObject } from '../../core/json.js';
import { MAX_BODY_BYTES, MAX_JSON_DEPTH } from '../limits.js';
import type { ModelReply, Outcome, Protocol, Traffic } from '../model.js';
import { anthropic } from './anthropic.js';
import { bodyText, eventsOf } from './body.js';
import { chat } from './chat.js';
import { gemini } from './gemini.js';
import { listOf, readJson, type WireReader } from './json.js';
import { responses } from './responses.js';

export interface CapturedMessage {
  /** With lower-case names. */
  headers: Record<string, string | string[] | undefined>;
  /** Absent if it was over the limit, or was not captured. */
  body?: Uint8Array;
  bytes: number;
}

/** One request and its reply as they crossed the wire, credentials included. It is never stored. */
export interface Capture {
  startedAt: number;
  firstByteMs?: number;
  durationMs?: number;
  method: string;
  url: string;
  status?: number;
  outcome: Outcome;
  error?: string;
  request: CapturedMessage;
  response: CapturedMessage;
}

type WireProtocol = Exclude<Protocol, 'log'>;
export const READERS: Record<WireProtocol, WireReader> = {
  anthropic,
  'openai-chat': chat,
  'openai-responses': responses,
  gemini,
};

const KEPT_HEADERS = ['user-agent', 'content-type', 'content-encoding', 'anthropic-beta', 'x-openai-subagent'];
const NO_MODEL_CALL = /(?:count_tokens|countTokens|input_tokens|embeddings|embedContents?|moderations)\/?$/i;

/** Reads what it can. What it cannot read is marked, with the reason. */
export function readTraffic({ request, response, ...facts }: Capture): Traffic {
  const kept = KEPT_HEADERS.filter((name) => request.headers[name] !== undefined);
  const traffic: Traffic = {
    ...facts,
    kind: 'auxiliary',
    headers: Object.fromEntries(kept.map((name) => [name, String(request.headers[name])])),
    requestBytes: request.bytes,
    responseBytes: response.bytes,
    input: [],
    output: [],
    messages: 0,
  };
  const path = facts.url.replace(/\?.*/s, '');
  if (facts.status === 101) return { ...traffic, kind: 'unread', unread: 'it became a WebSocket' };
  if (request.bytes === 0 || NO_MODEL_CALL.test(path)) return traffic;
  try {
    const body = readJson(textOf(request));
    if (!isObject(body)) throw new Error(`its body is not a JSON object of at most ${MAX_JSON_DEPTH} levels`);
    // A conversation that is opened with items has a history that no request shows, which is a gap.
    if (/\/conversations\/?$/.test(path) && listOf(body.items).length === 0) return traffic;
    const protocol = protocolOf(path, body);
    if (!protocol) throw new Error('it is in no known protocol');
    const asked = READERS[protocol].request(body);
    const reply = readReply(READERS[protocol], response, facts);
    const model = reply.model || asked.model || /models\/([^/:]+):/.exec(path)?.[1];
    return { ...traffic, ...asked, ...reply, kind: 'model', protocol, model, error: facts.error ?? reply.error };
  } catch (error) {
    return { ...traffic, kind: 'unread', unread: messageOf(error) };
  }
}

function textOf({ body, headers }: CapturedMessage): string {
  if (!body) throw new Error(`its body was not captured, or has more than ${MAX_BODY_BYTES} bytes`);
  return bodyText(body, String(headers['content-encoding'] ?? ''));
}

function protocolOf(path: string, body: Fields): WireProtocol | undefined {
  if (body.contents ?? fieldsOf(body.request).contents) return 'gemini';
  if (Array.isArray(body.messages)) {
    const isAnthropic = /\/messages\/?$/.test(path) || body.anthropic_version !== undefined;
    return isAnthropic ? 'anthropic' : 'openai-chat';
  }
  return /\/responses(?:\/compact)?\/?$/.test(path) ? 'openai-responses' : undefined;
}

function readReply(
  reader: WireReader,
  response: CapturedMessage,
  { status, outcome }: Pick<Capture, 'status' | 'outcome'>,
): ModelReply & { unread?: string } {
  if (status === undefined) return { output: [] };
  try {
    const text = textOf(response);
    const { events, broken } = eventsOf(text);
    const reply = reader.reply(events);
    if (status >= 300) return { output: [], error: reply.error ?? (text.trim() || `status ${status}`) };
    // The last event of a stream that was cut may be cut too.
    if (broken > (outcome === 'complete' ? 0 : 1))
      return { ...reply, unread: `${broken} events of its reply are not JSON` };
    const isEmpty = reply.output.length === 0 && !reply.usage && !reply.finishReason && !reply.error;
    return isEmpty && outcome === 'complete' ? { ...reply, unread: 'its reply is in no known form' } : reply;
  } catch (error) {
    return { output: [], unread: `its reply could not be decoded: ${messageOf(error)}` };
  }
}
