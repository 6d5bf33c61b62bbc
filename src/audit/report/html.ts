import type { ProjectMap } from '../../code/project-map.js';
import { SEVERITIES, type SinkVerdict } from '../../code/results.js';
import { html, htmlPage, htmlTable, type Markup } from '../../core/html.js';
import { counted } from '../../core/numbers.js';
import { VERSION } from '../../core/version.js';
import type { Evidence, Finding } from '../finding.js';
import { dateAndRevision, overview, setAside } from './html-overview.js';
import { badge, mono, section } from './html-parts.js';
import { reviewSection } from './html-review.js';
import { REPORT_STYLE } from './html-style.js';
import { worstFirst } from './ranking.js';
import { type AuditReport, tallyVerdicts } from './report.js';
import { noteOf, reviewLines } from './review-wording.js';
import { undecidedGroups, undecidedText } from './undecided.js';
import {
  caveats,
  coverageLine,
  disputeHeading,
  findingsLine,
  labelsOf,
  lostSourceLines,
  mergedLines,
  notCheckedLine,
  percent,
  placeOf,
  reachLines,
  sinksLine,
  stackLine,
} from './wording.js';

const VERDICTS = {
  reached: 'Untrusted input gets here.',
  undecided: 'Not known to be safe.',
  cleared: 'Safe for the reason given.',
} as const;

/** One page that loads nothing and runs nothing. All foreign text goes through the `html` tag. */
export function renderHtml(report: AuditReport, name: string): string {
  const map = report.project_map;
  const findings = worstFirst(report.findings);
  const rows = findings.map((finding) => [
    badge(finding.severity),
    html`<a href="#${finding.id}">${finding.title}</a> ${marks(finding)}`,
    mono(placeOf(finding)),
    finding.confidence,
  ]);
  const body = html`<header><h1>Audit of ${name}</h1><p class="muted">${[...dateAndRevision(report), stackLine(map)].join(' · ')}</p>
<nav><a href="#findings">Findings</a>${report.review && html`<a href="#review">Model review</a>`}<a href="#sinks">Sinks</a><a href="#map">Map</a><a href="#coverage">Coverage</a></nav></header>
${summary(report)}
<h2 id="findings">Findings</h2>
${findings.length === 0 ? html`<p>${findingsLine(report)}</p>` : htmlTable(['Severity', 'Finding', 'Place', 'Confidence'], rows)}
${findings.map(findingCard)}
${setAside(report)}
${reviewSection(report)}
<h2 id="sinks">Sinks by verdict</h2>${report.run.stop_reason === 'map_only' ? html`<p>${sinksLine(report)}</p>` : sinkTables(report)}
<h2 id="map">Map</h2>${mapTables(map)}
<h2 id="coverage">Coverage</h2>${coverage(report)}
<footer class="muted">Probative ${VERSION}, run ${report.run.id}. Every quote was checked against its file, and secrets are masked.</footer>`;
  return htmlPage(`Audit of ${name}`, body, REPORT_STYLE);
}

function summary(report: AuditReport): Markup {
  const tally = tallyVerdicts(report.sinks);
  const { ratio, blind_spots: spots } = report.project_map.coverage_report;
  const tile = (value: number | string, label: string, tone = ''): Markup =>
    html`<div class="tile ${value === 0 ? '' : tone}"><b>${value}</b>${label}</div>`;
  const verdicts = Object.keys(VERDICTS) as SinkVerdict['verdict'][];
  const lost = lostSourceLines(report.project_map.coverage_report);
  const lead = html`${lost.map((line) => html`<p class="panel"><b>${line}</b></p>`)}<p class="lead">${findingsLine(report)}</p>`;
  if (report.run.stop_reason === 'map_only') return html`${lead}<p>${sinksLine(report)}</p>`;
  return html`${lead}${overview(report)}
<div class="tiles">${SEVERITIES.map((level) => tile(report.findings.filter(({ severity }) => severity === level).length, level, level))}
${tile(percent(ratio), 'of lines analysed')}${tile(spots.length, spots.length === 1 ? 'blind spot' : 'blind spots')}</div>
<div class="bar">${verdicts.map((verdict) => tally[verdict] > 0 && html`<i class="${verdict}" style="flex:${tally[verdict]}"></i>`)}</div>
<p class="legend">${counted(report.sinks.length, 'sink')}: ${verdicts.map((verdict) => html`<span class="${verdict}">${tally[verdict]} ${verdict}</span>`)}</p>
${report.review && html`<p class="panel">${reviewLines(report).map((line) => html`${line}<br>`)}</p>`}
${report.warnings.map((warning) => html`<p class="panel">Warning: ${warning}</p>`)}
<p class="muted">${notCheckedLine(report)}</p>`;
}

