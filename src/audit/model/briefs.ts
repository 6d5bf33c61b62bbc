// What a reviewer is given with each item. All of it is foreign text, and goes to a model as data.
import type { ProjectMap } from '../../code/project-map.js';
import { truncate } from '../../core/escape.js';
import type { Claim, Finding } from '../finding.js';
import type { LineRange, ReviewedItem, Subject } from '../report/review.js';
import { placeOf, stackLine } from '../report/wording.js';
import { type Batch, stepsOf } from './batches.js';
import { listed } from './graph-tools.js';
import type { Entry } from './ledger.js';
import { MAX_KNOWN_CHARACTERS } from './limits.js';
import { holds } from './queue/source.js';

export interface Brief {
  title: string;
  subjects: Subject[];
  /** The stack, and what else the map says of this code. */
  facts: string[];
  /** The engine's findings in the slice. */
  known: string[];
  /** What reviewers have reported there so far. */
  claimed: string[];
  /** For a verifier. The first is number 1. */
  claims: string[];
  slice: readonly LineRange[];
}

export interface KnownClaim {
  row: string;
  claim: Claim;
}

export function knownClaims(entries: readonly Entry[]): KnownClaim[] {
  return entries.flatMap((entry) => (entry.type === 'finding' ? { row: rowOf(entry.claim), claim: entry.claim } : []));
}

export function itemBrief(
  item: ReviewedItem,
  map: ProjectMap,
  findings: readonly Finding[],
  claims: readonly KnownClaim[] = [],
): Brief {
  const { slice, subjects } = item;
  const isShown = (place: { file: string; line: number }): boolean => slice.some((range) => holds(range, place));
  const brief = { title: placeOf(subjects[0] ?? { file: item.id }), subjects, slice, claims: [] };
  const facts = [
    `Stack: ${stackLine(map)}`,
    ...(map.entry_points.length === 0 ? ['The engine found no entry point.'] : []),
  ];
  if (item.stage === 'recon') {
    const entries = map.entry_points.filter(isShown).map((entry) => `entry_point ${placeOf(entry)} ${entry.path}`);
    const sinks = map.sink_inventory.filter(isShown).map((sink) => `sink ${placeOf(sink)} ${sink.category}`);
    return { ...brief, facts, known: listed([...entries, ...sinks]), claimed: [] };
  }
  // Many paths start on a line that registers routes, which says nothing of the code around it.
  const endsHere = (claim: Claim): boolean => [claim, ...claim.evidence.slice(1)].some(isShown);
  const known = findings.filter(endsHere).map((finding) => `${finding.id} ${rowOf(finding)}`);
  const claimed = claims.filter(({ claim }) => endsHere(claim)).map(({ row }) => row);
  return { ...brief, facts, known: listed(known), claimed: listed(claimed) };
}

/** The claims and their lines. The analyst's notes and fix are its reasoning, and stay out. */
export function batchBrief({ entries, routes, slice }: Batch, findings: readonly Finding[], map: ProjectMap): Brief {
  const claims = entries.map((entry, index) => {
    const path = `Path: ${stepsOf(entry, findings).map(placeOf).join(' > ')}`;
    if (entry.type === 'finding') {
      const { cwe, severity, title, message } = entry.claim;
      return `${index + 1}. Flaw (CWE-${cwe}, ${severity}): ${title}. ${message} ${path}`;
    }
    const attack = findings.find(({ id }) => id === entry.findingId)?.message;
    return `${index + 1}. Dispute: the finding "${attack}" is false. ${entry.dispute.reason} ${path}`;
  });
  const guarded = routes.map(
    ({ method, path, middleware }) => `Entry point: ${method} ${path}, behind ${middleware.join(', ') || 'nothing'}`,
  );
  const facts = [`Stack: ${stackLine(map)}`, ...listed(guarded)];
  return {
    title: placeOf({ file: entries[0]?.file ?? '', line: entries[0]?.line }),
    subjects: [],
    facts,
    known: [],
    claimed: [],
    claims,
    slice,
  };
}

export function briefText({ facts, subjects, known, claimed, claims }: Brief): string {
  const under = (heading: string, rows: readonly string[]): string[] => (rows.length > 0 ? [heading, ...rows] : []);
  const rows = subjects.map(({ kind, label, sink_id: id, ...place }) =>
    [kind, placeOf(place), ...(id ? [`[${id}]`] : []), label].join(' '),
  );
  return [
    ...facts,
    ...under('Subjects:', rows),
    ...under('Known:', [...known, ...claimed]),
    ...under('Claims:', claims),
  ].join('\n');
}

function rowOf(claim: Claim): string {
  const [start] = claim.evidence;
  const from = start && placeOf(start) !== placeOf(claim) ? ` from ${placeOf(start)}` : '';
  const message = truncate(claim.message, MAX_KNOWN_CHARACTERS);
  return `CWE-${claim.cwe} at ${placeOf(claim)}${from}: ${message} (${claim.confidence} confidence)`;
}
