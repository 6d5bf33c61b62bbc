import { readFileSync } from 'node:fs';
import type { ProjectMap } from '../../code/project-map.js';
import { isLostSource } from '../lost-sources.js';

export type Stage = 'recon' | 'analysis' | 'verification';

/**
 * What any reviewer is asked to do with an item. How to teach a router is told only where one may be missing.
 * With `alsoMaps`, an analysis does Recon's work too.
 */
export function instructionsFor(
  stage: Stage,
  { entry_points: entries, coverage_report: coverage }: ProjectMap,
  alsoMaps = false,
): string {
  const lacksRoutes = entries.length === 0 || coverage.blind_spots.some(isLostSource);
  const maps = stage === 'analysis' && alsoMaps;
  const teaches = stage === 'recon' || maps || (stage === 'analysis' && lacksRoutes);
  const names = [stage, ...(maps ? ['mapping'] : []), ...(teaches ? ['routers'] : [])];
  return names
    .map((name) => readFileSync(new URL(`./prompts/${name}.md`, import.meta.url), 'utf8').trim())
    .join('\n\n');
}
