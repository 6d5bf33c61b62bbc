// The only file that names the SQLite driver, which mirrors `node:sqlite`.

import { accessSync, closeSync, constants, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { systemCodeOf } from '../core/errors.js';
import { parseExactJson } from '../core/exact-json.js';
import { damaged, explainFault } from './faults.js';

/** In place of a path: a database that lasts as long as its connection. */
export const IN_MEMORY = ':memory:';

export type SqlValue = string | number | null | Uint8Array;
type Statement = ReturnType<InstanceType<typeof DatabaseSync>['prepare']>;

/** A connection with cached statements, whose failures name their cause and fix. */
export class Database {
  private readonly connection: InstanceType<typeof DatabaseSync>;
  private readonly statements = new Map<string, Statement>();
  private inTransaction = false;

  constructor(
    readonly path: string,
    busyTimeoutMs: number,
  ) {
    this.connection = this.explained(() => {
      if (path !== IN_MEMORY) createPrivately(path);
      return new DatabaseSync(path, { timeout: busyTimeoutMs });
    });
  }

  exec(sql: string): void {
    this.explained(() => this.connection.exec(sql));
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...values: SqlValue[]): number {
    return this.explained(() => Number(this.prepare(sql).run(...values).changes));
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.explained(() => this.prepare(sql).all(...values) as Row[]);
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** Reads a column that was written as JSON. SQLite has no checksums, so damage inside a value first shows here. */
  parse<Value>(json: string): Value {
    try {
      return parseExactJson(json) as Value;
    } catch (error) {
      throw damaged(this.path, error);
    }
  }

  /** All of `work` or none of it. It must not await. A nested call joins the outer transaction. */
  transaction<Result>(work: () => Result): Result {
    if (this.inTransaction) return work();
    this.exec('BEGIN IMMEDIATE');
    this.inTransaction = true;
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } catch (error) {
      // After a full disk, SQLite has already rolled back.
      if (this.connection.isTransaction) this.exec('ROLLBACK');
      throw error;
    } finally {
      this.inTransaction = false;
    }
  }

  close(): void {
    // The driver cannot finalise a statement, and keeps the file open until the last one has been collected.
    this.statements.clear();
    if (this.connection.isOpen) this.connection.close();
  }

  private prepare(sql: string): Statement {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private explained<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw explainFault(this.path, error) ?? error;
    }
  }
}

/**
 * SQLite gives its journal files the mode of the database, so this makes all of them private. A file that exists is
 * never opened here: closing it would drop the POSIX locks of every other connection in this process.
 */
function createPrivately(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    closeSync(openSync(path, 'wx', 0o600));
  } catch (error) {
    if (systemCodeOf(error) !== 'EEXIST') throw error;
    accessSync(path, constants.R_OK | constants.W_OK);
  }
}