function findingCard(finding: Finding): Markup {
  const step = (hop: Evidence): Markup =>
    html`<li>${mono(placeOf(hop))} <span class="muted">${noteOf(hop)}</span><pre><span>${hop.line}</span><code>${hop.quote}</code></pre></li>`;
  return html`<article id="${finding.id}" class="${finding.severity}">
<h3>${badge(finding.severity)} ${finding.title} ${marks(finding)}${mono(placeOf(finding))}</h3><p>${finding.message}</p>
<ol>${finding.evidence.map(step)}</ol>
${[...reachLines(finding), ...mergedLines(finding)].map((line) => html`<p>${line}</p>`)}
${finding.disputed && html`<p><b>${disputeHeading(finding.disputed)}.</b> ${finding.disputed.reason}</p>${finding.disputed.guard && html`<ul>${step(finding.disputed.guard)}</ul>`}`}
<p><b>Fix.</b> ${finding.origin === 'engine' ? withCode(finding.fix) : finding.fix}</p>
<p class="muted small">${[finding.rule, ...labelsOf(finding), finding.id].join(' · ')}</p></article>`;
}

function withCode(text: string): (Markup | string)[] {
  return text.split('`').map((part, index) => (index % 2 === 1 ? mono(part) : part));
}

function marks({ origin, disputed }: Finding): Markup {
  return html`${origin === 'model' && badge('model')}${disputed && badge('disputed')}`;
}

function sinkTables({ sinks, project_map: map }: AuditReport): Markup[] {
  const symbols = new Map(map.sink_inventory.map(({ id, sink_symbol }) => [id, sink_symbol]));
  const table = (verdict: SinkVerdict['verdict'], meaning: string, listed: readonly SinkVerdict[]): Markup =>
    section(
      html`${badge(verdict)} <span class="muted">${meaning}</span>`,
      ['Place', 'Category', 'Call', 'Reason'],
      listed.map((sink) => [
        mono(placeOf(sink)),
        sink.category,
        mono(symbols.get(sink.id) ?? ''),
        verdict === 'undecided' ? undecidedText(sink) : sink.reason,
      ]),
    );
  const having = (verdict: SinkVerdict['verdict']): SinkVerdict[] => sinks.filter((sink) => sink.verdict === verdict);
  const { groups, inTests } = undecidedGroups(sinks);
  return [
    table('reached', VERDICTS.reached, having('reached')),
    ...groups.map((group) => table('undecided', `${VERDICTS.undecided} ${group.title}.`, group.sinks)),
    html`${inTests > 0 && html`<p class="muted">${counted(inTests, 'undecided sink')} in tests and samples: see the JSON report.</p>`}`,
    table('cleared', VERDICTS.cleared, having('cleared')),
  ];
}

function mapTables({ tech_stack: stack, entry_points: entries, manifests }: ProjectMap): Markup {
  // Said once, so that what sets a route apart stands out.
  const shared = (entries[0]?.middleware ?? []).filter((name) =>
    entries.every(({ middleware }) => middleware.includes(name)),
  );
  const facts = Object.entries({ ...stack, manifests: manifests.map(({ path }) => path), 'shared middleware': shared });
  const rows = entries.map((entry) => [
    entry.type === 'http' ? entry.method : entry.type,
    html`${mono(entry.path)} ${entry.framework === 'model' && badge('model')}`,
    mono(placeOf(entry)),
    entry.middleware.filter((name) => !shared.includes(name)).join(', '),
  ]);
  return html`<dl>${facts.map(([kind, names]) => html`<dt>${kind}</dt><dd>${names.join(', ') || 'none'}</dd>`)}</dl>
${section('Entry points', ['Method', 'Path', 'Place', 'Other middleware'], rows)}`;
}

function coverage(report: AuditReport): Markup {
  const { coverage_report: seen } = report.project_map;
  const engines = Object.entries(seen.engine_contributions).map(
    ([engine, sinks]) => `${sinks} by ${engine.replaceAll('_', ' ')}`,
  );
  const added = seen.entry_point_contributions?.model;
  return html`<p>${coverageLine(seen)} ${engines.length > 0 && `Sinks found: ${engines.join(', ')}.`}
${added !== undefined && `The model added ${counted(added, 'entry point')}.`}</p>
${caveats({ ...report, suppressed: [] }).map(({ title, rows }) =>
  section(
    title,
    ['Place', 'Reason'],
    rows.map(([place, text]) => [mono(place), text]),
  ),
)}
${section(
  'Skipped',
  ['Path', 'Reason'],
  seen.skipped.map(({ path, reason }) => [mono(path), reason]),
)}`;
}
