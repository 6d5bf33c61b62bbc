// An accepted risk is a flaw that stays, and a false positive is none. A comment does not say which it is.
import { count, counted } from '../format';
import type { Listed } from './triage';

const WORDING: Record<string, (number: number) => string> = {
  accepted_risk: (number) => counted(number, 'accepted risk'),
  false_positive: (number) => counted(number, 'false positive'),
  by_comment: (number) => `${count(number)} by comment`,
};

export const SET_ASIDE_STATES = Object.keys(WORDING);

export function stateOf({ suppression }: Listed): string {
  return suppression ? (suppression.status ?? 'by_comment') : 'open';
}

/** One count for each way in which some of these findings were set aside. */
export function setAsideCounts(findings: readonly Listed[]): { state: string; text: string }[] {
  return Object.entries(WORDING).flatMap(([state, inWords]) => {
    const number = findings.filter((finding) => stateOf(finding) === state).length;
    return number > 0 ? { state, text: inWords(number) } : [];
  });
}
