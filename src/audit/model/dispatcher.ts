// The driver for `--model`: it takes work from the desk, has a model answer it, and knows when to stop.

import { setMaxListeners } from 'node:events';
import { messageOf } from '../../core/errors.js';
import { truncate } from '../../core/escape.js';
import { sumOf } from '../../core/lists.js';
import { MAX_REASON_CHARACTERS } from '../limits.js';
import type { Outcome, Reviewer } from '../orchestrator.js';
import type { ReviewStop } from '../report/review.js';
import { MODEL_ANALYST, MODEL_VERIFIER, rejectionOf } from './admit.js';
import { claimedRows } from './briefs.js';
import { Consultant, type Given, type Session, Unanswered } from './consult.js';
import type { Desk, Receipt, Work } from './desk.js';
import {
  ITEMS_PER_ROUND,
  MAX_AGENT_SECONDS,
  MAX_ERRORS_IN_A_ROW,
  MAX_FAILURES_IN_A_ROW,
  MAX_TRIES_PER_ITEM,
} from './limits.js';
import { type Role, rolesFor } from './roles.js';

export interface DispatchOptions extends Omit<Session, 'signal'> {
  concurrency: number;
  /** Whether a limit may end the review early. Claims are then verified sooner, or none would be. */
  isLimited: boolean;
  seconds?: number;
  signal?: AbortSignal;
}

export class Dispatcher implements Reviewer {
  /** By item, or by the entry that is to be verified. */
  private readonly tries = new Map<string, number>();
  private readonly consultant: Consultant;
  private readonly signal: AbortSignal;
  private round: Work[] = [];
  private stop: ReviewStop | undefined;
  private readonly inARow = { errors: 0, failures: 0 };

  constructor(
    private readonly options: DispatchOptions,
    private readonly desk: Desk,
  ) {
    const { seconds, signal } = options;
    const deadline = seconds === undefined ? [] : [AbortSignal.timeout(seconds * 1000)];
    this.signal = AbortSignal.any([...deadline, ...(signal ? [signal] : [])]);
    setMaxListeners(0, this.signal);
    this.consultant = new Consultant({ ...options, signal: this.signal }, desk.engine.near);
  }

  /** A round of items, and then a round that verifies their claims, once those have been merged. */
  dispatch(): boolean {
    const { desk, tries } = this;
    const { log, concurrency, isLimited } = this.options;
    desk.ledger.refresh();
    // After a stop, work whose answers are all kept is still done: it costs nothing.
    const mayTry = (id: string): boolean => (tries.get(id) ?? 0) < (this.stop ? 1 : MAX_TRIES_PER_ITEM);
    const batches = [...desk.batchesFor(MODEL_VERIFIER, mayTry)];
    const open = desk.openItems().filter(({ id }) => mayTry(id) && desk.isFreeFor(MODEL_ANALYST, id));
    const size = isLimited && !this.stop ? concurrency : Math.max(ITEMS_PER_ROUND, 2 * concurrency);
    this.round = batches.length > 0 ? batches : open.slice(0, size);
    if (batches.length > 0) log('dispatch', { claims: sumOf(batches, ({ entries }) => entries.length) });
    else if (open.length > 0)
      log('dispatch', { items: open.length, slice_tokens: sumOf(open, (item) => item.slice_tokens) });
    return this.round.length > 0;
  }

  async review(): Promise<void> {
    const { desk } = this;
    const roles = rolesFor(desk.now.map, desk.engine.near);
    const unanswered: Work[] = [];
    // In the queue's order, so that each kept answer finds the findings that it was shown.
    for (const work of this.round) {
      const ids = work.stage === 'verification' ? work.entries.map(({ id }) => id) : [work.id];
      for (const id of ids) this.tries.set(id, (this.tries.get(id) ?? 0) + 1);
      if (!(await this.replay(work, roles[work.stage]))) unanswered.push(work);
    }
    const waiting = unanswered.values();
    const worker = async (): Promise<void> => {
      for (const work of waiting) await this.ask(work, roles[work.stage]);
    };
    await Promise.all(Array.from({ length: this.options.concurrency }, worker));
  }

