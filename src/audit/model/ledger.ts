// A review's state: the queue, who holds what, and all that reviewers have said. It is a fold over the run's events, so
// any number of processes can share it.
import type { EntryPoint, Sink } from '../../code/project-map.js';
import type { Severity, SinkVerdict } from '../../code/results.js';
import type { Store } from '../../store/store.js';
import type { Claim, Dispute } from '../finding.js';
import type { ReviewedClaim, ReviewedItem } from '../report/review.js';
import type { TaughtRule } from '../taught/rules-file.js';

/** What code's checks made of one thing that a reviewer said. */
export type Checked = Pick<ReviewedClaim, 'kind' | 'title' | 'file' | 'line'> &
  (
    | { type: 'refused'; reason: string; cwe?: number; message?: string }
    | { type: 'finding'; claim: Claim }
    | { type: 'dispute'; findingId: string; dispute: Dispute }
    | { type: 'safe_sink'; sinkId: string; opinion: NonNullable<SinkVerdict['opinion']> }
    | { type: 'entry_point'; entry: EntryPoint }
    | { type: 'sink'; sink: Sink }
    | { type: 'rule'; rule: TaughtRule; effect: string }
  );

/** `answer` is the same for the entries of one answer. */
export type Entry = Checked & { id: string; item: string; reviewer: string; answer: number };
export type EntryOf<Type extends Entry['type']> = Extract<Entry, { type: Type }>;

export interface Verdict {
  entry: string;
  upheld: boolean;
  reason: string;
  severity?: Severity;
}

export interface Lease {
  reviewer: string;
  /** Milliseconds since 1970. */
  until: number;
}

/** The data of the run's `ledger` events. Each `blob` holds what is too large for one. All of it is a stored format. */
export type Change =
  /** With `anew`, all before it is void. */
  | { change: 'engine'; blob: string; anew?: boolean }
  | { change: 'queued'; blob: string }
  /** `entries` make it an item of verification. */
  | ({ change: 'taken'; item: string; entries?: string[] } & Lease)
  | { change: 'released'; item: string; failure?: string }
  | { change: 'answered'; item: string; reviewer: string; blob: string; closes: boolean; cached?: boolean };

export interface Answered {
  checked: Checked[];
  verdicts: Verdict[];
}

export class Ledger {
  /** In the queue's order, with their status as it stands. Items of verification are not among them. */
  readonly items = new Map<string, ReviewedItem>();
  /** The entries that each item of verification asks about. */
  readonly batches = new Map<string, string[]>();
  /** The last lease of each item, whether or not it still runs. */
  readonly leases = new Map<string, Lease>();
  readonly entries = new Map<string, Entry>();
  /** By entry. */
  readonly verdicts = new Map<string, Verdict>();
  /** By entry: the verifiers who answered and gave it no verdict. */
  readonly passedOver = new Map<string, string[]>();
  engineBlob: string | undefined;
  /** The last event that was read. */
  seq = 0;

  constructor(
    private readonly store: Store,
    private readonly runId: string,
  ) {
    this.refresh();
  }

  refresh(): void {
    for (const { seq, data } of this.store.runs.events<Change>(this.runId, { type: 'ledger', after: this.seq })) {
      this.seq = seq;
      this.apply(data);
    }
  }

  /** Lets `work` see the newest state, and change it before any other process can. */
  update<Result>(work: () => Result): Result {
    return this.store.transaction(() => {
      this.refresh();
      return work();
    });
  }

  record(change: Change): void {
    this.store.runs.append(this.runId, 'ledger', change);
    this.refresh();
  }

  put(value: unknown): string {
    return this.store.blobs.put(this.runId, JSON.stringify(value));
  }

  get<Value>(blob: string): Value {
    return JSON.parse(this.store.blobs.text(blob)) as Value;
  }

  ofType<Type extends Entry['type']>(type: Type): EntryOf<Type>[] {
    return [...this.entries.values()].filter((entry): entry is EntryOf<Type> => entry.type === type);
  }

  holderOf(item: string): Lease | undefined {
    const lease = this.leases.get(item);
    return lease && lease.until > Date.now() ? lease : undefined;
  }

  private apply(event: Change): void {
    if (event.change === 'engine') {
      const { items, batches, leases, entries, verdicts, passedOver } = this;
      if (event.anew) for (const part of [items, batches, leases, entries, verdicts, passedOver]) part.clear();
      this.engineBlob = event.blob;
    } else if (event.change === 'queued') {
      for (const item of this.get<ReviewedItem[]>(event.blob)) this.items.set(item.id, item);
    } else if (event.change === 'taken') {
      this.leases.set(event.item, { reviewer: event.reviewer, until: event.until });
      if (event.entries) this.batches.set(event.item, event.entries);
    } else if (event.change === 'released') {
      this.endLease(event.item);
      const item = this.items.get(event.item);
      if (event.failure && item && item.status !== 'reviewed')
        Object.assign(item, { status: 'failed', reason: event.failure });
    } else {
      this.applyAnswer(event);
    }
  }

  private applyAnswer({ item: id, reviewer, blob, closes, cached }: Extract<Change, { change: 'answered' }>): void {
    const { checked, verdicts } = this.get<Answered>(blob);
    for (const said of checked) {
      const entry = { ...said, id: `c${this.entries.size + 1}`, item: id, reviewer, answer: this.seq };
      this.entries.set(entry.id, entry);
    }
    for (const verdict of verdicts) this.verdicts.set(verdict.entry, verdict);
    if (!closes) return;
    this.endLease(id);
    const item = this.items.get(id);
    if (item) Object.assign(item, { status: 'reviewed', reason: undefined, reviewer, cached });
    for (const entry of this.batches.get(id) ?? []) {
      if (!this.verdicts.has(entry)) this.passedOver.set(entry, [...(this.passedOver.get(entry) ?? []), reviewer]);
    }
  }

  private endLease(item: string): void {
    const lease = this.leases.get(item);
    if (lease) lease.until = 0;
  }
}
