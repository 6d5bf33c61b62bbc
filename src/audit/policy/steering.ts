// What a team chooses to see: rules that it switches off or rates itself, by path, and the least confidence.
import { z } from 'zod';
import { pathMatcher } from '../../code/files/patterns.js';
import { CONFIDENCES, type Confidence, SEVERITIES } from '../../code/results.js';
import { compareFindings, type Finding } from '../finding.js';
import type { AuditReport } from '../report/report.js';
import type { Policy } from './policy.js';
import { recordOf } from './record.js';

export const lowerCase = (value: unknown): unknown => (typeof value === 'string' ? value.toLowerCase() : value);
export const oneOrMany = z.preprocess(
  (value) => (typeof value === 'string' ? [value] : (value ?? [])),
  z.array(z.string()),
);

export const overrideSchema = z.strictObject({
  rule: oneOrMany.refine((rules) => rules.length > 0, 'name a rule, such as weak-hash or cwe-328'),
  /** With none, it holds everywhere. */
  paths: oneOrMany,
  severity: z.preprocess(lowerCase, z.enum([...SEVERITIES, 'off'])),
});
export type Override = z.infer<typeof overrideSchema>;

export interface Steering {
  overrides: readonly Override[];
  minConfidence?: Confidence;
}

export function isAsSure(confidence: Confidence, least: Confidence = 'low'): boolean {
  return CONFIDENCES.indexOf(confidence) <= CONFIDENCES.indexOf(least);
}

/** Gives the severity that the last override for a finding sets. */
export function overrider(
  overrides: readonly Override[],
): (finding: Pick<Finding, 'rule' | 'file'> & { cwe?: number }) => Override['severity'] | undefined {
  const compiled = overrides.map((override) => ({ ...override, covers: pathMatcher(override.paths) }));
  return ({ rule, cwe, file }) =>
    compiled.findLast(
      ({ rule: names, paths, covers }) =>
        names.some((name) => name === rule || name.toLowerCase() === `cwe-${cwe}`) &&
        (paths.length === 0 || covers(file)),
    )?.severity;
}

/** This comes after any comparison, so that what is left out never counts as fixed. */
export function steer(
  found: readonly Finding[],
  policy: Policy,
): Pick<AuditReport, 'findings' | 'left_out' | 'policy'> {
  return { ...steered(found, policy), policy: recordOf(policy) };
}

export function steered(
  found: readonly Finding[],
  { overrides, minConfidence }: Steering,
): Pick<AuditReport, 'findings' | 'left_out'> {
  const severityOf = overrider(overrides);
  const rated = found.flatMap((finding): Finding[] => {
    const severity = severityOf(finding);
    if (severity === 'off') return [];
    const usual = finding.rule_severity ?? finding.severity;
    return [severity ? { ...finding, severity, rule_severity: severity === usual ? undefined : usual } : finding];
  });
  const findings = rated.filter(({ confidence }) => isAsSure(confidence, minConfidence)).sort(compareFindings);
  if (findings.length === found.length) return { findings };
  return {
    findings,
    left_out: { switched_off: found.length - rated.length, below_confidence: rated.length - findings.length },
  };
}
