// Analysis, taught rules and a review each change the counts of the stages before them. Those are logged late, so that
// progress and the report agree.
import type { AuditEventType, Log } from './log.js';
import type { Outcome } from './orchestrator.js';
import { summarise } from './recon.js';
import { tallyVerdicts } from './report/report.js';

/** The same log, which keeps the events with counts back until `release`. */
export function holdingCounts(log: Log): { log: Log; release(outcome: Outcome): void } {
  const held = new Map<AuditEventType, object>();
  return {
    log(type, data) {
      if (type === 'handoff' || type === 'analysis') held.set(type, data);
      else log(type, data);
    },
    release({ map, verdicts }) {
      log('handoff', { ...held.get('handoff'), summary: summarise(map) });
      if (held.has('analysis')) log('analysis', { ...held.get('analysis'), ...tallyVerdicts(verdicts) });
    },
  };
}
