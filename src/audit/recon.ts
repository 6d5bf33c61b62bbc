// Recon answers "what is this project?", never "where is the danger?". A guess at risky areas would become a gate,
// and whatever lay outside it would never be examined. So nothing here finds, ranks or filters.

import type { Codebase } from '../code/codebase.js';
import type { Snapshot } from '../code/files/snapshot.js';
import { type Manifest, manifestTypeOf } from '../code/manifests/manifest.js';
import { techStack } from '../code/manifests/tech-stack.js';
import type { BlindSpot, CoverageReport, ProjectMap, Sink } from '../code/project-map.js';
import type { FileList } from '../code/tools/list-files.js';
import { reconTools } from '../code/tools/recon-tools.js';
import type { InventoryPage } from '../code/tools/sink-inventory.js';
import { snapshotWorkspace } from '../code/tools/workspace.js';
import { counted } from '../core/numbers.js';
import { type Tool, type ToolResult, textOf } from '../core/tool.js';
import { coverageReport, sortSinks, withBlindSpots } from './coverage.js';
import { loadedButUnread } from './loaded-files.js';
import type { Log } from './log.js';
import { frameworksWithoutEntries, routesWithoutHandlers } from './lost-sources.js';
import { stackLine } from './report/wording.js';

/** What Recon's tools returned. A retry adds to it. */
export interface Survey {
  manifests: Manifest[];
  sinks: Sink[];
  blindSpots: BlindSpot[];
}

/** All that passes from Recon to Analysis. */
export interface Handoff {
  from: 'recon';
  to: 'analysis';
  /** One line of facts. */
  summary: string;
  project_map: ProjectMap;
}

const EVERYTHING = { limit: Number.MAX_SAFE_INTEGER };

export function toolsOfRecon(snapshot: Snapshot, codebase: Codebase): Tool[] {
  return reconTools(snapshotWorkspace(snapshot), () => codebase.inventory());
}

export async function survey(tools: readonly Tool[], log: Log): Promise<Survey> {
  const call = async (name: string, input: object): Promise<ToolResult> => {
    const result = await tools.find((tool) => tool.name === name)?.call(input);
    if (!result) throw new Error(`Recon has no tool ${name}.`);
    log('tool_call', {
      agent: 'recon',
      tool: name,
      input,
      ok: !result.isError,
      total: result.structuredContent?.total,
    });
    return result;
  };

  const { files } = contentOf<FileList>(await call('list_files', EVERYTHING));
  const manifests: Manifest[] = [];
  const broken: BlindSpot[] = [];
  for (const path of files.filter(manifestTypeOf)) {
    const result = await call('parse_manifest', { path });
    if (!result.isError) manifests.push(contentOf<Manifest>(result));
    else broken.push({ file: path, kind: 'broken_manifest', reason: `broken manifest: ${textOf(result)}` });
  }
  const inventory = contentOf<InventoryPage>(await call('sink_inventory', EVERYTHING));
  return { manifests, sinks: inventory.sinks, blindSpots: [...broken, ...inventory.blind_spots] };
}

export function coverageOf(found: Survey, snapshot: Snapshot, codebase: Codebase): CoverageReport {
  const spots = loadedButUnread(snapshot, codebase.scanned());
  const loaded = new Set(spots.map(({ file }) => file));
  const scanned = codebase.scanned().map((file) => (loaded.has(file.path) ? { ...file, isUnread: true } : file));
  return coverageReport(scanned, snapshot.skipped, found.sinks, [...found.blindSpots, ...spots]);
}

/** Draws the map, once the retries are over and the set of files is final. */
export function handOff(found: Survey, coverage: CoverageReport, snapshot: Snapshot, codebase: Codebase): Handoff {
  const drawn: ProjectMap = {
    tech_stack: techStack(found.manifests, codebase.scanned()),
    entry_points: codebase.entryPoints(),
    sink_inventory: sortSinks(found.sinks),
    coverage_report: coverage,
    manifests: snapshot.files.flatMap(({ path }) => {
      const type = manifestTypeOf(path);
      return type ? [{ path, type }] : [];
    }),
  };
  const map = withBlindSpots(drawn, [
    ...frameworksWithoutEntries(drawn, found.manifests, codebase.scanned()),
    ...routesWithoutHandlers(drawn),
  ]);
  return { from: 'recon', to: 'analysis', summary: summarise(map), project_map: map };
}

export function summarise(map: ProjectMap): string {
  const { entry_points, coverage_report: coverage } = map;
  const counts = [
    `${counted(coverage.files_scanned, 'file')} scanned`,
    counted(entry_points.length, 'entry point'),
    counted(coverage.sinks_found, 'sink'),
    counted(coverage.blind_spots.length, 'blind spot'),
  ];
  return `${stackLine(map)}; ${counts.join(', ')}`;
}

function contentOf<Content>(result: ToolResult): Content {
  if (result.isError) throw new Error(textOf(result));
  return result.structuredContent as Content;
}
