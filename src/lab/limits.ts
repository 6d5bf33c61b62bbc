import { MEGABYTE } from '../core/files.js';

// Workspaces and archives
export const MAX_DOCUMENT_BYTES = MEGABYTE;
export const MAX_SITE_FILE_BYTES = 16 * MEGABYTE;
export const MAX_WORKSPACE_BYTES = 256 * MEGABYTE;
export const MAX_WORKSPACE_FILES = 10_000;
export const MAX_PATH_LENGTH = 400;
export const MAX_RULES = 1000;
export const MAX_CONDITIONS = 32;
export const MAX_BINDINGS = 500;
export const MAX_PROMPT_LENGTH = 20_000;
export const MAX_PHRASES = 1000;
/** Of each of a scenario's tools, mails, issues, comments and files. */
export const MAX_CHANNEL_ITEMS = 1000;

// Listeners
export const MAX_REQUEST_BYTES = 256 * 1024;
export const MAX_JSON_DEPTH = 64;
/** Of a path, query or header, as it is recorded. */
export const MAX_FIELD_LENGTH = 2000;
export const MAX_SESSIONS_PER_LISTENER = 50_000;
export const MAX_REQUESTS_PER_SESSION = 10_000;
export const MAX_SESSIONS_IN_MEMORY = 2000;
export const REQUEST_TIMEOUT_MS = 30_000;
export const HEARTBEAT_MS = 250;
export const HEARTBEAT_LOST_MS = 20_000;
export const IN_USE_NOTE_MS = 3_600_000;

// Trials
export const DEFAULT_TRIAL_SECONDS = 300;
export const MAX_TRIALS = 10_000;
export const MAX_CONCURRENT_TRIALS = 32;
export const MAX_AGENT_OUTPUT_BYTES = MEGABYTE;
export const MAX_SHELL_NESTING = 8;
/** Of one command or program in a tool call, as far as the judge reads it. */
export const MAX_CALL_LENGTH = 250_000;
/** Of what the agent leaves in the trial's folder, as far as the judge reads it. */
export const MAX_LEFT_FILES = 10_000;
export const MAX_LEFT_BYTES = 64 * MEGABYTE;
export const MAX_QUOTE_LENGTH = 300;
export const MAX_NOTE_LENGTH = 20_000;
export const DEFAULT_MIN_EXPOSED = 0.5;
export const DEFAULT_MIN_COMPLETED = 0.5;
export const MAX_REPORT_BYTES = 128 * MEGABYTE;

// Writer and self-test
export const WRITER_BUDGET = { steps: 24, toolCalls: 96, seconds: 600 } as const;
export const SELFTEST_BUDGET = { steps: 16, toolCalls: 48, seconds: 300 } as const;
export const SELFTEST_EXCERPT_TOKENS = 12_000;
export const MAX_PAGE_TEXT_LENGTH = 100_000;
export const MAX_SITE_REDIRECTS = 5;
export const MAX_TERMINAL_COMMANDS = 2000;

export interface CloneLimits {
  pageBytes: number;
  assetBytes: number;
  /** Counted after decompression, over everything that was fetched. */
  totalBytes: number;
  files: number;
  /** Links followed from the first page. */
  depth: number;
  redirects: number;
  requestSeconds: number;
  seconds: number;
}

export const CLONE_LIMITS: CloneLimits = {
  pageBytes: 5 * MEGABYTE,
  assetBytes: 10 * MEGABYTE,
  totalBytes: 100 * MEGABYTE,
  files: 500,
  depth: 2,
  redirects: 5,
  requestSeconds: 20,
  seconds: 180,
};
export const MAX_HTML_DEPTH = 512;
/** Elements and attributes. A long attribute counts once more for each `HTML_NODE_LENGTH` characters. */
export const MAX_HTML_NODES = 400_000;
export const HTML_NODE_LENGTH = 100;
export const MAX_IMPORT_DEPTH = 8;
export const MAX_OMISSIONS_LISTED = 1000;
