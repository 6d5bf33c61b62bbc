// For the terminal. Every piece of foreign text goes through `escapeLine` before any colour is added.

import stringWidth from 'string-width';
import type { ProjectMap } from '../../code/project-map.js';
import type { Severity } from '../../code/results.js';
import { escapeLine, truncate } from '../../core/escape.js';
import { groupBy } from '../../core/lists.js';
import { counted } from '../../core/numbers.js';
import { type Finding, ownStep } from '../finding.js';
import { MAX_ROWS_SHOWN } from '../limits.js';
import type { AuditReport } from './report.js';
import { itemPlace, noteOf, outcomeText, reviewLines, subjectsText } from './review-wording.js';
import {
  blindSpotListing,
  coverageLine,
  disputeLine,
  type Listing,
  labelsOf,
  mergedLines,
  placeOf,
  reachLines,
  skippedListing,
} from './wording.js';

const CODES = { bold: '1', dim: '2', critical: '1;35', high: '1;31', medium: '1;33', low: '1;36' } as const;
const QUOTE_CHARACTERS = 160;
const WIDEST_COLUMN = 56;

export type Paint = (style: 'bold' | 'dim' | Severity, text: string) => string;

export function painter(colour: boolean): Paint {
  return (style, text) => (colour ? `\u001b[${CODES[style]}m${escapeLine(text)}\u001b[0m` : escapeLine(text));
}

/** A dry run: every item in the order of dispatch, and the estimate. */
export function renderQueueText(report: AuditReport, paint: Paint): string {
  const rows = (report.review?.items ?? []).map((item): [string, string] => [
    itemPlace(item),
    `${item.stage.padEnd(8)} ${String(item.slice_tokens).padStart(5)} tokens  ${subjectsText(item)}  ${outcomeText(item)}`.trim(),
  ]);
  return paragraphs([
    listingLines({ title: 'Queue', rows }, paint, Number.POSITIVE_INFINITY),
    reviewLines(report).map(escapeLine),
  ]);
}

export function renderMapText(map: ProjectMap, paint: Paint): string {
  const { tech_stack: stack, coverage_report: coverage } = map;
  const all = Number.POSITIVE_INFINITY;
  const routes = map.entry_points.map((entry): [string, string] => [
    `${(entry.type === 'http' ? entry.method : entry.type).padEnd(7)} ${entry.path}`,
    placeOf(entry),
  ]);
  const sinks = map.sink_inventory.map((sink): [string, string] => [
    placeOf(sink),
    `${sink.category.padEnd(11)} ${sink.sink_symbol}${sink.resolution === 'resolved' ? '' : ` (${sink.resolution})`}`,
  ]);
  const categories = [...groupBy(map.sink_inventory, ({ category }) => category)]
    .map(([category, { length }]) => `${length} ${category}`)
    .join(', ');
  return paragraphs([
    Object.entries({ ...stack, manifests: map.manifests.map(({ path }) => path) }).map(
      ([kind, names]) => `${paint('bold', kind.padEnd(11))} ${escapeLine(names.join(', ') || 'none')}`,
    ),

    listingLines({ title: 'Entry points', rows: routes }, paint, all),
    listingLines({ title: 'Sinks', rows: sinks }, paint, all),
    listingLines(blindSpotListing(coverage), paint),
    listingLines(skippedListing(coverage), paint),
    [
      escapeLine(
        `${counted(routes.length, 'entry point')}; ${counted(sinks.length, 'sink')}${categories && `: ${categories}`}.`,
      ),
      coverageLine(coverage),
    ],
  ]);
}

/** Past `maxSteps`, those in the middle are left out. The finding's own line always stays. */
export function findingLines(finding: Finding, paint: Paint, maxSteps = Number.POSITIVE_INFINITY): string[] {
  const { severity, evidence } = finding;
  const hidden = evidence
    .slice(2, Math.max(0, evidence.length - maxSteps + 2))
    .filter((step) => step !== ownStep(finding));
  const steps = evidence.flatMap((step, index) => {
    if (hidden.includes(step))
      return step === hidden[0] ? [`  ${paint('dim', `┊ ${counted(hidden.length, 'more step')}`)}`] : [];
    const isLast = index === evidence.length - 1;
    const quote = truncate(step.quote, QUOTE_CHARACTERS);
    return [
      `  ${paint('dim', isLast ? '└' : '├')} ${escapeLine(placeOf(step))}  ${paint('dim', noteOf(step))}`.trimEnd(),
      `  ${paint('dim', isLast ? ' ' : '│')}   ${step === ownStep(finding) ? paint('bold', quote) : escapeLine(quote)}`,
    ];
  });
  return [
    `${paint(severity, severity.toUpperCase())}  ${paint('bold', finding.title)}  ${escapeLine(placeOf(finding))}`,
    `  ${escapeLine(finding.message)}`,
    ...steps,
    ...[...reachLines(finding), ...mergedLines(finding)].map((line) => `  ${escapeLine(line)}`),
    ...(finding.disputed ? [`  ${escapeLine(disputeLine(finding.disputed))}`] : []),
    `  Fix: ${escapeLine(finding.fix)}`,
    `  ${paint('dim', [finding.rule, ...labelsOf(finding), finding.id].join(' · '))}`,
  ];
}

export function listingLines({ title, rows }: Listing, paint: Paint, limit: number = MAX_ROWS_SHOWN): string[] {
  if (rows.length === 0) return [];
  const shown = rows.slice(0, limit);
  const width = shown.reduce(
    (widest, [place]) => (stringWidth(place) > WIDEST_COLUMN ? widest : Math.max(widest, stringWidth(place))),
    0,
  );
  const more = rows.length - shown.length;
  return [
    paint('bold', title),
    ...shown.map(
      ([place, text]) =>
        `  ${escapeLine(place.padEnd(width + place.length - stringWidth(place)))}  ${paint('dim', text)}`,
    ),
    ...(more > 0 ? [`  and ${more} more: add --full, or see --format html`] : []),
  ];
}

export function paragraphs(blocks: readonly string[][]): string {
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
