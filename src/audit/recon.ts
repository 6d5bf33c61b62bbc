// Recon answers "what is this project?", never "where is the danger?". A guess at risky areas would become a gate,
// and whatever lay outside it would never be examined. So nothing here finds, ranks or filters.

import type { Snapshot } from '../code/files/snapshot.js';
import { type Manifest, manifestTypeOf } from '../code/manifests/manifest.js';
import { techStack } from '../code/manifests/tech-stack.js';
import type { BlindSpot, ProjectMap, Sink } from '../code/project-map.js';
import type { FileList } from '../code/tools/list-files.js';
import { reconTools } from '../code/tools/recon-tools.js';
import type { InventoryPage } from '../code/tools/sink-inventory.js';
import { snapshotWorkspace } from '../code/tools/workspace.js';
import { type Tool, type ToolResult, textOf } from '../core/tool.js';
import { coverageReport, sortSinks } from './coverage.js';
import type { Codebase } from './engine.js';
import type { Log } from './log.js';
import { count } from './report/wording.js';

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

/** The map so far. Entry points are left out until the set of files is final, since finding them is costly. */
export function drawMap(found: Survey, snapshot: Snapshot, codebase: Codebase): ProjectMap {
  const scanned = codebase.scanned();
  const sinks = sortSinks(found.sinks);
  return {
    tech_stack: techStack(found.manifests, scanned),
    entry_points: [],
    sink_inventory: sinks,
    coverage_report: coverageReport(scanned, snapshot.skipped, sinks, found.blindSpots),
    manifests: snapshot.files.flatMap(({ path }) => {
      const type = manifestTypeOf(path);
      return type ? [{ path, type }] : [];
    }),
  };
}

export function handOff(map: ProjectMap, codebase: Codebase): Handoff {
  const whole = { ...map, entry_points: codebase.entryPoints() };
  return { from: 'recon', to: 'analysis', summary: summarise(whole), project_map: whole };
}

export function summarise({ tech_stack: stack, entry_points, coverage_report: coverage }: ProjectMap): string {
  const names = [...stack.languages, ...stack.frameworks, ...stack.databases].join(', ') || 'no source code';
  const counts = [
    `${count(coverage.files_scanned, 'file')} scanned`,
    count(entry_points.length, 'entry point'),
    count(coverage.sinks_found, 'sink'),
    count(coverage.blind_spots.length, 'blind spot'),
  ];
  return `${names}; ${counts.join(', ')}`;
}

function contentOf<Content>(result: ToolResult): Content {
  if (result.isError) throw new Error(textOf(result));
  return result.structuredContent as Content;
}
