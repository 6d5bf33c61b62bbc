// Which taught rules a finding rests on: those without which the engine would not report it so.
import type { Snapshot } from '../../code/files/snapshot.js';
import { languageOfPath } from '../../code/names/file-kinds.js';
import { CONFIDENCES, SEVERITIES } from '../../code/results.js';
import { sumOf } from '../../core/lists.js';
import type { Finding } from '../finding.js';
import { MAX_LINES_FOR_CREDIT, MIN_LINES_OF_A_PASS } from '../limits.js';
import { placeOf } from '../report/wording.js';
import { labelOf, linesNaming } from './matches.js';
import type { TaughtRule } from './rules-file.js';

/** Gives the labels of each finding's rules, by its id. `findWith` runs the engine with some of the rules. */
export async function credit(
  findings: readonly Finding[],
  taught: readonly TaughtRule[],
  snapshot: Snapshot,
  findWith: (rules: readonly TaughtRule[]) => Promise<Finding[]>,
): Promise<Map<string, string[]>> {
  const needs = new Map(findings.map((finding) => [finding, new Set<TaughtRule>()]));
  let useful = [...taught];
  const lines = sumOf(snapshot.files, (file) => (languageOfPath(file.readAs) ? file.lines : 0));
  const isAffordable = taught.length * Math.max(lines, MIN_LINES_OF_A_PASS) <= MAX_LINES_FOR_CREDIT;
  for (const rule of isAffordable && findings.length > 0 ? taught.toReversed() : []) {
    const others = useful.filter((other) => other !== rule);
    const without = new Map((others.length > 0 ? await findWith(others) : []).map((finding) => [finding.id, finding]));
    const lost = findings.filter((finding) => saysMore(finding, without.get(finding.id)));
    for (const finding of lost) needs.get(finding)?.add(rule);
    // It stays out, so that of two rules that say the same, one is still credited.
    if (lost.length === 0) useful = others;
  }
  const likely = likelyRules(useful, snapshot);
  return new Map(
    Array.from(needs, ([finding, needed]) => {
      const rules = needed.size > 0 ? taught.filter((rule) => needed.has(rule)) : likely(finding);
      return [finding.id, rules.map((rule) => labelOf(rule, taught))];
    }),
  );
}

/** It is new, or says more in one respect and less in none. */
export function saysMore(later: Finding, earlier: Finding | undefined): boolean {
  if (!earlier) return true;
  const gains = [
    SEVERITIES.indexOf(earlier.severity) - SEVERITIES.indexOf(later.severity),
    CONFIDENCES.indexOf(earlier.confidence) - CONFIDENCES.indexOf(later.confidence),
    (later.entry_points?.length ?? 0) - (earlier.entry_points?.length ?? 0),
  ];
  return gains.some((gain) => gain > 0) && gains.every((gain) => gain >= 0);
}

/** With no trial to go by: the rules that are named on a finding's lines or, if none is, those that can act from elsewhere. */
function likelyRules(taught: readonly TaughtRule[], snapshot: Snapshot): (finding: Finding) => readonly TaughtRule[] {
  const lines = new Map<TaughtRule, Set<string>>();
  const isNamedAt = (rule: TaughtRule, places: readonly { file: string; line: number }[]): boolean => {
    const named = lines.get(rule) ?? new Set(linesNaming(rule, snapshot).map(placeOf));
    lines.set(rule, named);
    return places.some((place) => named.has(placeOf(place)));
  };
  return (finding) => {
    const { evidence, entry_points: entries = [], sink_id: sink } = finding;
    const named = taught.filter((rule) => {
      if (rule.section === 'checks') return sink === undefined && isNamedAt(rule, [finding]);
      return isNamedAt(rule, rule.section === 'sinks' ? [finding, ...evidence.slice(-1)] : [...evidence, ...entries]);
    });
    const remote = taught.filter(({ section }) => section !== 'checks' && section !== 'sinks');
    return [named, remote].find(({ length }) => length > 0) ?? taught;
  };
}
