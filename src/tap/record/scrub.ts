import { truncate } from '../../core/escape.js';
import { sha256 } from '../../core/hash.js';
import { isRealKey, isSecretSetting, maskSpans, POSSIBLE_SECRET, redactUrl, secretSpans } from '../../core/redact.js';
import { MAX_ERROR_CHARACTERS, MAX_LEARNED_KEYS } from '../limits.js';
import type { Block, Traffic } from '../model.js';
import type { Capture } from '../wire/traffic.js';

/**
 * Each match of `pattern` is stored as `prefix` and the match's SHA-256, in hex, or with no `prefix` as it is.
 * It is data, to cross threads.
 */
export interface StandIn {
  pattern: RegExp;
  prefix?: string;
}

/** Everything passes through here on its way to the store. */
export class Scrubber {
  private readonly keys = new Set<string>();

  constructor(private readonly standIns: readonly StandIn[] = []) {}

  /** Notes the credentials in a request's headers and URL, to mask them wherever else they turn up. */
  learn({ url, request }: Capture): void {
    const parameters = new URLSearchParams(url.split('?')[1]);
    for (const [name, value] of [...Object.entries(request.headers), ...parameters]) {
      if (!isSecretSetting(name)) continue;
      const key = String(value).replace(/^\w+ /, '');
      if (!isRealKey(key)) continue;
      this.keys.delete(key);
      this.keys.add(key);
      if (this.keys.size > MAX_LEARNED_KEYS) this.keys.delete(this.keys.values().next().value ?? '');
    }
  }

  /** Adds the kind of each masked secret to `kinds`. No mask covers a stand-in. */
  text(text: string, kinds = new Set<string>(), standIns = this.standIns): string {
    const [first, ...rest] = standIns;
    if (!first) return this.mask(text, kinds);
    let result = '';
    let position = 0;
    for (const match of text.matchAll(new RegExp(first.pattern, `${first.pattern.flags.replace('g', '')}g`))) {
      result += this.text(text.slice(position, match.index), kinds, rest);
      result += first.prefix === undefined ? match[0] : first.prefix + sha256(match[0]);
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
    return JSON.parse(JSON.stringify({ ...facts, url: redactUrl(facts.url) }, scrub));
  }

  private mask(text: string, kinds: Set<string>): string {
    const found = secretSpans(text, this.keys);
    for (const { kind } of found) if (kind !== POSSIBLE_SECRET) kinds.add(kind);
    return maskSpans(text, found);
  }
}
