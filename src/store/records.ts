import { stringifyExactJson } from '../core/exact-json.js';
import type { Database } from './database.js';

/** JSON values that outlive runs and may change, such as memories and accepted tool definitions. */
export class Records {
  constructor(private readonly database: Database) {}

  put(collection: string, key: string, value: unknown): void {
    const sql = 'INSERT INTO records VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET value = excluded.value';
    this.database.run(sql, collection, JSON.stringify(key), stringifyExactJson(value));
  }

  get<Value>(collection: string, key: string): Value | undefined {
    const sql = 'SELECT value FROM records WHERE collection = ? AND key = ?';
    const row = this.database.get<{ value: string }>(sql, collection, JSON.stringify(key));
    return row && this.database.parse<Value>(row.value);
  }

  /** In the order in which the keys were first written. */
  list<Value>(collection: string): { key: string; value: Value }[] {
    const sql = 'SELECT key, value FROM records WHERE collection = ? ORDER BY rowid';
    return this.database
      .all<{ key: string; value: string }>(sql, collection)
      .map((row) => ({ key: this.database.parse<string>(row.key), value: this.database.parse<Value>(row.value) }));
  }

  delete(collection: string, key: string): boolean {
    const sql = 'DELETE FROM records WHERE collection = ? AND key = ?';
    return this.database.run(sql, collection, JSON.stringify(key)) > 0;
  }
}
