// The one mechanism of a review: it hands out items, and takes answers through code's checks. `--model` and
// `probative review` are two drivers of it, and differ only in who writes the answers.
import type { Snapshot } from '../../code/files/snapshot.js';
import type { CallGraph } from '../../code/results.js';
import { ProbativeError } from '../../core/errors.js';
import { truncate } from '../../core/escape.js';
import type { Store } from '../../store/store.js';
import { MAX_REASON_CHARACTERS } from '../limits.js';
import type { Outcome } from '../orchestrator.js';
import type { LineRange, ReviewedClaim, ReviewedItem, ReviewStop } from '../report/review.js';
import { admit, describe, MODEL_ANALYST, withAdditions } from './admit.js';
import { type Answer, PARTS, problemsOf, readAnswer } from './answers.js';
import { type Batch, batchesOf } from './batches.js';
import { type Brief, batchBrief, itemBrief } from './briefs.js';
import { checkAnswer } from './checks/answer.js';
import { lowConfidenceNotes } from './checks/claims.js';
import type { Mask } from './checks/secrets.js';
import { changedSince, type Engine, engineOf, fromStored, type StoredEngine, toStored } from './engine-state.js';
import { type Answered, Ledger, type Verdict } from './ledger.js';
import { buildQueue } from './queue/queue.js';
import { Standing } from './standing.js';
import { applyRules, type Classroom, teach } from './teaching.js';

export interface Office extends Classroom {
  store: Store;
  runId: string;
  /** Its reviewers map a blind spot while they review it, so it needs no item of Recon. */
  mapsInAnalysis?: boolean;
}

/** What can be handed out. */
export type Work = ReviewedItem | Batch;

/** `path` is where it stood in the answer, such as `findings[2]`. */
type Acknowledged = { path: string } & (ReviewedClaim | { kind: 'verdict'; title: string; reason?: string });

export interface Receipt {
  /** Kept or merged. */
  accepted: Acknowledged[];
  rejected: (Acknowledged & { reason: string })[];
  /** False if the item is still open: a part of the answer was not well formed, or it held only refused verdicts. */
  closed: boolean;
  warnings: string[];
  /** What the reviewer could do better about a claim that was taken. */
  notes: string[];
}

