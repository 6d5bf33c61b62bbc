import { MEGABYTE } from '../core/files.js';

/** Above the largest file that a lab workspace may hold, with room for JSON's escapes. */
export const MAX_BODY_BYTES = 32 * MEGABYTE;
/** Events or calls in one reply. A page asks again for the rest. */
export const PAGE_SIZE = 2000;
export const MAX_PREVIEW_TICKETS = 100;
export const MAX_PORT_ATTEMPTS = 20;
