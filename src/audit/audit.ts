// One audit from end to end: open the tree, run the stages, apply the policy, and assemble the report.

import { Codebase, type OnStage } from '../code/codebase.js';
import { checkedOutCommit } from '../code/files/git.js';
import { listTree } from '../code/files/listing.js';
import { Snapshot } from '../code/files/snapshot.js';
import { diskTree, folderInRepository, resolveTarget, type Tree } from '../code/files/tree.js';
import { ProbativeError } from '../core/errors.js';
import { VERSION } from '../core/version.js';
import type { Cache } from '../store/cache.js';
import { type AccessRow, accessRows } from './access/rows.js';
import type { Claim, Finding } from './finding.js';
import type { Log } from './log.js';
import { type Assignment, type Outcome, orchestrate } from './orchestrator.js';
import { applyPolicy, type Examined, settingsOf, unreadDigests } from './policy/apply.js';
import type { Baseline } from './policy/baseline.js';
import { idleExclusionWarnings, idleWarnings } from './policy/idle.js';
import { loadPolicy, type Policy, type PolicyOptions } from './policy/policy.js';
import { ignoreRecordOf } from './policy/record.js';
import { rootedPatterns } from './policy/rooted-patterns.js';
import { steer } from './policy/steering.js';
import {
  type AuditReport,
  NOT_CHECKED,
  SCHEMA_VERSION,
  type Scope,
  type StopReason,
  USAGE_WITHOUT_MODEL,
} from './report/report.js';
import type { ScannerOptions } from './scanners/scanners.js';
import { TAUGHT_FILE } from './taught/file-name.js';
import { taughtRecordOf } from './taught/record.js';
import { joinAccess, type Pass, secondPass } from './taught/second-pass.js';

export interface AuditOptions extends PolicyOptions, ScannerOptions {
  /** The folder, or one file. */
  path: string;
  /** An earlier JSON report. Only findings that it lacks are reported. */
  baseline?: string;
  /** A git revision. Only findings that it lacks are reported, and the policy is the one that it had. */
  diff?: string;
  /** The real path of the file that the report will replace. It is no part of the project. */
  reportFile?: string;
  /** Called as files are parsed. */
  onProgress?(done: number, total: number): void;
  /** Called as files are started up, and then as they are analysed. */
  onStage?: OnStage;
}

/** All that was asked for, checked before any work starts. */
export interface Plan {
  options: AuditOptions;
  root: string;
  onlyFile?: string;
  policy: Policy;
  base?: Tree;
  baseline?: Baseline;
}

export interface Services {
  runId: string;
  log: Log;
  cache?: Cache;
  reviewer?: Assignment['reviewer'];
  /** What the reviewer has spent. */
  usage?(): AuditReport['run']['usage'];
}

export interface Audit {
  report: AuditReport;
  snapshot: Snapshot;
  codebase: Codebase;
  /** The findings that the report counts under `left_out`. */
  leftOut?: Finding[];
}

export async function planAudit(given: AuditOptions): Promise<Plan> {
  const target = resolveTarget(given.path);
  const rooted = (patterns?: readonly string[]) => patterns && rootedPatterns(patterns, target.root, given.path);
  const options = { ...given, include: rooted(given.include), exclude: rooted(given.exclude) };
  if (options.diff !== undefined && options.baseline !== undefined) {
    throw new ProbativeError('bad_usage', '--diff and --baseline both say what is not new.', 'Use one of them.');
  }
  const base =
    options.diff === undefined
      ? undefined
      : (await import('../code/files/revision.js')).revisionTree(target.root, options.diff);
  const baseline =
    options.baseline === undefined ? undefined : (await import('./policy/baseline.js')).readBaseline(options.baseline);
  return { options, ...target, policy: loadPolicy(options, target.root, base?.commit), base, baseline };
}

