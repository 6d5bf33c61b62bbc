import { MEGABYTE } from '../core/files.js';

/** A larger body is forwarded and recorded as unread. The same limit holds after decompression. */
export const MAX_BODY_BYTES = 128 * MEGABYTE;
/** Traffic that may wait for the recorder, or for a failing store, before it is dropped as a gap. */
export const MAX_BACKLOG_BYTES = 256 * MEGABYTE;
/** How long one write waits for a locked store. Only the recorder's thread waits. */
export const STORE_WAIT_MS = 2_000;
export const STORE_RETRY_MS = 1_000;
/** A shorter block is kept in its event, where it costs less than a blob's hash and index entries would. */
export const MIN_BLOB_CHARACTERS = 400;
export const MAX_ERROR_CHARACTERS = 2_000;
export const MAX_CLIENT_SETTINGS_BYTES = 8 * MEGABYTE;
export const MAX_IMPORT_BYTES = 500 * MEGABYTE;
/** A request is matched against this many of the most recently active conversations. */
export const MAX_OPEN_CONVERSATIONS = 256;
