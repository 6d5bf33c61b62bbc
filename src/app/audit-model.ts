// An audit with a model. Only `--model`, `--dry-run` and `--resume` load this file.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isLive, lastStartOf, runsInHand, type Start, stillRunning, thisProcess } from '../agent/control.js';
import { connectModel, type ModelOptions, priceModel } from '../agent/model/connect.js';
import { inheritedBaseUrl } from '../agent/model/endpoint.js';
import { addSpend, NO_SPEND, NO_USAGE, type Spend } from '../agent/model/usage.js';
import { type AuditOptions, type Plan, planAudit, runAudit } from '../audit/audit.js';
import type { Log } from '../audit/log.js';
import { Dispatcher } from '../audit/model/dispatcher.js';
import { dryRun } from '../audit/model/dry-run.js';
import { DEFAULT_CONCURRENCY, MAX_CONCURRENCY } from '../audit/model/limits.js';
import { Meter, type ReviewBudget } from '../audit/model/meter.js';
import { Neighbours } from '../audit/model/queue/neighbours.js';
import { Source } from '../audit/model/queue/source.js';
import type { Assignment } from '../audit/orchestrator.js';
import type { AuditReport } from '../audit/report/report.js';
import { EXIT, ProbativeError } from '../core/errors.js';
import type { Store } from '../store/store.js';
import { type AuditRequest, type AuditResult, nameOf, recordAudit, withStoredDecisions } from './audit.js';
import type { AuditMeta } from './audit-reports.js';

export interface ModelAuditRequest extends Omit<AuditRequest, 'path'>, Partial<ModelOptions> {
  /** By default the working folder, or what the resumed run audited. */
  path?: string;
  /** The id of an audit to carry on. What this request leaves out is taken from that run. */
  resume?: string;
  /** For this call alone. A resume does not inherit it. */
  budget?: ReviewBudget;
  /** Items in work at once. */
  concurrency?: number;
  signal?: AbortSignal;
}

/** The `start` event: what a resume needs. */
interface AuditStart extends Start {
  options: Partial<AuditRequest & ModelOptions> & { path: string };
  /** With the patterns from settings, so that a resume sends nothing that they left out, even once they are gone. */
  scope: Plan['policy']['scope'];
}

const FORMAT = 1;
const KEPT_AS_GIVEN = [
  ...['include', 'exclude', 'threatModel', 'failOn', 'minConfidence', 'diff', 'suppressions', 'gitleaks', 'cache'],
  ...['model', 'baseUrl', 'toolProtocol', 'outputTokens'],
] as const;
const KEPT_AS_PATHS = ['path', 'rules', 'baseline', 'triage', 'sarif', 'semgrep'] as const;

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
  const earlier = store.runs.events<{ total: Spend }>(runId, { type: 'spend' }).at(-1)?.data.total;
  let total = earlier ?? { ...NO_SPEND, cost: model.costOf(NO_USAGE) === null ? null : 0 };
  const reviewer =
    (log: Log): Assignment['reviewer'] =>
    (before, snapshot, codebase) => {
      const onSpend = (spend: Spend): void => {
        total = addSpend(total, spend);
        log('spend', { total });
      };
      const cache = request.cache === false ? undefined : store.cache;
      const session = { store, runId, log, model, baseUrl: request.baseUrl, meter: new Meter(model, budget), cache };
      const options = { ...session, onSpend, concurrency, seconds: budget.seconds, signal };
      return new Dispatcher(options, before, new Neighbours(new Source(snapshot), codebase.callGraph()));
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

async function prepare(
  store: Store,
  given: ModelAuditRequest,
): Promise<{ request: ModelAuditRequest & AuditOptions; plan: Plan }> {
  const start = given.resume === undefined ? undefined : earlierStartOf(store, given.resume);
  const stated = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const inherited = { ...start?.options, baseUrl: start && inheritedBaseUrl(start.options, given.model) };
  if (inherited.settingsFolder && !existsSync(inherited.settingsFolder)) delete inherited.settingsFolder;
  const request = { path: '.', ...inherited, ...stated };
  const plan = await planAudit(withStoredDecisions(store, request));
  if (!start) return { request, plan };
  if (store.runs.require<AuditMeta>(given.resume ?? '').meta.root !== plan.root) {
    const message = `${given.resume} audited ${start.options.path}, not ${request.path}.`;
    throw new ProbativeError('bad_usage', message, 'Leave the path out, or start a new audit.');
  }
  const scope = given.include || given.exclude ? plan.policy.scope : start.scope;
  return { request, plan: { ...plan, policy: { ...plan.policy, scope } } };
}

function earlierStartOf(store: Store, runId: string): AuditStart {
  store.runs.require(runId, 'audit');
  const start = lastStartOf<AuditStart>(store, runId, FORMAT);
  if (!start) {
    throw new ProbativeError('bad_usage', `${runId} used no model, so it has nothing to resume.`, 'Start a new audit.');
  }
  return start;
}

/** The check and the claim are one transaction, so two processes cannot both take a run. */
function takeRun(store: Store, plan: Plan, request: ModelAuditRequest & AuditOptions, model: string): string {
  const absolute = (path: string): string => (existsSync(path) ? resolve(path) : path);
  const paths = KEPT_AS_PATHS.map((key) => {
    const value = request[key];
    return [key, typeof value === 'string' ? absolute(value) : value?.map(absolute)];
  });
  const options = {
    ...Object.fromEntries([...KEPT_AS_GIVEN.map((key) => [key, request[key]]), ...paths]),
    // So that a resume in another folder keeps the rules and the gate.
    settingsFolder: resolve(request.settingsFolder ?? '.'),
  };
  const start: AuditStart = {
    format: FORMAT,
    options,
    scope: plan.policy.scope,
    process: thisProcess(),
  };
  const meta: AuditMeta = { root: plan.root, goal: 'audit', model };
  const runId = store.transaction(() => {
    const id = request.resume ?? store.runs.create('audit', nameOf(plan), meta);
    if (isLive(store, id)) throw stillRunning(id);
    store.runs.reopen(id);
    store.runs.append(id, 'start', start);
    return id;
  });
  runsInHand.add(runId);
  return runId;
}

function usageOf(spend: Spend): AuditReport['run']['usage'] {
  return {
    model_calls: spend.requests,
    input_tokens: spend.input,
    output_tokens: spend.output,
    cache_read_tokens: spend.cacheRead,
    cache_write_tokens: spend.cacheWrite,
    reasoning_tokens: spend.reasoning,
    unreported_calls: spend.unreported,
    ...(spend.cost !== null && { cost: spend.cost }),
  };
}
