import { MEGABYTE } from '../core/files.js';

export const DEFAULT_HITS = 5;
export const MAX_HITS = 50;
/** How many of the best hits carry their signature. */
export const SIGNED_HITS = 3;
export const DEFAULT_ROUTE_TOOLS = 6;
export const MAX_NAMES_SHOWN = 200;
/** Counted from the start. Until then, a request about the catalogue waits for servers that have never been listed. */
export const DISCOVERY_WAIT_MS = 10_000;

export const MAX_REQUEST_BYTES = 32 * MEGABYTE;
export const MAX_TOKEN_BYTES = 4096;
/** HTTP sessions of the earlier revisions. Clients often leave without saying so, so the idlest makes way. */
export const MAX_SESSIONS = 256;
/** How long a person has to answer a question. */
export const ANSWER_WAIT_MS = 600_000;
export const MAX_WAITING_CALLS = 1000;
export const MAX_APPROVAL_ARGUMENTS_LENGTH = 2000;
/** How long a client may take to list its roots. */
export const CLIENT_ROOTS_WAIT_MS = 30_000;
/** Of one server's instructions, beside search results. */
export const MAX_INSTRUCTIONS_SHOWN = 4000;
/** All the long results that can still be read on, in characters. */
export const MAX_KEPT_LENGTH = 128 * MEGABYTE;
export const MAX_REMEMBERED_LINKS = 10_000;

/** Arguments and results longer than this are stored as blobs, and those longer than the second are cut. */
export const MAX_INLINE_LENGTH = 8000;
export const MAX_RECORDED_LENGTH = 16 * MEGABYTE;
/** How many of the latest secrets in arguments and results are looked for in every text that is recorded. */
export const MAX_SEEN_SECRETS = 100;
/** Characters of a tool's name in the record, and of an id or a path in a running call's arguments. */
export const MAX_NAME_LENGTH = 500;
