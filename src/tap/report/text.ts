import { columns } from '../../core/columns.js';
import { escapeLine, truncate } from '../../core/escape.js';
import { counted, grouped } from '../../core/numbers.js';
import { describeCost } from '../../core/usage.js';
import { TITLES } from '../diagnose/diagnose.js';
import type { Diagnosis } from '../diagnose/diagnosis.js';
import { PART_NAMES, PARTS } from './composition.js';
import type { BlockRow, RequestDetail, TapReport } from './schema.js';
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
  troubleText,
} from './wording.js';

const MAX_ROWS = 40;
const MAX_TOOL_ROWS = 12;
const BAR_WIDTH = 30;

const clip = (text: string, length: number): string => truncate(escapeLine(text.replace(/\s+/g, ' ')), length);

/** Of a long table, the start and the end. */
function table(rows: string[][], alignment: string, most = MAX_ROWS): string[] {
  const left = rows.length - 1 - most;
  const shown = left > 0 ? [...rows.slice(0, most / 2 + 1), ...rows.slice(-most / 2)] : rows;
  const lines = columns(shown, { indent: '  ', alignment });
  return left > 0 ? lines.toSpliced(most / 2 + 1, 0, `  … ${grouped(left)} more; --format json has them all`) : lines;
}

function section(title: string, lines: string[], isShown = true): string[] {
  return isShown ? ['', title, ...lines] : [];
}

/** With `brief`, only the totals, the parts and the diagnoses. */
export function renderText(report: TapReport, brief = false): string {
  const { run, totals, diagnoses, gaps, judge } = report;
  const { total, parts } = totals.estimated;
  const partRows = PART_NAMES.filter((part) => parts[part] > 0).map((part) => [
    PARTS[part],
    grouped(parts[part]),
    percent(parts[part], total),
    '█'.repeat(Math.round((BAR_WIDTH * parts[part]) / total)),
  ]);
  const refused = refusedText(report);
  const omitted =
    report.diagnoses_omitted > 0
      ? ['', `  … and ${grouped(report.diagnoses_omitted)} lesser ones of the same kinds`]
      : [];
  return [
    `${run.id}  ${clip(run.title, 90)}`,
    ...table(
      [
        [
          'Requests',
          `${grouped(totals.requests)} to a model, in ${counted(report.conversations.length, 'conversation')}`,
        ],
        ...(refused ? [['Refused', refused]] : []),
        ['Billed', billedText(totals)],
        ['Cost', costText(totals)],
        ['Estimated', estimateText(report)],
        ...(judge ? [['Judge', judgeText(judge)]] : []),
      ],
      'll',
    ),
    ...section(
      'Gaps in the recording',
      table(
        gaps.map(({ detail }) => [clip(detail, 200)]),
        'l',
      ),
      gaps.length > 0,
    ),
    ...section('What was sent (estimated tokens, all requests)', table(partRows, 'lrrl'), total > 0),
    ...(brief ? [] : detailSections(report)),
    ...section(
      diagnoses.length > 0 ? 'Diagnoses' : 'No diagnosis applies.',
      [...diagnoses.flatMap(diagnosisLines).slice(1), ...omitted],
      totals.requests > 0,
    ),
    ...(totals.requests > 0 ? report.not_checked.flatMap((what) => ['', escapeLine(what)]) : []),
  ].join('\n');
}

