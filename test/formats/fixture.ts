import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Database } from '../../src/store/database.js';
import { pathOf } from '../faults/rig.mjs';

const FIXTURES = pathOf('../fixtures/formats');

export interface Contents {
  place: string;
  ids: Record<'audit' | 'reviewedAudit' | 'stoppedAudit' | 'agent' | 'tap' | 'gateway' | 'batch' | 'triaged', string>;
  runs: Record<string, { kind: string; events: number; blobs: number }>;
  versions: Record<string, number>;
}

/** Oldest first. */
export const FORMAT_FOLDERS = readdirSync(FIXTURES).sort((left, right) => Number(left) - Number(right));

export function contentsOf(format: string): Contents {
  return JSON.parse(readFileSync(join(FIXTURES, format, 'contents.json'), 'utf8'));
}

/** Copies a fixture into `folder`, as if it had been made there. Its store, in `home`, keeps its format. */
export function copyFixture(format: string, folder: string): Contents {
  const contents = contentsOf(format);
  copyStored(join(FIXTURES, format), contents.place, folder);
  return contents;
}

/** `place` is where it was made. */
export function copyStored(fixture: string, place: string, folder: string): void {
  cpSync(fixture, folder, { recursive: true });
  const database = new Database(join(folder, 'home/store.db'), 0);
  const columns = database.all<{ owner: string; name: string }>(
    `SELECT owner.name AS owner, field.name FROM sqlite_schema AS owner, pragma_table_info(owner.name) AS field
     WHERE owner.type = 'table' AND field.type = 'TEXT'`,
  );
  for (const { owner, name } of columns) {
    const sql = `UPDATE ${owner} SET "${name}" = replace("${name}", ?, ?) WHERE instr("${name}", ?)`;
    database.run(sql, place, folder, place);
  }
  database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  database.close();
}
