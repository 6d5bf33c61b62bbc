import { sha256 } from '../../core/hash.js';
import type { Store } from '../../store/store.js';
import { MAX_BACKLOG_BYTES, MIN_BLOB_CHARACTERS } from '../limits.js';
import type { Block, Gap, Traffic } from '../model.js';
import { EXCHANGE_EVENT, ensureRun, GAP_EVENT, type RunHeader, type StoredExchange, toRanges } from './format.js';
import type { Scrubber } from './scrub.js';

const LABELS = ['type', 'role', 'name', 'callId', 'isError', 'isDenied', 'author'] as const;

export function blockKey(block: Block): string {
  return sha256(JSON.stringify(LABELS.map((label) => block[label])) + block.text);
}

function isSame(block: Block, other: Block | undefined): boolean {
  return block.text === other?.text && LABELS.every((label) => block[label] === other[label]);
}

/** Turns exchanges into events, each distinct block once, and holds them until the store takes them. */
export class RecordingWriter {
  private readonly numbers = new Map<string, number>();
  private waiting: { event: Omit<StoredExchange, 'fresh'>; fresh: Block[] }[] = [];
  private waitingBytes = 0;
  private previous: { blocks: Block[]; numbers: number[] } = { blocks: [], numbers: [] };
  private gaps: Gap[] = [];

  constructor(
    private readonly header: RunHeader,
    private readonly scrubber: Scrubber,
  ) {}

  add(traffic: Traffic): void {
    if (this.waitingBytes > MAX_BACKLOG_BYTES) {
      this.addGap({ reason: 'store_failed', detail: 'The store took no writes for too long.', requests: 1 });
      return;
    }
    const facts = this.scrubber.facts(traffic);
    const fresh = new Map<string, { number: number; block: Block }>();
    const numberOf = (block: Block): number => {
      const key = blockKey(block);
      const known = this.numbers.get(key) ?? fresh.get(key)?.number;
      if (known !== undefined) return known;
      const number = this.numbers.size + fresh.size;
      fresh.set(key, { number, block: this.scrubber.block(block) });
      return number;
    };
    // Most of a request is the one before it, and comparing is far quicker than hashing.
    const { blocks, numbers } = this.previous;
    const inputNumbers = traffic.input.map(
      (block, place) => (isSame(block, blocks[place]) ? numbers[place] : undefined) ?? numberOf(block),
    );
    const input = toRanges(inputNumbers);
    const output = toRanges(traffic.output.map(numberOf));
    // Numbers are given out only now, when nothing can fail before their blocks are queued.
    for (const [key, { number, block }] of fresh) {
      this.numbers.set(key, number);
      this.waitingBytes += block.text.length;
    }
    this.previous = { blocks: traffic.input, numbers: inputNumbers };
    this.waiting.push({ event: { ...facts, input, output }, fresh: Array.from(fresh.values(), ({ block }) => block) });
  }

  addGap(gap: Gap): void {
    const detail = this.scrubber.text(gap.detail);
    const last = this.gaps.at(-1);
    if (last?.detail === detail && last.requests) last.requests += gap.requests ?? 0;
    else this.gaps.push({ ...gap, detail });
  }

  /** Writes all that is waiting, or throws and keeps it. */
  write(store: Store, stopReason?: string): void {
    const { id } = this.header;
    store.transaction(() => {
      ensureRun(store, this.header);
      for (const { event, fresh } of this.waiting) {
        const stored = fresh.map((block) =>
          block.text.length < MIN_BLOB_CHARACTERS ? block : store.blobs.put(id, JSON.stringify(block)),
        );
        store.runs.append(id, EXCHANGE_EVENT, { ...event, fresh: stored }, Math.round(event.startedAt));
      }
      for (const gap of this.gaps) store.runs.append(id, GAP_EVENT, gap);
      if (stopReason !== undefined) store.runs.finish(id, stopReason);
    });
    this.waiting = [];
    this.waitingBytes = 0;
    this.gaps = [];
  }

  /** What the store will lack if nothing more is written. */
  unwritten(cause: string): Gap[] {
    return [...this.gaps, { reason: 'store_failed', detail: cause, requests: this.waiting.length }];
  }
}
