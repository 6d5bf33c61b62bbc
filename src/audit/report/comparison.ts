// What a report says of a change, and of what is set aside. It is printed as JSON, so its fields are a promise.
import type { CoverageReport } from '../../code/project-map.js';
import type { Confidence, Severity } from '../../code/results.js';
import type { AccessChanges } from '../access/changes.js';
import type { FindingPath } from '../finding.js';

/** Enough of a finding to know it again. A report from before paths were listed has only the first five fields. */
export interface KnownFinding {
  id: string;
  rule: string;
  file: string;
  line: number;
  quote: string;
  severity?: Severity;
  confidence?: Confidence;
  origin?: string;
  function?: string;
  sink_id?: string;
  paths?: FindingPath[];
  /** The other files that its paths run through. */
  through?: string[];
  rests_on?: string[];
}

export interface Fate {
  status: 'excluded' | 'skipped' | 'not_sought' | 'undecided' | 'still_reached';
  reason: string;
}

export type UnprovenFinding = KnownFinding & Fate;

export interface Comparison {
  kind: 'baseline' | 'diff';
  /** The base commit, or the baseline's run. */
  against: string;
  /** Still there, and not new. With these, a report that shows only what is new can be the next baseline. */
  known: KnownFinding[];
  fixed: KnownFinding[];
  /** No longer reported, and not shown to be fixed. Runs that were stored in format 1 lack this, and `unread`. */
  unproven?: UnprovenFinding[];
  /** What the change would silence. None of it is obeyed. */
  new_suppressions: { kind: 'inline' | 'triage'; file?: string; line?: number; finding_id?: string; reason: string }[];
  changed_policy_files: string[];
  /** Paths that the change puts where the audit does not look. */
  newly_skipped: CoverageReport['skipped'];
  /** Source that the change adds, or moves, where the audit could not read it. */
  unread?: CoverageReport['skipped'];
  /** Under `--baseline`, with a gate: how the policy may hide what the baseline's would show. Absent if it does not. */
  weaker_policy?: string[];
  /** Under `--diff`: what the change does to who may call each route. */
  access?: AccessChanges;
}

/** A comment or a triage entry. */
export interface SuppressionEntry {
  kind: 'inline' | 'triage';
  file?: string;
  line?: number;
  /** The line of code that a comment covers. */
  quote?: string;
  finding_id?: string;
  /** The rules that a comment names. Empty for every rule. */
  rules?: string[];
  reason: string;
  /** How many findings it speaks of. */
  findings: number;
}
