// What still holds of a reviewer's words once the files have changed.
import type { Snapshot } from '../../code/files/snapshot.js';
import { type Claim, type Evidence, type Finding, ownStep } from '../finding.js';
import { linesQuotedAs } from '../quotes.js';
import type { Entry } from './ledger.js';

/** Mending one finding moves the lines of others. Each step goes to the nearest line that still reads as quoted. */
export function asItStands(claim: Claim, snapshot: Snapshot): Claim {
  const evidence = claim.evidence.map((step) => {
    const distance = (line: number): number => Math.abs(line - step.line);
    const lines = linesQuotedAs(step.quote, snapshot.lines(step.file) ?? []);
    return { ...step, line: lines.toSorted((left, right) => distance(left) - distance(right))[0] ?? step.line };
  });
  const own = evidence[claim.evidence.indexOf(ownStep(claim) as Evidence)];
  return { ...claim, evidence, line: own?.line ?? claim.line };
}

/**
 * The files whose edit voids an entry. An edit can undo a dispute or an opinion without touching a quoted line, and
 * they would then vouch for a flaw. Findings are checked by their quotes, and rules by the engine.
 */
export function filesUnder(entry: Entry, findings: readonly Finding[]): string[] {
  const own = entry.file ?? [];
  switch (entry.type) {
    case 'dispute': {
      const path = findings.find(({ id }) => id === entry.findingId)?.evidence ?? [];
      return [own, entry.dispute.guard?.file ?? [], path.map(({ file }) => file)].flat();
    }
    case 'safe_sink':
      return [own, entry.opinion.evidence.map(({ file }) => file)].flat();
    case 'entry_point':
    case 'sink':
      return [own].flat();
    default:
      return [];
  }
}
