// An audit with a model. Only `--model`, `--dry-run` and `--resume` load this file.
import { runsInHand } from '../agent/control.js';
import { connectModel, priceModel } from '../agent/model/connect.js';
import { runAudit } from '../audit/audit.js';
import type { Log } from '../audit/log.js';
import { Desk } from '../audit/model/desk.js';
import { Dispatcher } from '../audit/model/dispatcher.js';
import { dryRun } from '../audit/model/dry-run.js';
import { DEFAULT_CONCURRENCY, MAX_CONCURRENCY } from '../audit/model/limits.js';
import { Meter } from '../audit/model/meter.js';
import { Neighbours } from '../audit/model/queue/neighbours.js';
import { Source } from '../audit/model/queue/source.js';
import type { Assignment } from '../audit/orchestrator.js';
import { EXIT, ProbativeError } from '../core/errors.js';
import { addSpend, NO_SPEND, NO_USAGE, type Spend } from '../core/usage.js';
import type { Store } from '../store/store.js';
import { type AuditResult, nameOf, recordAudit } from './audit.js';
import { type ModelAuditRequest, officeOf, prepare, spendOf, takeRun, usageOf } from './review/run.js';

export type { ModelAuditRequest };

/** Audits with the engine, then has a model work through what the engine left. A failing model is a stop reason. */
export async function auditWithModel(store: Store, given: ModelAuditRequest): Promise<AuditResult> {
  const { request, plan } = await prepare(store, given);
  const { budget = {}, concurrency = DEFAULT_CONCURRENCY, signal } = request;
  if (request.model === undefined) {
    throw new ProbativeError('bad_usage', 'This audit has no model.', 'Name one with --model PROVIDER/NAME.');
  }
  if (!Number.isInteger(concurrency) || concurrency < 1 || concurrency > MAX_CONCURRENCY) {
    const fix = `Use a whole number from 1 to ${MAX_CONCURRENCY}.`;
    throw new ProbativeError('bad_usage', `A concurrency of ${concurrency} is out of range.`, fix);
  }
  const connected = await connectModel({ ...request, model: request.model });
  const model = budget.cost === undefined ? connected : connected.underCostLimit();

  const runId = takeRun(store, plan, request, model.id);
  let total = spendOf(store, runId) ?? { ...NO_SPEND, cost: model.costOf(NO_USAGE) === null ? null : 0 };
  const reviewer =
    (log: Log): Assignment['reviewer'] =>
    (before, snapshot, codebase) => {
      const onSpend = (spend: Spend): void => {
        total = addSpend(total, spend);
        log('spend', { total });
      };
      const office = officeOf(store, runId, plan, request);
      const session = { ...office, log, model, baseUrl: request.baseUrl, meter: new Meter(model, budget), onSpend };
      const isLimited = Object.values(budget).some((limit) => limit !== undefined);
      const options = { ...session, concurrency, isLimited, seconds: budget.seconds, signal };
      return new Dispatcher(options, Desk.open(office, before, snapshot, codebase.callGraph()));
    };
  try {
    return await recordAudit(store, plan, request, runId, (log) => ({
      reviewer: reviewer(log),
      usage: () => usageOf(total),
    }));
  } finally {
    runsInHand.delete(runId);
  }
}

/** The engine's report with the queue and an estimate under `review`. It needs no key, sends nothing and makes no run. */
export async function previewReview(store: Store, given: ModelAuditRequest): Promise<AuditResult> {
  const { request, plan } = await prepare(store, given);
  const pricing = request.model === undefined ? undefined : await priceModel({ ...request, model: request.model });
  const audit = await runAudit(plan, {
    runId: '',
    log: (type, data) => request.onEvent?.(type, data),
    cache: request.cache === false ? undefined : store.cache,
    reviewer: (before, snapshot, codebase) =>
      dryRun(before, new Neighbours(new Source(snapshot), codebase.callGraph()), pricing),
  });
  return { ...audit, name: nameOf(plan), policy: plan.policy, exitCode: EXIT.done };
}
