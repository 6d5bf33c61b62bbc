// What a model reviewed. It is printed as JSON, so its fields are a promise.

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
  /** `queued` is a dry run's. `left`: a brake came first. `unreadable`: the audit holds no text to show. */
  status: 'queued' | 'reviewed' | 'failed' | 'left' | 'unreadable';
  reason?: string;
  /** Whether the review cost no request, because its code had been reviewed before. */
  cached?: boolean;
  subjects: Subject[];
  slice: LineRange[];
  slice_tokens: number;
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
  /** Absent from a dry run that named none. */
  model?: string;
  /** In the order of dispatch. */
  items: ReviewedItem[];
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
  | 'interrupted';
