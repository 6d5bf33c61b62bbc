// The access map of a checkout, made in this process, with a store of its own.
import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mapAccess } from '../dist/app/access.js';
import { withStoreIfUsable } from '../dist/store/store.js';

const home = mkdtempSync(join(tmpdir(), 'probative-bench-'));
process.env.PROBATIVE_HOME = home;
process.on('exit', () => rmSync(home, { recursive: true, force: true }));

export function mapOf(path, options = {}) {
  return withStoreIfUsable((store) => mapAccess(store, { path, ...options }), console.error);
}

export async function accessOf(path) {
  return (await mapOf(path)).report.access;
}

/** For each application: its repository and commit, the parts that are `only` read, its labelled routes, and how its guards are written. */
export function applications(only) {
  const all = JSON.parse(readFileSync(new URL('./access-labels.json', import.meta.url), 'utf8'));
  return Object.entries(all).filter(([name]) => only.length === 0 || only.includes(name));
}

/** A draw that anyone can repeat: the items whose names have the lowest hashes. */
export function draw(items, count, nameOf) {
  const hashOf = (item) => createHash('sha256').update(nameOf(item)).digest('hex');
  return items.toSorted((left, right) => hashOf(left).localeCompare(hashOf(right))).slice(0, count);
}