export class Desk {
  private derived?: { seq: number; engine: Engine; standing: Standing } & Pick<Outcome, 'map' | 'verdicts'>;
  /** Rules are applied one answer at a time, each on top of the last. */
  private lesson: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly office: Office,
    readonly ledger: Ledger,
    public engine: Engine,
  ) {}

  /** Begins a review, or carries it on. If the files are no longer those that were reviewed, it begins again. */
  static open(office: Office, before: Outcome, snapshot: Snapshot, graph: CallGraph): Desk {
    const ledger = new Ledger(office.store, office.runId);
    const stored = ledger.engineBlob ? ledger.get<StoredEngine>(ledger.engineBlob) : undefined;
    const anew = !stored || changedSince(stored, snapshot).length > 0;
    const desk = new Desk(office, ledger, engineOf(before, snapshot, graph, anew ? 0 : ledger.ofType('rule').length));
    desk.keepEngine(desk.engine, anew);
    return desk;
  }

  /** Joins a review with the engine's results as they were kept. */
  static join(office: Office, ledger: Ledger): Desk {
    const stored = ledger.get<StoredEngine>(ledger.engineBlob as string);
    return new Desk(office, ledger, fromStored(stored, office.root, office.cache));
  }

  /** Looks at a review beside a fresh audit, and changes nothing. */
  static inspect(office: Office, ledger: Ledger, before: Outcome, snapshot: Snapshot, graph: CallGraph): Desk {
    const stored = ledger.get<StoredEngine>(ledger.engineBlob as string);
    const engine = engineOf(before, snapshot, graph, 0);
    // A new file counts if it would have been queued. A reviewer's notes, or an earlier report, would not.
    const known = new Set(stored.hashes.map(([path]) => path));
    const hasNew = snapshot.files.some(({ path }) => !known.has(path));
    const subjects = hasNew
      ? buildQueue(before.map, before.verdicts, engine.near).flatMap((item) => item.subjects)
      : [];
    const added = subjects.map(({ file }) => file).filter((file) => !known.has(file) && snapshot.has(file));
    const changed = new Set([...changedSince(stored, snapshot), ...added]);
    return new Desk(office, ledger, { ...engine, changed, isLater: true });
  }

  /** The map and the fate of each entry, as they stand. */
  get now(): NonNullable<Desk['derived']> {
    const { ledger, engine } = this;
    if (this.derived?.seq === ledger.seq && this.derived.engine === engine) return this.derived;
    const standing = new Standing(ledger, engine);
    this.derived = { seq: ledger.seq, engine, standing, ...withAdditions(engine.outcome, standing) };
    return this.derived;
  }

  /** Items that nobody has answered, held or not. Those that failed go last, or they would stop each resume at one place. */
  openItems(): ReviewedItem[] {
    const items = [...this.ledger.items.values()];
    return [...items.filter(({ status }) => status === 'queued'), ...items.filter(({ status }) => status === 'failed')];
  }

  isFreeFor(reviewer: string, item: string): boolean {
    return (this.ledger.holderOf(item)?.reviewer ?? reviewer) === reviewer;
  }

  /** The claims that this reviewer may verify, in batches: not its own, and none that another holds. */
  batchesFor(reviewer: string, isWanted: (entry: string) => boolean = () => true): Generator<Batch> {
    const { ledger, now } = this;
    const held = new Set([...ledger.batches].flatMap(([id, entries]) => (this.isFreeFor(reviewer, id) ? [] : entries)));
    const open = now.standing
      .unverified()
      .filter(({ id, reviewer: author }) => author !== reviewer && !held.has(id) && isWanted(id))
      .filter(({ id }) => !ledger.passedOver.get(id)?.includes(reviewer));
    return batchesOf(open, this.engine.outcome.findings, now.map, this.engine.near);
  }

  /** Call it within `ledger.update`, together with the choice of the work. Gives the time at which the work comes back. */
  take(work: Work, reviewer: string, seconds: number): number {
    const until = Date.now() + seconds * 1000;
    const entries = work.stage === 'verification' ? work.entries.map(({ id }) => id) : undefined;
    this.ledger.record({ change: 'taken', item: work.id, reviewer, until, entries });
    return until;
  }

  release(item: string, failure?: string): void {
    this.requireItem(item);
    this.ledger.record({ change: 'released', item, failure });
  }

  briefOf(work: Work): Brief {
    const { map, standing } = this.now;
    const { findings } = this.engine.outcome;
    return work.stage === 'verification'
      ? batchBrief(work, findings, map)
      : itemBrief(work, [...this.ledger.items.values()], map, findings, standing);
  }

  /** `read` is for a reviewer whose every line we served: it may cite no other. */
  async submit(
    item: string,
    reviewer: string,
    given: unknown,
    how: { read?: readonly LineRange[]; cached?: boolean } = {},
  ): Promise<Receipt> {
    this.requireItem(item);
    const answer = readAnswer(given);
    if (answer.rules === undefined) return this.accept(item, reviewer, answer, how);
    const accepted = this.lesson.then(() => this.accept(item, reviewer, answer, how));
    this.lesson = accepted.catch(() => {});
    return accepted;
  }

  /** The audit's outcome with the review. `stop` is the reason for whatever is left. */
  conclude(stop: ReviewStop, model?: string): Outcome {
    const { ledger } = this;
    ledger.refresh();
    const { standing } = this.now;
    const { claims, ...outcome } = admit(this.engine, ledger, standing);
    const items = [...ledger.items.values()].map((item): ReviewedItem => {
      if (item.status === 'queued') return { ...item, status: 'left', reason: stop };
      const edited = item.status === 'reviewed' && item.slice.find(({ file }) => this.engine.changed.has(file));
      return edited ? { ...item, status: 'left', reason: `${edited.file} has changed since the review began` } : item;
    });
    const isComplete =
      this.openItems().length === 0 && !standing.unverified().some(({ reviewer }) => reviewer === MODEL_ANALYST);
    return { ...outcome, review: { model, items, claims }, ...(!isComplete && { reviewStop: stop }) };
  }

  private async accept(
    item: string,
    reviewer: string,
    answer: Answer,
    how: { read?: readonly LineRange[]; cached?: boolean },
  ): Promise<Receipt> {
    const { ledger, engine, office } = this;
    const { map, verdicts: sinks } = this.now;
    const grounds = { near: engine.near, changed: engine.changed, entries: map.entry_points, sinks, read: how.read };
    const files =
      ledger.items.get(item)?.slice.map(({ file }) => file) ??
      ledger.batches.get(item)?.flatMap((id) => ledger.entries.get(id)?.file ?? []);
    const { parts: claims, mask } = await checkAnswer(answer, grounds, engine.outcome.findings, files ?? []);
    const taught =
      answer.rules === undefined ? undefined : await teach(answer.rules, engine, this.rules(), office, mask);
    const judged = this.checkVerdicts(item, reviewer, answer, mask);
    const parts = [...claims, ...(taught?.parts ?? [])];
    const isWellFormed = ![judged, ...parts].some(({ isMalformed }) => isMalformed);
    const closes = isWellFormed && (judged.verdicts.length + parts.length > 0 || judged.rejected.length === 0);

    const { entries, warning } = ledger.update(() => {
      const blob = ledger.put({
        checked: parts.map(({ checked }) => checked),
        verdicts: judged.verdicts,
      } satisfies Answered);
      const earlier = ledger.entries.size;
      ledger.record({ change: 'answered', item, reviewer, blob, closes, cached: how.cached });
      // The store's lock also keeps two processes from writing the file at once.
      return { entries: [...ledger.entries.values()].slice(earlier), warning: taught?.write(reviewer) };
    });
    if (taught?.engine) await this.learn(taught.engine);
    else if (entries.some(({ type }) => type === 'entry_point' || type === 'sink'))
      ledger.update(() => this.queueNew());

    const { standing } = this.now;
    const fates = entries.map((entry, at) => ({
      path: parts[at]?.path ?? '',
      ...describe(entry, standing.fateOf(entry)),
    }));
    const notes = entries.flatMap((entry, at) =>
      entry.type === 'finding' && fates[at]?.status !== 'rejected'
        ? lowConfidenceNotes(fates[at]?.path ?? '', entry.claim)
        : [],
    );
    return {
      accepted: [...fates.filter(({ status }) => status !== 'rejected'), ...judged.accepted],
      rejected: [
        ...fates.flatMap((fate) => (fate.status === 'rejected' ? { ...fate, reason: fate.reason ?? '' } : [])),
        ...judged.rejected,
      ],
      closed: closes || ledger.items.get(item)?.status === 'reviewed',
      warnings: warning ? [warning] : [],
      notes,
    };
  }

  private checkVerdicts(
    item: string,
    reviewer: string,
    answer: Answer,
    mask: Mask,
  ): { verdicts: Verdict[]; isMalformed?: boolean } & Pick<Receipt, 'accepted' | 'rejected'> {
    const { batches, entries, verdicts: given } = this.ledger;
    const result: ReturnType<Desk['checkVerdicts']> = { verdicts: [], accepted: [], rejected: [] };
    for (const [index, raw] of answer.verdicts.entries()) {
      const { data, error } = PARTS.verdicts.safeParse(raw);
      const entry = data && entries.get(batches.get(item)?.[data.claim - 1] ?? '');
      const head = { path: `verdicts[${index}]`, kind: 'verdict' as const, title: entry?.title ?? 'A verdict' };
      const refuse = (reason: string): unknown => result.rejected.push({ ...head, reason });
      result.isMalformed ||= error !== undefined;
      if (error) refuse(`it is not well formed (${problemsOf(error)})`);
      else if (!entry) refuse(`${item} has no claim ${data.claim} to verify`);
      else if (entry.reviewer === reviewer) refuse(`${reviewer} made this claim, and cannot verify it`);
      else if (given.has(entry.id) && this.ledger.leases.get(item)?.reviewer !== reviewer)
        refuse('it has a verdict already');
      else {
        const reason = truncate(mask(data.reason), MAX_REASON_CHARACTERS);
        result.verdicts.push({
          entry: entry.id,
          upheld: data.verdict === 'upheld',
          reason,
          severity: data.severity ?? undefined,
        });
        result.accepted.push(head);
      }
    }
    return result;
  }

  /** Another process may have taught rules meanwhile, and what is kept must follow from all of them. */
  private async learn(first: Engine): Promise<void> {
    let engine = first;
    while (!this.ledger.update(() => engine.rulesApplied >= this.rules().length && this.keepEngine(engine))) {
      engine = await applyRules(engine, this.rules(), this.office);
    }
  }

  private rules() {
    return this.ledger.ofType('rule').map(({ rule }) => rule);
  }

  private keepEngine(engine: Engine, anew = false): true {
    this.engine = engine;
    const stored = toStored(engine);
    this.ledger.update(() => {
      this.ledger.record({ change: 'engine', blob: this.ledger.put(stored), anew });
      this.queueNew();
    });
    return true;
  }

  private queueNew(): void {
    const { ledger, now } = this;
    const open = buildQueue(now.map, now.verdicts, this.engine.near, [...ledger.items.values()]);
    const items = open.filter(({ stage }) => stage !== 'recon' || !this.office.mapsInAnalysis);
    if (items.length > 0) ledger.record({ change: 'queued', blob: ledger.put(items) });
  }

  private requireItem(item: string): void {
    this.ledger.refresh();
    if (this.ledger.items.has(item) || this.ledger.batches.has(item)) return;
    const { runId } = this.office;
    throw new ProbativeError(
      'item_not_found',
      `${runId} has no item ${truncate(item, 80)}.`,
      `Take one with \`probative review next ${runId}\`.`,
    );
  }
}
