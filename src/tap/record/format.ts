// How a recording lies in the store: a run of kind `tap`, with one event for each exchange and each gap.
import { randomBytes } from 'node:crypto';
import type { Store } from '../../store/store.js';
import type { Block, Traffic } from '../model.js';

export const RECORDING_FORMAT = 1;
export const EXCHANGE_EVENT = 'exchange';
export const GAP_EVENT = 'gap';

/** Pairs of a first block number and a count. Resent history is one pair, however long it is. */
export type Ranges = number[];

export interface StoredExchange extends Omit<Traffic, 'input' | 'output' | 'charged'> {
  /** The blocks that are new to the run, which take the next numbers: each itself, or the hash of its blob. */
  fresh: (Block | string)[];
  input: Ranges;
  output: Ranges;
}

/** A run that is named before the store is opened, so that a locked store delays nothing. */
export interface RunHeader {
  id: string;
  title: string;
  startedAt: number;
  meta: Record<string, unknown>;
}

export function newRunHeader(title: string, meta: Record<string, unknown> = {}): RunHeader {
  const id = `tap-${randomBytes(6).toString('hex')}`;
  return { id, title, startedAt: Date.now(), meta: { ...meta, format: RECORDING_FORMAT } };
}

export function ensureRun(store: Store, { id, title, startedAt, meta }: RunHeader): void {
  if (!store.runs.find(id)) store.runs.create('tap', title, meta, { id, startedAt });
}

export function toRanges(numbers: number[]): Ranges {
  const ranges: Ranges = [];
  let next = -1;
  for (const number of numbers) {
    if (number === next) ranges.push((ranges.pop() ?? 0) + 1);
    else ranges.push(number, 1);
    next = number + 1;
  }
  return ranges;
}

export function fromRanges<Item>(ranges: Ranges, items: Item[]): Item[] {
  return ranges.flatMap((first, index) =>
    index % 2 === 0 ? items.slice(first, first + (ranges[index + 1] ?? 0)) : [],
  );
}
