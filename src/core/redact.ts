import { copyJson } from './exact-json.js';
import { findAll } from './secrets/find.js';
import { findSecrets } from './secrets/shapes.js';
import { mergeSpans, POSSIBLE_SECRET, type SecretMatch, type TextForm } from './secrets/span.js';
import { isMixed } from './secrets/values.js';

export { findSecrets, POSSIBLE_SECRET, type SecretMatch };

export const MASK = '[masked]';
/** A shorter known secret would match ordinary text, so it is not looked for. */
export const MIN_SECRET_LENGTH = 6;
const MIN_KEY_LENGTH = 12;

/** A short API key of letters alone is a placeholder such as "ollama", and masking it would mangle ordinary words. */
export function isRealKey(value: string): boolean {
  return value.length >= (isMixed(value) ? MIN_SECRET_LENGTH : MIN_KEY_LENGTH);
}

const SECRET_NAME =
  /(?:authorization|cookie|passw(?:or)?d|passphrase|secret|(?:api|access|private|secret|subscription)[_-]?key|token|credentials?)$/i;

/** The values of the variables that are named like credentials. */
export function keysInEnvironment(env: NodeJS.ProcessEnv = process.env): string[] {
  return Object.entries(env).flatMap(([name, value = '']) => (isSecretName(name) && isRealKey(value) ? [value] : []));
}

/** Among headers, options and a program's settings, these name a credential too. In data they seldom do. */
const SECRET_SETTING = /(?:key|auth|(?:^|[_-])(?:pat|pass|pwd|dsn))$/i;

/** A field of JSON that is itself inside a text, as most tools return it. */
const QUOTED_FIELD = /("([\w-]{1,64})"\s{0,8}:\s{0,8}")(?:[^"\\]|\\.){1,4000}"/g;
/** In JSON text a line break is a backslash and a letter, which would hide the start of a key on the next line. */
const ESCAPED_SPACE = /\\{1,4}[nrt]/g;
const PLAIN_PARAMETERS = new Set(['alt', 'beta', 'api-version']);

/** Replaces each span with the mask, line by line, so that line numbers hold. Spans may overlap. */
export function maskSpans(text: string, spans: readonly { start: number; end: number }[]): string {
  let masked = '';
  let position = 0;
  for (const { start, end } of spans.toSorted((left, right) => left.start - right.start)) {
    if (end <= position) continue;
    masked += text.slice(position, start) + text.slice(Math.max(start, position), end).replace(/[^\n]+/g, MASK);
    position = end;
  }
  return masked + text.slice(position);
}

/** The places of the `known` values, as they are or as JSON writes them. */
function findKnown(text: string, known: Iterable<string>): SecretMatch[] {
  const found: SecretMatch[] = [];
  for (const secret of known) {
    if (secret.length < MIN_SECRET_LENGTH) continue;
    for (const form of new Set([secret, JSON.stringify(secret).slice(1, -1)])) {
      for (let start = text.indexOf(form); start >= 0; start = text.indexOf(form, start + form.length)) {
        found.push({ kind: 'provider-key', start, end: start + form.length });
      }
    }
  }
  return found;
}

/** Where the secrets of any text lie, `known` values included: in order, and with no two overlapping. */
export function secretSpans(text: string, known: Iterable<string> = [], form: TextForm = 'text'): SecretMatch[] {
  return mergeSpans([...findKnown(text, known), ...findAll(text, form)]);
}

/** Text as it may be logged or stored. */
export function redactText(text: string, known: readonly string[] = []): string {
  return maskSpans(text, secretSpans(text, known));
}

/** Masks only what is certainly a key. It is for text in which an assigned value may be a decoy, or evidence. */
export function redactKeys(text: string, known: readonly string[] = []): string {
  const shaped = findSecrets(text.replace(ESCAPED_SPACE, (escaped) => ' '.repeat(escaped.length)));
  return maskSpans(text, [...shaped, ...findKnown(text, known)]);
}

/** Whether a field, query parameter or variable of this name holds a credential. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** The same for a header, an option or a variable that the user gave one program, where "key" and "auth" count too. */
export function isSecretSetting(name: string): boolean {
  return isSecretName(name) || SECRET_SETTING.test(name);
}

/** By its own name, or by the name beside it: headers and variables often come as `{ name, value }` or `[name, value]`. */
export function isSecretField(holder: object, name: string): boolean {
  const fields = holder as Record<string, unknown>;
  const isPair = Array.isArray(holder) && holder.length === 2 && name === '1';
  const label = isPair ? fields[0] : /^value$/i.test(name) && (fields.name ?? fields.key ?? fields.Name ?? fields.Key);
  const isNamed = typeof label === 'string' && /^[\w.-]{1,80}$/.test(label) && isSecretName(label);
  return isSecretName(name) || (isNamed && typeof fields[name] === 'string');
}

/** A copy of JSON data with its texts redacted, and with each field masked that has a credential's name. */
export function redactValue<Value>(value: Value, known: readonly string[] = []): Value {
  const maskField = (whole: string, opening: string, name: string): string =>
    isSecretName(name) ? `${opening}${MASK}"` : whole;
  function mask(this: Record<string, unknown>, name: string, item: unknown): unknown {
    if (item === null || item === undefined || typeof item === 'boolean') return item;
    if (isSecretField(this, name)) return MASK;
    return typeof item === 'string' ? redactText(item.replace(QUOTED_FIELD, maskField), known) : item;
  }
  return value === undefined ? value : copyJson(value, mask);
}

/** Any query value may be a credential, so all but a few known ones are masked. */
export function redactUrl(url: string): string {
  return url
    .replace(/^(\w+:\/\/)[^/?#]*@/, '$1')
    .replace(/([?&])([^=&?]*)=[^&]*/g, (whole, joint, name) =>
      PLAIN_PARAMETERS.has(name) ? whole : `${joint}${name}=${MASK}`,
    );
}

/** A command's words, without the values of the options, variables and headers that name a credential. */
export function redactCommand(command: readonly string[]): string[] {
  return command.map((word, index) => {
    const before = command[index - 1] ?? '';
    if (/^--?[\w-]+$/.test(before) && isSecretSetting(before)) return MASK;
    // Inline settings may hold a key under any name.
    if (word.includes('{"')) return '{…}';
    return redactText(maskFromSetting(word).replace(/https?:\/\/\S+/g, redactUrl));
  });
}

/** One word may be a whole shell command. Where the value ends is not known, so all that follows is masked. */
function maskFromSetting(word: string): string {
  const settings = /(?<![\w.-])(?:([\w.-]{1,80})"?\s?([=:])\s?|(--[\w-]{1,80}) )(?=\S)/g;
  for (const { 0: whole, 1: name, 2: joint, 3: option, index } of word.matchAll(settings)) {
    // In a task's wording, "the auth: it fails" names no header.
    const isProse = joint === ':' && /^[a-z]+$/.test(name ?? '');
    if ((isProse ? isSecretName : isSecretSetting)(name ?? option ?? '')) {
      return word.slice(0, index + whole.length) + MASK;
    }
  }
  return word;
}
