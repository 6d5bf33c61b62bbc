// The engine as the audit uses it, bound when an audit starts.
import type { BlindSpot, EntryPoint, Sink } from '../code/project-map.js';
import type { Analysis, CallGraph } from '../code/results.js';

export interface Codebase {
  add(files: object[]): Promise<void>;
  scanned(): { path: string; language?: string; lines: number; parsed: boolean; imports: string[] }[];
  inventory(): { sinks: Sink[]; blindSpots: BlindSpot[] };
  searchText(path: string): Sink[];
  entryPoints(): EntryPoint[];
  analyse(entryPoints: EntryPoint[], sinks: Sink[]): Analysis;
  callGraph(): CallGraph;
}

const load = (path: string) => import(new URL(`../code/${path}.js`, import.meta.url).href);

export const Codebase: { open(files: object[], options: object): Promise<Codebase> } = (await load('codebase'))
  .Codebase;
export const loadRules: (files: string[]) => object = (await load('rules/load')).loadRules;
