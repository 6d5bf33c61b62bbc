// The driver for an outside agent: `probative review` and `probative mcp` both call these.
import { isLive, runsInHand } from '../../agent/control.js';
import { type Plan, runAudit } from '../../audit/audit.js';
import { MODEL_ANALYST, MODEL_VERIFIER } from '../../audit/model/admit.js';
import { type Brief, knownRows } from '../../audit/model/briefs.js';
import { Desk, type Office, type Receipt, type Work } from '../../audit/model/desk.js';
import { instructionsFor, type Stage } from '../../audit/model/instructions.js';
import { Ledger } from '../../audit/model/ledger.js';
import { DEFAULT_LEASE_SECONDS } from '../../audit/model/limits.js';
import type { Outcome, Reviewer } from '../../audit/orchestrator.js';
import { exitCodeOf } from '../../audit/policy/gate.js';
import { ProbativeError } from '../../core/errors.js';
import { truncate } from '../../core/escape.js';
import { counted } from '../../core/numbers.js';
import type { Store } from '../../store/store.js';
import { type AuditRequest, type AuditResult, keepReport, nameOf, recordAudit } from '../audit.js';
import type { AuditMeta } from '../audit-reports.js';
import { type ModelAuditRequest, noteKill, officeOf, prepare, spendOf, takeRun, usageOf } from './run.js';

export interface Started {
  run: { id: string };
  /** How many wait for a reviewer. */
  items: number;
  /** The engine's. */
  findings: number;
  warnings: string[];
}

export interface TakeOptions {
  /** The name of the context that does the work. */
  reviewer?: string;
  /** Asks for claims to verify, and not for code to review. */
  verify?: boolean;
  leaseSeconds?: number;
}

export interface Progress {
  /** Items that nobody has answered, and those of them that somebody holds. */
  open: number;
  held: number;
  /** Findings and disputes that no separate context has judged. */
  unverified: number;
}

export interface Handed extends Progress {
  item:
    | (Omit<Brief, 'title' | 'claimed' | 'confirmed'> & {
        id: string;
        stage: Stage;
        expires_at: string;
        instructions: string;
        code: string;
      })
    | null;
  /** With no item: why, and what to do. */
  message?: string;
}

const UNNAMED = 'agent';

/** Audits with the engine, and opens its queue. */
export async function startReview(store: Store, given: AuditRequest): Promise<Started> {
  const { request, plan } = await prepare(store, given);
  const id = takeRun(store, plan, request);
  const office = { ...officeOf(store, id, plan, request), mapsInAnalysis: true };
  const { report } = await recordAudit(store, plan, request, id, () => ({
    reviewer: (before, snapshot, codebase) =>
      watching(() => Desk.open(office, before, snapshot, codebase.callGraph()).conclude('review_open')),
  })).finally(() => runsInHand.delete(id));
  const items = report.review?.items.filter(({ status }) => status === 'left').length ?? 0;
  return { run: { id }, items, findings: report.findings.length, warnings: report.warnings };
}

export async function nextItem(store: Store, runId: string, options: TakeOptions = {}): Promise<Handed> {
  const { verify = false, leaseSeconds = DEFAULT_LEASE_SECONDS } = options;
  const named = checkedName(options.reviewer);
  if (verify && named === undefined) {
    const fix = 'Start a context that made none of the claims, and have it give a reviewer name of its own.';
    throw new ProbativeError('bad_usage', 'A verifier needs a name.', fix);
  }
  const desk = await deskOf(store, runId);
  const { ledger, engine } = desk;
  const reviewer = named ?? UNNAMED;
  const choose = (): Work | undefined => {
    if (verify) return desk.batchesFor(reviewer).next().value ?? undefined;
    // One that lost its answer gets its own item again. Those with no name cannot be told apart.
    const open = desk.openItems();
    return (
      open.find(({ id }) => named && ledger.holderOf(id)?.reviewer === named) ??
      open.find(({ id }) => !ledger.holderOf(id))
    );
  };
  // The first choice reads the files, so that the second holds the store's lock only briefly.
  choose();
  const taken = ledger.update(() => {
    const work = choose();
    return work && { work, until: desk.take(work, reviewer, leaseSeconds) };
  });
  const progress = progressOf(desk);
  if (!taken) return { item: null, ...progress, message: nothingLeft(desk, progress, verify) };

  const { id, stage } = taken.work;
  const whole = desk.briefOf(taken.work);
  const { title: _title, claimed: _claimed, confirmed: _confirmed, ...brief } = whole;
  const changed = [...new Set(brief.slice.map(({ file }) => file))].filter((file) => engine.changed.has(file));
  const item = {
    id,
    stage,
    expires_at: new Date(taken.until).toISOString(),
    instructions: instructionsFor(
      stage,
      desk.now.map,
      brief.subjects.some(({ kind }) => kind === 'blind_spot'),
    ),
    ...brief,
    facts: [
      ...brief.facts,
      ...changed.map((file) => `${file} has changed since the review began, and cannot be cited.`),
    ],
    known: knownRows(whole),
    code: engine.near.source.render(brief.slice),
  };
  return { item, ...progress };
}