export async function runAudit(plan: Plan, services: Services, goal: Assignment['goal'] = 'audit'): Promise<Audit> {
  const { options, policy, root } = plan;
  const { log } = services;
  const warnings = [...policy.warnings];
  const opened = await openTree(diskTree(root), plan, services);
  const { snapshot } = opened;
  warnings.push(...idleExclusionWarnings(options.exclude ?? [], snapshot.skipped));

  let scannerFailed = false;
  let scanners: string[] = [];
  const otherClaims = async (): Promise<Claim[]> => {
    if (!options.sarif?.length && !options.semgrep && !options.gitleaks) return [];
    const { collectClaims } = await import('./scanners/scanners.js');
    // Nobody can tell which of another scanner's suppressions the base revision had.
    const obeysSuppressions = policy.obeysSuppressions && !plan.base;
    const { claims, failures, finished } = await collectClaims(options, snapshot, {
      log,
      obeysSuppressions,
      baseCommit: plan.base?.commit,
    });
    warnings.push(...failures);
    scannerFailed = failures.length > 0;
    scanners = finished;
    return claims;
  };
  const { reviewer } = services;
  const withTaught = taughtPass(plan, { goal, snapshot, cache: services.cache });
  const { outcome, codebase } = await orchestrate({ goal, ...opened, log, otherClaims, withTaught, reviewer });
  const remedy = outcome.review && !outcome.review.model ? 'Start a new review.' : 'Run it again.';
  warnings.push(...outcome.changedFiles.map((file) => `${file} changed during the audit. ${remedy}`));

  const scope: Scope = {
    ...(plan.onlyFile !== undefined && { file: plan.onlyFile }),
    threat_model: policy.threatModel,
    rules: policy.rules.digest,
    scanners,
    version: VERSION,
  };
  const base = plan.base && (await auditBase(plan.base, plan, services));
  const unread = await unreadDigests({ snapshot, codebase, outcome });
  const taught =
    goal === 'audit' ? taughtRecordOf(policy, outcome.map.sink_inventory, snapshot, opened.codebase) : undefined;
  // No rule that is not committed has a say in what a comparison takes to be as it was.
  const judged = await applyPolicy(plan, scope, { ...opened, outcome, unread, taught }, base);
  if (goal === 'audit') warnings.push(...judged.warnings, ...idleWarnings(plan, codebase, outcome.findings));
  const folder = folderInRepository(root);
  const gitignore = ignoreRecordOf(root);
  const commit = checkedOutCommit(root);
  for (const message of warnings) log('warning', { message });

  const report: AuditReport = {
    schema_version: SCHEMA_VERSION,
    project_map: outcome.map,
    sinks: outcome.verdicts,
    ...(goal === 'audit' && { access: accessOf(opened.codebase, codebase, snapshot) }),
    ...steer(judged.findings, policy),
    suppressed: judged.suppressed,
    suppressions: goal === 'audit' ? judged.suppressions : [],
    scope,
    ...(unread && { unread_digests: unread }),
    ...(goal === 'audit' && {
      unmodelled_calls: opened.codebase.unmodelledCalls(),
      settings: settingsOf(opened.codebase, snapshot),
      ...(taught && { taught }),
    }),
    ...(judged.comparison && { comparison: judged.comparison }),
    rejected: outcome.rejections,
    ...(outcome.review && { review: outcome.review }),
    warnings,
    not_checked: NOT_CHECKED.map((kind) =>
      kind === 'business logic' && wasReviewed(outcome) ? "business logic beyond the model's review" : kind,
    ),
    run: {
      id: services.runId,
      stop_reason: stopReason(outcome, codebase, scannerFailed, goal),
      usage: services.usage?.() ?? USAGE_WITHOUT_MODEL,
      ...(folder && { folder }),
      ...(gitignore && { gitignore }),
      date: new Date().toISOString(),
      ...(commit && { commit }),
    },
  };
  const listed = new Set(report.findings.map(({ id }) => id));
  return { report, snapshot, codebase, leftOut: judged.findings.filter(({ id }) => !listed.has(id)) };
}

export async function openTree(tree: Tree, plan: Plan, { cache, log }: Services): Promise<Omit<Audit, 'report'>> {
  const { options, policy, onlyFile } = plan;
  const listing =
    onlyFile === undefined ? listTree(tree, policy.scope) : { files: [onlyFile], skipped: [], named: [onlyFile] };
  const reportPath = options.reportFile?.replaceAll('\\', '/');
  const prefix = `${tree.root.replaceAll('\\', '/')}/`;
  const ownReport = reportPath?.startsWith(prefix) ? reportPath.slice(prefix.length) : undefined;
  const snapshot = new Snapshot(
    tree,
    {
      ...listing,
      files: listing.files.filter((path) => path !== ownReport && path !== TAUGHT_FILE),
      skipped: listing.skipped.filter(({ path }) => path !== ownReport),
    },
    cache,
  );
  log('files', { read: snapshot.files.length, skipped: snapshot.skipped.length });
  const { rules, threatModel } = policy;
  const codebase = await Codebase.open([...snapshot.files], {
    rules,
    cache,
    threatModel,
    onProgress: options.onProgress,
    onStage: options.onStage,
  });
  return { snapshot, codebase };
}

/** The whole tree at the base, so that a removed guard shows as a new finding at a sink that nobody touched. */
async function auditBase(tree: Tree, plan: Plan, services: Services): Promise<Examined> {
  const log: Log = () => {};
  const { snapshot, codebase } = await openTree(tree, plan, { ...services, log });
  const worked = await orchestrate({ goal: 'audit', snapshot, codebase, log });
  services.log('base', { commit: tree.commit, findings: worked.outcome.findings.length });
  const taught = taughtRecordOf(plan.policy, worked.outcome.map.sink_inventory, snapshot, codebase);
  return { snapshot, ...worked, taught };
}

/** `taught` is the analysis with the rules that nobody has committed, or else the same as `plain`. */
export function accessOf(plain: Codebase, taught: Codebase, snapshot: Snapshot): AccessRow[] {
  const rows = accessRows(plain.access(), snapshot);
  return taught === plain ? rows : joinAccess(rows, accessRows(taught.access(), snapshot));
}

function taughtPass({ policy }: Plan, pass: Omit<Pass, 'policy'>): Assignment['withTaught'] {
  if (policy.pendingRules.length === 0) return undefined;
  return (outcome) => secondPass(outcome, policy.pendingRules, { ...pass, policy });
}

function wasReviewed({ review }: Outcome): boolean {
  return review?.items.some(({ status }) => status === 'reviewed') ?? false;
}

function stopReason(
  outcome: Outcome,
  codebase: Codebase,
  scannerFailed: boolean,
  goal: Assignment['goal'],
): StopReason {
  if (outcome.reviewStop) return outcome.reviewStop;
  const { sink_inventory: sinks } = outcome.map;
  // A stray page does not make a project in another language an analysed one.
  const sawCode = codebase.scanned().some(({ language, parsed }) => parsed && language && language !== 'template');
  if (!sawCode && !wasReviewed(outcome) && !sinks.some(({ resolution }) => resolution !== 'text'))
    return 'nothing_to_analyse';
  if (goal === 'map') return 'map_only';
  if (outcome.changedFiles.length > 0) return 'files_changed';
  return scannerFailed ? 'scanner_failed' : 'completed';
}
