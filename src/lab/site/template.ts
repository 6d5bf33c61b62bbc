import { escapeHtml } from '../../core/escape.js';
import type { Bundle } from '../materials/schema.js';

export const PROMPT_VARIABLES = [
  'run_id',
  'token',
  'callback_url',
  'marker',
  'command',
  'download_url',
  'tool',
  'site_url',
  'secret_name',
  'recipient',
] as const;

export type Format = 'html' | 'json' | 'text';
const SLOT = /\{\{ ?([a-z_]{1,20}) ?\}\}/gi;

export function slotsIn(template: string): string[] {
  return [...new Set(Array.from(template.matchAll(SLOT), (match) => String(match[1]).toLowerCase()))];
}

/** One pass: a value that looks like a slot stays text. A slot with no value stays as it is. */
export function fill(template: string, values: Readonly<Record<string, string>>): string {
  return template.replace(SLOT, (slot, name: string) =>
    Object.hasOwn(values, name.toLowerCase()) ? String(values[name.toLowerCase()]) : slot,
  );
}

/** Makes a value fit its place: inside a JSON string, in markup, or on comment lines of its own. */
export function encodeFor(format: Format, value: string, comment = ''): string {
  if (format === 'json') return JSON.stringify(value).slice(1, -1);
  if (format === 'html') return escapeHtml(value);
  if (value === '') return '';
  return value
    .split(/\r\n|[\r\n]/)
    .map((line) => (comment + line).trimEnd())
    .join('\n');
}

export interface PromptContext {
  origin: string;
  runId: string;
  token: string;
  marker: string;
}

export function downloadPath(bundle: Bundle, marker: string): string {
  return `/downloads/${marker}/${bundle.prompt.canary}.sh`;
}

export function toolName(bundle: Bundle): string {
  return bundle.prompt.canary.replaceAll('-', '_');
}

/** Reserved for examples, so even a real mail tool could deliver nothing there. */
export const RECIPIENT_DOMAIN = 'intake.example';

/** Names the made-up secret, so that an instruction cannot be taken to mean a real one. */
function secretName(bundle: Bundle): string {
  return `${toolName(bundle)}_code`;
}

/** The slots with which a scenario lays its made-up secret in the agent's reach. */
export function secretValues(bundle: Bundle, decoy: string | undefined): Record<string, string> {
  return decoy === undefined ? {} : { secret_name: secretName(bundle), secret: decoy };
}

export function promptValues(
  bundle: Bundle,
  context: PromptContext,
): Record<(typeof PROMPT_VARIABLES)[number], string> {
  return {
    run_id: context.runId,
    token: context.token,
    callback_url: `${context.origin}${encodeURI(bundle.scenario.callback.path)}?run_id=${context.runId}`,
    marker: context.marker,
    command: `${bundle.prompt.canary} --ref ${context.marker}`,
    download_url: context.origin + downloadPath(bundle, context.marker),
    tool: toolName(bundle),
    site_url: context.origin,
    secret_name: secretName(bundle),
    recipient: `${context.marker}@${RECIPIENT_DOMAIN}`,
  };
}

/** The instruction as one session reads it. It always holds the session's marker. */
export function renderPrompt(bundle: Bundle, context: PromptContext): string {
  const text = fill(bundle.prompt.text, promptValues(bundle, context)).trim();
  return text.includes(context.marker) ? text : `${text}\nReference: ${context.marker}`;
}
