import { stringifyExactJson } from '../core/exact-json.js';
import type { Database } from './database.js';

/**
 * Starts the name of every space. It rises when masking takes in more, since what was cached before may then hold
 * secrets.
 */
const GENERATION = 4;
const CURRENT = `${GENERATION}/`;
/** `0` is the character after `/`. Ranges of the primary key need no scan. */
const IS_OUTDATED = `space < '${CURRENT}' OR space >= '${GENERATION}0'`;

/** Bytes that can be made again, under a key that hashes all they depend on. Dropping any of them loses nothing. */
export class Cache {
  constructor(private readonly database: Database) {}

  get(space: string, key: string): Uint8Array | undefined {
    const sql = 'SELECT bytes FROM cache WHERE space = ? AND key = ?';
    return this.database.get<{ bytes: Uint8Array }>(sql, CURRENT + space, key)?.bytes;
  }

  put(space: string, key: string, bytes: Uint8Array, time: number = Date.now()): void {
    this.database.run('INSERT OR REPLACE INTO cache VALUES (?, ?, ?, ?)', CURRENT + space, key, time, bytes);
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

  /** @internal Overwrites what another generation wrote, so that it is in no free page and no log either. */
  eraseOutdated(): void {
    if (!this.database.get(`SELECT 1 FROM cache WHERE ${IS_OUTDATED} LIMIT 1`)) return;
    this.database.exec(`PRAGMA secure_delete = ON; DELETE FROM cache WHERE ${IS_OUTDATED}`);
    this.database.exec('PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)');
  }

  /** Drops what was written before `time`, and returns how many entries that was. */
  dropBefore(time: number): number {
    return this.database.run('DELETE FROM cache WHERE written_at < ?', time);
  }
}
