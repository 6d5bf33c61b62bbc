import type { Outcome, Problem } from './events.js';
import type { Run } from './run.js';

/** The provider counts tokens in its own way, so after an overflow the budget falls well below what was sent. */
const SHRINK = 0.6;

/** Tells the model what went wrong, as a fact and with no new goal. */
export function stageRecovery(run: Run, problem: Problem): void {
  const { journal, state } = run;
  if (problem.kind === 'overflow') {
    const fixed = run.contextTokens - run.room;
    journal.stage('recovery', { problem, contextTokens: fixed + Math.floor((run.promptTokens - fixed) * SHRINK) - 1 });
    return;
  }
  journal.stage('recovery', { problem });
  // The results of failed calls already say why they failed.
  if (problem.kind !== 'failed') {
    const left = isLoop(problem)
      ? 'The run stops if this goes on.'
      : `Recoveries left: ${run.budget.recoveries - state.recoveries - 1}.`;
    run.stageItem({ kind: 'note', text: `${problem.detail} ${left}` });
  }
}

export function giveUp({ state, budget }: Run, problem: Problem): Outcome | undefined {
  const { kind, detail } = problem;
  const usedUp = state.recoveries >= budget.recoveries;
  if (isLoop(problem) && (state.warned || usedUp))
    return { reason: kind === 'cycle' ? 'cycle' : 'no_progress', detail };
  if (!usedUp) return undefined;
  if (kind === 'overflow') return { reason: 'context_overflow', detail };
  return { reason: 'recovery_exhausted', detail: `${budget.recoveries} recoveries in a row did not help. ${detail}` };
}

function isLoop({ kind }: Problem): boolean {
  return kind === 'repeat' || kind === 'cycle';
}
