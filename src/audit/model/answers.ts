// What each role may hand in. None of it is believed until `checks/` has passed it.
import { z } from 'zod';
import { SEVERITIES } from '../../code/results.js';
import { MAX_ADDITIONS_PER_ITEM, MAX_CLAIMS_PER_ITEM, MAX_HOPS } from './limits.js';

const ENTRY_TYPES = ['http', 'graphql', 'rpc', 'websocket', 'cron', 'queue', 'cli', 'mcp_tool'] as const;
const SINK_CATEGORIES = [
  ...['command', 'code', 'sql', 'nosql', 'ldap', 'xpath', 'path', 'request', 'redirect', 'html', 'template'],
  ...['deserialize', 'xml', 'regex'],
];

const name = z.string().min(1).max(500);
const words = z.string().trim().min(1);
const citation = z.object({ file: name, line: z.int().min(1), quote: z.string() });

const finding = z.object({
  title: words,
  cwe: z.int().min(1).max(99_999),
  severity: z.enum(SEVERITIES),
  claim: words.describe('Who can do what harm, in one or two sentences.'),
  fix: words,
  sink_id: z.string().nullish().describe('If the flaw is at a listed sink.'),
  path: z
    .array(citation.extend({ note: z.string().default('') }))
    .min(1)
    .max(MAX_HOPS),
});
const dispute = z.object({ finding_id: name, reason: words, guard: citation });

export const analysisAnswer = z.object({
  findings: z.array(finding).max(MAX_CLAIMS_PER_ITEM),
  disputes: z.array(dispute).max(MAX_CLAIMS_PER_ITEM).default([]),
});

export const verificationAnswer = z.object({ reason: words, verdict: z.enum(['upheld', 'refuted']) });

const entry = citation.extend({
  type: z.enum(ENTRY_TYPES),
  method: z
    .string()
    .regex(/^[A-Za-z]{1,12}$/)
    .default('ANY'),
  path: name,
  handler: citation.nullish().describe("The handler's first line."),
});
const sink = citation.extend({ category: z.enum(SINK_CATEGORIES), symbol: name.describe('As the line spells it.') });

export const reconAnswer = z.object({
  entry_points: z.array(entry).max(MAX_ADDITIONS_PER_ITEM),
  sinks: z.array(sink).max(MAX_ADDITIONS_PER_ITEM),
});

export type ProposedFinding = z.output<typeof finding>;
export type ProposedDispute = z.output<typeof dispute>;
export type ProposedEntry = z.output<typeof entry>;
export type ProposedSink = z.output<typeof sink>;
