// The model never sees a secret, but it may have to hand one back, as when it edits a file of settings.
import { randomBytes } from 'node:crypto';
import { MASK, secretSpans } from '../../core/redact.js';
import type { Span } from '../../core/secrets/span.js';
import { KnownValues } from './known-values.js';

export const PLACEHOLDER: RegExp = /\[masked:[\da-f]{8}\]/g;

export interface Secret {
  value: string;
  /** The server and the address that gave it. */
  origin: string;
  /** That server's name. It is empty for a tool of this process. */
  server?: string;
  /** It stood in a result that was JSON, and holds an escape, so it may not be the value itself. */
  isEscaped?: boolean;
}

/** The secrets that this process has seen, by placeholder. They are never stored, and a name tells nothing of its value. */
export class Placeholders {
  readonly values: KnownValues = new KnownValues();
  private readonly secrets = new Map<string, Secret>();
  private readonly names = new Map<string, string>();

  get(name: string): Secret | undefined {
    return this.secrets.get(name);
  }

  /** One value has another name at each origin, or the model could test a guess by writing it somewhere. */
  nameOf(secret: Secret, wanted?: string): string {
    const key = JSON.stringify([secret.origin, secret.value]);
    const name = wanted ?? this.names.get(key) ?? `[masked:${randomBytes(4).toString('hex')}]`;
    this.values.add(secret.value);
    this.names.set(key, name);
    this.secrets.set(name, secret);
    return name;
  }
}

/** Replaces each secret, line by line. `restored` are those that the call was just given, which it may echo. */
export function concealSecrets(
  text: string,
  known: readonly string[],
  restored: readonly string[],
  conceal: (value: string) => string,
  recurring: readonly Span[] = [],
): string {
  const taken = Array.from(text.matchAll(PLACEHOLDER), ({ 0: name, index }) => spanAt(index, name));
  const echoes = restored.flatMap((value) => [value, JSON.stringify(value).slice(1, -1)]).flatMap(placesIn(text));
  const spans = [...secretSpans(text, known), ...echoes, ...recurring].sort((left, right) => left.start - right.start);
  let shown = '';
  let position = 0;
  let next = 0;
  const advance = (to: number, isSecret: boolean): void => {
    if (to <= position) return;
    const piece = text.slice(position, to);
    shown += isSecret ? piece.replace(/[^\r\n]+/g, (line) => conceal(line)) : piece;
    position = to;
  };
  for (const { start, end } of spans) {
    advance(start, false);
    // A tool may have put placeholders in already, and beside a credential's name they look like secrets.
    for (let name = taken[next]; name && name.start < end; name = taken[++next]) {
      advance(name.start, true);
      advance(name.end, false);
    }
    advance(end, true);
  }
  return shown + text.slice(position);
}

/** With the plain mask for each placeholder, which the masker leaves alone. */
export function withPlainMasks(text: string): string {
  return text.replace(PLACEHOLDER, MASK);
}

function placesIn(text: string): (value: string) => Span[] {
  return (value) => {
    const spans: Span[] = [];
    for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) {
      spans.push(spanAt(at, value));
    }
    return spans;
  };
}

function spanAt(start: number, text: string): Span {
  return { start, end: start + text.length };
}
