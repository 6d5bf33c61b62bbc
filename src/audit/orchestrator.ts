import { defineGraph, type Nodes, runGraph, STEP_EVENT } from '../agent/graph.js';
import type { Codebase } from '../code/codebase.js';
import type { Snapshot } from '../code/files/snapshot.js';
import type { CoverageReport, ProjectMap } from '../code/project-map.js';
import type { SinkVerdict } from '../code/results.js';
import { analyse } from './analysis.js';
import type { Tellings } from './claims.js';
import type { Claim, Finding } from './finding.js';
import { identify } from './finding-id.js';
import { MAX_RETRY_ROUNDS } from './limits.js';
import type { Log } from './log.js';
import { coverageOf, type Handoff, handOff, type Survey, survey, toolsOfRecon } from './recon.js';
import type { Review, ReviewStop } from './report/review.js';
import { possibleRetries, type Retry, retry, withUndone } from './retries.js';
import { concealSecrets, mergeClaims } from './scanners/merge.js';
import { type Rejection, verify } from './verification.js';

const AUDIT_GRAPH = defineGraph('recon', {
  recon: { surveyed: 'coverage' },
  coverage: { gaps: 'retry', settled: 'handoff' },
  retry: { done: 'coverage' },
  handoff: { audit: 'analysis', map_only: 'report' },
  analysis: { decided: 'verification' },
  verification: { checked: 'report', model: 'dispatch' },
  dispatch: { items: 'review', settled: 'admission' },
  review: { done: 'dispatch' },
  admission: { done: 'report' },
  report: {},
});

export interface Assignment {
  goal: 'map' | 'audit';
  snapshot: Snapshot;
  codebase: Codebase;
  log: Log;
  /** Other scanners' results. Only Analysis asks for them. */
  otherClaims?(): Promise<Claim[]>;
  /** Puts a model to work on what is left, once the engine's findings are final. */
  reviewer?(before: Outcome, snapshot: Snapshot, codebase: Codebase): Reviewer;
}

/** A model's part in an audit. It comes from outside, so that an audit with no model loads none of it. */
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

interface State extends Omit<Outcome, 'map'> {
  survey?: Survey;
  coverage?: CoverageReport;
  map?: ProjectMap;
  handoff?: Handoff;
  reviewer?: Reviewer;
  claims: Claim[];
  pending: Retry[];
  tried: Set<string>;
  rounds: number;
}

export async function orchestrate(assignment: Assignment): Promise<Outcome> {
  const state: State = {
    verdicts: [],
    findings: [],
    rejections: [],
    changedFiles: [],
    claims: [],
    pending: [],
    tried: new Set(),
    rounds: 0,
  };
  await runGraph(AUDIT_GRAPH, nodesFor(assignment), state, { onStep: (step) => assignment.log(STEP_EVENT, step) });
  return { ...outcomeOf(state), tellings: state.tellings };
}

function outcomeOf({ map, verdicts, findings, rejections, changedFiles, review, reviewStop }: State): Outcome {
  return { map: made(map), verdicts, findings, rejections, changedFiles, review, reviewStop };
}

function nodesFor(assignment: Assignment): Nodes<typeof AUDIT_GRAPH.edges, State> {
  const { goal, snapshot, codebase, log, otherClaims, reviewer } = assignment;
  return {
    async recon(state) {
      state.survey = await survey(toolsOfRecon(snapshot, codebase), log);
      return 'surveyed' as const;
    },

    coverage(state) {
      state.coverage = coverageOf(made(state.survey), snapshot, codebase);
      state.pending = possibleRetries(state.coverage, snapshot).filter(({ action, file }) => {
        const key = `${action} ${file}`;
        return !state.tried.has(key) && state.tried.add(key);
      });
      if (state.rounds < MAX_RETRY_ROUNDS) return state.pending.length > 0 ? 'gaps' : 'settled';
      state.survey = withUndone(made(state.survey), state.pending);
      state.coverage = coverageOf(state.survey, snapshot, codebase);
      return 'settled';
    },

    async retry(state) {
      const before = made(state.survey);
      state.survey = await retry(state.pending, before, snapshot, codebase);
      state.rounds++;
      log('redispatch', { retries: state.pending, sinks_added: state.survey.sinks.length - before.sinks.length });
      return 'done' as const;
    },

    handoff(state) {
      state.handoff = handOff(made(state.survey), made(state.coverage), snapshot, codebase);
      const { project_map: map, ...envelope } = state.handoff;
      state.map = map;
      log('handoff', envelope);
      return goal === 'map' ? 'map_only' : 'audit';
    },

    async analysis(state) {
      const { claims, ...analysed } = analyse(made(state.handoff), snapshot, codebase, log);
      Object.assign(state, { ...analysed, claims: [...claims, ...((await otherClaims?.()) ?? [])] });
      return 'decided' as const;
    },

    verification(state) {
      const { claims, ...rest } = verify(state.claims, state.verdicts, snapshot);
      Object.assign(state, rest);
      if (rest.rejections.length > 0) log('rejected', { rejections: rest.rejections });
      state.findings = identify(mergeClaims(concealSecrets(claims)), snapshot, codebase.callGraph());
      return reviewer ? 'model' : 'checked';
    },

    dispatch(state) {
      state.reviewer ??= reviewer?.(outcomeOf(state), snapshot, codebase);
      return made(state.reviewer).dispatch() ? 'items' : 'settled';
    },

    async review(state) {
      await made(state.reviewer).review();
      return 'done' as const;
    },

    admission(state) {
      Object.assign(state, made(state.reviewer).conclude());
      return 'done';
    },

    report() {},
  };
}

/** The graph's order makes each part of the state before it is read. */
function made<Part>(part: Part | undefined): Part {
  if (part === undefined) throw new Error('A stage of the audit ran before the one that it needs.');
  return part;
}
