// Reports that come back to us as files. They are foreign input, whoever wrote them.
import { z } from 'zod';
import { ProbativeError } from '../../core/errors.js';
import { readText } from '../../core/files.js';
import { MAX_REPORT_BYTES } from '../limits.js';
import type { Earlier } from '../policy/comparison.js';
import { SCHEMA_VERSION } from './report.js';

const place = { file: z.string(), line: z.int().min(1) };
const evidence = z.object({ ...place, quote: z.string() });
const finding = z.object({ id: z.string(), rule: z.string(), ...place, evidence: z.array(evidence).min(1) });

const savedReportSchema = z.object({
  schema_version: z.literal(
    SCHEMA_VERSION,
    `is not ${SCHEMA_VERSION}, the format that this version of Probative reads`,
  ),
  findings: z.array(finding),
  suppressed: z.array(finding).default([]),
  comparison: z.object({ known: z.array(evidence.extend({ id: z.string(), rule: z.string() })) }).optional(),
  run: z.object({ id: z.string() }).optional(),
});

export type SavedFinding = z.output<typeof finding>;
export type SavedReport = z.output<typeof savedReportSchema>;

export function readSavedReport(path: string): SavedReport {
  return readJson(
    path,
    savedReportSchema,
    'report',
    'Write one with `probative audit PATH --format json --output FILE`.',
  );
}

/** Suppressed findings are left out: one whose suppression is removed should be seen again. */
export function readBaseline(path: string): Earlier {
  const { findings, comparison, run } = readSavedReport(path);
  const own = findings.map(({ evidence, ...rest }) => ({ ...rest, quote: evidence.at(-1)?.quote ?? '' }));
  return { kind: 'baseline', name: run?.id ?? 'baseline', findings: [...own, ...(comparison?.known ?? [])] };
}

export function readJson<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  what: string,
  fix: string,
): z.output<Schema> {
  const text = readText(path, MAX_REPORT_BYTES, what);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    // The parser's own message quotes the file, which may hold a secret.
    const offset = /position (\d+)/.exec(String(error))?.[1];
    const where = offset ? ` (line ${text.slice(0, Number(offset)).split('\n').length})` : '';
    throw new ProbativeError('bad_syntax', `The ${what} ${path} is not valid JSON${where}.`, fix);
  }
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const message = `The ${what} ${path} has another shape than expected: ${issue?.path.join('.') || 'top level'}: ${issue?.message}.`;
  throw new ProbativeError('bad_document', message, fix);
}
