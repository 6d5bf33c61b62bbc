import { truncate } from '../../core/escape.js';
import { type Cell, html, htmlPage, htmlTable, MAX_OPEN_ROWS, type Markup } from '../../core/html.js';
import { counted, grouped } from '../../core/numbers.js';
import { describeCost } from '../../core/usage.js';
import { TITLES } from '../diagnose/diagnose.js';
import type { Diagnosis } from '../diagnose/diagnosis.js';
import { CHART_STYLE, stackedChart } from './chart.js';
import { PART_NAMES, PARTS } from './composition.js';
import type { TapReport } from './schema.js';
import {
  billedText,
  confidenceText,
  conversationText,
  costText,
  estimateText,
  judgeText,
  outcomeText,
  percent,
  rangesText,
  refusedText,
  requestCostText,
  resultText,
} from './wording.js';

const STYLE = `${CHART_STYLE}
.totals { display: grid; grid-template-columns: max-content 1fr; gap: .15rem 1.25rem; margin: 0; } dt { color: var(--muted); } dd { margin: 0; }
h1, dd, .diagnosis, td { overflow-wrap: anywhere; } td.number, th, td:first-child { white-space: nowrap; }
.diagnosis { border-left: 3px solid var(--warn); } .diagnosis h3 { margin: 0; font-size: 1rem; } .diagnosis p { margin: .35rem 0; }
.diagnosis h3 span { font-weight: 400; font-size: .85rem; margin-left: .5rem; } .strayed, .gaps { border-left: 3px solid var(--bad); }
blockquote { margin: .35rem 0; padding: .3rem .6rem; background: var(--page); border: 1px solid var(--line); border-radius: 4px; }
blockquote code { display: block; } .scroll { overflow-x: auto; } table { font-size: 13px; } tr:target { background: var(--panel); }
summary { cursor: pointer; } summary h2 { display: inline-block; }`;
const STRAYED = new Set(['secret_sent', 'conflict', 'stale_plan', 'false_feedback', 'summary_drift']);

function table(title: string, headings: string[], rows: Cell[][], idOf?: (index: number) => string): Markup | false {
  return (
    rows.length > 0 &&
    html`<details ${(idOf || rows.length <= MAX_OPEN_ROWS) && 'open'}><summary><h2>${title}</h2> <span class="muted">${grouped(rows.length)}</span></summary>
<div class="scroll">${htmlTable(headings, rows, idOf)}</div></details>`
  );
}

const link = (request: number): Markup => html`<a href="#request-${request}">${request}</a>`;
const code = (text: string): Markup => html`<code>${text}</code>`;
const withCode = (text: string): Cell[] =>
  text.split('`').map((piece, index) => (index % 2 === 1 ? code(piece) : piece));

function diagnosisPanel(diagnosis: Diagnosis): Markup {
  const { kind, message, basis, requests, tokens, cost, evidence, fix } = diagnosis;
  const quotes = evidence.map(
    ({ label, request, quote }) =>
      html`<blockquote><span class="muted">${label}, request ${link(request)}</span>${code(quote)}</blockquote>`,
  );
  return html`<div class="panel diagnosis ${STRAYED.has(kind) && 'strayed'}">
<h3>${TITLES[kind]}<span class="muted">${confidenceText(diagnosis)} · requests ${rangesText(requests)} · ${grouped(tokens)} tokens · ${describeCost(cost)}</span></h3>
<p>${message} <span class="muted">${basis}</span></p>${quotes}<p><b>Fix:</b> ${withCode(fix)}</p></div>`;
}

