// Rules that nobody has committed get a pass of their own, from which only what is new or graver is taken. Even a
// route or a sink can make the engine clear something, so no list of harmless sections could promise as much.
import { Codebase } from '../../code/codebase.js';
import type { Snapshot } from '../../code/files/snapshot.js';
import type { EntryPoint, ProjectMap } from '../../code/project-map.js';
import { CONFIDENCES, SEVERITIES, type SinkVerdict } from '../../code/results.js';
import type { Cache } from '../../store/cache.js';
import type { AccessRow } from '../access/rows.js';
import { extendMap } from '../coverage.js';
import { compareFindings, comparePlaces, entryName, type Finding } from '../finding.js';
import { type Assignment, type Outcome, orchestrate, type Worked } from '../orchestrator.js';
import type { Policy } from '../policy/policy.js';
import { placeOf } from '../report/wording.js';
import { labelOf, linesNaming } from './matches.js';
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
  { snapshot, policy, cache }: Omit<Pass, 'goal'>,
): Promise<Codebase> {
  const rules = withTaughtRules(policy.rules, taught);
  return Codebase.open([...snapshot.files], { rules, cache, threatModel: policy.threatModel });
}

export async function secondPass(before: Outcome, taught: readonly TaughtRule[], pass: Pass): Promise<Worked> {
  const { goal, snapshot } = pass;
  const codebase = await openTaught(taught, pass);
  const { outcome: after } = await orchestrate({ goal, snapshot, codebase, log: () => {} });
  const map = joinMaps(before.map, after.map);

  const verdicts = new Map(before.verdicts.map((sink) => [sink.id, sink]));
  for (const sink of after.verdicts) {
    const earlier = verdicts.get(sink.id);
    if (!earlier || GRAVITY.indexOf(sink.verdict) > GRAVITY.indexOf(earlier.verdict)) verdicts.set(sink.id, sink);
  }
  const findings = new Map(before.findings.map((finding) => [finding.id, finding]));
  const restsOn = attribution(taught, snapshot);
  for (const finding of after.findings) {
    const earlier = findings.get(finding.id);
    if (!earlier || saysMore(finding, earlier))
      findings.set(finding.id, { ...earlier, ...finding, rests_on: restsOn(finding) });
  }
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

/** More in one respect, and less in none. */
function saysMore(later: Finding, earlier: Finding): boolean {
  const gains = [
    SEVERITIES.indexOf(earlier.severity) - SEVERITIES.indexOf(later.severity),
    CONFIDENCES.indexOf(earlier.confidence) - CONFIDENCES.indexOf(later.confidence),
    (later.entry_points?.length ?? 0) - (earlier.entry_points?.length ?? 0),
  ];
  return gains.some((gain) => gain > 0) && gains.every((gain) => gain >= 0);
}

/** The rules that are named on a finding's lines or, if none is, all of them. */
function attribution(taught: readonly TaughtRule[], snapshot: Snapshot): (finding: Finding) => string[] {
  const rules = taught.map((rule) => ({
    label: labelOf(rule),
    lines: new Set(linesNaming(rule, snapshot).map(placeOf)),
  }));
  return ({ evidence, entry_points: entries = [] }) => {
    const places = [...evidence, ...entries].map(placeOf);
    const named = rules.filter(({ lines }) => places.some((place) => lines.has(place)));
    return [...new Set((named.length > 0 ? named : rules).map(({ label }) => label))];
  };
}
