import { readFileSync } from 'node:fs';
import type { ProjectMap } from '../../code/project-map.js';
import { isLostSource } from '../lost-sources.js';

export type Stage = 'recon' | 'analysis' | 'verification';

/** What any reviewer is asked to do with an item. How to teach a router is told only where one may be missing. */
export function instructionsFor(
  stage: Stage,
  { entry_points: entries, coverage_report: coverage }: ProjectMap,
): string {
  const lacksRoutes = entries.length === 0 || coverage.blind_spots.some(isLostSource);
  const names = stage === 'recon' || (stage === 'analysis' && lacksRoutes) ? [stage, 'routers'] : [stage];
  return names
    .map((name) => readFileSync(new URL(`./prompts/${name}.md`, import.meta.url), 'utf8').trim())
    .join('\n\n');
}
