// What a reviewer may hand in. None of it is believed until `checks/` has passed it.
import { z } from 'zod';
import { ENTRY_TYPES } from '../../code/project-map.js';
import { SEVERITIES } from '../../code/results.js';
import { ProbativeError } from '../../core/errors.js';
import { MAX_ADDITIONS_PER_ITEM, MAX_CLAIMS_PER_ITEM, MAX_HOPS } from './limits.js';

const SINK_CATEGORIES = [
  ...['command', 'code', 'sql', 'nosql', 'ldap', 'xpath', 'path', 'request', 'redirect', 'html', 'template'],
  ...['deserialize', 'xml', 'regex'],
];

const lowerCase = (value: unknown): unknown => (typeof value === 'string' ? value.toLowerCase() : value);
/** `CWE-89` and `"12"` are numbers too. */
const whole = z.preprocess(
  (value) => (typeof value === 'string' && /^(?:cwe-?)?\d+$/i.test(value) ? Number(value.replace(/\D/g, '')) : value),
  z.int().min(1).max(9_999_999),
);
const name = z.string().min(1).max(500);
const words = z.string().trim().min(1);
const severity = z.preprocess(lowerCase, z.enum(SEVERITIES));
const place = z.object({ file: name, line: whole });
const citation = place.extend({ quote: z.string() });
const step = citation.extend({ note: z.string().nullish(), stored: z.boolean().nullish() });

/** One entry of each list. */
export const PARTS = {
  findings: z.object({
    cwe: whole,
    severity,
    title: words,
    message: words,
    fix: z.string().trim().nullish(),
    evidence: z.array(step).min(1).max(MAX_HOPS),
    at: place.nullish().describe('The step to mend, if not the last.'),
    sink_id: z.string().nullish(),
  }),
  disputes: z.object({
    finding_id: name,
    reason: words,
    guard: citation.nullish(),
    repeats: name.nullish().describe('The id of a finding that it only repeats.'),
  }),
  safe_sinks: z.object({ sink_id: name, reason: words, evidence: z.array(citation).min(1).max(MAX_HOPS) }),
  entry_points: citation.extend({
    type: z.enum(ENTRY_TYPES).default('http'),
    method: z
      .string()
      .regex(/^[A-Za-z]{1,12}$/)
      .default('ANY'),
    path: name,
    handler: citation.nullish().describe("The handler's first line."),
  }),
  sinks: citation.extend({ category: z.enum(SINK_CATEGORIES), symbol: name.describe('As the line spells it.') }),
  verdicts: z.object({
    claim: whole.describe('Its number.'),
    reason: words,
    verdict: z.preprocess(lowerCase, z.enum(['upheld', 'refuted'])),
    severity: severity.nullish().describe('Only to lower it.'),
  }),
};
export type Part = keyof typeof PARTS;
export type Proposed<Name extends Part> = z.output<(typeof PARTS)[Name]>;

const listOf = (most: number) => z.array(z.unknown()).max(most).default([]);

/** Entries are read one by one, so that a slip in one does not lose the others. */
const answerSchema = z.strictObject({
  findings: listOf(MAX_CLAIMS_PER_ITEM),
  disputes: listOf(MAX_CLAIMS_PER_ITEM),
  safe_sinks: listOf(MAX_ADDITIONS_PER_ITEM),
  entry_points: listOf(MAX_ADDITIONS_PER_ITEM),
  sinks: listOf(MAX_ADDITIONS_PER_ITEM),
  verdicts: listOf(MAX_CLAIMS_PER_ITEM),
  rules: z.unknown().optional(),
});
export type Answer = z.output<typeof answerSchema>;

export function readAnswer(given: unknown): Answer {
  const { data, error } = answerSchema.safeParse(given);
  if (data) return data;
  const fix = `Give one JSON object with any of: ${Object.keys(answerSchema.shape).join(', ')}. {} reports nothing.`;
  throw new ProbativeError('bad_answer', `The answer was not taken (${problemsOf(error)}).`, fix);
}

export function problemsOf({ issues }: z.ZodError): string {
  return issues
    .slice(0, 5)
    .map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '))
    .join('; ');
}

/** The JSON Schema of an answer with these keys. Every request pays for it, so it states no bounds. */
export function answerShape(keys: readonly (Part | 'rules')[]): Record<string, unknown> {
  const lists = keys.map((key) => [
    key,
    (key === 'rules' ? z.looseObject({}).describe('Sections of a rule file.') : z.array(PARTS[key])).optional(),
  ]);
  const { $schema: _dialect, ...schema } = z.toJSONSchema(z.object(Object.fromEntries(lists)), { io: 'output' });
  const brief = (key: string, value: { anyOf?: object[]; description?: string }): unknown => {
    if (/^(?:(?:min|max)(?:imum|Length|Items)|additionalProperties)$/.test(key)) return undefined;
    // Null is forgiven within an entry, and not asked for.
    if (key === 'type' && Array.isArray(value)) return value[0];
    return value?.anyOf ? { ...value.anyOf[0], description: value.description } : value;
  };
  return JSON.parse(JSON.stringify(schema, brief));
}
