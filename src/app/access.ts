// Who may call each entry point. It needs start-up and no analysis, so it is much quicker than an audit.
import { accessChanges } from '../audit/access/changes.js';
import type { AccessReport } from '../audit/access/render.js';
import type { AccessRow } from '../audit/access/rows.js';
import { accessOf, openTree, planAudit } from '../audit/audit.js';
import { openTaught } from '../audit/taught/second-pass.js';
import { diskTree, type Tree } from '../code/files/tree.js';
import type { AccessLevel } from '../code/results.js';
import { EXIT, type ExitCode } from '../core/errors.js';
import type { Store } from '../store/store.js';
import { type AuditRequest, nameOf } from './audit.js';

/** A row must pass every filter that is given. */
export interface AccessFilters {
  level?: readonly AccessLevel[];
  method?: readonly string[];
  /** A part of the path, in any letter case. */
  route?: string;
  /** A part of a role's or permission's name, in any letter case. */
  requires?: string;
}

export type AccessRequest = AccessFilters &
  Pick<AuditRequest, 'path' | 'diff' | 'include' | 'exclude' | 'rules' | 'cache' | 'onProgress' | 'onStage'>;

export interface AccessResult {
  report: AccessReport;
  /** The folder's or file's name. */
  name: string;
  /** 1 if a route is weaker than at `diff`, and 3 if no entry point was found. */
  exitCode: ExitCode;
}

/** It keeps no run. */
export async function mapAccess(store: Store, request: AccessRequest): Promise<AccessResult> {
  const plan = await planAudit(request);
  const services = { runId: '', log: () => {}, cache: request.cache === false ? undefined : store.cache };
  const read = async (tree: Tree) => {
    const { snapshot, codebase } = await openTree(tree, plan, services);
    const { policy } = plan;
    const isTaught = policy.pendingRules.length > 0;
    const taught = isTaught
      ? await openTaught(policy.pendingRules, snapshot.files, { policy, cache: services.cache })
      : codebase;
    return { snapshot, rows: accessOf(codebase, taught, snapshot), routes: codebase.access() };
  };
  const now = await read(diskTree(plan.root));
  const { rows } = now;
  const { base } = plan;
  const comparison = base && { against: base.commit ?? '', ...accessChanges(await read(base), now) };
  const warnings = [
    ...plan.policy.warnings,
    ...(rows.length === 0 ? ['No entry point was found. docs/languages.md lists the frameworks that are read.'] : []),
  ];
  const report: AccessReport = {
    schema_version: 1,
    access: filterAccess(rows, request),
    ...(comparison && { comparison }),
    warnings,
  };
  const exitCode = comparison?.weaker.length ? EXIT.gateFailed : rows.length === 0 ? EXIT.incomplete : EXIT.done;
  return { report, name: nameOf(plan), exitCode };
}

export function filterAccess(
  rows: readonly AccessRow[],
  { level, method, route, requires }: AccessFilters,
): AccessRow[] {
  const holds = (text: string, part: string): boolean => text.toLowerCase().includes(part.toLowerCase());
  return rows.filter(
    (row) =>
      (!level?.length || level.includes(row.level)) &&
      (!method?.length || row.method === 'ANY' || method.some((each) => each.toUpperCase() === row.method)) &&
      (route === undefined || holds(row.path, route)) &&
      (requires === undefined || row.requires.some((name) => holds(name, requires))),
  );
}
