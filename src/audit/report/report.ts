// What an audit concludes. It is printed as JSON, so its fields are a promise.
import type { ProjectMap } from '../../code/project-map.js';
import type { Confidence, SettingVerdict, Severity, SinkVerdict } from '../../code/results.js';
import type { AccessRow } from '../access/rows.js';
import type { Finding, SuppressedFinding } from '../finding.js';
import type { Rejection } from '../verification.js';
import type { Comparison, SuppressionEntry } from './comparison.js';
import type { Review, ReviewStop } from './review.js';

export const SCHEMA_VERSION = 1;

export type StopReason =
  'completed' | 'map_only' | 'nothing_to_analyse' | 'scanner_failed' | 'files_changed' | ReviewStop;

/** What was sought. A finding that a later audit did not seek is not fixed. */
export interface Scope {
  /** Set where one file was audited. */
  file?: string;
  threat_model: string;
  /** A digest of the project's own rules. */
  rules: string;
  /** The other scanners whose scans finished. */
  scanners: string[];
  /** Of Probative. Another one may judge the same code otherwise. */
  version?: string;
}

/** The patterns of .gitignore files, by their folder's path from the top of the repository. */
export type IgnoreRecord = Record<string, string[]>;

/** What decided which code was read and which findings count. */
export interface PolicyRecord {
  include: string[];
  exclude: string[];
  overrides: { rule: string[]; paths: string[]; severity: Severity | 'off' }[];
  min_confidence?: Confidence;
  /** Of the settings file. */
  fail_on?: Severity;
  /** The section and a digest of each of the project's own rules. */
  rules: string[];
}

export type KnownSetting = SettingVerdict & { function: string };

export interface TaughtRecord {
  /** A digest of each rule that nobody has committed. */
  uncommitted: string[];
  /** The project's functions that a rule makes a sink. */
  sinks: {
    name: string;
    /** Of its code, and of the values that it reads. */
    digest: string;
    /** The sinks that call it. */
    ids: string[];
    /** Those that pass more than a literal in an argument that no rule names, each with a digest of its function. */
    wider_calls: { id: string; digest: string }[];
  }[];
}

export interface AuditReport {
  schema_version: typeof SCHEMA_VERSION;
  project_map: ProjectMap;
  /** One for each entry of the sink inventory. */
  sinks: SinkVerdict[];
  /** Who may call each entry point that the engine found. A map lacks this, and so do runs of earlier versions. */
  access?: AccessRow[];
  /** The most severe first. In a comparison, only the new ones. */
  findings: Finding[];
  /** How many findings the settings or `--min-confidence` took out. Absent if none. */
  left_out?: { switched_off: number; below_confidence: number };
  suppressed: SuppressedFinding[];
  /** The comments and triage entries in force. Runs that were stored in format 1 lack this, and `scope`. */
  suppressions?: SuppressionEntry[];
  scope?: Scope;
  /** Runs of earlier versions lack this. */
  policy?: PolicyRecord;
  /** By file: a digest of the source that could not be read, by which a later audit sees that it changed. */
  unread_digests?: Record<string, string>;
  /** By file: the calls with no model that are given more than literals. A later audit tells by them what replaced a sink. */
  unmodelled_calls?: Record<string, string[]>;
  /** Each place that sets something which may be unsafe. A later audit tells by them that one was made safe. */
  settings?: KnownSetting[];
  /** A later audit tells by it that the project's rules still say what they did. */
  taught?: TaughtRecord;
  comparison?: Comparison;
  /** Claims whose evidence did not hold. */
  rejected: Rejection[];
  /** Only with a model, or in a dry run. */
  review?: Review;
  warnings: string[];
  not_checked: readonly string[];
  /** The only part that may differ between two audits of one tree with no model. */
  run: {
    id: string;
    stop_reason: StopReason;
    usage: Record<string, number>;
    /** Where the audited folder lies in its repository, unless it is the top. */
    folder?: string;
    /** Which files these are depends on the repository around the folder, so they are no part of `policy`. */
    gitignore?: IgnoreRecord;
    /** Runs that were stored in format 1 lack these. The commit is the one checked out, whatever was edited since. */
    date?: string;
    commit?: string;
  };
}

export const USAGE_WITHOUT_MODEL = { model_calls: 0, input_tokens: 0, output_tokens: 0 };

/** Kinds of flaw about which a clean report says nothing. */
export const NOT_CHECKED = [
  'vulnerable dependencies',
  'secrets in git history',
  'CI workflows',
  'container hardening',
  'infrastructure and cloud settings',
  'business logic',
  'race conditions',
  'memory safety',
];

export function tallyVerdicts(sinks: readonly SinkVerdict[]): Record<SinkVerdict['verdict'], number> {
  const tally = { reached: 0, cleared: 0, undecided: 0 };
  for (const { verdict } of sinks) tally[verdict]++;
  return tally;
}
