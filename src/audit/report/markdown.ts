import { escapeLine } from '../../core/escape.js';
import type { Finding } from '../finding.js';
import { MAX_MARKDOWN_ROWS } from '../limits.js';
import { worstFirst } from './ranking.js';
import type { AuditReport } from './report.js';
import { noteOf, reviewLines, unreviewedListing } from './review-wording.js';
import {
  caveats,
  coverageLine,
  disputeLine,
  findingsLine,
  type Listing,
  labelsOf,
  lostSourceLines,
  mergedLines,
  notCheckedLine,
  placeOf,
  reachLines,
  sinksLine,
  skippedListing,
  stackLine,
  undecidedListings,
} from './wording.js';

export function renderMarkdown(report: AuditReport): string {
  const map = report.project_map;
  const findings = worstFirst(report.findings);
  const summary = [
    sinksLine(report),
    coverageLine(map.coverage_report),
    ...reviewLines(report),
    `Stack: ${stackLine(map)}.`,
    notCheckedLine(report),
  ];
  const overview = findings.map(
    (finding) => `| ${finding.severity} | ${prose(finding.title)} | ${cell(placeOf(finding))} |`,
  );
  const lists = [
    ...undecidedListings(report),
    unreviewedListing(report),
    ...caveats(report),
    skippedListing(map.coverage_report),
  ];
  return [
    '# Probative audit',
    ...lostSourceLines(report.project_map.coverage_report).map((line) => `**${prose(line)}**`),
    `**${prose(findingsLine(report))}**`,
    [...summary, ...report.warnings.map((warning) => `Warning: ${warning}`)]
      .map((line) => `- ${prose(line)}`)
      .join('\n'),
    ...(findings.length > 0
      ? ['## Findings', ['| Severity | Finding | Place |', '| --- | --- | --- |', ...overview].join('\n')]
      : []),
    ...findings.flatMap(findingBlocks),
    ...lists.flatMap(listingBlocks),
  ].join('\n\n');
}

function findingBlocks(finding: Finding): string[] {
  const steps = finding.evidence.map((step, index) => {
    const marker = `${index + 1}. `;
    const fence = '`'.repeat(Math.max(3, longestTicks(step.quote) + 1));
    const block = [fence, escapeLine(step.quote), fence].map((line) => ' '.repeat(marker.length) + line);
    return [`${marker}${code(placeOf(step))} ${prose(noteOf(step))}`.trimEnd(), ...block].join('\n');
  });
  return [
    `### ${prose(finding.title)} at ${code(placeOf(finding))}`,
    [`**${finding.severity}**`, ...labelsOf(finding).map(prose), code(finding.rule), code(finding.id)].join(' · '),
    `**Why:** ${prose(finding.message)}`,
    steps.join('\n'),
    ...reachLines(finding).map(prose),
    ...mergedLines(finding).map(prose),
    ...(finding.disputed ? [prose(disputeLine(finding.disputed))] : []),
    `**Fix:** ${prose(finding.fix)}`,
  ];
}

function listingBlocks({ title, rows }: Listing): string[] {
  if (rows.length === 0) return [];
  const lines = rows.slice(0, MAX_MARKDOWN_ROWS).map(([place, text]) => `- ${code(place)} ${prose(text)}`);
  const more =
    rows.length > MAX_MARKDOWN_ROWS
      ? [`- and ${rows.length - MAX_MARKDOWN_ROWS} more, in the JSON and HTML reports`]
      : [];
  return [`## ${title}`, [...lines, ...more].join('\n')];
}

/** Foreign text makes no markup, link or mention. An address or a name after `@` is set as code, where none is made. */
function prose(text: string): string {
  return escapeLine(text)
    .split(' ')
    .map((word) => (/:\/\/|www\.|@/i.test(word) ? cell(word) : word.replace(/[\\`*_[\]<>|~&#!$]/g, '\\$&')))
    .join(' ');
}

function code(text: string): string {
  const ticks = '`'.repeat(longestTicks(text) + 1);
  const padding = text.includes('`') ? ' ' : '';
  return `${ticks}${padding}${escapeLine(text)}${padding}${ticks}`;
}

/** A bar ends a table's cell even inside code. */
function cell(text: string): string {
  return code(text.replaceAll('|', '\\u007c'));
}

function longestTicks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}
