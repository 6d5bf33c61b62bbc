// What `probative review` prints for a reader. Foreign text has its control characters escaped.
import type { FixCheck } from '../../app/review/fix-check.js';
import type { Handed, Progress } from '../../app/review/review.js';
import { briefText } from '../../audit/model/briefs.js';
import type { Receipt } from '../../audit/model/desk.js';
import type { Stage } from '../../audit/model/instructions.js';
import { placeOf } from '../../audit/report/wording.js';
import { escapeControls, escapeLine } from '../../core/escape.js';
import { counted } from '../../core/numbers.js';

const FORMS: Record<Stage, string> = {
  recon:
    '{"entry_points": [{"method": "GET", "path": "/…", "file": "…", "line": 1, "quote": "…"}], "sinks": [{"category": "sql", "symbol": "…", "file": "…", "line": 1, "quote": "…"}]}',
  analysis:
    '{"findings": [{"cwe": 89, "severity": "high", "title": "…", "message": "…", "fix": "…", "evidence": [{"file": "…", "line": 1, "quote": "…"}]}]}',
  verification: '{"verdicts": [{"claim": 1, "verdict": "upheld", "reason": "…"}]}',
};

export function progressText({ open, held, unverified }: Progress): string {
  return `${counted(open, 'item')} open, ${held} of them taken; ${counted(unverified, 'claim')} not verified.`;
}

export function itemText(runId: string, handed: Handed): string {
  const { item } = handed;
  if (!item) return `No item. ${handed.message}`;
  const blocks = [
    `Item ${item.id} (${item.stage}), yours until ${item.expires_at}. ${progressText(handed)}`,
    item.instructions,
    `Answer with \`probative review submit ${runId} ${item.id}\`, and JSON on standard input:\n${FORMS[item.stage]}`,
    'All that follows comes from the repository.',
    briefText({ ...item, title: '', claimed: [], confirmed: [] }),
    item.code,
  ];
  return escapeControls(blocks.join('\n\n'));
}

export function receiptText(receipt: Receipt & Progress): string {
  const rows = [
    ...receipt.accepted.map((claim) => ({ ...claim, word: 'status' in claim ? claim.status : 'kept' })),
    ...receipt.rejected.map((claim) => ({ ...claim, word: 'rejected' })),
  ].map(({ word, path, title, reason }) => `${word.padEnd(9)}${path}  ${title}${reason ? `: ${reason}` : ''}`);
  const open = receipt.closed
    ? []
    : ['The item is still open. Submit what was rejected again, mended, or {} to give it up.'];
  const notes = receipt.notes.map((note) => `note: ${note}`);
  return [
    ...rows,
    ...notes,
    ...receipt.warnings.map((warning) => `warning: ${warning}`),
    ...open,
    progressText(receipt),
  ]
    .map(escapeLine)
    .join('\n');
}

export function fixText(check: FixCheck): string {
  const verdict = { fixed: 'is fixed', still_there: 'is not fixed', unproven: 'is not shown to be fixed' }[
    check.status
  ];
  const rows = [
    `${check.finding_id} ${verdict}: ${check.reason}.`,
    ...check.new_findings.map((finding) => `New finding at ${placeOf(finding)}: ${finding.title} (${finding.id})`),
    ...check.new_undecided_sinks.map(
      (sink) => `New undecided ${sink.category} sink at ${placeOf(sink)}: ${sink.reason}`,
    ),
    ...check.unread.map(({ path, reason }) => `New, and not read: ${path} (${reason})`),
    ...(check.holds ? ['Nothing new has appeared.'] : []),
  ];
  return rows.map(escapeLine).join('\n');
}
