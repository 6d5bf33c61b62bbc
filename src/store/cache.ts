import { stringifyExactJson } from '../core/exact-json.js';
import type { Database } from './database.js';

/** Bytes that can be made again, under a key that hashes all they depend on. Dropping any of them loses nothing. */
export class Cache {
  constructor(private readonly database: Database) {}

  get(space: string, key: string): Uint8Array | undefined {
    const sql = 'SELECT bytes FROM cache WHERE space = ? AND key = ?';
    return this.database.get<{ bytes: Uint8Array }>(sql, space, key)?.bytes;
  }

  put(space: string, key: string, bytes: Uint8Array, time: number = Date.now()): void {
    this.database.run('INSERT OR REPLACE INTO cache VALUES (?, ?, ?, ?)', space, key, time, bytes);
  }

  /** The entries are written together and share one time, so they are also dropped together. */
  putMany(space: string, entries: readonly [key: string, bytes: Uint8Array][]): void {
    if (entries.length === 0) return;
    const time = Date.now();
    this.database.transaction(() => {
      for (const [key, bytes] of entries) this.put(space, key, bytes, time);
    });
  }

  getJson<Value>(space: string, key: string): Value | undefined {
    const bytes = this.get(space, key);
    return bytes && this.database.parse<Value>(new TextDecoder().decode(bytes));
  }

  putJson(space: string, key: string, value: unknown): void {
    this.put(space, key, Buffer.from(stringifyExactJson(value)));
  }

  /** Drops what was written before `time`, and returns how many entries that was. */
  dropBefore(time: number): number {
    return this.database.run('DELETE FROM cache WHERE written_at < ?', time);
  }
}
