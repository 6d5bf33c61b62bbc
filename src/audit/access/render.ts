// The access table for a terminal, a spreadsheet and a browser.
import { ACCESS_LEVELS } from '../../code/results.js';
import { escapeLine } from '../../core/escape.js';
import { html, htmlPage, htmlTable, type Markup } from '../../core/html.js';
import { counted } from '../../core/numbers.js';
import type { Evidence } from '../finding.js';
import { mono } from '../report/html-parts.js';
import { REPORT_STYLE } from '../report/html-style.js';
import { listingLines, type Paint, paragraphs } from '../report/text.js';
import { type Listing, placeOf } from '../report/wording.js';
import type { AccessChanges, WeakerRoute } from './changes.js';
import { type AccessRow, requiresText, routeName } from './rows.js';

export interface AccessReport {
  schema_version: 1;
  access: AccessRow[];
  /** Under `--diff`. It is about every route, whatever the filters. */
  comparison?: AccessChanges & { against: string };
  warnings: string[];
}

const WIDEST_ROUTE = 60;

function whoText(row: AccessRow): string {
  return [requiresText(row), row.owner_check && 'owner check', row.declared_public && 'declared public']
    .filter(Boolean)
    .join('; ');
}

function summaryOf(rows: readonly AccessRow[]): string {
  const counts = ACCESS_LEVELS.map((level) => `${rows.filter((row) => row.level === level).length} ${level}`);
  return `${counted(rows.length, 'entry point')}: ${counts.join(', ')}.`;
}

function changeListings({ comparison }: AccessReport): Listing[] {
  const listed = (rows: readonly AccessRow[] = []): [string, string][] =>
    rows.map((row) => [routeName(row), placeOf(row)]);
  const lost = (routes: readonly WeakerRoute[] = []) =>
    routes.map((route): [string, string] => {
      const [guard] = route.guard;
      return [routeName(route), `${route.reason}${guard ? `. Its guard was ${placeOf(guard)}: ${guard.quote}` : ''}`];
    });
  return [
    { title: 'Weaker routes', rows: lost(comparison?.weaker) },
    { title: 'Routes that may be weaker', rows: lost(comparison?.doubtful) },
    { title: 'New open routes', rows: listed(comparison?.new_open) },
    { title: 'New routes of unknown access', rows: listed(comparison?.new_unknown) },
  ];
}

export function renderAccessText(report: AccessReport, paint: Paint, showsEvidence: boolean): string {
  const { access: rows, comparison } = report;
  const width = Math.min(WIDEST_ROUTE, Math.max(0, ...new Set(rows.map((row) => routeName(row).length))));
  const tones = { open: 'high', unknown: 'medium', signed_in: 'low', restricted: 'bold' } as const;
  const table = rows.flatMap((row) => [
    [
      paint(tones[row.level], row.level.padEnd(10)),
      escapeLine(routeName(row).padEnd(width)),
      escapeLine(whoText(row)),
      paint('dim', placeOf(row.evidence[0] ?? row)),
    ]
      .filter(Boolean)
      .join('  '),
    ...(showsEvidence ? row.evidence : []).map(
      (step) => `    ${paint('dim', `${placeOf(step)} ${step.note}:`)} ${escapeLine(step.quote)}`,
    ),
  ]);
  const changed =
    comparison &&
    `Against ${comparison.against.slice(0, 12)}: ${comparison.weaker.length} weaker, ${comparison.new_open.length} new and open.`;
  return paragraphs([
    table,
    ...changeListings(report).map((listing) => listingLines(listing, paint, Number.POSITIVE_INFINITY)),
    [paint('bold', summaryOf(rows)), ...(changed ? [changed] : [])],
  ]);
}

/** A spreadsheet runs a cell that starts like a formula, so such a cell gets a leading apostrophe. */
function cell(value: string | number): string {
  const text = escapeLine(String(value));
  const inert = /^\s*[=+\-@＝＋－＠]/.test(text) ? `'${text}` : text;
  // Some spreadsheets split at semicolons, even between quotes.
  const whole = inert.replace(/;(?=[\s"]*[=+\-@])/g, ";'");
  return /[",;]/.test(whole) ? `"${whole.replaceAll('"', '""')}"` : whole;
}

export function renderAccessCsv({ access, comparison }: AccessReport): string {
  const changeOf = (row: AccessRow): string => {
    const isSame = (other: Pick<AccessRow, 'method' | 'path' | 'file' | 'line' | 'type'>): boolean =>
      routeName(other) === routeName(row) && placeOf(other) === placeOf(row);
    return (
      [...(comparison?.weaker ?? []), ...(comparison?.doubtful ?? [])].find(isSame)?.reason ??
      ([...(comparison?.new_open ?? []), ...(comparison?.new_unknown ?? [])].some(isSame) ? 'new' : '')
    );
  };
  const headings = ['method', 'path', 'file', 'line', 'level', 'requires', 'owner_check', 'type', 'evidence', 'quote'];
  const rows = access.map((row) => [
    ...[
      row.method,
      row.path,
      row.file,
      row.line,
      row.level,
      requiresText(row),
      row.owner_check ? placeOf(row.owner_check) : '',
      row.type,
    ],
    row.evidence.map(placeOf).join(' '),
    row.evidence[0]?.quote ?? '',
    ...(comparison ? [changeOf(row)] : []),
  ]);
  return [[...headings, ...(comparison ? ['change'] : [])], ...rows].map((row) => row.map(cell).join(',')).join('\n');
}

const ACCESS_STYLE = `
body { max-width: 90rem; } .routes table { table-layout: fixed; } .routes td > code { font-weight: 600; }
.routes th:nth-child(1) { width: 29%; } .routes th:nth-child(2) { width: 7rem; } .routes th:nth-child(3) { width: 19%; }
.routes td { min-width: 0; } .step + .step { margin-top: .4rem; }
.place { color: var(--muted); font-size: 12px; word-break: break-all; }
`;

function placeLine(place: { file: string; line: number }): Markup {
  return html`<div class="place">${placeOf(place)}</div>`;
}

function steps(evidence: readonly Evidence[]): Markup {
  return html`${evidence.map((step) => html`<div class="step">${mono(step.quote)}<div>${step.note}</div>${placeLine(step)}</div>`)}`;
}

/** One page that loads nothing and runs nothing. */
export function renderAccessHtml(report: AccessReport, name: string): string {
  const tones = { open: 'high', unknown: 'undecided', signed_in: 'low', restricted: 'cleared' };
  const rows = report.access.map((row) => [
    html`${mono(routeName(row))}${placeLine(row.handler ?? row)}`,
    html`<span class="badge ${tones[row.level]}">${row.level}</span>`,
    whoText(row),
    steps(row.evidence),
  ]);
  const changes = changeListings(report).filter((listing) => listing.rows.length > 0);
  const body = html`<header><h1>Who may call ${name}</h1><p class="muted">${summaryOf(report.access)}</p></header>
${changes.map(({ title, rows: listed }) => html`<h2>${title}</h2>${htmlTable(['Route', 'Detail'], listed)}`)}
<h2>Entry points</h2><div class="routes">${htmlTable(['Route and handler', 'Level', 'Requires', 'Evidence'], rows)}</div>`;
  return htmlPage(`Who may call ${name}`, body, REPORT_STYLE + ACCESS_STYLE);
}
