import { existsSync } from 'node:fs';
import { basename, isAbsolute, join, resolve } from 'node:path';
import { type Audit, type AuditOptions, type Plan, planAudit, runAudit, type Services } from '../audit/audit.js';
import { type Explanation, explain } from '../audit/explain.js';
import type { AuditEventType, Log } from '../audit/log.js';
import { exitCodeOf } from '../audit/policy/gate.js';
import { checkExpectations, type Expectation } from '../audit/rule-tests.js';
import { pathInside } from '../code/files/reading.js';
import { resolveTarget } from '../code/files/tree.js';
import { type ExitCode, messageOf, ProbativeError } from '../core/errors.js';
import { isInside } from '../core/files.js';
import { thisProcess } from '../core/process.js';
import { redactText } from '../core/redact.js';
import type { Store } from '../store/store.js';
import { type AuditMeta, saveReport } from './audit-reports.js';
import { linesByFolder } from './console/folders.js';
import { noteSource } from './console/seen-source.js';
import { decisionsFor, reopenedIn } from './console/triage.js';

export interface AuditRequest extends AuditOptions {
  /** False neither reads nor writes the cache. */
  cache?: boolean;
  /** Called once the input has been checked and the run exists. */
  onStart?(runId: string): void;
  /** Called with each event as it enters the run's log. */
  onEvent?(type: AuditEventType, data: object): void;
}

export interface AuditResult extends Audit {
  /** The audited folder's or file's name. */
  name: string;
  exitCode: ExitCode;
  policy: Plan['policy'];
}

/** Audits a folder, and keeps the run with its events and its report. With the goal `map` it stops after Recon. */
export async function auditProject(
  store: Store,
  request: AuditRequest,
  goal: AuditMeta['goal'] = 'audit',
): Promise<AuditResult> {
  const plan = await planAudit(withStoredDecisions(store, request));
  const name = nameOf(plan);
  const runId = store.runs.create('audit', goal === 'map' ? `Map of ${name}` : name, {
    root: plan.root,
    goal,
    process: thisProcess(),
  } satisfies AuditMeta);
  return recordAudit(store, plan, request, runId, undefined, goal);
}

/** Does the work of a run that exists, and ends it. `withModel` gives the parts that a model adds. */
export async function recordAudit(
  store: Store,
  plan: Plan,
  request: AuditRequest,
  runId: string,
  withModel?: (log: Log) => Pick<Services, 'reviewer' | 'usage'>,
  goal: AuditMeta['goal'] = 'audit',
): Promise<AuditResult> {
  request.onStart?.(runId);
  const log = (type: AuditEventType, data: object): void => {
    store.runs.append(runId, type, data);
    request.onEvent?.(type, data);
  };
  try {
    const cache = request.cache === false ? undefined : store.cache;
    const audit = await runAudit(plan, { runId, log, cache, ...withModel?.(log) }, goal);
    await keepReport(store, plan.root, audit, log);
    const { stop_reason: stopReason } = audit.report.run;
    // The run did all that it was asked to. Only its report must not pass for an audit's.
    store.runs.finish(runId, stopReason === 'map_only' ? 'completed' : stopReason);
    return {
      ...audit,
      name: nameOf(plan),
      policy: plan.policy,
      exitCode: exitCodeOf(audit.report, plan.policy.failOn),
    };
  } catch (error) {
    store.runs.append(runId, 'error', { message: redactText(messageOf(error)) });
    store.runs.finish(runId, 'failed');
    throw error;
  }
}

/** Stores an audit's report, with what the console needs to know of its files. */
export async function keepReport(store: Store, root: string, audit: Audit, log: Log): Promise<void> {
  const lines = linesByFolder(audit.codebase.scanned(), audit.snapshot.skipped);
  saveReport(store, audit.report, log, lines, await noteSource(store, root, audit));
}

/** `place` is `FILE:LINE`, with the file relative to the root or to the working folder. */
export async function explainLine(store: Store, request: AuditRequest, place: string): Promise<Explanation> {
  const [, path, line] = /^(.+?):(\d+)(?::\d+)?$/.exec(place) ?? [];
  if (!path || Number(line) < 1) {
    throw new ProbativeError(
      'bad_usage',
      `"${place}" does not name a line.`,
      'Write FILE:LINE, such as src/app.js:42.',
    );
  }
  const plan = await planAudit(withStoredDecisions(store, request));
  const written = process.platform === 'win32' || existsSync(join(plan.root, path)) ? path : path.replaceAll('\\', '/');
  const fromHere = resolve(written);
  const isFromHere =
    !isAbsolute(written) &&
    !existsSync(join(plan.root, written)) &&
    existsSync(fromHere) &&
    isInside(plan.root, fromHere);
  const file = pathInside(plan.root, isFromHere ? fromHere : written);
  if (!existsSync(join(plan.root, file))) {
    throw new ProbativeError('path_not_found', `${plan.root} has no file ${file}.`, 'Check the path, and --root.');
  }
  return explain(await auditUnrecorded(store, plan, request), file, Number(line));
}

/** Tries rules on examples that carry `expect:` comments. */
export async function testRules(store: Store, request: AuditRequest): Promise<Expectation[]> {
  const plan = await planAudit({ ...request, suppressions: false });
  // The project's own patterns usually exclude its examples.
  const audit = await auditUnrecorded(store, { ...plan, policy: { ...plan.policy, scope: {} } }, request);
  const results = checkExpectations(audit);
  if (results.length > 0) return results;
  const fix = 'Put `expect: RULE` or `expect: safe` in a comment on, or above, each line to test.';
  throw new ProbativeError('no_examples', `${request.path} has no marked examples.`, fix);
}

export function nameOf({ onlyFile, root }: Plan): string {
  return onlyFile ?? basename(root);
}

/** What was triaged in the console holds for every later audit of the same folder. */
export function withStoredDecisions(store: Store, request: AuditRequest): AuditRequest {
  const { root } = resolveTarget(request.path);
  const decisions = [...decisionsFor(store, root), ...(request.decisions ?? [])];
  return { ...request, decisions, reopened: reopenedIn(store, root) };
}

function auditUnrecorded(store: Store, plan: Plan, request: AuditRequest): Promise<Audit> {
  return runAudit(plan, { runId: '', log: () => {}, cache: request.cache === false ? undefined : store.cache });
}
