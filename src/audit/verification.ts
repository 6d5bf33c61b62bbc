// No claim is reported, whoever made it, until its evidence has been checked against the files.
import { splitLines } from '../code/files/reading.js';
import type { Snapshot } from '../code/files/snapshot.js';
import type { SinkVerdict } from '../code/results.js';
import { withoutSpacing } from '../core/quotes.js';
import { type Claim, ownStep } from './finding.js';
import { quoteHolds } from './quotes.js';

export interface Rejection {
  rule: string;
  origin: string;
  /** A reviewer's own. */
  title?: string;
  /** The finder's words, by which a reader can still judge the claim. */
  message?: string;
  /** Absent if the claim named no place. */
  file?: string;
  line?: number;
  reason: string;
}

export interface Verified {
  claims: Claim[];
  rejections: Rejection[];
  /** A sink whose only path was rejected is no longer `reached`. */
  verdicts: SinkVerdict[];
  /** Files that were edited while the audit ran. */
  changedFiles: string[];
}

export function verify(claims: readonly Claim[], verdicts: readonly SinkVerdict[], snapshot: Snapshot): Verified {
  const sinks = new Set(verdicts.map(({ id }) => id));
  const cited = new Set(claims.flatMap(({ evidence }) => evidence.map(({ file }) => file)));
  const changed = new Set([...cited].filter((file) => snapshot.has(file) && !snapshot.isUnchanged(file)));

  const unmasked = new Map<string, string[]>();
  function unmaskedLinesOf(file: string): string[] {
    const lines = unmasked.get(file) ?? splitLines(snapshot.text(file));
    unmasked.set(file, lines);
    return lines;
  }

  function faultOf(claim: Claim): string | undefined {
    for (const { file, line, quote } of claim.evidence) {
      const lines = snapshot.lines(file);
      if (!lines) return `${file} is not among the audited files`;
      if (changed.has(file)) return `${file} changed during the audit`;
      const text = lines[line - 1];
      if (text === undefined) return `${file} has no line ${line}`;
      if (!quoteHolds(quote, text)) return `${file}:${line} does not read as quoted`;
    }
    // No other scanner places a finding at the call of a helper, and goes on from there to the sink.
    const steps = ['engine', 'model'].includes(claim.origin) ? claim.evidence : claim.evidence.slice(-1);
    if (!ownStep({ ...claim, evidence: steps })) return 'its evidence does not end at its own line';
    if (claim.sink_id !== undefined && !sinks.has(claim.sink_id)) return 'its sink is not in the inventory';
    if (!claim.saw) return undefined;
    const region = unmaskedLinesOf(claim.file).slice(claim.line - 1, claim.saw.lastLine);
    const holds = withoutSpacing(region.join('')).includes(withoutSpacing(claim.saw.text));
    return holds ? undefined : `${claim.file}:${claim.line} does not hold the text that ${claim.origin} saw`;
  }

  const accepted: Claim[] = [];
  const rejections: Rejection[] = [];
  const doubted = new Map<string | undefined, string>();
  for (const claim of claims) {
    const reason = faultOf(claim);
    if (reason === undefined) accepted.push(claim);
    else {
      const { rule, origin, file, line, message } = claim;
      rejections.push({ rule, origin, ...(message && { message }), file, line, reason });
      doubted.set(claim.sink_id, reason);
    }
  }
  for (const claim of accepted) doubted.delete(claim.sink_id);
  return {
    claims: accepted,
    rejections,
    changedFiles: [...changed],
    verdicts: verdicts.map((sink) => {
      const reason = sink.verdict === 'reached' && doubted.get(sink.id);
      return reason
        ? { ...sink, verdict: 'undecided', reason: `its path failed verification: ${reason}`, cause: 'lost_input' }
        : sink;
    }),
  };
}
