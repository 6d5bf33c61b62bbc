// Rules that nobody has committed get a pass of their own, from which only what is new or graver is taken. Even a
// route or a sink can make the engine clear something, so no list of harmless sections could promise as much.
import { Codebase, type SourceFile } from '../../code/codebase.js';
import type { Snapshot } from '../../code/files/snapshot.js';
import type { EntryPoint, ProjectMap } from '../../code/project-map.js';
import type { SinkVerdict } from '../../code/results.js';
import type { Cache } from '../../store/cache.js';
import type { AccessRow } from '../access/rows.js';
import { extendMap } from '../coverage.js';
import { compareFindings, comparePlaces, entryName } from '../finding.js';
import { type Assignment, type Outcome, orchestrate, type Worked } from '../orchestrator.js';
import type { Policy } from '../policy/policy.js';
import { placeOf } from '../report/wording.js';
import { credit, saysMore } from './credit.js';
import { type TaughtRule, withTaughtRules } from './rules-file.js';

export interface Pass {
  goal: Assignment['goal'];
  snapshot: Snapshot;
  policy: Pick<Policy, 'rules' | 'threatModel'>;
  cache?: Cache;
}

const GRAVITY: SinkVerdict['verdict'][] = ['cleared', 'undecided', 'reached'];

export function openTaught(
  taught: readonly TaughtRule[],
  files: readonly SourceFile[],
  { policy, cache }: Pick<Pass, 'policy' | 'cache'>,
): Promise<Codebase> {
  const rules = taught.length > 0 ? withTaughtRules(policy.rules, taught) : policy.rules;
  return Codebase.open([...files], { rules, cache, threatModel: policy.threatModel });
}

export async function secondPass(before: Outcome, taught: readonly TaughtRule[], pass: Pass): Promise<Worked> {
  const { goal, snapshot } = pass;
  const runWith = async (rules: readonly TaughtRule[]): Promise<Worked> =>
    orchestrate({ goal, snapshot, codebase: await openTaught(rules, snapshot.files, pass), log: () => {} });
  const { outcome: after, codebase } = await runWith(taught);
  const map = joinMaps(before.map, after.map);

  const verdicts = new Map(before.verdicts.map((sink) => [sink.id, sink]));
  for (const sink of after.verdicts) {
    const earlier = verdicts.get(sink.id);
    if (!earlier || GRAVITY.indexOf(sink.verdict) > GRAVITY.indexOf(earlier.verdict)) verdicts.set(sink.id, sink);
  }
  const findings = new Map(before.findings.map((finding) => [finding.id, finding]));
  const gained = after.findings.filter((finding) => saysMore(finding, findings.get(finding.id)));
  const credits = await credit(gained, taught, snapshot, async (rules) => (await runWith(rules)).outcome.findings);
  for (const finding of gained)
    findings.set(finding.id, { ...findings.get(finding.id), ...finding, rests_on: credits.get(finding.id) });
  const outcome: Outcome = {
    ...before,
    map,
    verdicts: map.sink_inventory.flatMap(({ id }) => verdicts.get(id) ?? []),
    findings: [...findings.values()].sort(compareFindings),
    changedFiles: [...new Set([...before.changedFiles, ...after.changedFiles])],
    tellings: new Map([...(before.tellings ?? []), ...(after.tellings ?? [])]),
  };
  return { outcome, codebase };
}

/** Taught routes are added to the access map. No row that it had without them changes. */
export function joinAccess(plain: readonly AccessRow[], taught: readonly AccessRow[]): AccessRow[] {
  const known = new Map(plain.map((row) => [entryKey(row), row]));
  const places = new Set(taught.map(placeOf));
  return [...taught.map((row) => known.get(entryKey(row)) ?? row), ...plain.filter((row) => !places.has(placeOf(row)))];
}

export function entryKey(entry: Pick<EntryPoint, 'file' | 'line' | 'method' | 'path'>): string {
  return `${placeOf(entry)} ${entryName(entry)}`;
}

/** The later map says what is still a blind spot. No entry point or sink is lost. */
function joinMaps(before: ProjectMap, after: ProjectMap): ProjectMap {
  const sinks = new Set(after.sink_inventory.map(({ id }) => id));
  // A taught route replaces the engine's guess at the same handler, whose method or path may have been another.
  const servedBy = (entry: EntryPoint): string => (entry.handler ? placeOf(entry.handler) : entryKey(entry));
  const entries = new Set(after.entry_points.map(servedBy));
  const missing = before.entry_points.filter((entry) => !entries.has(servedBy(entry)));
  const lost = before.sink_inventory.filter(({ id }) => !sinks.has(id));
  return {
    ...extendMap(after, 'syntax_tree', lost, []),
    entry_points: [...after.entry_points, ...missing].sort(comparePlaces),
  };
}