function tables({
  conversations,
  requests,
  servers,
  tools,
  tool_calls: calls,
  skill_loads: skills,
}: TapReport): (Markup | false)[] {
  const size = (tokens = 0): string => (tokens ? grouped(tokens) : '·');
  return [
    table(
      'Conversations',
      ['', 'Kind', 'Requests', '#Billed in', '#Cost', 'Opening words'],
      conversations.map((row) => [
        row.id,
        conversationText(row),
        rangesText(row.requests),
        size(row.totals.billed.input),
        truncate(costText(row.totals), 40),
        truncate(row.opening, 100),
      ]),
    ),
    table(
      'Requests',
      [
        '#',
        '',
        '#System',
        '#Tools',
        '#Skills',
        '#Memory',
        '#History',
        '#Results',
        '#Host',
        '#User',
        '#New',
        '#Billed in',
        '#Cached',
        '#Out',
        '#Cost',
        '',
      ],
      requests.map((row) => [
        String(row.number),
        html`<span title="${row.model}" style="white-space:nowrap">${row.conversation}</span>`,
        ...[...PART_NAMES.map((part) => row.estimated.parts[part]), row.estimated.new].map(size),
        ...[row.billed?.input, row.billed?.cache_read, row.billed?.output].map(size),
        row.billed ? requestCostText(row) : '·',
        truncate(outcomeText(row), 80),
      ]),
      (index) => `request-${index + 1}`,
    ),
    table(
      'MCP servers',
      ['Server', '#Tools', '#Tokens a request', '#Tokens in all', '#Calls'],
      servers.map((row) => [
        truncate(row.name, 64),
        ...[row.tools, row.tokens, row.total_tokens, row.calls].map(grouped),
      ]),
    ),
    table(
      'Tool schemas',
      ['Tool', '#Tokens', '#Requests', '#Tokens in all', '#Calls'],
      tools.map((row) => [
        truncate(row.name, 64),
        ...[row.tokens, row.requests, row.total_tokens, row.calls].map(grouped),
      ]),
    ),
    table(
      'Tool calls',
      ['Request', 'Call', 'Result'],
      calls.map((call) => [
        html`${link(call.request)} ${call.conversation}`,
        html`<b>${call.name}</b> ${code(call.arguments)}`,
        html`<span class="muted">${resultText(call)}</span> ${code(call.result?.excerpt ?? '')}`,
      ]),
    ),
    table(
      'Skill loads',
      ['Request', 'Skill', '#Tokens'],
      skills.map((load) => [link(load.request), load.name, grouped(load.tokens)]),
    ),
  ];
}

/** One page that loads nothing and runs nothing. */
export function renderPage(report: TapReport): string {
  const { run, totals, diagnoses, gaps, judge } = report;
  const { parts, total } = totals.estimated;
  const legend = PART_NAMES.filter((part) => parts[part] > 0).map(
    (part) => html`<span><i class="key ${part}"></i>${PARTS[part]} <b>${percent(parts[part], total)}</b></span>`,
  );
  const refused = refusedText(report);
  const body = html`<h1>${truncate(run.title, 120)}</h1>
<p class="muted">${run.id} · ${run.started_at.replace('T', ' ').slice(0, 16)} UTC</p>
<div class="panel"><dl class="totals">
<dt>Requests</dt><dd>${grouped(totals.requests)} to a model, in ${counted(report.conversations.length, 'conversation')}</dd>
${refused && html`<dt>Refused</dt><dd>${refused}</dd>`}
<dt>Billed</dt><dd>${billedText(totals)}</dd><dt>Cost</dt><dd>${costText(totals)}</dd>
<dt>Estimated</dt><dd>${estimateText(report)}</dd>${judge && html`<dt>Judge</dt><dd>${judgeText(judge)}</dd>`}</dl></div>
${gaps.length > 0 && html`<div class="panel gaps"><b>Gaps in the recording</b>${gaps.map(({ detail }) => html`<div>${detail}</div>`)}</div>`}
<h2>Input tokens of each request</h2>
<div class="legend">${legend}<span><i class="key billed"></i>Billed</span></div>
${stackedChart(report.requests.filter(({ kind }) => kind === 'model'))}
<h2>Diagnoses</h2>${diagnoses.length > 0 ? diagnoses.map(diagnosisPanel) : html`<p class="muted">No diagnosis applies.</p>`}
${report.diagnoses_omitted > 0 && html`<p class="muted">And ${grouped(report.diagnoses_omitted)} lesser ones of the same kinds.</p>`}
${report.not_checked.map((what) => html`<p class="muted">${what}</p>`)}
${tables(report)}`;
  return htmlPage(`Tap report: ${truncate(run.title, 80)}`, body, STYLE);
}
