// The order in which people should read findings.
import { CONFIDENCES, SEVERITIES } from '../../code/results.js';
import type { Finding } from '../finding.js';

export function worstFirst(findings: readonly Finding[]): Finding[] {
  return findings.toSorted((left, right) => rankOf(left) - rankOf(right));
}

/** A level of confidence weighs a little less than one of severity, and low confidence comes last. */
function rankOf({ severity, confidence }: Finding): number {
  return SEVERITIES.indexOf(severity) * 3 + CONFIDENCES.indexOf(confidence) ** 4 * 2;
}
