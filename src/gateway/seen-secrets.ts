// A password is known by its name only once. The next call may type it into a form, or a server may quote it.
import { isSecretField, keysInEnvironment, MIN_SECRET_LENGTH, secretSpans } from '../core/redact.js';
import { isMixed } from '../core/secrets/values.js';
import { MAX_SEEN_SECRETS } from './limits.js';

/** The secrets that have passed through one gateway, and those of its environment. They stay in memory. */
export class SeenSecrets {
  private readonly ofEnvironment: string[];
  /** The least recently seen is first. */
  private readonly seen = new Set<string>();

  constructor(env: NodeJS.ProcessEnv) {
    this.ofEnvironment = keysInEnvironment(env);
  }

  get values(): string[] {
    return [...this.ofEnvironment, ...this.seen];
  }

  /** Takes note of each secret in JSON data. */
  learn(value: unknown, isNamed = false): void {
    if (typeof value === 'object' && value !== null) {
      for (const [key, item] of Object.entries(value)) this.learn(item, isSecretField(value, key));
    } else if (typeof value === 'string') {
      // After "password:" in a text there may be a plain word, which must not vanish from every later call.
      const inText = () => secretSpans(value).map(({ start, end }) => value.slice(start, end));
      for (const secret of isNamed ? [value] : inText().filter(isMixed)) this.add(secret);
    }
  }

  private add(secret: string): void {
    if (secret.length < MIN_SECRET_LENGTH) return;
    this.seen.delete(secret);
    // A copy, because a slice would keep its whole result in memory.
    this.seen.add(structuredClone(secret));
    const [oldest = ''] = this.seen;
    if (this.seen.size > MAX_SEEN_SECRETS) this.seen.delete(oldest);
  }
}
