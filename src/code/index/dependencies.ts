import { sha256 } from '../../core/hash.js';

const BUCKETS = 2 ** 16;

/**
 * Tracks which names a result looked up, including those that were not found. Names are hashed into buckets, so that a
 * result keeps a short list of numbers and one digest of what those buckets held.
 */
export class Dependencies {
  private readonly contents = new Map<number, string>();
  private used = new Set<string>();

  /** Says that looking up `name` depends on `content`. Call it in a fixed order. */
  provide(name: string, content: string): void {
    const bucket = bucketOf(name);
    const joined = `${this.contents.get(bucket) ?? ''}${name}\0${content}\0`;
    this.contents.set(bucket, joined.length > 512 ? sha256(joined) : joined);
  }

  use(name: string): void {
    this.used.add(name);
  }

  forget(name: string): void {
    this.used.delete(name);
  }

  /** The buckets used since the last call. */
  take(): number[] {
    const buckets = new Set(Array.from(this.used, bucketOf));
    this.used = new Set();
    return [...buckets];
  }

  digest(buckets: readonly number[]): string {
    return sha256(buckets.map((bucket) => this.contents.get(bucket) ?? '').join('\n'));
  }
}

/** FNV-1a. A clash only costs a needless second analysis. */
function bucketOf(name: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < name.length; index++) hash = Math.imul(hash ^ name.charCodeAt(index), 0x01000193);
  return ((hash >>> 16) ^ hash) & (BUCKETS - 1);
}
