import { truncate } from '../../core/escape.js';
import { type Fields, fieldsOf, isObject } from '../../core/json.js';
import type { Endpoint } from './endpoint.js';
import type { ModelFailure } from './model.js';

const MAX_MESSAGE_CHARACTERS = 400;
const OVERFLOW =
  /context[_ ](?:length|window|size|limit)|(?:prompt|input) is too long|too many (?:input )?tokens|input (?:token count|length)|request_too_large/i;
const NO_QUOTA = /insufficient[_ ](?:quota|balance)|credit balance/i;

/** An answer that passed one of our limits. Asking again would cost as much, and likely end the same way. */
export class Oversized extends Error {}

/**
 * Names what went wrong, from a client's HTTP error or a stream's error event, whose fields may hold anything.
 * `streaming` says that the provider had begun to answer. Its words are masked before they are cut, or half a key stays.
 */
export function failureOf(
  thrown: unknown,
  endpoint: Endpoint,
  streaming: boolean,
  mask: (text: string) => string,
): ModelFailure {
  const error = isObject(thrown) ? thrown : { message: thrown };
  const inner = fieldsOf(error.error);
  const body = textOf(error.responseBody);
  const said = truncate(mask(textOf(error.message) || textOf(inner.message) || body), MAX_MESSAGE_CHARACTERS);
  const details = `${said} ${textOf(error.code ?? inner.code)} ${body.slice(0, 2000)}`;
  const status = typeof error.statusCode === 'number' ? error.statusCode : undefined;
  const host = new URL(endpoint.baseUrl).host;
  const message = status
    ? `${host} answered ${status}: ${said}`
    : `${host}: ${said || textOf(fieldsOf(error.cause).message)}`;

  const oversized = [error, error.cause].find((cause) => cause instanceof Oversized);
  if (oversized) return { kind: 'rejected', message: `The answer from ${host} ${oversized.message}.` };
  if (NO_QUOTA.test(details)) return { kind: 'rejected', message };
  if (status === 429)
    return { kind: 'rate_limit', message, retryAfterMs: retryAfterOf(fieldsOf(error.responseHeaders)) };
  if (status === 401 || status === 403) return { kind: 'auth', message: `${message} ${endpoint.keyAdvice}` };
  if (status === 413 || OVERFLOW.test(details)) return { kind: 'overflow', message };
  if (streaming || status === 200) return { kind: 'cut', message: `The stream from ${host} broke off: ${said}` };
  if (status === undefined) return { kind: 'network', message: `${message}. Check that the server is running.` };
  if (status >= 500 || status === 408) {
    return { kind: 'server', message, retryAfterMs: retryAfterOf(fieldsOf(error.responseHeaders)) };
  }
  if (/does not support tools|tools param requires|tool.{0,40}not supported|enable-auto-tool-choice/i.test(details)) {
    return { kind: 'rejected', message: `${message} Use --tool-protocol text.` };
  }
  const wrongPlace = status === 404 || status < 400;
  return { kind: 'rejected', message: wrongPlace ? `${message} Check the model's name and --base-url.` : message };
}

/** `Retry-After` is a number of seconds or a date. */
function retryAfterOf(headers: Fields): number | undefined {
  const header = textOf(headers['retry-after']);
  const candidates = [
    Number.parseFloat(textOf(headers['retry-after-ms'])),
    /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now(),
  ];
  const wait = candidates.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}