export async function submitAnswer(
  store: Store,
  runId: string,
  item: string,
  answer: unknown,
  reviewer?: string,
): Promise<Receipt & Progress> {
  const named = checkedName(reviewer);
  const desk = await deskOf(store, runId);
  const taker = desk.ledger.leases.get(item)?.reviewer;
  const isOutside = taker !== MODEL_ANALYST && taker !== MODEL_VERIFIER;
  const receipt = await desk.submit(item, named ?? (isOutside ? taker : undefined) ?? UNNAMED, answer);
  return { ...receipt, ...progressOf(desk) };
}

/** Gives an item back before its time is up. */
export async function releaseItem(store: Store, runId: string, item: string): Promise<Progress> {
  const desk = await deskOf(store, runId);
  desk.release(item);
  return progressOf(desk);
}

/** Audits the folder as it is now, adds what reviewers have said so far, and keeps that as the run's report. */
export async function reportReview(
  store: Store,
  runId: string,
  given: Omit<ModelAuditRequest, 'resume'> = {},
): Promise<AuditResult> {
  const { office, ledger, plan } = await reopen(store, runId, given);
  const { model } = store.runs.require<AuditMeta>(runId).meta;
  if (!isLive(store, runId)) noteKill(store, runId);
  const spend = spendOf(store, runId);
  const audit = await runAudit(plan, {
    runId,
    log: (type, data) => given.onEvent?.(type, data),
    cache: office.cache,
    reviewer: (before, snapshot, codebase) =>
      watching(() =>
        Desk.inspect(office, ledger, before, snapshot, codebase.callGraph()).conclude('review_open', model),
      ),
    usage: spend && (() => usageOf(spend)),
  });
  // A model that is still at work writes the run's report itself.
  if (!isLive(store, runId)) {
    await keepReport(store, plan.root, audit, (type, data) =>
      store.runs.append(runId, type, { ...data, ledger: ledger.seq }),
    );
    store.runs.finish(runId, audit.report.run.stop_reason);
  }
  return { ...audit, name: nameOf(plan), policy: plan.policy, exitCode: exitCodeOf(audit.report, plan.policy.failOn) };
}

/** A reviewer that sends nothing out: the work is done in other processes. */
function watching(conclude: () => Outcome): Reviewer {
  return { dispatch: () => false, review: async () => {}, conclude };
}

async function reopen(
  store: Store,
  runId: string,
  given: ModelAuditRequest = {},
): Promise<{ office: Office; ledger: Ledger; plan: Plan }> {
  store.runs.require(runId, 'audit');
  const ledger = new Ledger(store, runId);
  if (!ledger.engineBlob) {
    throw new ProbativeError('no_review', `${runId} has no queue.`, 'Start one with `probative review start PATH`.');
  }
  const { request, plan } = await prepare(store, { ...given, resume: runId });
  return { office: { ...officeOf(store, runId, plan, request), mapsInAnalysis: true }, ledger, plan };
}

async function deskOf(store: Store, runId: string): Promise<Desk> {
  const { office, ledger } = await reopen(store, runId);
  return Desk.join(office, ledger);
}

function checkedName(name: string | undefined): string | undefined {
  if (name === undefined || /^[\w.-]{1,64}$/.test(name)) return name;
  const fix = 'Use up to 64 letters, digits, dots, hyphens and underscores.';
  throw new ProbativeError('bad_usage', `"${truncate(name, 80)}" cannot be a reviewer's name.`, fix);
}

function progressOf(desk: Desk): Progress {
  const open = desk.openItems();
  const held = open.filter(({ id }) => desk.ledger.holderOf(id)).length;
  return { open: open.length, held, unverified: desk.now.standing.unverified().length };
}

function nothingLeft(desk: Desk, { held, unverified }: Progress, verify: boolean): string {
  if (verify) {
    return unverified === 0
      ? 'No claim waits for a verifier.'
      : 'The claims that are left are your own, or were passed over by you, or are held by another verifier.';
  }
  if (held > 0) {
    const leases = desk.openItems().flatMap(({ id }) => desk.ledger.holderOf(id)?.until ?? []);
    const seconds = Math.ceil((Math.min(...leases) - Date.now()) / 1000);
    return `Others hold ${counted(held, 'item')}. One that is not answered comes back in ${counted(seconds, 'second')}, or when it is released.`;
  }
  return unverified > 0
    ? `Every item is answered. A separate context can now verify ${counted(unverified, 'claim')}.`
    : 'Every item is answered.';
}
