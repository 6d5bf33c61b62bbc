// A claim that a reviewer sends twice is one claim, and the report gives it one fate.
import { groupBy } from '../../core/lists.js';
import { placeOf } from '../report/wording.js';
import type { Entry } from './ledger.js';
import type { Standing } from './standing.js';

/** By the id of each try that does not count: the id of the one that does. */
export function replacedTries(standing: Standing): Map<string, string> {
  const replaced = new Map<string, string>();
  const statusOf = (entry: Entry): string => standing.fateOf(entry).status;
  const nameOf = ({ reviewer, kind, title }: Entry): string => JSON.stringify([reviewer, kind, title]);
  for (const namesakes of groupBy(standing.entries, nameOf).values()) {
    const isAlone = (entry: Entry): boolean =>
      namesakes.every((other) => other === entry || other.answer !== entry.answer);
    // The place may be just what was mended. Then only a title that no other claim shares can tell.
    const mends = (later: Entry, refused: Entry): boolean =>
      later.answer > refused.answer &&
      cweOf(later) === (cweOf(refused) ?? cweOf(later)) &&
      ((refused.file !== undefined && isSamePlace(later, refused)) ||
        (later.item === refused.item && isAlone(later) && isAlone(refused)));
    const restates = (other: Entry, merged: Entry): boolean =>
      statusOf(other) === 'kept' &&
      other.answer !== merged.answer &&
      cweOf(other) === cweOf(merged) &&
      wordsOf(other) === wordsOf(merged) &&
      isSamePlace(other, merged) &&
      startOf(other) === startOf(merged);
    for (const entry of namesakes) {
      const replaces = entry.type === 'refused' ? mends : statusOf(entry) === 'merged' ? restates : undefined;
      const tries = namesakes.filter((other) => replaces?.(other, entry));
      const successor = tries.find(({ type }) => type !== 'refused') ?? tries.at(-1);
      if (successor) replaced.set(entry.id, successor.id);
    }
  }
  return replaced;
}

/** What the reviewer said for a claim, beyond its title. */
export function wordsOf(entry: Entry): string | undefined {
  if (entry.type === 'refused') return entry.message;
  if (entry.type === 'finding') return entry.claim.message;
  if (entry.type === 'dispute') return entry.dispute.reason;
  return entry.type === 'safe_sink' ? entry.opinion?.reason : undefined;
}

function isSamePlace(one: Entry, other: Entry): boolean {
  return one.file === other.file && one.line === other.line;
}

function cweOf(entry: Entry): number | undefined {
  if (entry.type === 'finding') return entry.claim.cwe;
  return entry.type === 'refused' ? entry.cwe : undefined;
}

function startOf(entry: Entry): string | undefined {
  return entry.type === 'finding' ? entry.claim.evidence.map(placeOf)[0] : undefined;
}
