import { MEGABYTE } from '../core/files.js';

/** A longer line is quoted only this far. */
export const MAX_QUOTE_CHARACTERS = 500;
export const MAX_MESSAGE_CHARACTERS = 1000;
export const MAX_REASON_CHARACTERS = 500;
/** Times that the Orchestrator sends work back. A file found in one round may import another. */
export const MAX_RETRY_ROUNDS = 4;
/** A report of ours or another scanner's SARIF file. */
export const MAX_REPORT_BYTES = 256 * MEGABYTE;
/** A settings, triage or rule file. */
export const MAX_POLICY_BYTES = 4 * MEGABYTE;
/** Steps kept of another scanner's flow. */
export const MAX_IMPORTED_HOPS = 50;
export const SCANNER_TIMEOUT_MS = 60 * 60 * 1000;
/** Rows of one list in the terminal and in Markdown. JSON and HTML hold all. */
export const MAX_ROWS_SHOWN = 12;
