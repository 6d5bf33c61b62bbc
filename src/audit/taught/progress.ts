// Rules that nobody has committed change the counts after Recon and Analysis have ended, so those are logged late.
import type { AuditEventType } from '../log.js';
import type { Assignment } from '../orchestrator.js';
import { summarise } from '../recon.js';
import { tallyVerdicts } from '../report/report.js';

/** The same assignment, whose log gives the counts that hold once the taught rules are applied. */
export function countingTaught(assignment: Assignment): Assignment {
  const { log, withTaught } = assignment;
  if (!withTaught) return assignment;
  const held = new Map<AuditEventType, object>();
  return {
    ...assignment,
    log(type, data) {
      if (type === 'handoff' || type === 'analysis') held.set(type, data);
      else log(type, data);
    },
    async withTaught(before) {
      const worked = await withTaught(before);
      const { map, verdicts } = worked.outcome;
      log('handoff', { ...held.get('handoff'), summary: summarise(map) });
      if (held.has('analysis')) log('analysis', { ...held.get('analysis'), ...tallyVerdicts(verdicts) });
      return worked;
    },
  };
}
