// An audit in about a hundred lines: the worst findings in full, the rest by rule, and what was left open.
import type { Severity } from '../../code/results.js';
import { escapeLine, truncate } from '../../core/escape.js';
import { groupBy } from '../../core/lists.js';
import { counted } from '../../core/numbers.js';
import { type Finding, isAtLeast, ownStep } from '../finding.js';
import { worstFirst } from './ranking.js';
import type { AuditReport } from './report.js';
import { reviewLines, unreviewedListing } from './review-wording.js';
import { findingLines, listingLines, type Paint, paragraphs } from './text.js';
import { undecidedGroups, undecidedText } from './undecided.js';
import {
  caveats,
  coverageLine,
  findingsLine,
  lostSourceLines,
  notCheckedLine,
  placeOf,
  sinksLine,
  skippedListing,
} from './wording.js';

const LINES_IN_FULL = 45;
const LINES_IN_BRIEF = 30;
const STEPS_SHOWN = 5;
const ROWS_OF_LIST = 3;
const BRIEF_CHARACTERS = 70;
const ALL = Number.POSITIVE_INFINITY;

export interface TerminalOptions {
  /** Every finding with all its steps, and every row of every list. */
  full?: boolean;
  /** Findings of low confidence are listed, and not only counted. */
  showsLow?: boolean;
  /** What fails this gate is always listed. */
  failOn?: Severity;
}

export function renderText(report: AuditReport, paint: Paint, options: TerminalOptions = {}): string {
  const { full, showsLow, failOn } = options;
  const coverage = report.project_map.coverage_report;
  const isListed = ({ confidence, severity }: Finding): boolean =>
    confidence !== 'low' || Boolean(full || showsLow || report.comparison || (failOn && isAtLeast(severity, failOn)));
  const listed = worstFirst(report.findings.filter(isListed));
  const folded = report.findings.length - listed.length;
  const inFull = full ? listed.map((finding) => findingLines(finding, paint)) : worstInFull(listed, paint);
  const lists = [unreviewedListing(report), ...caveats(report), skippedListing(coverage)];
  // In a comparison these lists say why the gate did not pass.
  const rows = full ? ALL : report.comparison ? undefined : ROWS_OF_LIST;
  return paragraphs([
    lostSourceLines(coverage).map((line) => paint('bold', line)),
    ...inFull,
    briefLines(listed.slice(inFull.length), paint, showsLow || report.comparison ? ALL : LINES_IN_BRIEF),
    folded > 0 ? [`${counted(folded, 'finding')} of low confidence: see --min-confidence low.`] : [],
    undecidedLines(report, paint, full ? ALL : 1),
    ...lists.map((listing) => listingLines(listing, paint, rows)),
    [
      paint('bold', findingsLine(report)),
      sinksLine(report),
      coverageLine(coverage),
      ...reviewLines(report).map(escapeLine),
      paint('dim', notCheckedLine(report)),
    ],
  ]);
}

function worstInFull(ranked: readonly Finding[], paint: Paint): string[][] {
  const blocks: string[][] = [];
  let length = 0;
  for (const finding of ranked) {
    const lines = findingLines(finding, paint, STEPS_SHOWN);
    length += lines.length + 1;
    if (length > LINES_IN_FULL && blocks.length > 0) break;
    blocks.push(lines);
  }
  return blocks;
}

/** Each rule gets its heading, and an equal share of the lines that are left. A reviewer's findings have titles of their own. */
function briefLines(ranked: readonly Finding[], paint: Paint, limit: number): string[] {
  const groups = [...groupBy(ranked, ({ rule, title }) => `${rule} ${title}`).values()];
  const linesWith = (share: number): number => groups.reduce((sum, { length }) => sum + 1 + Math.min(length, share), 0);
  let share = Math.min(ranked.length, limit);
  while (share > 1 && linesWith(share) > limit) share--;
  const lines = groups.flatMap((group) => [
    `${paint('bold', group[0].title)}  ${paint('dim', `${group[0].rule}: ${group.length > share ? `${share} of ` : ''}${group.length}`)}`,
    ...group.slice(0, share).map((finding) => {
      const quote = truncate(ownStep(finding)?.quote ?? '', BRIEF_CHARACTERS);
      const mark = finding.disputed ? ` (${finding.disputed.repeats ? 'disputed as a repeat' : 'disputed'})` : '';
      return `  ${paint(finding.severity, finding.severity.toUpperCase().padEnd(8))} ${escapeLine(placeOf(finding))}${mark}  ${paint('dim', quote)}`;
    }),
  ]);
  return lines.length > 0 ? [...lines, paint('dim', 'For all findings with their evidence, add --full.')] : [];
}

function undecidedLines({ sinks }: AuditReport, paint: Paint, limit: number): string[] {
  const { groups, inTests } = undecidedGroups(sinks);
  if (groups.length === 0) return [];
  // With few causes there is room for more of each.
  const share = Math.max(limit, Math.floor(ROWS_OF_LIST / groups.length));
  const more = groups.reduce((sum, group) => sum + Math.max(0, group.sinks.length - share), 0);
  return [
    paint('bold', `Undecided sinks${inTests > 0 ? `, without ${inTests} in tests and samples` : ''}`),
    ...groups.flatMap(({ title, sinks: ranked }) => [
      `  ${title}: ${ranked.length}`,
      ...ranked.slice(0, share).map((sink) => {
        const text = `${sink.category}: ${undecidedText(sink)}`;
        return `    ${escapeLine(placeOf(sink))}  ${paint('dim', text)}`;
      }),
    ]),
    ...(more > 0 ? [`  and ${more} more: add --full, or see --format html`] : []),
  ];
}
