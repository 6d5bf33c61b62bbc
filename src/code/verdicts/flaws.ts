import { sha256 } from '../../core/hash.js';
import { groupBy } from '../../core/lists.js';
import { type Hit, hopsOf, type Observation, placeKey, rankOf } from '../flow/recorder.js';
import type { LoadedFile } from '../index/program.js';
import { lineOf } from '../ir/position.js';
import type { EntryPoint } from '../project-map.js';
import { CONFIDENCES, type Flaw, type Hop, type Way } from '../results.js';
import { append, type Categories } from '../rules/rule-set.js';
import { confidenceOf } from './confidence.js';
import type { MergedRecords } from './merged.js';
import { pageAdvice } from './page-advice.js';

const CHAIN_DIGITS = 8;

export interface Known {
  categories: Categories;
  files: ReadonlyMap<string, LoadedFile>;
  sinkIds: ReadonlyMap<string, string>;
  /** By `entryId`. */
  entryPoints: ReadonlyMap<string, EntryPoint>;
}

interface Sighting {
  seen: Observation;
  hit: Hit;
  flaw: Flaw;
  entries: EntryPoint[];
}

/** One flaw for each place to mend, less those that only repeat a flaw earlier on the same path. */
export function flawsOf(records: MergedRecords, known: Known): Flaw[] {
  const places = new Map<string, Sighting[]>();
  const pathUses: PathUses = new Map();
  for (const seen of records.observations.values()) {
    const sightings = hitsOf(seen, records).map((hit) => {
      const ids = [hit.entry ?? '', ...(records.twins.get(hit.entry ?? '') ?? [])];
      return {
        seen,
        hit,
        ...servedBy(
          flawOf(seen, hit, known),
          ids.flatMap((id) => known.entryPoints.get(id) ?? []),
        ),
      };
    });
    for (const [place, group] of groupBy(sightings, placeOf)) {
      const twin = seen.category === 'path' ? earlierUseOfPath(pathUses, group[0].flaw, place) : undefined;
      for (const sighting of group) append(places, twin ?? place, sighting);
    }
  }
  // Several values of a template may get to one line, which is still one place to mend.
  const lines = groupBy([...places.values()], (sightings) => lineKey(shownOf(sightings)));
  return Array.from(lines.values(), (groups) => {
    const sightings = groups.toSorted((left, right) => doubtsOf(left) - doubtsOf(right)).flat();
    const flaw = shownOf(sightings);
    const ways = sightings.flatMap(waysOf);
    const entryPoints = [...new Set(sightings.flatMap(({ entries }) => entries))];
    return { ...flaw, entryPoints, ...(ways.length > 0 && { ways }) };
  });
}

function shownOf(sightings: readonly Sighting[]): Flaw {
  return (sightings.find(({ flaw }) => flaw.severity !== 'low') ?? (sightings[0] as Sighting)).flaw;
}

function doubtsOf(sightings: readonly Sighting[]): number {
  return CONFIDENCES.indexOf(shownOf(sightings).confidence);
}

function lineKey({ file, line, rule }: Flaw): string {
  return `${file}:${line}:${rule}`;
}

/** Where each branch of one handler serves an entry point of its own, only those count whose lines the path passes. */
function servedBy(flaw: Flaw, all: EntryPoint[]): Pick<Sighting, 'flaw' | 'entries'> {
  const path = flaw.path.slice(1);
  const isPassed = ({ handler: span }: EntryPoint): boolean =>
    path.some(({ file, line }) => file === span?.file && span.line <= line && line <= span.end_line);
  const isWhole = ({ handler }: EntryPoint): boolean =>
    all.every((other) => (other.handler?.line ?? 0) >= (handler?.line ?? 0));
  const passed = all.filter((entry) => entry.type === 'mcp_tool' && isPassed(entry));
  const entries = passed.length > 1 ? passed.filter((entry) => !isWhole(entry)) : passed;
  const [first] = entries;
  if (!first) return { flaw, entries: all };
  const start = { file: first.file, line: first.line, note: `entry point ${first.type} ${first.path}` };
  return { flaw: first === all[0] ? flaw : { ...flaw, path: [start, ...path] }, entries };
}

/** The best first. A function that is analysed on its own adds nothing to what one of its callers has shown. */
function hitsOf(seen: Observation, records: MergedRecords): Hit[] {
  const hits = Object.values(seen.hits ?? {}).sort((left, right) => rankOf(left) - rankOf(right));
  const chainOf = ({ origin, calls = [] }: Hit, from = 0): string =>
    [origin, ...calls.slice(from).map(({ file, at }) => `${file}:${at}`)].join();
  const shown = new Set<string>();
  for (const hit of hits) {
    for (let from = hit.entry ? 0 : 1; from <= (hit.calls?.length ?? -1); from++) shown.add(chainOf(hit, from));
  }
  return hits.filter((hit) => (hit.entry || !shown.has(chainOf(hit))) && !repeatsEarlierFlaw(seen, hit, records));
}

