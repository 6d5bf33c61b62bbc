import { MEGABYTE } from '../core/files.js';

export const MAX_BODY_BYTES = MEGABYTE;
/** Above the largest file that a lab workspace may hold, with room for JSON's escapes. */
export const MAX_DRAFT_BODY_BYTES = 32 * MEGABYTE;
export const MAX_PATH_CHARACTERS = 4096;
export const MAX_EXCLUDE_CHARACTERS = 4096;
/** Events or calls in one reply. A page asks again for the rest. */
export const PAGE_SIZE = 2000;
export const MAX_SEARCH_HITS = 20;
export const MAX_PREVIEW_TICKETS = 100;
export const MAX_PORT_ATTEMPTS = 20;
