import { MEGABYTE } from '../core/files.js';

/** Claude Code keeps its history in the file that holds its servers, so that file can be large. */
export const MAX_CONFIG_BYTES = 32 * MEGABYTE;
export const MAX_ENV_FILE_BYTES = MEGABYTE;
export const MAX_SERVERS = 500;
export const MAX_TOOLS_PER_SERVER = 50_000;
export const MAX_LIST_PAGES = 2000;
/** One message from a stdio server. */
export const MAX_MESSAGE_BYTES = 64 * MEGABYTE;
/** The longest tool name that every model provider accepts. */
export const MAX_NAME_LENGTH = 64;
/** For arguments, and for each entry of a server's lists. */
export const MAX_ARGUMENT_DEPTH = 100;
export const MAX_RESULT_DEPTH = 1000;
/** One tool's definition, as JSON. */
export const MAX_DEFINITION_LENGTH = MEGABYTE;
/** How long arguments are checked against a schema, or a URI is matched with the servers' templates. */
export const MAX_MATCHING_MS = 1000;
export const MAX_ARGUMENT_PROBLEMS = 8;

export const MAX_QUERY_LENGTH = 8000;
/** How much of a description, and of a tool's parameter text, search reads. */
export const MAX_INDEXED_LENGTH = 8000;
export const MAX_EMBEDDED_LENGTH = 600;
export const MAX_SCHEMA_DEPTH = 8;
export const MAX_ROUTE_STEPS = 12;
/** Each tool costs a search over all of them. */
export const MAX_LOOK_ALIKE_TOOLS = 5000;
/** Counted from the start of indexing. After it, search is lexical until the vectors are ready. */
export const VECTOR_WAIT_MS = 30_000;
export const EMBEDDING_REQUEST_MS = 20_000;

export const DEFAULT_BUDGET_TOKENS = 8000;
export const DEFAULT_TTL_SECONDS = 1800;
export const DEFAULT_RESULT_LENGTH = 100_000;
export const MAX_TTL_SECONDS = 86_400;

/** How long a call may go without an answer, progress or a question. */
export const DEFAULT_TIMEOUT_SECONDS = 120;
/** `npx` may have to download a server first. */
export const START_TIMEOUT_MS = 90_000;
/** How long a server may take to answer the question of which revision it speaks, or whether it is alive. */
export const PROBE_TIMEOUT_MS = 10_000;
export const FIRST_BACKOFF_MS = 250;
export const MAX_BACKOFF_MS = 300_000;
/** A call waits for a restart that is this near. Otherwise it fails at once. */
export const MAX_RESTART_WAIT_MS = 2000;
/** A server that ran this long has its earlier failures forgotten. */
export const STABLE_AFTER_MS = 60_000;
export const LISTING_FRESH_MS = 86_400_000;
/** How long a server may take to ask for roots that changed, before it is restarted with them. */
export const ROOTS_WAIT_MS = 2000;
/** How long a server is given to apply new roots before a request is sent. */
export const ROOTS_SETTLE_MS = 200;
/** Further copies of one server, for clients of one gateway whose roots differ. */
export const MAX_SERVER_COPIES = 8;
export const MAX_INPUT_ROUNDS = 20;
export const SIGN_IN_TIMEOUT_MS = 300_000;
