import type { Skipped } from '../code/files/listing.js';
import { manifestTypeOf } from '../code/manifests/manifest.js';
import { mayBeSource } from '../code/names/source-kinds.js';
import type { BlindSpot, CoverageReport, ProjectMap, Sink } from '../code/project-map.js';
import { compareText } from '../core/hash.js';
import { comparePlaces } from './finding.js';
import { isLostSource } from './lost-sources.js';

export interface ScannedFile {
  path: string;
  language?: string;
  unsupported?: string;
  /** Source, although nothing in the file itself says so. */
  isUnread?: boolean;
  lines: number;
  parsed: boolean;
}

const ENGINES: Record<Sink['resolution'], string> = {
  resolved: 'syntax_tree',
  by_name: 'method_name',
  text: 'text_search',
};
/** For sinks that only showed once types were known. */
export const TYPE_INFERENCE = 'type_inference';

/** Counts what was and was not seen. `spots` are the blind spots met while parsing; skipped source adds its own. */
export function coverageReport(
  scanned: readonly ScannedFile[],
  skippedFiles: readonly Skipped[],
  sinks: readonly Sink[],
  spots: readonly BlindSpot[],
): CoverageReport {
  const skipped = skippedFiles.map(({ path, reason }) => ({ path, reason }));
  const blindSpots = [...spots];
  let analysedLines = 0;
  let sourceLines = 0;
  let filesScanned = 0;
  for (const { path, language, unsupported: other, isUnread, lines, parsed } of scanned) {
    if (language || other || isUnread) sourceLines += lines;
    if (language && parsed) analysedLines += lines;
    if (other) {
      skipped.push({ path, reason: `unsupported language (${other}), searched only for secrets` });
      blindSpots.push({ file: path, kind: 'unsupported_language', reason: `unsupported language (${other})` });
    } else filesScanned++;
  }
  for (const { path, reason, loss, isScript, lines = 0 } of skippedFiles) {
    const isSource = isScript || mayBeSource(path);
    if (!loss || !(isSource || path.endsWith('/') || manifestTypeOf(path))) continue;
    blindSpots.push({ file: path, kind: loss, reason });
    if (isSource) sourceLines += lines;
  }

  const contributions: Record<string, number> = {};
  for (const { resolution } of sinks)
    contributions[ENGINES[resolution]] = (contributions[ENGINES[resolution]] ?? 0) + 1;
  return {
    files_scanned: filesScanned,
    files_skipped: skipped.length,
    sinks_found: sinks.length,
    // Rounded down, so that 1 means all.
    ratio: sourceLines === 0 ? 0 : Math.floor((analysedLines / sourceLines) * 10_000) / 10_000,
    skipped: skipped.sort((left, right) => compareText(left.path, right.path)),
    blind_spots: inOrder(blindSpots),
    engine_contributions: contributions,
  };
}

/** The map with what a later stage found. `engine` names how the sinks were found. */
export function extendMap(
  map: ProjectMap,
  engine: string,
  sinks: readonly Sink[],
  spots: readonly BlindSpot[],
): ProjectMap {
  const coverage = map.coverage_report;
  const contributions = { ...coverage.engine_contributions };
  if (sinks.length > 0) contributions[engine] = (contributions[engine] ?? 0) + sinks.length;
  return {
    ...map,
    sink_inventory: sortSinks([...map.sink_inventory, ...sinks]),
    coverage_report: {
      ...coverage,
      sinks_found: coverage.sinks_found + sinks.length,
      blind_spots: inOrder([...coverage.blind_spots, ...spots]),
      engine_contributions: contributions,
    },
  };
}

export function withBlindSpots(map: ProjectMap, spots: readonly BlindSpot[]): ProjectMap {
  const coverage = map.coverage_report;
  return { ...map, coverage_report: { ...coverage, blind_spots: inOrder([...coverage.blind_spots, ...spots]) } };
}

export function sortSinks(sinks: readonly Sink[]): Sink[] {
  return sinks.toSorted(
    (left, right) => comparePlaces(left, right) || left.column - right.column || compareText(left.id, right.id),
  );
}

function inOrder(spots: readonly BlindSpot[]): BlindSpot[] {
  const distinct = new Map(spots.map((spot) => [`${spot.file}\0${spot.line}\0${spot.reason}`, spot]));
  return [...distinct.values()].sort(
    (left, right) =>
      Number(isLostSource(right)) - Number(isLostSource(left)) ||
      comparePlaces(left, right) ||
      compareText(left.reason, right.reason),
  );
}

export function withoutSinks(map: ProjectMap, ids: ReadonlySet<string>): ProjectMap {
  const kept = map.sink_inventory.filter(({ id }) => !ids.has(id));
  return { ...map, sink_inventory: kept, coverage_report: { ...map.coverage_report, sinks_found: kept.length } };
}
