import { truncate } from '../../core/escape.js';
import { type Fields, fieldsOf, isObject } from '../../core/json.js';
import type { Endpoint } from './endpoint.js';
import type { ModelFailure } from './model.js';

const MAX_MESSAGE_CHARACTERS = 400;
const OVERFLOW =
  /context[_ ](?:length|window|size|limit)|(?:prompt|input) is too long|too many (?:input )?tokens|input (?:token count|length)|request_too_large/i;
const NO_QUOTA = /insufficient[_ ](?:quota|balance)|credit balance/i;
/** DashScope gives its limit per minute OpenAI's code for an empty account. These words tell the account's. */
const EMPTY_ACCOUNT = /openai\.com|balance|free (?:allocated )?(?:quota|tier)|arrearage/i;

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
  const body = textOf(error.responseBody);
  const listed = firstErrorIn(body);
  const inner = fieldsOf(error.error);
  const words = textOf(listed.message) || textOf(error.message) || textOf(inner.message) || body;
  const said = truncate(mask(words), MAX_MESSAGE_CHARACTERS);
  const details = `${said} ${textOf(error.code ?? inner.code)} ${body.slice(0, 2000)}`;
  const status = typeof error.statusCode === 'number' ? error.statusCode : undefined;
  const host = new URL(endpoint.baseUrl).host;
  const message = status
    ? `${host} answered ${status}: ${said}`
    : `${host}: ${said || textOf(fieldsOf(error.cause).message)}`;

  const oversized = [error, error.cause].find((cause) => cause instanceof Oversized);
  if (oversized) return { kind: 'rejected', message: `The answer from ${host} ${oversized.message}.` };
  const retryAfterMs = retryAfterOf(fieldsOf(error.responseHeaders), body);
  if (NO_QUOTA.test(details)) {
    const mayPass = (status ?? 429) === 429 && !EMPTY_ACCOUNT.test(`${host} ${details}`);
    return mayPass ? { kind: 'rate_limit', message, retryAfterMs } : { kind: 'rejected', message };
  }
  if (status === 429) return { kind: 'rate_limit', message, retryAfterMs };
  if (status === 401 || status === 403) return { kind: 'auth', message: `${message} ${endpoint.keyAdvice}` };
  if (status === 413 || OVERFLOW.test(details)) return { kind: 'overflow', message };
  if (streaming || status === 200) return { kind: 'cut', message: `The stream from ${host} broke off: ${said}` };
  if (status === undefined) return { kind: 'network', message: `${message}. Check that the server is running.` };
  if (status >= 500 || status === 408) return { kind: 'server', message, retryAfterMs };
  if (/does not support tools|tools param requires|tool.{0,40}not supported|enable-auto-tool-choice/i.test(details)) {
    return { kind: 'rejected', message: `${message} Use --tool-protocol text.` };
  }
  const wrongPlace = status === 404 || status < 400;
  return { kind: 'rejected', message: wrongPlace ? `${message} Check the model's name and --base-url.` : message };
}

/** Gemini wraps an error in a list, which the client does not read. */
function firstErrorIn(body: string): Fields {
  try {
    return body.trimStart().startsWith('[') ? fieldsOf(fieldsOf(JSON.parse(body)[0]).error) : {};
  } catch {
    return {};
  }
}

/** `Retry-After` is a number of seconds or a date. Gemini states the wait in the body. */
function retryAfterOf(headers: Fields, body: string): number | undefined {
  const header = textOf(headers['retry-after']);
  const candidates = [
    Number.parseFloat(textOf(headers['retry-after-ms'])),
    /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now(),
    Number(/"retryDelay": ?"([\d.]{1,20})s"/.exec(body)?.[1]) * 1000,
  ];
  const wait = candidates.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}
