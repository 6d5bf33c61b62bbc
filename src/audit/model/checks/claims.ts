// Code's checks on findings, disputes and opinions. Each gives what may go on, or the reason why not.

import { splitLines } from '../../../code/files/reading.js';
import type { EntryPoint } from '../../../code/project-map.js';
import type { SinkVerdict } from '../../../code/results.js';
import { truncate } from '../../../core/escape.js';
import { MASK } from '../../../core/redact.js';
import { listed } from '../../claims.js';
import type { Claim, Dispute, Evidence, Finding } from '../../finding.js';
import { MAX_MESSAGE_CHARACTERS, MAX_REASON_CHARACTERS } from '../../limits.js';
import { concealed, evidenceFor } from '../../quotes.js';
import { placeOf } from '../../report/wording.js';
import { familyOf, isAboutSecret } from '../../scanners/merge.js';
import type { Proposed } from '../answers.js';
import { MAX_TITLE_CHARACTERS } from '../limits.js';
import { holds } from '../queue/source.js';
import { auditedPath, citationFault, type Grounds, isCode } from './citations.js';
import { functionOf, linkBetween, linkToPath } from './links.js';
import { type Mask, valuesOn } from './secrets.js';
import { sinkFamilies } from './sink-families.js';

const NO_FIX = 'The reviewer gave no fix.';
const HOW_TO_LINK = 'Add the lines in between, or mark the step `stored` if it reads what the other wrote';

/** The rule comes from the weakness and not from the model's words, so that a finding keeps its id. */
export function ruleOf(cwe: number): string {
  return `model-cwe-${cwe}`;
}

