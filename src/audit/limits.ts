import { MEGABYTE } from '../core/files.js';

/** A longer line is quoted only this far. */
export const MAX_QUOTE_CHARACTERS = 500;
export const MAX_MESSAGE_CHARACTERS = 1000;
export const MAX_REASON_CHARACTERS = 500;
/** Times that the Orchestrator sends work back. A file found in one round may import another. */
export const MAX_RETRY_ROUNDS = 4;
/** Uncommitted rules times lines of source. Up to here, the engine runs once without each rule, to see what rests on it. */
export const MAX_LINES_FOR_CREDIT = 200_000;
/** A smaller project counts as this, since each run also has a fixed cost. */
export const MIN_LINES_OF_A_PASS = 5000;
/** A report of ours or another scanner's SARIF file. */
export const MAX_REPORT_BYTES = 256 * MEGABYTE;
export const MAX_TRIAGE_BYTES = 4 * MEGABYTE;
/** Steps kept of another scanner's flow. */
export const MAX_IMPORTED_HOPS = 50;
/** A rule's name or title, or a step's note, from another scanner. */
export const MAX_NAME_CHARACTERS = 200;
/** A path in a report or SARIF file. */
export const MAX_PATH_CHARACTERS = 4096;
/** A longer line holds no suppression and no `expect:` mark. */
export const MAX_COMMENT_LINE_CHARACTERS = 2000;
/** GitHub refuses a run with more. */
export const MAX_SARIF_RESULTS = 25_000;
export const SCANNER_TIMEOUT_MS = 60 * 60 * 1000;
/** Rows of one list in the terminal, and in Markdown. JSON and HTML hold all. */
export const MAX_ROWS_SHOWN = 12;
export const MAX_MARKDOWN_ROWS = 48;
