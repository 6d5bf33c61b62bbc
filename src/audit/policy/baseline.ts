// A saved report as the earlier side of a comparison.
import type { z } from 'zod';
import { entryName } from '../finding.js';
import { readJsonFile } from '../json-file.js';
import type { IgnoreRecord, PolicyRecord } from '../report/report.js';
import { baselineSchema, HOW_TO_WRITE, refuseMap } from '../report/saved.js';
import type { Earlier } from './comparison.js';
import { known } from './known.js';
import type { SavedCoverage } from './unread.js';

export interface Baseline extends Earlier {
  coverage?: SavedCoverage;
  policy?: PolicyRecord;
  gitignore?: IgnoreRecord;
}

export function readBaseline(file: string): Baseline {
  const report = readJsonFile(file, baselineSchema, 'report', HOW_TO_WRITE);
  refuseMap(report, file);
  return baselineOf(report);
}

export function baselineOf(report: z.output<typeof baselineSchema>): Baseline {
  const { findings, suppressed, comparison, project_map: map, sinks, scope, run } = report;
  return {
    kind: 'baseline',
    name: run?.id ?? 'baseline',
    findings: [...[...findings, ...suppressed].map(known), ...(comparison?.known ?? [])],
    commit: run?.commit,
    sinks,
    entries: new Set(map?.entry_points.map(entryName)),
    scope,
    policy: report.policy,
    gitignore: run?.gitignore,
    unmodelled: report.unmodelled_calls,
    settings: report.settings,
    taught: report.taught,
    suppressedIds: new Set(suppressed.map(({ id }) => id)),
    coverage: map && { ...map.coverage_report, digests: report.unread_digests },
  };
}
