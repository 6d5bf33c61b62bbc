import type { EntryPoint } from '../code/project-map.js';
import { type Confidence, REACH_ORDER, type Reach, SEVERITIES, type Severity } from '../code/results.js';
import { compareText } from '../core/hash.js';

export interface Evidence {
  file: string;
  line: number;
  /** The line as it stands in the file, without its indentation and with secrets masked. */
  quote: string;
  /** What happens on this line. */
  note: string;
  /** In a model's path: the call graph neither shows nor rules out the link from the step before. */
  unresolved?: true;
  /** In a model's path: this step reads what the step before stored. */
  stored?: true;
}

/** A model's reason to doubt an engine finding. The finding stays, and still fails a gate. */
export interface Dispute {
  reason: string;
  guard?: Evidence;
  /** The finding is not said to be false, but to repeat the one with this id. */
  repeats?: string;
  /** Whether a separate context upheld it. Runs from before `probative review` lack this, and were all verified. */
  verified?: boolean;
}

/** A reviewer's own words and rating for a flaw that was already reported. */
export interface MergedClaim extends Pick<Finding, 'title' | 'cwe' | 'severity' | 'message' | 'fix' | 'verified'> {
  /** Its id in `review.claims`. */
  id: string;
}

export interface Finding {
  /** Stays the same when lines move. */
  id: string;
  rule: string;
  title: string;
  /** 0 where another scanner named none. */
  cwe: number;
  severity: Severity;
  /** The severity of its rule, where its own is another. */
  rule_severity?: Severity;
  confidence: Confidence;
  file: string;
  line: number;
  message: string;
  fix: string;
  /** `engine`, `model` or a scanner's name. */
  origin: string;
  /** Its scanner named no line, so it stands at the first. */
  whole_file?: true;
  /** Other scanners that found the same flaw, and `model` if a reviewer confirmed it. */
  also_reported_by?: string[];
  merged_claims?: MergedClaim[];
  disputed?: Dispute;
  /** For a model's finding: whether a separate context upheld it. */
  verified?: boolean;
  /** The taught rules, not yet committed, without which the engine would not report it so. */
  rests_on?: string[];
  sink_id?: string;
  /** From the entry point to the sink. It passes the finding's own line. */
  evidence: Evidence[];
  /** The function that holds it. Runs that were stored in format 1 lack this, `entry_points` and `paths`. */
  function?: string;
  entry_points?: Pick<EntryPoint, 'method' | 'path' | 'file' | 'line'>[];
  /** The widest access among its entry points. Absent where it has none. */
  reachable_by?: Reach;
  /** For `weaker-access`: the guard that went, as the base revision has it. */
  removed_guard?: Evidence[];
  /** Empty where there is nothing to tell apart. */
  paths?: FindingPath[];
  /** In a comparison: what would set it aside, but for a path that is new. */
  outgrown_suppression?: SuppressedFinding['suppression'];
}

/** One entry point, chain of calls and source of a finding. Or one more line on which its file has the same habit. */
export interface FindingPath {
  entry?: string;
  /** The entry point is named after its file or function, so it changes when that is moved or renamed. */
  entry_named_by_code?: boolean;
  source?: string;
  /** Which part of the source. */
  part?: string;
  /** The named functions whose calls lead to the sink, outermost first. With no entry point, a file stands for its unnamed code. */
  callers?: string[];
  /** The same for all that get to one sink through the very same calls. It changes when those move. */
  chain?: string;
  sink?: string;
  /** Stands for the fixed text around the input. */
  outline?: string;
  repeat?: { file: string; line: number; quote: string; function: string };
  severity: Severity;
  /** In a comparison: the earlier audit lacks it. */
  new?: true;
}

export function entryName({ method, path }: { method: string; path: string }): string {
  return `${method} ${path}`;
}

/** A finding that Verification has not seen yet. */
export interface Claim extends Omit<Finding, 'id'> {
  /** Text that the claimant saw on these lines, which must really be there. It is never stored. */
  saw?: { text: string; lastLine: number };
}

export interface SuppressedFinding extends Finding {
  suppression: {
    kind: 'inline' | 'triage';
    reason: string;
    status?: string;
  };
}

/** The step on the finding's own line. It is the last, unless the finding lies at the call of a helper. */
export function ownStep<Step extends { file: string; line: number }>(finding: {
  file: string;
  line: number;
  evidence: readonly Step[];
}): Step | undefined {
  return finding.evidence.findLast(({ file, line }) => file === finding.file && line === finding.line);
}

export function isAtLeast(severity: Severity, threshold: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(threshold);
}

function reachRank({ reachable_by: reach }: Pick<Finding, 'reachable_by'>): number {
  return REACH_ORDER.indexOf(reach?.level ?? 'unknown');
}

/** The most severe first, then those that the most callers reach, then by place. */
export function compareFindings(left: Omit<Finding, 'id'>, right: Omit<Finding, 'id'>): number {
  return (
    SEVERITIES.indexOf(left.severity) - SEVERITIES.indexOf(right.severity) ||
    reachRank(left) - reachRank(right) ||
    comparePlaces(left, right) ||
    compareText(left.rule, right.rule) ||
    compareText(left.message, right.message)
  );
}

export function comparePlaces(left: { file: string; line?: number }, right: { file: string; line?: number }): number {
  return compareText(left.file, right.file) || (left.line ?? 0) - (right.line ?? 0);
}