  conclude(): Outcome {
    const hasFailed = [...this.tries.values()].some((tries) => tries >= MAX_TRIES_PER_ITEM);
    return this.desk.conclude(this.stop ?? (hasFailed ? 'model_failed' : 'review_open'), this.options.model.id);
  }

  private async replay(work: Work, role: Role): Promise<boolean> {
    const { desk } = this;
    const claimed = new Set(claimedRows(desk.now.standing.entries));
    const answers = await this.consultant.recall(role, desk.briefOf(work), claimed);
    if (!answers || !this.take(work)) return false;
    for (const given of answers) await this.submit(work, given, true);
    this.logItem(work, true);
    return true;
  }

  private async ask(work: Work, role: Role): Promise<void> {
    this.noticeSignal();
    if (this.stop || !this.take(work)) return;
    let failure: string | undefined;
    try {
      await this.consultant.ask(role, this.desk.briefOf(work), (given) => this.submit(work, given, false));
      Object.assign(this.inARow, { errors: 0, failures: 0 });
    } catch (error) {
      failure = this.failureOf(error);
      this.desk.release(work.id, failure);
    }
    this.logItem(work, false, failure);
  }

  /** False if an outside reviewer has taken or answered it since the round began. */
  private take(work: Work): boolean {
    const { desk } = this;
    return desk.ledger.update(() => {
      const isFree = desk.isFreeFor(nameFor(work), work.id) && desk.ledger.items.get(work.id)?.status !== 'reviewed';
      return isFree && desk.take(work, nameFor(work), MAX_AGENT_SECONDS) > 0;
    });
  }

  private async submit(work: Work, { answer, read }: Given, cached: boolean): Promise<Receipt> {
    const { ledger } = this.desk;
    const { log } = this.options;
    const receipt = await this.desk.submit(work.id, nameFor(work), answer, { read, cached });
    const rejections = receipt.rejected.flatMap(({ reason, ...claim }) => {
      const entry = 'id' in claim && ledger.entries.get(claim.id);
      return entry ? rejectionOf(entry, { status: 'rejected', reason }) : [];
    });
    if (rejections.length > 0) log('rejected', { item: work.id, rejections });
    for (const message of receipt.warnings) log('warning', { message });
    return receipt;
  }

  /** The counts are the report's own. */
  private logItem({ id, stage }: Work, cached: boolean, reason?: string): void {
    const { items, batches, verdicts } = this.desk.ledger;
    const isDone = items.get(id)?.status === 'reviewed' || batches.get(id)?.every((entry) => verdicts.has(entry));
    const status = isDone ? 'reviewed' : reason ? 'failed' : 'left';
    const done = [...items.values()].filter((item) => item.status === 'reviewed').length;
    this.options.log('item', { id, stage, status, reason, cached, done, total: items.size });
  }

  /** Nothing if a brake ended the work, and no fault of its own. */
  private failureOf(error: unknown): string | undefined {
    const unanswered = error instanceof Unanswered ? error : undefined;
    this.noticeSignal();
    this.stop ??= unanswered?.budget;
    if (unanswered?.budget || unanswered?.reason === 'interrupted') return undefined;
    const { inARow } = this;
    inARow.errors = unanswered?.reason === 'model_error' ? inARow.errors + 1 : 0;
    inARow.failures++;
    if (inARow.errors >= MAX_ERRORS_IN_A_ROW || inARow.failures >= MAX_FAILURES_IN_A_ROW) this.stop ??= 'model_failed';
    const detail = this.options.model.mask(messageOf(error));
    return truncate(`${unanswered?.reason ?? 'error'}: ${detail}`, MAX_REASON_CHARACTERS);
  }

  private noticeSignal(): void {
    if (this.signal.aborted) this.stop ??= this.options.signal?.aborted ? 'interrupted' : 'budget_time';
  }
}

function nameFor({ stage }: Work): string {
  return stage === 'verification' ? MODEL_VERIFIER : MODEL_ANALYST;
}
