// What the engine concludes. It names lines and holds no source text: the audit adds the quotes.
import type { BlindSpot, EntryPoint, FunctionSpan, Sink } from './project-map.js';

export const SEVERITIES = ['critical', 'high', 'medium', 'low'] as const;
export const CONFIDENCES = ['high', 'medium', 'low'] as const;
export type Severity = (typeof SEVERITIES)[number];
export type Confidence = (typeof CONFIDENCES)[number];

export const ACCESS_LEVELS = ['open', 'signed_in', 'restricted', 'unknown'] as const;
export type AccessLevel = (typeof ACCESS_LEVELS)[number];

/** Who can get to a flaw. */
export interface Reach {
  level: AccessLevel;
  requires: string[];
}

/** The widest first. */
export const REACH_ORDER: readonly AccessLevel[] = ['open', 'unknown', 'signed_in', 'restricted'];

/** Why a sink is undecided, most telling first. docs/engine.md explains each. */
export const CAUSES = [
  'engine_fault',
  'not_parsed',
  'weak_defence',
  'lost_input',
  'stored',
  'bound',
  'no_caller',
  'unknown_value',
] as const;
export type Cause = (typeof CAUSES)[number];

export interface SinkVerdict {
  id: string;
  file: string;
  line: number;
  category: string;
  verdict: 'reached' | 'cleared' | 'undecided';
  reason: string;
  /** For an undecided sink. Runs that were stored in format 1 have none. */
  cause?: Cause;
  /** For a reached sink: the chains of calls that bring it a value which is not known to be safe or unsafe. */
  undecided_paths?: number;
  /** For an undecided sink: the edges of the call graph that lead to its function, and the doubtful calls and inputs that get to it. */
  ways_in?: number;
  /** For an undecided sink: why a reviewer takes it to be safe. That is no proof. The audit adds this. */
  opinion?: { reason: string; evidence: { file: string; line: number; quote: string }[] };
  /** The function that holds it, as a finding's id names it. The audit adds this. */
  function?: string;
}

export const SETTING_VALUES = ['safe', 'unsafe', 'unknown'] as const;

/** A place that gives a value to a setting which can turn a defence off, whether or not it is reported. */
export interface SettingVerdict {
  rule: string;
  file: string;
  line: number;
  /** In one spelling for every language, such as `reject_unauthorized`. */
  name: string;
  value: (typeof SETTING_VALUES)[number];
}

export interface Hop {
  file: string;
  line: number;
  /** What happens on this line, such as "passed to findUser". */
  note: string;
}

export interface Flaw {
  /** Such as `sql-injection`. */
  rule: string;
  title: string;
  cwe: number;
  severity: Severity;
  confidence: Confidence;
  file: string;
  line: number;
  message: string;
  fix: string;
  sinkId?: string;
  /** From the entry point to the sink, or to the flaw's own line. It always passes the flaw's own line. */
  path: Hop[];
  /** The severity of its rule, where its own is another. */
  ruleSeverity?: Severity;
  entryPoints?: EntryPoint[];
  reach?: Reach;
  /** Each way in which it comes about. Absent where there is nothing to tell apart. */
  ways?: Way[];
}

/** One entry point, chain of calls and source of a flaw. Or one more line on which a file has the same habit. */
export interface Way {
  entry?: EntryPoint;
  source?: string;
  /** Which part of the source. */
  key?: string;
  /** The functions whose calls lead to the sink, outermost first. */
  callers?: string[];
  /** The same for all that get to one sink through the very same calls. It changes when those move. */
  chain?: string;
  /** The sink's symbol. */
  sink?: string;
  /** Stands for the fixed text around the input. */
  outline?: string;
  /** The line that repeats the flaw. */
  repeat?: { file: string; line: number };
  /** The flaw as it would be told of this way alone. */
  told?: Pick<Flaw, 'path' | 'message' | 'severity' | 'confidence' | 'sinkId'>;
}

export interface Analysis {
  /** One for each sink that was asked about, and one for each of `addedSinks`. */
  verdicts: SinkVerdict[];
  /** The ids of listed calls that turned out to be another form, such as a writer over a stream and not over a path. */
  notSinks: string[];
  flaws: Flaw[];
  /** Sinks that only showed once types were known, such as a call through a function that was passed around. */
  addedSinks: Sink[];
  blindSpots: BlindSpot[];
  /** The languages in which some entry point got input. */
  languagesWithInput: string[];
}

export interface FunctionNode extends FunctionSpan {
  id: string;
  callees: string[];
  callers: string[];
  /** Whether it makes a call whose target is not known, so that a missing edge proves nothing. */
  hasUnresolvedCalls: boolean;
}

export interface CallGraph {
  node(id: string): FunctionNode | undefined;
  /** In source order. The first is the file's top-level code. */
  functionsIn(file: string): FunctionNode[];
  /** The innermost function that holds the line. */
  functionAt(file: string, line: number): FunctionNode | undefined;
}

/** Ends the reason of a sink that only the type of its receiver could decide. */
export const UNTYPED_RECEIVER = 'the type of the object that gets it is not known';