function flawOf(seen: Observation, hit: Hit, { categories, sinkIds, files }: Known): Flaw {
  const category = categories.get(seen.category);
  const { file, at } = hit.call ?? seen;
  const severity = hit.severity ?? category.severity;
  // A weak hash is high where it is a password's, and a stronger fast hash would not mend that.
  const toMend = seen.category === 'weak_hash' && severity === 'high' ? 'fast_hash' : seen.category;
  const home = files.get(seen.file);
  const sink = hit.call ? `${seen.symbol}, through a helper at ${seen.file}:${lineOf(seen.at)}` : seen.symbol;
  const gapInPage = seen.category === 'html' ? hit.gap : undefined;
  // The category's own words say that nothing escapes the value.
  const target = gapInPage ? 'the HTML of a page' : category.message;
  const fix = home?.rules.fixFor(toMend, { symbol: seen.symbol, file: seen.file, imports: home.facts.imports });
  return {
    rule: category.rule,
    title: category.title,
    cwe: hit.cwe ?? category.cwe,
    severity,
    ...(severity !== category.severity && { ruleSeverity: category.severity }),
    confidence: confidenceOf(hit, seen.category, hit.confidence ?? category.confidence ?? 'high'),
    file,
    line: lineOf(at),
    message: hit.origin
      ? `${hit.writtenFrom ? `Untrusted input from ${hit.writtenFrom} is stored, and then` : `${ORIGIN_NAMES[hit.origin]} from ${hit.source}`} reaches ${target} (${sink}).${hit.gap ? ` ${hit.gap}.` : ''}`
      : category.message,
    fix: pageAdvice(gapInPage ?? '') ?? fix ?? category.fix,
    sinkId: sinkIds.get(placeKey(seen.file, seen.at, seen.category)),
    path: hopsOf(hit),
  };
}

function placeOf({ seen, hit, flaw }: Sighting): string {
  // With escaping turned off every output is a sink, so a template is reported once for each value that it is given.
  const given = seen.symbol === 'template.output';
  return `${flaw.file}:${given ? originOf(hit, seen.file) : flaw.line}:${flaw.rule}`;
}

/** A check that needs no input is the same flaw however it is come to, so it has no ways. */
function waysOf({ seen, hit, flaw, entries }: Sighting): Way[] {
  if (!hit.calls) return [];
  const { path, message, severity, confidence, sinkId } = flaw;
  const { origin, key = '', outline } = hit;
  const source = origin === 'stored' ? `stored ${hit.source}` : hit.source;
  const way = {
    source: key.startsWith('parameter ') ? 'parameter' : source,
    // A stored value's key has the position of the call that read it, which moves.
    key: key.replace(/ at \d+/, ''),
    callers: hit.calls.map(({ name, file }) => name || (hit.entry ? '' : file)).filter(Boolean),
    chain: sha256([...hit.calls, seen].map(({ file, at }) => `${file}:${at}`).join()).slice(0, CHAIN_DIGITS),
    sink: seen.symbol,
    outline,
  };
  const told = { path, message, severity, confidence, sinkId };
  if (entries.length === 0) return [{ ...way, told }];
  return entries.map((entry, index) => ({
    ...way,
    entry,
    told: index === 0 ? told : { ...told, path: [hopOfTwin(entry), ...path] },
  }));
}

function hopOfTwin({ file, line, type, method, path }: EntryPoint): Hop {
  return {
    file,
    line,
    note: `entry point ${type === 'http' ? method : type} ${path}, which is served as the next one is`,
  };
}

type PathUses = Map<string, { line: number; place: string }>;
const NEARBY_LINES = 12;

/** One path is commonly tested, created and written, each by a call of its own, a few lines apart. */
function earlierUseOfPath(uses: PathUses, { file, line, path }: Flaw, place: string): string | undefined {
  const made = path[path.findLastIndex((hop) => hop.file === file && hop.line === line) - 1];
  if (made?.file !== file || !made.note.includes('assigned')) return undefined;
  const earlier = uses.get(`${file}:${made.line}`);
  if (earlier && Math.abs(line - earlier.line) <= NEARBY_LINES) return earlier.place;
  uses.set(`${file}:${made.line}`, { line, place });
  return undefined;
}

function originOf({ steps }: Hit, template: string): string {
  return steps.flatMap(({ file, at }) => (file === template ? [] : `${file}:${at}`)).join();
}

const ORIGIN_NAMES = {
  request: 'Untrusted input',
  stored: 'Stored data',
  local: 'Local input',
  error: 'The text',
  secret: 'A secret',
  random: 'A predictable value',
} as const;

/** `new FileInputStream(new File(name))` is one flaw, not two. */
function repeatsEarlierFlaw(seen: Observation, hit: Hit, records: MergedRecords): boolean {
  return hit.steps.slice(0, -1).some(({ file, at }) => {
    const earlier =
      file === seen.file && at === seen.at ? undefined : records.observations.get(placeKey(file, at, seen.category));
    // Two sinks in a loop may each come before the other, and one of them has to stay.
    const isMutual = earlier?.hit?.steps.slice(0, -1).some((step) => step.file === seen.file && step.at === seen.at);
    return earlier?.hit !== undefined && !isMutual;
  });
}
