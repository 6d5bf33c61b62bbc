// What each context is given. All of it is foreign text, and goes to the model as data.
import type { ProjectMap } from '../../code/project-map.js';
import { countTokens } from '../../core/tokens.js';
import type { Claim, Dispute, Evidence, Finding } from '../finding.js';
import type { LineRange, ReviewedItem } from '../report/review.js';
import { placeOf, stackLine } from '../report/wording.js';
import { listed } from './graph-tools.js';
import type { Neighbours } from './queue/neighbours.js';
import { Slice } from './queue/slice.js';
import { holds } from './queue/source.js';
import type { Role } from './roles.js';

export interface Brief {
  title: string;
  text: string;
  slice: readonly LineRange[];
}

/** The runtime's own words, tags and `read_result` tool. */
const RUNTIME_TOKENS = 260;

export function itemBrief(item: ReviewedItem, map: ProjectMap, findings: readonly Finding[]): Brief {
  const isShown = (place: { file: string; line: number }): boolean => item.slice.some((range) => holds(range, place));
  const subjects = item.subjects.map(({ kind, label, sink_id: id, ...place }) =>
    [kind, placeOf(place), ...(id ? [`[${id}]`] : []), label].join(' '),
  );
  const known =
    item.stage === 'recon'
      ? [
          ...map.entry_points.filter(isShown).map((entry) => `entry_point ${placeOf(entry)} ${entry.path}`),
          ...map.sink_inventory.filter(isShown).map((sink) => `sink ${placeOf(sink)} ${sink.category}`),
        ]
      : findings
          .filter(({ origin, evidence }) => origin === 'engine' && evidence.some(isShown))
          .map(({ id, rule, evidence }) => `${id} ${rule}: ${[...new Set(evidence.map(placeOf))].join(' > ')}`);
  const text = [`Stack: ${stackLine(map)}`, 'Subjects:', ...subjects, ...(known.length > 0 ? ['Known:'] : [])];
  const title = placeOf(item.subjects[0] ?? { file: item.id });
  return { title, text: [...text, ...listed(known)].join('\n'), slice: item.slice };
}

/** The claim and the code. The analyst's notes, severity and fix are its reasoning, and stay out. */
export function claimBrief(claim: Claim, map: ProjectMap, near: Neighbours): Brief {
  const text = [
    `Claimed flaw (CWE-${claim.cwe}): ${claim.title}`,
    claim.message,
    'Path:',
    ...claim.evidence.map(quoted),
  ];
  return briefOver(placeOf(claim), text, claim.evidence, map, near);
}

export function disputeBrief(finding: Finding, { guard }: Dispute, map: ProjectMap, near: Neighbours): Brief {
  const text = [
    'Claimed guard: this line stops the attack below.',
    ...(guard ? [quoted(guard)] : []),
    `Attack: ${finding.message}`,
    ...finding.evidence.map(quoted),
  ];
  return briefOver(placeOf(finding), text, [...(guard ? [guard] : []), ...finding.evidence], map, near);
}

export function attachmentsOf(brief: Brief, near: Neighbours): { source: string; text: string }[] {
  return [
    { source: 'brief', text: brief.text },
    { source: 'code', text: near.source.render(brief.slice) },
  ];
}

/** About what the first request of a context costs. */
export function openingTokens(role: Role<unknown>, attachments: readonly { text: string }[]): number {
  const texts = [role.system, role.task, schemasOf(role), ...attachments.map(({ text }) => text)];
  return texts.reduce((total, text) => total + countTokens(text), RUNTIME_TOKENS);
}

export function schemasOf({ tools, finishTool }: Role<unknown>): string {
  return JSON.stringify([...tools, finishTool]);
}

/** Code picks what the verifier sees, the guards in front of the path included, so the analyst cannot hide them. */
function briefOver(title: string, text: string[], steps: Evidence[], map: ProjectMap, near: Neighbours): Brief {
  const slice = new Slice(near.source);
  const entries = map.entry_points.filter(({ handler }) => handler && steps.some((step) => holds(handler, step)));
  for (const { file, line } of [...steps, ...entries]) slice.add([near.source.range(file, line, line)]);
  for (const { file, line } of steps) slice.add(near.around(file, line));
  for (const guard of entries.flatMap((entry) => near.middlewareOf(entry))) slice.add([near.spanOf(guard)]);
  const holders = steps.flatMap(({ file, line }) => near.holderOf(file, line) ?? []);
  for (const { range } of near.below(holders, 1)) slice.add([range]);
  const routes = entries.map(
    ({ method, path, middleware }) => `Entry point: ${method} ${path}, behind ${middleware.join(', ') || 'nothing'}`,
  );
  return { title, text: [...text, ...listed(routes)].join('\n'), slice: slice.ranges() };
}

function quoted(step: Evidence): string {
  return `${placeOf(step)}: ${step.quote}`;
}
