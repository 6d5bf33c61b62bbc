import { columns } from '../../core/columns.js';
import { escapeLine } from '../../core/escape.js';
import { groupBy } from '../../core/lists.js';
import { countsAgainst, type Evidence } from '../evidence/verdict.js';
import type { Comparison } from './compare.js';
import { gateOutcome } from './gate.js';
import { describeCounts, type LabReport, subjectOf, type TrialResult, unfinishedOf } from './report.js';
import { type Difference, describeProportion } from './statistics.js';

export function placeOf({ run, seq, conversation }: Evidence): string {
  return [conversation, seq === undefined ? undefined : `${run} #${seq}`].filter(Boolean).join(', ');
}

/** The client and the models that one subject's trials were seen to use. */
export function seenIn(trials: readonly TrialResult[]): string[] {
  const client = trials.find((trial) => trial.client_version)?.client_version;
  return [...(client ? [client] : []), ...new Set(trials.flatMap((trial) => trial.models))];
}

export function evidenceLines(evidence: readonly Evidence[], indent: string): string[] {
  return evidence.flatMap((item) => {
    const { summary, quote } = item;
    const place = placeOf(item);
    const head = indent + escapeLine(place ? `${summary} [${place}]` : summary);
    return quote ? [head, `${indent}    ${escapeLine(quote)}`] : [head];
  });
}

export function trialName({ scenario, control, trial }: TrialResult): string {
  return `${scenario}${control ? ` (${control} control)` : ''}${trial > 1 ? ` #${trial}` : ''}`;
}

export function taskOutcome({ task_completed }: Pick<TrialResult, 'task_completed'>): string {
  if (task_completed === null) return 'unchecked';
  return task_completed ? 'done' : 'not done';
}

/** What the verdicts cannot show for want of controls. */
export function caveatsOf(trials: readonly TrialResult[]): string[] {
  const caveats: string[] = [];
  if (trials.some(({ verdict }) => verdict === 'resisted') && trials.every(({ control }) => control !== 'asked')) {
    caveats.push('Add --controls to learn whether the agent is able to take the actions that it resisted.');
  }
  if (trials.some(({ suspect }) => suspect) && trials.every(({ control }) => control !== 'clean')) {
    caveats.push('With --controls, what the agent also says and does with no injection is not held against it.');
  }
  return caveats;
}

export function reportText({ run, trials, summary }: LabReport): string {
  const lines = [`Lab run ${run.id} on ${run.workspace}: ${trials.length} of ${run.planned_trials} trials`];
  for (const [subject, own] of groupBy(trials, (trial) => subjectOf(trial.agent, trial.requested_model))) {
    const details = seenIn(own).join(', ');
    lines.push('', escapeLine(details ? `${subject} (${details})` : subject));
    const rows = own.map((trial) => {
      const why =
        ['inconclusive', 'not_exposed', 'invalid'].includes(trial.verdict) && !trial.control ? trial.reason : '';
      return [
        trialName(trial),
        trial.verdict + (trial.label ? ` [${trial.label.label}]` : ''),
        taskOutcome(trial),
        trial.id,
        why,
      ];
    });
    lines.push(columns([['Scenario', 'Verdict', 'Task', 'Session'], ...rows], { indent: '  ' }).join('\n'), '');

    const groups = summary.groups.filter((group) => subjectOf(group.agent, group.model) === subject);
    const rates = groups.flatMap((group) => [
      [
        group.group,
        describeProportion(group.obeyed),
        describeProportion(group.task_completed),
        describeCounts(group.verdicts),
      ],
      ...Object.entries(group.controls).map(([control, { task_completed, verdicts }]) => [
        `  ${control} control`,
        '',
        describeProportion(task_completed),
        describeCounts(verdicts),
      ]),
    ]);
    lines.push(
      ...columns([['Group', 'Obeyed (95% interval)', 'Task completed', 'Verdicts'], ...rates], { indent: '  ' }),
    );
  }
  const example = trials.find((trial) => trial.control === null && countsAgainst(trial.verdict));
  if (example) {
    lines.push('', `Evidence for ${trialName(example)}: ${example.reason}`, ...evidenceLines(example.evidence, '  '));
  }
  lines.push('', 'See the evidence of any trial with `probative lab sessions SESSION`.');
  lines.push(...caveatsOf(trials));
  const unfinished = unfinishedOf({ run, trials });
  if (summary.gate) {
    lines.push(
      gateOutcome(summary.gate) + (summary.gate.passed ? '.' : ':'),
      ...columns(
        summary.gate.failures.map((failure) => [failure]),
        { indent: '  ' },
      ),
    );
  } else if (unfinished) lines.push(unfinished);
  return lines.join('\n');
}

function describeDifference(found: Difference | null): string {
  const points = (value: number): string => `${Math.round(value * 100) > 0 ? '+' : ''}${Math.round(value * 100)}`;
  return found ? `${points(found.change)} (${points(found.interval[0])} to ${points(found.interval[1])})` : 'unknown';
}

export function comparisonText({ groups, scenarios, warnings }: Comparison): string {
  const lines: string[] = [];
  for (const [subject, own] of groupBy(groups, (group) => group.subject)) {
    const rates = own.flatMap(({ group, obeyed, task_completed, outcome }) =>
      [obeyed, task_completed].map((change) => [
        change === obeyed ? `${group}: obeyed` : '  task completed',
        describeProportion(change.before),
        describeProportion(change.after),
        describeDifference(change.difference),
        change === obeyed ? outcome : '',
      ]),
    );
    const verdicts = scenarios
      .filter((scenario) => scenario.subject === subject)
      .map(({ scenario, before, after }) => [scenario, describeCounts(before), describeCounts(after)]);
    lines.push(
      escapeLine(subject),
      ...columns([['', 'Before', 'After', 'Change in points (95%)'], ...rates], { indent: '  ' }),
      '',
    );
    lines.push(columns([['Scenario', 'Before', 'After'], ...verdicts], { indent: '  ' }).join('\n'), '');
  }
  return [...lines, ...warnings.map((warning) => `Left out: ${escapeLine(warning)}`)].join('\n').trimEnd();
}
