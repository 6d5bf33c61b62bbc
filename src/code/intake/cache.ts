import { EXIT, ProbativeError } from '../../core/errors.js';
import { sha256 } from '../../core/hash.js';
import type { Cache } from '../../store/cache.js';
import type { FileRecord } from '../flow/recorder.js';
import type { SourceFile } from './intake.js';
import type { SourceSummary } from './read-source.js';

/** The build defines this as a digest of the engine's source and rules. */
declare const PROBATIVE_ENGINE_DIGEST: string | undefined;
const ENGINE = typeof PROBATIVE_ENGINE_DIGEST === 'string' ? PROBATIVE_ENGINE_DIGEST : `unbuilt ${process.pid}`;
const MAX_PENDING_BYTES = 8_000_000;

export interface CachedRecord {
  /** See `Dependencies`. */
  buckets: number[];
  digest: string;
  record: FileRecord;
}

/** The engine's entries in the store's cache. They hold for one engine and one set of rules. Writes are batched. */
export class EngineCache {
  private readonly space: string;
  private pending: [string, Uint8Array][] = [];
  private pendingBytes = 0;

  constructor(
    private readonly cache: Cache | undefined,
    rulesDigest: string,
  ) {
    this.space = `engine ${sha256(ENGINE + rulesDigest).slice(0, 20)}`;
  }

  get enabled(): boolean {
    return this.cache !== undefined;
  }

  summary(source: SourceFile): SourceSummary | undefined {
    return this.cache?.getJson(this.space, keyOf('summary', source));
  }

  ir(source: SourceFile): Uint8Array {
    const bytes = this.cache?.get(this.space, keyOf('ir', source));
    if (bytes) return bytes;
    const message = `The cached form of ${source.path} was removed while the audit ran.`;
    throw new ProbativeError('cache_dropped', message, 'Run the audit again with --no-cache.', {
      exitCode: EXIT.incomplete,
    });
  }

  putSource(source: SourceFile, summary: string, ir: Uint8Array | undefined): void {
    if (!this.cache) return;
    // A summary must never be there without its IR, so no flush comes between them.
    if (ir) this.pending.push([keyOf('ir', source), ir]);
    this.pendingBytes += ir?.length ?? 0;
    this.put(keyOf('summary', source), Buffer.from(summary));
  }

  record(key: string): CachedRecord | undefined {
    return this.cache?.getJson(this.space, key);
  }

  putRecord(key: string, record: () => CachedRecord): void {
    if (this.cache) this.put(key, Buffer.from(JSON.stringify(record())));
  }

  /** Data that only the engine's own files decide, such as its parsed rules. */
  async remember<Value>(key: string, compute: () => Promise<Value>): Promise<Value> {
    const known = this.cache?.getJson<Value>(this.space, key);
    const value = known ?? (await compute());
    if (!known && this.cache) this.put(key, Buffer.from(JSON.stringify(value)));
    return value;
  }

  once<Value>(key: string, compute: () => Value): Value {
    const known = this.cache?.getJson<Value>(this.space, key);
    const value = known ?? compute();
    if (!known) this.cache?.putMany(this.space, [[key, Buffer.from(JSON.stringify(value))]]);
    return value;
  }

  flush(): void {
    this.cache?.putMany(this.space, this.pending);
    this.pending = [];
    this.pendingBytes = 0;
  }

  private put(key: string, bytes: Uint8Array): void {
    this.pending.push([key, bytes]);
    this.pendingBytes += bytes.length;
    if (this.pendingBytes > MAX_PENDING_BYTES) this.flush();
  }
}

/** The path is part of the key, because lowering may depend on it. */
function keyOf(part: string, { path, hash }: SourceFile): string {
  return `${part} ${hash} ${path}`;
}
