// The audit's stages, in order. Two of them loop: Recon until its gaps are closed, and a review until its queue is empty.
import { type GraphStep, STEP_EVENT } from '../agent/graph.js';
import type { Codebase } from '../code/codebase.js';
import type { Snapshot } from '../code/files/snapshot.js';
import type { ProjectMap } from '../code/project-map.js';
import type { SinkVerdict } from '../code/results.js';
import { analyse } from './analysis.js';
import type { Tellings } from './claims.js';
import { holdingCounts } from './final-counts.js';
import type { Claim, Finding } from './finding.js';
import { identify } from './finding-id.js';
import { MAX_RETRY_ROUNDS } from './limits.js';
import type { Log } from './log.js';
import { coverageOf, type Handoff, handOff, survey, toolsOfRecon } from './recon.js';
import type { Review, ReviewStop } from './report/review.js';
import { possibleRetries, retry, withUndone } from './retries.js';
import { concealSecrets, mergeClaims } from './scanners/merge.js';
import { type Rejection, verify } from './verification.js';

export interface Assignment {
  goal: 'map' | 'audit';
  snapshot: Snapshot;
  codebase: Codebase;
  log: Log;
  /** Other scanners' results. Only Analysis asks for them. */
  otherClaims?(): Promise<Claim[]>;
  /** Adds what follows from taught rules that nobody has committed. */
  withTaught?(outcome: Outcome): Promise<Worked>;
  /** Puts reviewers to work on what is left, once the engine's findings are final. */
  reviewer?(before: Outcome, snapshot: Snapshot, codebase: Codebase): Reviewer;
}

/** A review's part in an audit. It comes from outside, so that an audit with no review loads none of it. */
export interface Reviewer {
  /** Reads the queue's coverage, and says whether any item can be sent out. */
  dispatch(): boolean;
  review(): Promise<void>;
  conclude(): Outcome;
}

export interface Outcome {
  map: ProjectMap;
  verdicts: SinkVerdict[];
  findings: Finding[];
  rejections: Rejection[];
  changedFiles: string[];
  review?: Review;
  reviewStop?: ReviewStop;
  tellings?: Tellings;
}

/** An outcome, with the analysis that it came from. */
export interface Worked {
  outcome: Outcome;
  codebase: Codebase;
}

type Stage =
  | 'recon'
  | 'coverage'
  | 'retry'
  | 'handoff'
  | 'analysis'
  | 'verification'
  | 'dispatch'
  | 'review'
  | 'admission'
  | 'report';

/** Logs that a stage has ended, how, and which follows. */
type Ended = (node: Stage, outcome?: string, next?: Stage) => void;

export async function orchestrate(given: Assignment): Promise<Worked> {
  const { log, release } = holdingCounts(given.log);
  const assignment = { ...given, log };
  const { goal, snapshot, reviewer } = assignment;
  const ended = stepLog(log);
  const handoff = await recon(assignment, ended);
  if (goal === 'map') {
    const outcome = { map: handoff.project_map, verdicts: [], findings: [], rejections: [], changedFiles: [] };
    const worked = await taught(outcome, assignment);
    release(worked.outcome);
    ended('handoff', 'map_only', 'report');
    ended('report');
    return worked;
  }
  ended('handoff', 'audit', 'analysis');

  const { outcome: found, codebase } = await taught(await findFlaws(handoff, assignment, ended), assignment);
  if (reviewer) ended('verification', 'model', 'dispatch');
  else ended('verification', 'checked', 'report');
  const outcome = reviewer ? await review(reviewer(found, snapshot, codebase), ended) : found;
  release(outcome);
  ended('report');
  return { outcome, codebase };
}

async function recon({ snapshot, codebase, log }: Assignment, ended: Ended): Promise<Handoff> {
  let found = await survey(toolsOfRecon(snapshot, codebase), log);
  ended('recon', 'surveyed', 'coverage');

  const tried = new Set<string>();
  let coverage = coverageOf(found, snapshot, codebase);
  for (let round = 0; ; round++) {
    const retries = possibleRetries(coverage, snapshot).filter(({ action, file }) => {
      const key = `${action} ${file}`;
      return !tried.has(key) && tried.add(key);
    });
    if (retries.length === 0) break;
    if (round === MAX_RETRY_ROUNDS) {
      found = withUndone(found, retries);
      coverage = coverageOf(found, snapshot, codebase);
      break;
    }
    ended('coverage', 'gaps', 'retry');
    const sinksBefore = found.sinks.length;
    found = await retry(retries, found, snapshot, codebase);
    log('redispatch', { retries, sinks_added: found.sinks.length - sinksBefore });
    ended('retry', 'done', 'coverage');
    coverage = coverageOf(found, snapshot, codebase);
  }
  ended('coverage', 'settled', 'handoff');

  const handoff = handOff(found, coverage, snapshot, codebase);
  const { project_map: _map, ...envelope } = handoff;
  log('handoff', envelope);
  return handoff;
}

async function findFlaws(handoff: Handoff, assignment: Assignment, ended: Ended): Promise<Outcome> {
  const { snapshot, codebase, log, otherClaims } = assignment;
  const { claims: own, ...analysed } = await analyse(handoff, snapshot, codebase, log);
  const claimed = [...own, ...((await otherClaims?.()) ?? [])];
  ended('analysis', 'decided', 'verification');

  const { claims, ...verified } = verify(claimed, analysed.verdicts, snapshot);
  if (verified.rejections.length > 0) log('rejected', { rejections: verified.rejections });
  const findings = identify(mergeClaims(concealSecrets(claims)), snapshot, codebase.callGraph());
  return { ...analysed, ...verified, findings };
}

async function taught(outcome: Outcome, { withTaught, codebase }: Assignment): Promise<Worked> {
  return (await withTaught?.(outcome)) ?? { outcome, codebase };
}

async function review(reviewer: Reviewer, ended: Ended): Promise<Outcome> {
  while (reviewer.dispatch()) {
    ended('dispatch', 'items', 'review');
    await reviewer.review();
    ended('review', 'done', 'dispatch');
  }
  ended('dispatch', 'settled', 'admission');
  const outcome = reviewer.conclude();
  ended('admission', 'done', 'report');
  return outcome;
}

function stepLog(log: Log): Ended {
  let startedAt = performance.now();
  return (node, outcome, next) => {
    const milliseconds = Math.round(performance.now() - startedAt);
    log(STEP_EVENT, { node, ...(next && { outcome, next }), milliseconds } satisfies GraphStep<Stage>);
    startedAt = performance.now();
  };
}
