import { truncate } from '../../core/escape.js';
import { sha256 } from '../../core/hash.js';
import { findSecrets, isSecretName, MASK, maskSpans, type SecretMatch } from '../../core/redact.js';
import { MAX_ERROR_CHARACTERS } from '../limits.js';
import type { Block, Traffic } from '../model.js';
import type { Capture } from '../wire/traffic.js';

/** Each match of `pattern` is stored as `prefix` and the match's SHA-256, in hex. It is data, to cross threads. */
export interface StandIn {
  pattern: RegExp;
  prefix: string;
}

/** A shorter key is a placeholder such as "ollama", and masking it would mangle ordinary words. */
const MIN_KEY_LENGTH = 12;
const MAX_KEYS = 256;
const PLAIN_PARAMETERS = new Set(['alt', 'beta', 'api-version']);
/** A value with letters and digits, assigned in an environment file or in JSON to a name that marks a credential. */
const ASSIGNED =
  /(?:PASSWORD|PASSWD|SECRET|(?:API|ACCESS|SECRET)_?KEY|_TOKEN)=\\?["']?([\w+/=@#!%^&*.~-]{8,256})|(?:[pP]assword|[sS]ecret|api_?[kK]ey|(?:access|refresh)_?[tT]oken)\\?": ?\\?"([^\s"\\]{8,256})\\?"/dg;

/** Everything passes through here on its way to the store. */
export class Scrubber {
  private readonly keys = new Set<string>();

  constructor(private readonly standIns: readonly StandIn[] = []) {}

  /** Notes the credentials in a request's headers and URL, to mask them wherever else they turn up. */
  learn({ url, request }: Capture): void {
    const parameters = new URLSearchParams(url.split('?')[1]);
    for (const [name, value] of [...Object.entries(request.headers), ...parameters]) {
      if (!isSecretName(name) && !/(?:^|-)(?:key|auth)$/i.test(name)) continue;
      const key = String(value).replace(/^\w+ /, '');
      if (key.length < MIN_KEY_LENGTH) continue;
      this.keys.delete(key);
      this.keys.add(key);
      if (this.keys.size > MAX_KEYS) this.keys.delete(this.keys.values().next().value ?? '');
    }
  }

  /** Adds the kind of each masked secret to `kinds`. No mask covers a stand-in. */
  text(text: string, kinds = new Set<string>(), standIns = this.standIns): string {
    const [first, ...rest] = standIns;
    if (!first) return this.mask(text, kinds);
    let result = '';
    let position = 0;
    for (const match of text.matchAll(new RegExp(first.pattern, `${first.pattern.flags.replace('g', '')}g`))) {
      result += this.text(text.slice(position, match.index), kinds, rest) + first.prefix + sha256(match[0]);
      position = match.index + match[0].length;
    }
    return result + this.text(text.slice(position), kinds, rest);
  }

  block(block: Block): Block {
    const kinds = new Set(block.secrets);
    const text = this.text(block.text, kinds);
    const name = block.name && this.text(block.name);
    const callId = block.callId && this.text(block.callId);
    return { ...block, text, name, callId, secrets: kinds.size > 0 ? [...kinds] : undefined };
  }

  /** An exchange without its blocks. */
  facts({ input: _input, output: _output, ...facts }: Traffic): Omit<Traffic, 'input' | 'output'> {
    const scrub = (_name: string, value: unknown): unknown =>
      typeof value === 'string' ? truncate(this.text(value), MAX_ERROR_CHARACTERS) : value;
    return JSON.parse(JSON.stringify({ ...facts, url: withoutCredentials(facts.url) }, scrub));
  }

  private mask(text: string, kinds: Set<string>): string {
    // In JSON text a line break is a backslash and a letter, which would hide the start of a key on the next line.
    const found: SecretMatch[] = findSecrets(text.replace(/\\[nrt]/g, '  '));
    for (const match of text.matchAll(ASSIGNED)) {
      const [start, end] = match.indices?.[1] ?? match.indices?.[2] ?? [0, 0];
      const value = text.slice(start, end);
      const isKnown = found.some((other) => other.start < end && start < other.end);
      if (!isKnown && /\d/.test(value) && /[a-z]/i.test(value)) found.push({ kind: 'named-credential', start, end });
    }
    for (const key of this.keys) {
      for (let start = text.indexOf(key); start >= 0; start = text.indexOf(key, start + key.length)) {
        found.push({ kind: 'provider-key', start, end: start + key.length });
      }
    }
    for (const { kind } of found) kinds.add(kind);
    return maskSpans(text, found);
  }
}

/** Any query value may be a credential, so all but a few known ones are masked. */
export function withoutCredentials(url: string): string {
  return url
    .replace(/^(\w+:\/\/)[^/?#]*@/, '$1')
    .replace(/([?&])([^=&]*)=([^&]*)/g, (whole, joint, name) =>
      PLAIN_PARAMETERS.has(name) ? whole : `${joint}${name}=${MASK}`,
    );
}
