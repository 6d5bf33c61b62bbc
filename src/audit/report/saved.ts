// Reports that come back to us as files. They are foreign input, whoever wrote them.
import { z } from 'zod';
import { CONFIDENCES, SETTING_VALUES, SEVERITIES } from '../../code/results.js';
import { ProbativeError } from '../../core/errors.js';
import { listOf, readJsonFile } from '../json-file.js';
import { MAX_PATH_CHARACTERS } from '../limits.js';
import { SCHEMA_VERSION } from './report.js';

const place = { file: z.string().max(MAX_PATH_CHARACTERS), line: z.int().min(1) };
const evidence = z.object({ ...place, quote: z.string() });
const text = z.string().optional();
const severity = z.enum(SEVERITIES);
const entry = z.object({ method: z.string(), path: z.string(), ...place });
const path = z.object({
  entry: text,
  entry_named_by_code: z.boolean().optional(),
  source: text,
  part: text,
  callers: listOf(z.string()).optional(),
  chain: text,
  sink: text,
  outline: text,
  repeat: evidence.extend({ function: z.string() }).optional(),
  severity,
});
const identity = {
  id: z.string(),
  rule: z.string(),
  ...place,
  severity: severity.optional(),
  confidence: z.enum(CONFIDENCES).optional(),
  origin: text,
  function: text,
  sink_id: text,
  rests_on: listOf(z.string()).optional(),
  paths: listOf(path).optional(),
};
const finding = z.object({
  ...identity,
  entry_points: listOf(entry).optional(),
  evidence: listOf(evidence).refine((steps) => steps.length > 0, 'is empty'),
  disputed: z.object({ guard: evidence.optional() }).optional(),
});

const run = z.object({ id: z.string(), stop_reason: text, commit: text });

const savedReportSchema = z.object({
  schema_version: z.literal(
    SCHEMA_VERSION,
    `is not ${SCHEMA_VERSION}, the format that this version of Probative reads`,
  ),
  findings: listOf(finding),
  suppressed: listOf(finding).default([]),
  run: run.optional(),
});

const sink = z.object({
  id: z.string(),
  ...place,
  category: z.string(),
  verdict: z.enum(['reached', 'cleared', 'undecided']),
  function: text,
  undecided_paths: z.number().optional(),
  ways_in: z.number().optional(),
});
const coverage = z.object({
  skipped: listOf(z.object({ path: z.string(), reason: z.string() })),
  blind_spots: listOf(z.object({ file: z.string(), kind: z.string(), reason: z.string() })),
});

const texts = listOf(z.string());
const policy = z.object({
  include: texts,
  exclude: texts,
  overrides: listOf(z.object({ rule: texts, paths: texts, severity: z.enum([...SEVERITIES, 'off']) })),
  min_confidence: z.enum(CONFIDENCES).optional(),
  fail_on: severity.optional(),
  rules: texts,
});

export const baselineSchema = savedReportSchema.extend({
  policy: policy.optional(),
  run: run.extend({ gitignore: z.record(z.string(), texts).optional() }).optional(),
  project_map: z.object({ entry_points: listOf(entry), coverage_report: coverage }).optional(),
  unread_digests: z.record(z.string(), z.string()).optional(),
  unmodelled_calls: z.record(z.string(), listOf(z.string())).optional(),
  taught: z
    .object({
      uncommitted: listOf(z.string()),
      sinks: listOf(
        z.object({
          name: z.string(),
          digest: z.string(),
          ids: listOf(z.string()),
          wider_calls: listOf(z.object({ id: z.string(), digest: z.string() })).default([]),
        }),
      ),
    })
    .optional(),
  settings: listOf(
    z.object({ rule: z.string(), ...place, function: z.string(), name: z.string(), value: z.enum(SETTING_VALUES) }),
  ).optional(),
  sinks: listOf(sink).default([]),
  scope: z
    .object({ file: text, threat_model: z.string(), rules: z.string(), scanners: listOf(z.string()), version: text })
    .optional(),
  comparison: z
    .object({ known: listOf(z.object({ ...identity, quote: z.string(), through: listOf(z.string()).optional() })) })
    .optional(),
});

export type SavedFinding = z.output<typeof finding>;
export type SavedReport = z.output<typeof savedReportSchema>;

export const HOW_TO_WRITE = 'Write one with `probative audit PATH --format json --output FILE`.';

export function readSavedReport(file: string): SavedReport {
  return readJsonFile(file, savedReportSchema, 'report', HOW_TO_WRITE);
}

/** A map has no findings because it sought none. Nothing may take that for an audit's word. */
export function refuseMap({ run }: Pick<SavedReport, 'run'>, name: string): void {
  if (run?.stop_reason !== 'map_only') return;
  throw new ProbativeError('map_only', `${name} is only a map: no flaw was sought.`, HOW_TO_WRITE);
}
