import type { Codebase } from '../code/codebase.js';
import type { Snapshot } from '../code/files/snapshot.js';
import type { ProjectMap } from '../code/project-map.js';
import type { SinkVerdict } from '../code/results.js';
import { claimsOf, type Tellings } from './claims.js';
import { extendMap, TYPE_INFERENCE, withoutSinks } from './coverage.js';
import type { Claim } from './finding.js';
import { functionAt } from './finding-id.js';
import type { Log } from './log.js';
import { entriesWithoutInput } from './lost-sources.js';
import type { Handoff } from './recon.js';
import { tallyVerdicts } from './report/report.js';

export interface Analysed {
  /** Recon's map, with the sinks and blind spots that only analysis could see. */
  map: ProjectMap;
  /** One for each sink of the map, in the same order. */
  verdicts: SinkVerdict[];
  claims: Claim[];
  tellings: Tellings;
}

/** Decides the sinks of the map. It never lists them again. */
export async function analyse(handoff: Handoff, snapshot: Snapshot, codebase: Codebase, log: Log): Promise<Analysed> {
  const received = handoff.project_map;
  const result = await codebase.analyse(received.entry_points, received.sink_inventory);
  const known = new Set(received.sink_inventory.map(({ id }) => id));
  const added = result.addedSinks.filter(({ id }) => !known.has(id) && !result.notSinks.includes(id));
  const map = extendMap(withoutSinks(received, new Set(result.notSinks)), TYPE_INFERENCE, added, [
    ...result.blindSpots,
    ...entriesWithoutInput(received, result.languagesWithInput),
  ]);

  const graph = codebase.callGraph();
  const decided = new Map(result.verdicts.map((verdict) => [verdict.id, verdict]));
  const verdicts = map.sink_inventory.map(({ id, file, line, category }): SinkVerdict => {
    const missed = { verdict: 'undecided', reason: 'the analysis did not get to it', cause: 'engine_fault' } as const;
    const verdict = decided.get(id) ?? { id, file, line, category, ...missed };
    return { ...verdict, function: functionAt(verdict, snapshot, graph).label };
  });
  log('analysis', { received: Object.keys(received), ...tallyVerdicts(verdicts), flaws: result.flaws.length });
  return { map, verdicts, ...claimsOf(result.flaws, snapshot, graph) };
}
