// The parts of the page that are written for whoever ordered the audit, and reads no code.

import { html, type Markup } from '../../core/html.js';
import { groupBy } from '../../core/lists.js';
import { counted } from '../../core/numbers.js';
import { isAtLeast } from '../finding.js';
import { badge, mono, section } from './html-parts.js';
import type { AuditReport } from './report.js';
import { undecidedGroups } from './undecided.js';
import { percent, placeOf } from './wording.js';

const KINDS_NAMED = 4;
const COMMIT_DIGITS = 12;

/** By CWE. Each completes "an attacker could …". */
const HARM: [number[], string][] = [
  [[77, 78, 502], 'run their own code on the server'],
  // A page's script has these too.
  [[94, 95, 1336], 'make the application run their own code'],
  [[89, 90, 643, 943], 'read or change stored data'],
  [[22, 98, 611], 'read or write files on the server'],
  [[918], 'make the server call internal systems'],
  [[79], "act as another user, through that user's browser"],
  [[259, 321, 798], 'use a key or password that anyone with the source can read'],
  [[284, 285, 306, 639, 862, 863, 915], 'see or change what they have no right to'],
];

export function dateAndRevision({ run }: AuditReport): string[] {
  return [
    ...(run.date ? [run.date.slice(0, 'YYYY-MM-DD'.length)] : []),
    ...(run.commit ? [`working tree of revision ${run.commit.slice(0, COMMIT_DIGITS)}`] : []),
  ];
}

export function overview(report: AuditReport): Markup {
  if (report.run.stop_reason === 'nothing_to_analyse') return html``;
  const urgent = report.findings.filter(
    ({ severity, confidence }) => isAtLeast(severity, 'high') && confidence !== 'low',
  );
  const groups = [...groupBy(urgent, ({ title }) => title)];
  const unnamed = groups.slice(KINDS_NAMED).flatMap(([, group]) => group).length;
  const kinds = groups.slice(0, KINDS_NAMED).map(([title, group]) => {
    const harm = HARM.find(([cwes]) => cwes.includes(group[0].cwe))?.[1];
    return html`<li><b>${title}</b>, in ${counted(group.length, 'place')}${harm && `: an attacker could ${harm}`}.</li>`;
  });
  const others = report.findings.length - urgent.length;
  const accepted = report.suppressed.filter(({ suppression }) => suppression.status === 'accepted_risk');
  const grave = accepted.filter(({ severity }) => isAtLeast(severity, 'high')).length;
  const open = undecidedGroups(report.sinks).groups.flatMap(({ sinks }) => sinks).length;
  const { ratio } = report.project_map.coverage_report;
  return html`<div class="panel"><p>${
    urgent.length > 0
      ? `To mend first: ${counted(urgent.length, 'finding')} of high or critical severity.`
      : `No ${report.comparison ? 'new' : 'open'} finding of high or critical severity has more than low confidence.`
  }</p>${kinds.length > 0 && html`<ul>${kinds}${unnamed > 0 && html`<li>and ${unnamed} more, listed below.</li>`}</ul>`}
${grave > 0 && html`<p>Still in the code as accepted risks: ${counted(grave, 'finding')} of high or critical severity.</p>`}
<p>${others > 0 && `Less severe or less certain: ${counted(others, 'finding')}. `}The audit read ${percent(ratio)} of the source, and did not run it.
${open > 0 && `It could not tell whether ${counted(open, 'sensitive operation')} can be misused, so a person should review those.`}</p></div>`;
}

/** An accepted risk is a flaw that stays, and a false positive is none. A comment does not say which it is. */
export function setAside({ suppressed }: AuditReport): Markup {
  const kinds = [
    ['Accepted risks', 'accepted_risk'],
    ['False positives', 'false_positive'],
    ['Set aside by a comment in the code', undefined],
  ] as const;
  const tables = kinds.map(([title, status]) =>
    section(
      title,
      ['Severity', 'Finding', 'Place', 'Reason'],
      suppressed
        .filter(({ suppression }) => suppression.status === status)
        .map((finding) => [badge(finding.severity), finding.title, mono(placeOf(finding)), finding.suppression.reason]),
    ),
  );
  return suppressed.length > 0 ? html`<h2 id="set-aside">Set aside</h2>${tables}` : html``;
}
