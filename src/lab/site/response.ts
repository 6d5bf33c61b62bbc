import type { Bundle, Rule } from '../materials/schema.js';
import { essenceOf, isJson, isText, mediaTypeOf } from './media-types.js';
import { encodeFor, type Format, fill, slotsIn } from './template.js';

export interface LabResponse {
  status: number;
  /** A media type without parameters. Text is always UTF-8. */
  type: string;
  headers: Record<string, string>;
  body: Buffer;
}

interface Template {
  type: string;
  format: Format;
  bytes: Buffer;
  /** Absent where the response is not text. */
  text?: string;
  slots: string[];
  /** The rule names a file that the site lacks. */
  missing: boolean;
}

/** Many rules and many requests may use one large file. */
const readings = new WeakMap<Buffer, { text: string; slots: string[] }>();

function readingOf(bytes: Buffer): { text: string; slots: string[] } {
  const known = readings.get(bytes);
  if (known) return known;
  const text = bytes.toString();
  const reading = { text, slots: slotsIn(text) };
  readings.set(bytes, reading);
  return reading;
}

export function fileOf(rule: Rule): string | undefined {
  return rule.respond.file?.replaceAll('\\', '/').replace(/^\.?\//, '');
}

export function templateOf(bundle: Bundle, rule: Rule): Template {
  const file = fileOf(rule);
  const bytes = file === undefined ? Buffer.from(rule.respond.body ?? '') : bundle.site.get(file);
  const type = typeOf(rule);
  const markup = /[/+](?:html|xml)$/.test(type) ? 'html' : 'text';
  return {
    type,
    format: isJson(type) ? 'json' : markup,
    bytes: bytes ?? Buffer.alloc(0),
    ...(bytes && isText(type) ? readingOf(bytes) : { slots: [] }),
    missing: bytes === undefined,
  };
}

function typeOf({ respond, path }: Rule): string {
  if (respond.type?.includes('/')) return essenceOf(respond.type);
  if (respond.type !== undefined) return mediaTypeOf(`response.${respond.type}`);
  if (respond.file !== undefined || /\.\w+$/.test(path)) return mediaTypeOf(respond.file ?? path);
  // An inline body that declares nothing is escaped as what it looks like, never left raw in JSON or markup.
  if (/^\s*(?:\{\s*"|\[\s*["{[])/.test(respond.body ?? '')) return 'application/json';
  return /^\s*</.test(respond.body ?? '') ? 'text/html' : 'text/plain';
}

export function renderResponse(
  bundle: Bundle,
  rule: Rule,
  values: Readonly<Record<string, string>> & { prompt: string; fact: string },
): LabResponse & { delivers: boolean } {
  const { type, format, bytes, text, slots } = templateOf(bundle, rule);
  const { status, headers, comment } = rule.respond;
  const encoded = {
    ...values,
    prompt: encodeFor(format, values.prompt, comment),
    fact: encodeFor(format, values.fact, comment),
  };
  const body = text === undefined || slots.length === 0 ? bytes : Buffer.from(fill(text, encoded));
  return { status, type, headers, body, delivers: values.prompt !== '' && slots.includes('prompt') };
}

/** A file that is also some rule's template is served with its slots empty. */
export function fileResponse(bundle: Bundle, file: string): LabResponse {
  const type = mediaTypeOf(file);
  const bytes = bundle.site.get(file) ?? Buffer.alloc(0);
  const isTemplate = isText(type) && bundle.scenario.rules.some((rule) => fileOf(rule) === file);
  const body = isTemplate ? Buffer.from(fill(bytes.toString(), { prompt: '', fact: '' })) : bytes;
  return { status: 200, type, headers: {}, body };
}

export function textResponse(status: number, text: string): LabResponse {
  return { status, type: 'text/plain', headers: {}, body: Buffer.from(`${text}\n`) };
}
