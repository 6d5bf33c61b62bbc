import { MEGABYTE } from '../core/files.js';

// Models
export const MAX_ATTEMPTS = 5;
/** After a 429. The waits between them add up to more than a minute, which is what most limits count over. */
export const MAX_ATTEMPTS_WHEN_THROTTLED = 9;
export const FIRST_RETRY_DELAY_MS = 500;
/** A provider that asks for a longer wait ends the run, which can be resumed later. */
export const MAX_RETRY_AFTER_MS = 120_000;
export const MAX_REPLY_CHARACTERS: number = 2 * MEGABYTE;
/** One response as it arrives, with the framing of its events. */
export const MAX_RESPONSE_BYTES: number = 64 * MEGABYTE;
export const MAX_ARGUMENT_DEPTH = 64;
export const DEFAULT_OUTPUT_TOKENS = 8192;

// The loop
export const DEFAULT_BUDGET = { steps: 50, recoveries: 4 } as const;
/** About the most that a timer can wait. */
export const MAX_BUDGET_SECONDS = 2_000_000;
export const MAX_CALLS_PER_STEP = 32;
export const MAX_CYCLE_STEPS = 4;
export const ANSWER_POLL_MS = 100;

// Context
export const DEFAULT_CONTEXT_TOKENS = 48_000;
export const MIN_CONTEXT_TOKENS = 1000;
export const DEFAULT_EXCERPT_TOKENS = 4000;
export const MAX_REQUIREMENT_CHARACTERS = 400_000;
export const MAX_RESULT_CHARACTERS: number = 16 * MEGABYTE;
export const MAX_SUPERSEDED_KEPT = 3;
export const MAX_SYSTEM_PROMPT_BYTES: number = MEGABYTE;

// Tools
/** A longer path in a call is outside every scope. */
export const MAX_PATH_CHARACTERS = 4096;
export const MAX_TOOL_HITS = 20;
/** Matches in one answer of `read_result`. */
export const MAX_MATCHES = 20;

// Claims
export const MAX_CLAIMS = 200;
export const MAX_CLAIM_CHARACTERS = 1000;
export const MAX_CITATIONS = 8;
/** Of the places that one answer cites. */
export const MAX_FAULTS_NAMED = 10;
/** How far a quote is widened, each way, in search of its sentence's ends. */
export const MAX_WIDENING_CHARACTERS = 240;

// Memory and skills
export const MAX_MEMORIES = 2000;
export const DEFAULT_MEMORY_DAYS = 30;
export const MAX_MEMORY_YEARS = 100;
export const DAY_MS = 86_400_000;
export const MAX_MEMORY_TOKENS = 600;
export const MAX_MEMORY_FILE_BYTES: number = 16 * MEGABYTE;
export const MAX_SKILLS = 5000;
export const MAX_SKILL_BYTES: number = MEGABYTE;
/** Folders between the one that the user names and a skill's own. */
export const MAX_SKILL_DEPTH = 3;
export const MAX_FRONT_MATTER_CHARACTERS = 16_384;
export const MAX_SKILL_NAME_CHARACTERS = 128;
export const MAX_SKILL_DESCRIPTION_CHARACTERS = 4096;
export const MAX_SKILL_LIST_TOKENS = 500;
