import { messageOf } from '../../core/errors.js';
import { truncate } from '../../core/escape.js';
import { canonicalJson, sha256 } from '../../core/hash.js';
import { checkAnswer } from './answer.js';
import type { Outcome, Problem, Result, Verdict } from './events.js';
import { noteOf, type Weighed, weigh } from './evidence.js';
import { judge, verdictSchema } from './judge.js';
import { describeParseErrors } from './plan.js';
import type { Run } from './run.js';
import type { OpenPlan } from './state.js';
import { findLoop } from './trajectory.js';

/** A plan whose calls have all ended. Two steps with the same calls have the same signature. */
type Step = { plan: OpenPlan; weighed: readonly Weighed[]; signature: string };
type Assessment = { verdict?: Verdict; problem?: Problem; outcome?: Outcome };

const MAX_REMARK_CHARACTERS = 1000;
const STEPS_LEFT_NOTED = [10, 5, 3, 2, 1];

export function weighResults(run: Run): Step {
  const { state } = run;
  const plan = state.plan as OpenPlan;
  const weighed = plan.calls.map(({ id }) => {
    const event = plan.finished.get(id) ?? '';
    const result = state.results.get(event) as Result;
    return weigh(
      event,
      result,
      run.options.store.blobs.text(result.blob),
      run.excerptTokens(plan.calls.length),
      state.fingerprints,
    );
  });
  const signature = sha256(
    plan.calls
      .map(({ name, input }) => canonicalJson([name, input]))
      .sort()
      .join('\n'),
  ).slice(0, 24);
  return { plan, weighed, signature };
}

export function stageEvaluation(run: Run, step: Step, { verdict, problem, outcome }: Assessment): void {
  const { journal } = run;
  const { plan, weighed, signature } = step;
  stageResults(run, plan, weighed);
  if (verdict && !verdict.sufficient && (verdict.hint || problem)) {
    const text = [verdict.reasoning, verdict.hint].filter(Boolean).join('\n');
    if (text !== '') run.stageItem({ kind: 'evaluation', source: 'evaluator', text });
  }
  journal.stage('evaluation', { signature, evidence: weighed.map(({ evidence }) => evidence), verdict, problem });
  if (outcome) journal.stage('outcome', outcome);
}

export async function assess(run: Run, { plan, weighed, signature }: Step): Promise<Assessment> {
  const { finishTool } = run.options;
  const evidence = weighed.map((entry) => entry.evidence);
  const succeeded = weighed.filter(({ evidence: { status } }) => status === 'ok' || status === 'empty');
  const finish = succeeded.findLast((entry) => entry.evidence.tool === finishTool?.name);
  if (finishTool && evidence.length === 0) {
    return {
      problem: { kind: 'unfinished', detail: `Text does not end this run. It ends with a call to ${finishTool.name}.` },
    };
  }
  const answer = evidence.length === 0 ? plan.text : finish?.text;
  const miscited = answer === undefined ? undefined : checkAnswer(run, answer);
  if (miscited) return { problem: miscited };

  let verdict: Verdict | undefined;
  try {
    verdict = await consultEvaluators(run, weighed, answer);
  } catch (error) {
    const failure = { sufficient: false, reasoning: truncate(run.mask(messageOf(error)), MAX_REMARK_CHARACTERS) };
    return {
      verdict: failure,
      problem: { kind: 'evaluator_failed', detail: 'The evaluator failed, so the last step is not confirmed.' },
    };
  }
  if (verdict ? verdict.sufficient : answer !== undefined) {
    const output = finish && run.state.results.get(finish.evidence.event)?.input;
    const reason = verdict || finish ? 'sufficient_evidence' : 'answered';
    const detail =
      verdict?.reasoning ?? (finish ? 'The finishing tool accepted the work.' : 'The model gave its answer.');
    return { verdict, outcome: { reason, detail, answer, output } };
  }
  if (answer !== undefined) {
    return { verdict, problem: { kind: 'insufficient', detail: 'The evaluator did not accept that answer.' } };
  }
  const loop = findLoop([...run.state.trail, { signature, isNew: evidence.some(({ isNew }) => isNew) }]);
  if (loop || succeeded.length > 0 || isAllDenied(plan)) return { verdict, problem: loop };
  return { verdict, problem: { kind: 'failed', detail: 'No call of the last step succeeded.' } };
}

/** A denial is the user's decision, and no failure from which to recover. */
function isAllDenied({ calls, questions }: OpenPlan): boolean {
  return calls.every(({ id }) => questions.findLast(({ call }) => call === id)?.allow === false);
}

/** The caller's evaluator comes first. The judge, which costs a request, sees only an answer that has got past it. */
async function consultEvaluators(run: Run, weighed: readonly Weighed[], answer?: string): Promise<Verdict | undefined> {
  const { evaluate: ownEvaluator, judge: useJudge } = run.options;
  let verdict: Verdict | undefined;
  if (ownEvaluator) {
    const evidence = weighed.map((entry) => ({ ...entry.evidence, text: entry.text }));
    const report = { requirement: run.state.requirements.at(-1) ?? '', evidence, answer };
    verdict = verdictSchema.parse(await run.orGiveUp(async () => ownEvaluator(report)));
  }
  if (useJudge && answer !== undefined && verdict?.sufficient !== false) verdict = await judge(run, answer);
  const tidy = (text?: string): string | undefined => text && truncate(run.mask(text), MAX_REMARK_CHARACTERS);
  return verdict && { sufficient: verdict.sufficient, reasoning: tidy(verdict.reasoning), hint: tidy(verdict.hint) };
}

function stageResults(run: Run, plan: OpenPlan, weighed: readonly Weighed[]): void {
  const stepsLeft = run.budget.steps - run.state.steps;
  const closing = [
    ...(plan.parseErrors.length > 0 ? [describeParseErrors(plan.parseErrors)] : []),
    ...(STEPS_LEFT_NOTED.includes(stepsLeft) ? [`Steps left: ${stepsLeft}.`] : []),
  ];
  for (const [at, { evidence, excerpt }] of weighed.entries()) {
    const note = [noteOf(evidence), ...(at === weighed.length - 1 ? closing : [])].join(' ');
    const { call, event, tool: source } = evidence;
    run.stageItem({ kind: 'result', call, name: plan.calls[at]?.name ?? source, source, event, note, text: excerpt });
  }
}
