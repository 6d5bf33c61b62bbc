// The queue
/** The most tokens of code in one item's slice, with its line numbers and headings. */
export const MAX_SLICE_TOKENS = 6000;
/** A subject's own code is cut into parts of this size, which leaves each part room for what it calls. */
export const MAX_PART_TOKENS = 4000;
/** Subjects with code of their own in one item. More would thin the model's attention. */
export const MAX_UNITS_PER_ITEM = 16;
/** Calls followed from a handler when its slice is cut. */
export const MAX_CALLEE_DEPTH = 4;
export const MAX_CALLERS_SLICED = 3;
/** A direct callee of this size or less is shown to every item that calls it. A larger one is shown once. */
export const MAX_REPEATED_TOKENS = 250;
/**
 * In a repository with more lines of source than this, a slice holds only small direct neighbours, each once. Deeper
 * calls there lead into shared machinery, which most items do not need and any can read.
 */
export const LARGE_REPOSITORY_LINES = 50_000;
/** An item with fewer tokens than this also takes subjects from the next folder. */
export const SMALL_ITEM_TOKENS = 3000;
/** Lines each way around a subject that lies in top-level code, or in a function too long to show. */
export const WINDOW_LINES = 20;
export const MAX_FUNCTION_LINES = 120;
/** The lines of a file's imports and constants that go with its functions. */
export const MAX_HEADER_LINES = 40;
/** Rows of each list in a brief or in the result of `callers` and `callees`. */
export const MAX_LISTED = 60;
/** Of the message of a finding that an item lists as known. */
export const MAX_KNOWN_CHARACTERS = 140;

// Verification
export const MAX_CLAIMS_PER_BATCH = 20;
/** The application's set-up that a verifier gets, beyond the code of its claims. */
export const MAX_SETUP_TOKENS = 1000;

// One agent
export const MAX_AGENT_STEPS = 12;
export const MAX_AGENT_SECONDS = 600;
/** Of one tool's result. */
export const MAX_RESULT_TOKENS = 8000;

// One answer
export const MAX_ANSWER_BYTES = 1_048_576;
export const MAX_CLAIMS_PER_ITEM = 100;
export const MAX_RULES_PER_ANSWER = 50;
export const MAX_ADDITIONS_PER_ITEM = 200;
export const MAX_HOPS = 20;
export const MAX_TITLE_CHARACTERS = 120;
/** A quote must be its whole line, or at least this much of it. */
export const MIN_PARTIAL_QUOTE_CHARACTERS = 40;

// Dispatch
export const DEFAULT_CONCURRENCY = 4;
export const MAX_CONCURRENCY = 64;
/** Items whose claims are merged before any of them is verified. */
export const ITEMS_PER_ROUND = 32;
/** How long an outside reviewer holds an item. */
export const DEFAULT_LEASE_SECONDS = 900;
export const MAX_LEASE_SECONDS = 86_400;
export const MAX_TRIES_PER_ITEM = 2;
/** Items in a row that may fail before the review stops: on the provider's errors, and on anything. */
export const MAX_ERRORS_IN_A_ROW = 3;
export const MAX_FAILURES_IN_A_ROW = 8;

// What a budget holds back for a reply, and what the upper estimate assumes.
export const REPLY_TOKENS = 400;
export const ASSUMED_TURNS = 4;
export const ASSUMED_RESULT_TOKENS = 1500;
