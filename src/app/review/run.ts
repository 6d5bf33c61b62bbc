// The run of a review, whoever drives it: what it was started with, and how it is taken up again.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isLive, lastStartOf, runsInHand, type Start, stillRunning, thisProcess } from '../../agent/control.js';
import type { ModelOptions } from '../../agent/model/connect.js';
import { inheritedBaseUrl } from '../../agent/model/endpoint.js';
import { type AuditOptions, type Plan, planAudit } from '../../audit/audit.js';
import type { Office } from '../../audit/model/desk.js';
import { Ledger } from '../../audit/model/ledger.js';
import type { ReviewBudget } from '../../audit/model/meter.js';
import type { AuditReport } from '../../audit/report/report.js';
import { ProbativeError } from '../../core/errors.js';
import { NO_SPEND, type Spend } from '../../core/usage.js';
import type { Store } from '../../store/store.js';
import { type AuditRequest, nameOf, withStoredDecisions } from '../audit.js';
import type { AuditMeta } from '../audit-reports.js';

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

/** Of the `start` event and of the run's ledger. test/fixtures/reviews holds a run of each version. */
const FORMAT = 1;
const KEPT_AS_GIVEN = [
  ...['include', 'exclude', 'threatModel', 'failOn', 'minConfidence', 'diff', 'suppressions', 'gitleaks', 'cache'],
  ...['model', 'baseUrl', 'toolProtocol', 'outputTokens'],
] as const;
const KEPT_AS_PATHS = ['path', 'rules', 'baseline', 'triage', 'sarif', 'semgrep'] as const;

export async function prepare(
  store: Store,
  given: ModelAuditRequest,
): Promise<{ request: ModelAuditRequest & AuditOptions; plan: Plan }> {
  const start = given.resume === undefined ? undefined : earlierStartOf(store, given.resume);
  const stated = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const inherited = { ...start?.options, baseUrl: start && inheritedBaseUrl(start.options, given.model) };
  if (inherited.settingsFolder && !existsSync(inherited.settingsFolder)) delete inherited.settingsFolder;
  const taught = start && new Ledger(store, given.resume ?? '').ofType('rule').map(({ rule }) => rule);
  const request = { path: '.', ...inherited, ...stated, taught };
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
    throw new ProbativeError(
      'bad_usage',
      `${runId} is an audit with no review, so it has nothing to resume.`,
      'Start one with `probative review start` or `--model`.',
    );
  }
  return start;
}

/** The check and the claim are one transaction, so two processes cannot both take a run. */
export function takeRun(store: Store, plan: Plan, request: ModelAuditRequest & AuditOptions, model?: string): string {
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
    if (request.resume) noteKill(store, id);
    store.runs.reopen(id);
    store.runs.append(id, 'start', start);
    return id;
  });
  runsInHand.add(runId);
  return runId;
}

/** A request is counted when it ends, so a process that never got to its report may have paid for more than the total. */
export function noteKill(store: Store, runId: string): void {
  const seqOf = (type: string): number => store.runs.lastEvent(runId, type)?.seq ?? 0;
  if (seqOf('report') >= seqOf('start')) return;
  const spend = spendOf(store, runId) ?? (store.runs.require(runId).meta.model ? NO_SPEND : undefined);
  if (spend) store.runs.append(runId, 'spend', { total: { ...spend, unrecorded: true } });
}

export function usageOf(spend: Spend): AuditReport['run']['usage'] {
  return {
    model_calls: spend.requests,
    input_tokens: spend.input,
    output_tokens: spend.output,
    cache_read_tokens: spend.cacheRead,
    cache_write_tokens: spend.cacheWrite,
    reasoning_tokens: spend.reasoning,
    unreported_calls: spend.unreported,
    ...(spend.partial && { partial_calls: spend.partial }),
    ...(spend.unrecorded && { unrecorded: 1 }),
    ...(spend.cost !== null && { cost: spend.cost }),
  };
}

export function officeOf(
  store: Store,
  runId: string,
  { root, policy }: Plan,
  request: Pick<AuditRequest, 'cache'>,
): Office {
  return { store, runId, root, policy, cache: request.cache === false ? undefined : store.cache };
}

/** All that `--model` has spent on the run. */
export function spendOf(store: Store, runId: string): Spend | undefined {
  return store.runs.lastEvent<{ total: Spend }>(runId, 'spend')?.data.total;
}
