// What a model reviewed. It is printed as JSON, so its fields are a promise.
import type { Severity } from '../../code/results.js';

export interface LineRange {
  file: string;
  line: number;
  end_line: number;
}

/** One thing that the engine left open. */
export interface Subject {
  kind: 'entry_point' | 'setup' | 'sink' | 'blind_spot';
  file: string;
  line?: number;
  label: string;
  sink_id?: string;
}

export interface ReviewedItem {
  id: string;
  /** Recon looks for entry points and sinks in a blind spot. Analysis looks for flaws. */
  stage: 'recon' | 'analysis';
  /** `queued` is a dry run's. `left`: nobody has answered it. `unreadable`: the audit holds no text to show. */
  status: 'queued' | 'reviewed' | 'failed' | 'left' | 'unreadable';
  reason?: string;
  /** Whether the review cost no request, because its code had been reviewed before. */
  cached?: boolean;
  /** Who answered it. */
  reviewer?: string;
  subjects: Subject[];
  slice: LineRange[];
  slice_tokens: number;
}

/** One thing that a reviewer said, and what became of it. */
export interface ReviewedClaim {
  id: string;
  item: string;
  reviewer: string;
  kind: 'finding' | 'dispute' | 'safe_sink' | 'entry_point' | 'sink' | 'rule';
  title: string;
  /** As a finding that passed code's checks gave them, whatever became of it. */
  cwe?: number;
  severity?: Severity;
  /** A finding's message, or the reason given for a dispute or a safe sink. */
  message?: string;
  file?: string;
  line?: number;
  status: 'kept' | 'merged' | 'rejected';
  reason?: string;
  /** Whether a separate context has upheld it. Absent where none is asked to. */
  verified?: boolean;
  /** The id of the claim, or of the engine's finding, that says the same. */
  merged_into?: string;
  /** The finding that it became, was merged into, or disputes. */
  finding_id?: string;
  /** The id of another try at the same claim, which counts in its place. */
  replaced_by?: string;
}

export interface Spending {
  model_calls: number;
  input_tokens: number;
  output_tokens: number;
  /** US dollars. Null means unpriced, which is not free. */
  cost: number | null;
}

export interface Estimate {
  /** All source files in scope, without line numbers. */
  repository_tokens: number;
  slice_tokens: number;
  /** One request for each item, and no claim. */
  low: Spending;
  /** Several requests for each item, and a claim to verify. It is no ceiling. */
  high: Spending;
}

export interface Review {
  /** Absent where no `--model` was named. */
  model?: string;
  /** In the order of dispatch. */
  items: ReviewedItem[];
  /** Absent from a dry run, and from runs before `probative review`. */
  claims?: ReviewedClaim[];
  /** Only in a dry run. */
  estimate?: Estimate;
}

/** Why a review ended with work left. */
export type ReviewStop =
  | 'budget_steps'
  | 'budget_tool_calls'
  | 'budget_tokens'
  | 'budget_cost'
  | 'budget_time'
  | 'model_failed'
  | 'review_open'
  | 'interrupted';