/** The values that a finding about a credential may repeat: those of its own line, as quoted and as the file has it. */
export function suspectedIn({ cwe, evidence, at }: Proposed<'findings'>, { near }: Grounds): string[] {
  if (!isAboutSecret({ cwe, rule: '' })) return [];
  const { snapshot } = near.source;
  return evidence.flatMap(({ file: written, line, quote }, index) => {
    const file = auditedPath(snapshot, written);
    const shown = snapshot.lines(file)?.[line - 1];
    if (shown === undefined) return valuesOn(quote);
    const own = splitLines(snapshot.text(file))[line - 1] ?? '';
    if (shown.includes(MASK)) return valuesOn(own).filter((value) => !shown.includes(value));
    const isOwn = at ? at.line === line : index === evidence.length - 1;
    // The value may be set on an earlier step, and only used on the last.
    const isSet = /[=:]\s*["'`][^"'`]*["'`][;,]?\s*$/.test(own);
    return isOwn || isSet ? [...valuesOn(own), ...valuesOn(quote)] : [];
  });
}

export function checkFinding(proposed: Proposed<'findings'>, grounds: Grounds, mask: Mask): Claim | string {
  const { near, entries } = grounds;
  const { snapshot } = near.source;
  const hops = proposed.evidence.map((hop) => ({ ...hop, file: auditedPath(snapshot, hop.file) }));
  const fault = hops.map((hop) => citationFault(hop, grounds)).find(Boolean);
  if (fault) return fault;

  const suspected = suspectedIn(proposed, grounds);
  const evidence: Evidence[] = [];
  for (const hop of hops) {
    const before = evidence.at(-1);
    const link = before ? linkBetween(near, entries, before, hop, hop.stored === true) : 'connected';
    if (before && link === 'broken') return `no call connects ${placeOf(before)} with ${placeOf(hop)}. ${HOW_TO_LINK}`;
    const step = evidenceFor(snapshot, { ...hop, note: truncate(mask(hop.note ?? ''), MAX_REASON_CHARACTERS) });
    if (valuesOn(step.quote).some((value) => suspected.includes(value))) step.quote = concealed(step.quote);
    evidence.push(link === 'unresolved' || link === 'stored' ? { ...step, [link]: true } : step);
  }
  const wanted = proposed.at && placeOf({ ...proposed.at, file: auditedPath(snapshot, proposed.at.file) });
  const own = wanted ? evidence.find((step) => placeOf(step) === wanted) : evidence.at(-1);
  if (!own) return `\`at\` names ${wanted}, which is no step of its evidence`;
  const sink = sinkOf(proposed, evidence, grounds);
  return {
    rule: ruleOf(proposed.cwe),
    title: truncate(mask(proposed.title), MAX_TITLE_CHARACTERS),
    cwe: proposed.cwe,
    severity: proposed.severity,
    confidence: evidence.some(({ unresolved }) => unresolved) ? 'low' : 'medium',
    file: own.file,
    line: own.line,
    message: truncate(mask(proposed.message), MAX_MESSAGE_CHARACTERS),
    fix: truncate(mask(proposed.fix || NO_FIX), MAX_MESSAGE_CHARACTERS),
    origin: 'model',
    ...(sink && { sink_id: sink.id }),
    evidence,
    entry_points: listed(entries.filter((entry) => startsAt(entry, evidence[0] as Evidence))),
  };
}

/** Tells a reviewer which link lowered the confidence of the claim at `path` of its answer. */
export function lowConfidenceNotes(path: string, { evidence }: Claim): string[] {
  const at = evidence.findIndex(({ unresolved }) => unresolved);
  if (at < 1) return [];
  const link = evidence
    .slice(at - 1, at + 1)
    .map(placeOf)
    .join(' to ');
  return [
    `${path} has low confidence, since the link from ${link} could not be checked. Such a claim confirms nothing, and the short report only counts it. If you have read that the link holds, submit it again with the lines in between, or with only the steps on the flaw's side of that link.`,
  ];
}

/** The sink that the finding names, if its path gets to that function, or else one of its kind on its path. */
function sinkOf(
  proposed: Proposed<'findings'>,
  evidence: Evidence[],
  { near, sinks }: Grounds,
): SinkVerdict | undefined {
  const named = sinks.find(({ id }) => id === proposed.sink_id);
  const last = evidence.at(-1) as Evidence;
  if (named?.file === last.file && functionOf(near, named)?.id === functionOf(near, last)?.id) return named;
  const ofItsKind = sinks.filter(({ category }) => sinkFamilies().get(category) === familyOf(proposed.cwe));
  return evidence.toReversed().flatMap((step) => ofItsKind.filter((sink) => placeOf(sink) === placeOf(step)))[0];
}

/** A model shows one path, so its entry points are those at which that path starts. */
function startsAt({ file, line, handler }: EntryPoint, start: Evidence): boolean {
  return placeOf({ file, line }) === placeOf(start) || (handler !== undefined && holds(handler, start));
}

/** A guard must be code on the finding's own path, or that the path uses. A comment that vouches for the code is none. */
export async function checkDispute(
  proposed: Proposed<'disputes'>,
  finding: Finding,
  grounds: Grounds,
  mask: Mask,
): Promise<Dispute | string> {
  const { near, entries } = grounds;
  const { snapshot } = near.source;
  const reason = truncate(mask(proposed.reason), MAX_REASON_CHARACTERS);
  if (!proposed.guard) return { reason };
  const guard = { ...proposed.guard, file: auditedPath(snapshot, proposed.guard.file) };
  const fault = citationFault(guard, grounds);
  if (fault) return fault;
  if (!(await isCode(snapshot, guard.file, guard.line))) return `${placeOf(guard)} is a comment, not a guard`;
  if (placeOf(guard) === placeOf(finding)) return { reason };
  const link = linkToPath(near, entries, finding.evidence, guard);
  if (link === 'broken')
    return `no call connects ${placeOf(guard)} with the finding's path. Leave out \`guard\`, and name that line in the reason`;
  return {
    reason,
    guard: {
      ...evidenceFor(snapshot, { ...guard, note: 'the guard' }),
      ...(link !== 'connected' && { unresolved: true }),
    },
  };
}

export async function checkOpinion(
  proposed: Proposed<'safe_sinks'>,
  grounds: Grounds,
  mask: Mask,
): Promise<NonNullable<SinkVerdict['opinion']> | string> {
  const { snapshot } = grounds.near.source;
  const evidence = [];
  for (const written of proposed.evidence) {
    const cited = { ...written, file: auditedPath(snapshot, written.file) };
    const fault = citationFault(cited, grounds);
    if (fault) return fault;
    if (!(await isCode(snapshot, cited.file, cited.line))) return `${placeOf(cited)} is a comment, which shows nothing`;
    const { note: _none, ...step } = evidenceFor(snapshot, { ...cited, note: '' });
    evidence.push(step);
  }
  return { reason: truncate(mask(proposed.reason), MAX_REASON_CHARACTERS), evidence };
}
