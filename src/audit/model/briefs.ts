// What a reviewer is given with each item. All of it is foreign text, and goes to a model as data.
import type { ProjectMap } from '../../code/project-map.js';
import { truncate } from '../../core/escape.js';
import type { Claim, Finding } from '../finding.js';
import type { LineRange, ReviewedItem, Subject } from '../report/review.js';
import { placeOf, stackLine } from '../report/wording.js';
import { type Batch, stepsOf } from './batches.js';
import { listed } from './graph-tools.js';
import { endsIn, knownTo } from './known.js';
import type { Entry } from './ledger.js';
import { MAX_KNOWN_CHARACTERS } from './limits.js';
import { holds } from './queue/source.js';
import type { Standing } from './standing.js';

export interface Brief {
  title: string;
  subjects: Subject[];
  /** The stack, and what else the map says of this code. */
  facts: string[];
  /** The engine's findings that fall to this item. */
  known: string[];
  /** What reviewers have reported there so far. */
  claimed: string[];
  /** The rows of `known` and `claimed` that a reviewer has confirmed, each with the row of that claim. */
  confirmed: { row: string; by: string }[];
  /** For a verifier. The first is number 1. */
  claims: string[];
  slice: readonly LineRange[];
}

export function claimedRows(entries: readonly Entry[]): string[] {
  return entries.flatMap((entry) => (entry.type === 'finding' ? rowOf(entry.claim) : []));
}

export function itemBrief(
  item: ReviewedItem,
  queue: readonly ReviewedItem[],
  map: ProjectMap,
  findings: readonly Finding[],
  standing?: Standing,
): Brief {
  const { slice, subjects } = item;
  const isShown = (place: { file: string; line: number }): boolean => slice.some((range) => holds(range, place));
  const brief = { title: placeOf(subjects[0] ?? { file: item.id }), subjects, slice, claims: [], confirmed: [] };
  const facts = [
    `Stack: ${stackLine(map)}`,
    ...(map.entry_points.length === 0 ? ['The engine found no entry point.'] : []),
  ];
  if (item.stage === 'recon') {
    const entries = map.entry_points.filter(isShown).map((entry) => `entry_point ${placeOf(entry)} ${entry.path}`);
    const sinks = map.sink_inventory.filter(isShown).map((sink) => `sink ${placeOf(sink)} ${sink.category}`);
    return { ...brief, facts, known: listed([...entries, ...sinks]), claimed: [] };
  }
  const endsHere = endsIn(slice);
  const known = knownTo(item, queue, findings).map((finding) => ({
    id: finding.id,
    row: `${finding.id} ${rowOf(finding)}`,
  }));
  const claimed = (standing?.kept('finding') ?? []).flatMap(({ id, claim }) =>
    endsHere(claim) ? { id, row: rowOf(claim) } : [],
  );
  const confirmed = [...known, ...claimed].flatMap(({ id, row }) => {
    const entry = standing?.confirmations.get(id);
    return entry ? { row, by: rowOf(entry.claim) } : [];
  });
  const rowsOf = (all: { row: string }[]): string[] => listed(all.map(({ row }) => row));
  return { ...brief, facts, known: rowsOf(known), claimed: rowsOf(claimed), confirmed };
}

/** What is known, as a reviewer reads it. */
export function knownRows({ known, claimed, confirmed }: Brief): string[] {
  const settled = new Set(confirmed.map(({ row }) => row));
  return [...known, ...claimed].map((row) => (settled.has(row) ? row.replace(/low confidence\)$/, 'confirmed)') : row));
}

/** The claims and their lines. The analyst's notes and fix are its reasoning, and stay out. */
export function batchBrief({ entries, routes, slice }: Batch, findings: readonly Finding[], map: ProjectMap): Brief {
  const claims = entries.map((entry, index) => {
    const path = `Path: ${stepsOf(entry, findings).map(placeOf).join(' > ')}`;
    if (entry.type === 'finding') {
      const { cwe, severity, title, message } = entry.claim;
      return `${index + 1}. Flaw (CWE-${cwe}, ${severity}): ${title}. ${message} ${path}`;
    }
    const { reason, repeats } = entry.dispute;
    const [attack, other] = [entry.findingId, repeats].map((named) => findings.find(({ id }) => id === named));
    const charge = other ? `only repeats "${other.message}" at ${placeOf(other)}` : 'is false';
    return `${index + 1}. Dispute: the finding "${attack?.message}" ${charge}. ${reason} ${path}`;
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
    confirmed: [],
    claims,
    slice,
  };
}

export function briefText(brief: Brief): string {
  const { facts, subjects, claims } = brief;
  const under = (heading: string, rows: readonly string[]): string[] => (rows.length > 0 ? [heading, ...rows] : []);
  const rows = subjects.map(({ kind, label, sink_id: id, ...place }) =>
    [kind, placeOf(place), ...(id ? [`[${id}]`] : []), label].join(' '),
  );
  return [
    ...facts,
    ...under('Subjects:', rows),
    ...under('Known:', knownRows(brief)),
    ...under('Claims:', claims),
  ].join('\n');
}

function rowOf(claim: Claim): string {
  const [start] = claim.evidence;
  const from = start && placeOf(start) !== placeOf(claim) ? ` from ${placeOf(start)}` : '';
  const message = truncate(claim.message, MAX_KNOWN_CHARACTERS);
  return `CWE-${claim.cwe} at ${placeOf(claim)}${from}: ${message} (${claim.confidence} confidence)`;
}
