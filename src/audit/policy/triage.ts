import { stringify } from 'yaml';
import { z } from 'zod';
import { parseYaml } from '../../core/document.js';
import { redactText } from '../../core/redact.js';
import { MAX_REASON_CHARACTERS } from '../limits.js';

export const TRIAGE_FILE = 'probative-triage.yaml';
const TRIAGE_FORMAT = 1;

/** `False positive` and `false-positive` are both `false_positive`. */
const folded = (value: unknown): unknown =>
  typeof value === 'string' ? value.trim().toLowerCase().replace(/[ -]/g, '_') : value;

export const triageEntrySchema = z.strictObject({
  id: z
    .string()
    .trim()
    .toLowerCase()
    .regex(/^f-[0-9a-f]{16}$/, "is not a finding's id, such as f-0123456789abcdef"),
  status: z.preprocess(folded, z.enum(['false_positive', 'accepted_risk'])),
  reason: z
    .string('needs a reason')
    .trim()
    .min(1, 'needs a reason')
    .max(MAX_REASON_CHARACTERS, `has more than ${MAX_REASON_CHARACTERS} characters`)
    .transform((reason) => redactText(reason)),
  /** For people who read the file. Only the id is matched. */
  rule: z.string().optional(),
  file: z.string().optional(),
});
export type TriageEntry = z.output<typeof triageEntrySchema>;

const triageFileSchema = z.strictObject({
  version: z.literal(TRIAGE_FORMAT).default(TRIAGE_FORMAT),
  findings: z.array(triageEntrySchema).nullish(),
});

/** A decision that the user took back. Another one on the same finding, with its own reason, still counts. */
export type Reopened = { id: string; reason: string };

export function isReopened({ id, reason }: TriageEntry, reopened: readonly Reopened[] = []): boolean {
  return reopened.some((each) => each.id === id && each.reason === reason);
}

export function parseTriage(text: string, file: string): TriageEntry[] {
  return parseYaml(text, file, triageFileSchema).findings ?? [];
}

export function renderTriage(entries: readonly TriageEntry[]): string {
  return stringify({ version: TRIAGE_FORMAT, findings: entries });
}
