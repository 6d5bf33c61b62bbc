// A reviewer may repeat a secret in its own words: an outside agent reads the files unmasked, and any model may see
// one that our masking missed. Only the value is masked, so that the explanation stays.

import type { Snapshot } from '../../../code/files/snapshot.js';
import { maskedSpans } from '../../../code/secrets/mask.js';
import { escapeRegExp } from '../../../core/escape.js';
import { MASK, MIN_SECRET_LENGTH, redactText } from '../../../core/redact.js';

export type Mask = (text: string) => string;

/** A literal that is no key of a map. */
const LITERAL = /(["'`])((?:\\.|(?!\1)[^\\]){1,2000})\1(\s{0,4}(?:\]\s{0,4}=(?!=)|:|=>))?/g;
const BARE_VALUE = /^[^=:]{1,200}[=:]\s{0,8}([^\s"'`;,()]{3,2000})[;,]?\s*$/;

/** The values that a line may hold as a secret. */
export function valuesOn(line: string): string[] {
  const literals = [...line.matchAll(LITERAL)].flatMap(([, , value, asKey]) => (asKey ? [] : (value ?? [])));
  const values = literals.length > 0 ? literals : (BARE_VALUE.exec(line)?.slice(1) ?? []);
  // A password is often named apart from the address that holds it.
  return [...values, ...values.flatMap((value) => /:([^:@/]+)@/.exec(value)?.[1] ?? [])].filter(
    (value) => !value.includes(MASK),
  );
}

/** Masks the secrets of these files, the `suspected` values, and all that looks like a secret. */
export function maskFor(snapshot: Snapshot, files: Iterable<string>, suspected: readonly string[] = []): Mask {
  const found = [...new Set(files)].flatMap((file) => (snapshot.has(file) ? secretsOf(snapshot, file) : []));
  const values = [...new Set([...found, ...suspected])].sort((left, right) => right.length - left.length);
  return (text) =>
    redactText(values.reduce((masked, value) => maskValue(masked, value, suspected.includes(value)), text));
}

const known = new WeakMap<Snapshot, Map<string, string[]>>();

function secretsOf(snapshot: Snapshot, file: string): string[] {
  const byFile = known.get(snapshot) ?? new Map<string, string[]>();
  known.set(snapshot, byFile);
  const text = snapshot.text(file);
  const values =
    byFile.get(file) ?? maskedSpans(file, text).flatMap(({ start, end }) => text.slice(start, end).split('\n'));
  byFile.set(file, values);
  return values.filter((value) => value.trim() !== '');
}

/** A value such as `secret` or `admin` is also a word of the explanation, so it is masked only where it is quoted. */
function maskValue(text: string, value: string, isSuspected: boolean): string {
  if (!text.includes(value)) return text;
  const isWord = /^(?:secret|password|key|token|admin|root|user|test|default|\w{1,2})$/i.test(value);
  if (!isWord && value.length >= MIN_SECRET_LENGTH) return text.replaceAll(value, MASK);
  const escaped = escapeRegExp(value);
  const [before, after] = isSuspected && !isWord ? ['(?<!\\w)', '(?!\\w)'] : ['(?<=["\'`])', '(?=["\'`])'];
  return text.replace(new RegExp(before + escaped + after, 'g'), MASK);
}
