import { messageOf } from '../../core/errors.js';
import { truncate } from '../../core/escape.js';
import type { Endpoint } from './endpoint.js';
import type { ModelFailure } from './model.js';

const MAX_MESSAGE_CHARACTERS = 400;
const OVERFLOW =
  /context[_ ](?:length|window|size|limit)|(?:prompt|input) is too long|too many (?:input )?tokens|input (?:token count|length)|request_too_large/i;
const NO_QUOTA = /insufficient[_ ](?:quota|balance)|credit balance/i;

/** The fields that the clients put on an HTTP error, or that a provider sends in a stream's error event. */
interface ClientError {
  statusCode?: number;
  responseHeaders?: Record<string, string>;
  responseBody?: string;
  message?: string;
  code?: unknown;
  error?: ClientError;
  cause?: unknown;
}

/** Names what went wrong. `streaming` says that the provider had begun to answer. */
export function failureOf(thrown: unknown, endpoint: Endpoint, streaming: boolean): ModelFailure {
  const error: ClientError = typeof thrown === 'object' && thrown !== null ? thrown : { message: String(thrown) };
  const said = truncate(error.message || error.error?.message || error.responseBody || '', MAX_MESSAGE_CHARACTERS);
  const details = `${said} ${error.code ?? error.error?.code ?? ''} ${error.responseBody?.slice(0, 2000) ?? ''}`;
  const status = error.statusCode;
  const host = new URL(endpoint.baseUrl).host;
  const message = status ? `${host} answered ${status}: ${said}` : `${host}: ${said || messageOf(error.cause)}`;

  if (NO_QUOTA.test(details)) return { kind: 'rejected', message };
  if (status === 429) return { kind: 'rate_limit', message, retryAfterMs: retryAfterOf(error.responseHeaders) };
  if (status === 401 || status === 403) return { kind: 'auth', message: `${message} Check ${endpoint.keyVariable}.` };
  if (status === 413 || OVERFLOW.test(details)) return { kind: 'overflow', message };
  if (streaming || status === 200) return { kind: 'cut', message: `The stream from ${host} broke off: ${said}` };
  if (status === undefined) return { kind: 'network', message: `${message}. Check that the server is running.` };
  if (status >= 500 || status === 408) {
    return { kind: 'server', message, retryAfterMs: retryAfterOf(error.responseHeaders) };
  }
  if (/does not support tools|tools param requires|tool.{0,40}not supported|enable-auto-tool-choice/i.test(details)) {
    return { kind: 'rejected', message: `${message} Use --tool-protocol text.` };
  }
  const wrongPlace = status === 404 || status < 400;
  return { kind: 'rejected', message: wrongPlace ? `${message} Check the model's name and --base-url.` : message };
}

/** `Retry-After` is a number of seconds or a date. */
function retryAfterOf(headers: Record<string, string> = {}): number | undefined {
  const header = headers['retry-after'] ?? '';
  const candidates = [
    Number.parseFloat(headers['retry-after-ms'] ?? ''),
    /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now(),
  ];
  const wait = candidates.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}
