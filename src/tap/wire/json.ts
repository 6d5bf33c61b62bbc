// Providers and their imitators omit, add and retype fields. These read what is there, and never throw.

import { ExactNumber, stringifyExactJson } from '../../core/exact-json.js';
import { sha256 } from '../../core/hash.js';
import { type Fields, fieldsOf, isDeeperThan, isObject, parseJsonExactly } from '../../core/json.js';
import { MAX_JSON_DEPTH } from '../limits.js';
import type { Block, ModelReply, ModelRequest, Role } from '../model.js';

/** Reads one wire protocol. A reply that was not streamed is a list of one event. */
export interface WireReader {
  request(body: Fields): ModelRequest;
  reply(events: Fields[]): ModelReply;
}

export const listOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isObject) : []);
export const stringOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

/** Loggers and imitators also write a count as text. */
export function countOf(written: unknown): number | undefined {
  const isWritten = written instanceof ExactNumber || (typeof written === 'string' && written.trim() !== '');
  const value = isWritten ? Number(written) : written;
  return typeof value === 'number' && value >= 0 && value <= Number.MAX_SAFE_INTEGER ? value : undefined;
}

/** Nothing for text that is not JSON, or that is nested too deeply to be written out again. */
export function readJson(text: string): unknown {
  const value = parseJsonExactly(text);
  return isDeeperThan(value, MAX_JSON_DEPTH) ? undefined : value;
}

/** A string as it is, and anything else as JSON. */
export function asText(value: unknown): string {
  return typeof value === 'string' ? value : (stringifyExactJson(value) ?? '');
}

/** Content as a list of parts. Clients switch between a string and a list of one text part from turn to turn. */
export function partsOf(content: unknown): Fields[] {
  if (content === undefined || content === null) return [];
  const parts: unknown[] = Array.isArray(content) ? content : [content];
  return parts.map((part) => (isObject(part) ? part : { type: 'text', text: asText(part) }));
}

const ROLES = new Map<string, Role>([
  ['system', 'system'],
  ['developer', 'system'],
  ['assistant', 'assistant'],
  ['model', 'assistant'],
  ['ai', 'assistant'],
  ['tool', 'tool'],
  ['function', 'tool'],
]);

export function roleOf(value: unknown): Role {
  return ROLES.get(stringOf(value)?.trim().toLowerCase() ?? '') ?? 'user';
}

const MEDIA = /image|audio|video|document|file|inline_?data/i;

/** A part that is neither a call nor a result. Empty text gives no block. */
export function contentBlocks(role: Role, part: Fields): Block[] {
  const text = stringOf(part.text) ?? stringOf(part.refusal) ?? stringOf(fieldsOf(part.source).text);
  if (text !== undefined) return text === '' ? [] : [{ type: 'text', role, text }];
  const { cache_control: _marker, ...content } = part;
  const json = stringifyExactJson(content);
  const type = stringOf(part.type) ?? Object.keys(content)[0] ?? '';
  const source = fieldsOf(part.source);
  if (source.type === 'text') return [{ type: 'text', role, text: asText(source.data) }];
  if (!MEDIA.test(type)) return [{ type: 'other', role, text: json }];
  return [{ type: 'media', role, text: `[${type}, ${json.length} bytes, ${sha256(json).slice(0, 16)}]` }];
}

/** A tool result's content as one text. */
export function resultText(content: unknown): string {
  return partsOf(content)
    .flatMap((part) => contentBlocks('tool', part))
    .map((block) => block.text)
    .join('\n');
}

export function schemaBlock(name: string, tool: Fields): Block {
  const { cache_control: _marker, ...definition } = tool;
  return { type: 'tool_schema', role: 'system', name, text: stringifyExactJson(definition) };
}

export function callBlock(name: unknown, callId: unknown, input: unknown): Block {
  return {
    type: 'tool_call',
    role: 'assistant',
    name: stringOf(name) ?? '',
    callId: stringOf(callId),
    text: asText(input),
  };
}

export function thinkingBlocks(text: unknown): Block[] {
  return typeof text === 'string' && text !== '' ? [{ type: 'thinking', role: 'assistant', text }] : [];
}

export function errorOf(event: Fields): string | undefined {
  if (!event.error) return undefined;
  return stringOf(fieldsOf(event.error).message) ?? asText(event.error);
}

/** The named settings that a request has, as JSON. */
export function settingsOf(body: Fields, names: string[]): string | undefined {
  const present = names.filter((name) => body[name] !== undefined);
  return present.length > 0
    ? stringifyExactJson(Object.fromEntries(present.map((name) => [name, body[name]])))
    : undefined;
}