function detailSections({
  conversations,
  requests,
  tools,
  servers,
  tool_calls: calls,
  skill_loads: skills,
}: TapReport): string[] {
  const conversationRows = conversations.map((row) => [
    row.id,
    conversationText(row),
    rangesText(row.requests),
    clip(costText(row.totals), 30),
    clip(row.opening, 50),
  ]);
  const requestRows = requests.map((row) => {
    const { estimated, billed } = row;
    const sizes = [...PART_NAMES.map((part) => estimated.parts[part]), estimated.new].map((tokens) =>
      tokens ? grouped(tokens) : '·',
    );
    const bill = billed
      ? [grouped(billed.input), grouped(billed.cache_read), grouped(billed.output), requestCostText(row)]
      : ['·', '·', '·', '·'];
    return [String(row.number), row.conversation ?? '', ...sizes, '│', ...bill, clip(outcomeText(row), 50)];
  });
  const requestHead = [
    '#',
    '',
    'system',
    'tools',
    'skills',
    'memory',
    'history',
    'results',
    'host',
    'user',
    'new',
    '│',
    'in',
    'cached',
    'out',
    'cost',
    '',
  ];
  const toolRows = [
    ...servers.map((server) => [
      `${clip(server.name, 40)} (${counted(server.tools, 'tool')})`,
      grouped(server.tokens),
      grouped(server.total_tokens),
      grouped(server.calls),
    ]),
    ...tools
      .slice(0, MAX_TOOL_ROWS)
      .map((tool) => [clip(tool.name, 50), grouped(tool.tokens), grouped(tool.total_tokens), grouped(tool.calls)]),
    ...(tools.length > MAX_TOOL_ROWS ? [[`… ${grouped(tools.length - MAX_TOOL_ROWS)} smaller tools`]] : []),
  ];
  const callRows = calls.map((call) => [
    String(call.request),
    call.conversation,
    clip(call.name, 30),
    clip(call.arguments, 60),
    `→ ${resultText(call)}`,
  ]);
  const skillRows = skills.map((load) => [
    String(load.request),
    load.conversation,
    clip(load.name, 50),
    counted(load.tokens, 'token'),
  ]);
  return [
    ...section('Conversations', table(conversationRows, 'lllll'), conversations.length > 0),
    ...section(
      'Requests (estimated │ billed)',
      table([requestHead, ...requestRows], 'rlrrrrrrrrrlrrrrl'),
      requests.length > 0,
    ),
    ...section('Tool schemas', table([['', 'tokens', 'in all', 'calls'], ...toolRows], 'lrrr'), tools.length > 0),
    ...section('Tool calls', table(callRows, 'rllll'), calls.length > 0),
    ...section('Skill loads', table(skillRows, 'rllr'), skills.length > 0),
  ];
}

function diagnosisLines(diagnosis: Diagnosis): string[] {
  const { kind, message, basis, requests, tokens, cost, evidence, fix } = diagnosis;
  return [
    '',
    `  ${TITLES[kind]} (${confidenceText(diagnosis)}): ${message}`,
    `    Requests ${rangesText(requests)}; at stake ${grouped(tokens)} tokens, ${describeCost(cost)}`,
    ...evidence.map(({ label, request, quote }) => `    ${request}, ${label}: "${clip(quote, 160)}"`),
    ...(basis ? [`    ${basis}`] : []),
    `    Fix: ${fix}`,
  ].map(escapeLine);
}

export function renderRequestText({ request, previous, input, output, removed }: RequestDetail): string {
  const rowsOf = (blocks: BlockRow[]): string[] =>
    table(
      blocks.map((block, place) => [
        String(place),
        block.new ? '+' : block.returned ? '<' : '',
        block.role,
        block.part ?? block.type,
        grouped(block.tokens),
        clip(`${block.name ?? ''} ${block.text.slice(0, 300)}`.trim(), 90),
      ]),
      'rlllrl',
      Number.POSITIVE_INFINITY,
    );
  return [
    escapeLine(`Request ${request.number}: ${request.method} ${request.url} ${request.model ?? ''}`),
    ...[troubleText(request) ?? []].flat().map(escapeLine),
    ...section(previous ? `Sent (+ is new since request ${previous}, < is its reply)` : 'Sent', rowsOf(input)),
    ...section('No longer sent', rowsOf(removed), removed.length > 0),
    ...section('Reply', rowsOf(output), output.length > 0),
  ].join('\n');
}
