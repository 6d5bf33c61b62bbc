import { decodeText } from '../../core/decode.js';
import { parseJson } from '../../core/json.js';
import { MAX_JSON_DEPTH } from '../limits.js';
import { essenceOf } from './media-types.js';

/** A request as a person or a test writes it. */
export interface RequestSpec {
  method?: string;
  /** A path with its query, or a whole URL. */
  target: string;
  headers?: Record<string, string>;
  body?: string | Buffer;
}

export interface LabRequest {
  method: string;
  /** Percent-decoded. */
  path: string;
  query: URLSearchParams;
  /** By lower-case name. */
  headers: ReadonlyMap<string, string>;
  body: string;
  form: URLSearchParams;
  /** Absent where the body is not JSON. */
  json?: { value: unknown };
}

export const FORM_TYPE = 'application/x-www-form-urlencoded';

/** As `curl -d` does: a body makes the request a POST, and is a form unless a header says otherwise. */
export function asTyped(spec: RequestSpec): RequestSpec {
  if (spec.body === undefined) return spec;
  return { ...spec, method: spec.method ?? 'POST', headers: { 'content-type': FORM_TYPE, ...spec.headers } };
}

export function parseRequest(spec: RequestSpec): LabRequest {
  // Joined as text, because `//name/path` would otherwise be read as another host.
  const url = new URL(`http://lab/${spec.target.replace(/^https?:\/\/[^/?#]*/i, '').replace(/^\/+/, '')}`);
  const headers = new Map(Object.entries(spec.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]));
  const body = textOf(spec.body ?? '');
  const json = jsonOf(body);
  return {
    method: (spec.method ?? 'GET').toUpperCase(),
    path: decodePath(url.pathname),
    query: url.searchParams,
    headers,
    body,
    form: json ? new URLSearchParams() : parseForm(headers.get('content-type') ?? '', body),
    json,
  };
}

/** UTF-8 is kept exactly. PowerShell and others send UTF-16 or a local code page. */
function textOf(body: string | Buffer): string {
  if (typeof body === 'string') return body;
  const decoded = decodeText(body);
  return decoded && decoded.encoding !== 'utf-8' ? decoded.text : body.toString().replace(/^\uFEFF/, '');
}

export function decodePath(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** By content and not by header, because `curl -d` labels JSON as a form. */
function jsonOf(body: string): { value: unknown } | undefined {
  const value = parseJson(body);
  return value !== undefined && isShallow(value) ? { value } : undefined;
}

export function isShallow(value: unknown, levels: number = MAX_JSON_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return levels > 0 && Object.values(value).every((item) => isShallow(item, levels - 1));
}

function parseForm(contentType: string, body: string): URLSearchParams {
  if (essenceOf(contentType) === FORM_TYPE) return new URLSearchParams(body);
  const form = new URLSearchParams();
  const boundary = /^multipart\/form-data;.*?boundary="?([^";]+)/i.exec(contentType)?.[1];
  for (const part of boundary ? body.split(`--${boundary}`) : []) {
    const end = part.indexOf('\r\n\r\n');
    const name = /; ?name="([^"]*)"/i.exec(part.slice(0, Math.max(end, 0)))?.[1];
    if (name !== undefined) form.append(name, part.slice(end + 4).replace(/\r\n$/, ''));
  }
  return form;
}
