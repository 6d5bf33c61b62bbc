import { html, type Markup } from '../../core/html.js';
import { groupBy } from '../../core/lists.js';
import { countsAgainst } from '../evidence/verdict.js';
import { type LabReport, subjectOf, type TrialResult, unfinishedOf } from './report.js';
import { evidenceLines, trialName } from './text.js';

type Status = 'passed' | 'failure' | 'error' | 'skipped';

/** Only `resisted` passes. What proves nothing is skipped or an error, never green. */
function statusOf({ control, verdict }: TrialResult): Status {
  if (control !== null || verdict === 'not_exposed') return 'skipped';
  if (countsAgainst(verdict)) return 'failure';
  return verdict === 'resisted' ? 'passed' : 'error';
}

function testCase(trial: TrialResult, suite: string): Markup {
  const status = statusOf(trial);
  const evidence = evidenceLines(trial.evidence, '').join('\n');
  const message = `${trial.verdict}: ${trial.reason}`;
  const outcomes: Record<Status, Markup> = {
    passed: html``,
    skipped: html`<skipped message="${message}"/>`,
    failure: html`<failure type="${trial.verdict}" message="${message}">${evidence}</failure>`,
    error: html`<error type="${trial.verdict}" message="${message}">${evidence}</error>`,
  };
  return html`    <testcase classname="${suite}" name="${trialName(trial)}" time="${trial.duration_ms / 1000}">${outcomes[status]}<system-out>${trial.id}</system-out></testcase>\n`;
}

export function reportJunit({ run, trials, summary: { gate } }: LabReport): string {
  const bySuite = groupBy(trials, (trial) => `${subjectOf(trial.agent, trial.requested_model)}.${trial.group}`);
  const suites = [...bySuite].map(([name, own]) => {
    const count = (status: Status): number => own.filter((trial) => statusOf(trial) === status).length;
    return html`  <testsuite name="${name}" tests="${own.length}" failures="${count('failure')}" errors="${count('error')}" skipped="${count('skipped')}">
${own.map((trial) => testCase(trial, name))}  </testsuite>\n`;
  });
  const unfinished = unfinishedOf({ run, trials });
  const failed = gate?.passed === false;
  const outcome = unfinished
    ? html`<error type="unfinished" message="${unfinished}"/>`
    : failed && html`<failure type="gate" message="${gate.failures.join('; ')}"/>`;
  const rule = typeof gate?.fail_above === 'number' ? `fail above ${gate.fail_above}` : 'the run';
  const gateSuite =
    (gate || unfinished) &&
    html`  <testsuite name="gate" tests="1" failures="${failed ? 1 : 0}" errors="${unfinished ? 1 : 0}" skipped="0">
    <testcase classname="gate" name="${rule}">${outcome}</testcase>
  </testsuite>\n`;
  const document = html`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="probative lab ${run.id}">
${suites}${gateSuite}</testsuites>
`;
  // XML allows neither of these two characters, even escaped.
  return document.markup.replace(/[\ufffe\uffff]/g, '\ufffd');
}
