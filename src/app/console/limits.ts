/** Lines of a source file shown on each side of the one asked for. */
export const SOURCE_CONTEXT_LINES = 120;
export const MAX_SOURCE_LINE_CHARACTERS = 2000;
export const MAX_COLOURING_MS = 1000;
/** Audits that one console runs at once. */
export const MAX_RUNNING_AUDITS = 4;
/** Writer runs and self-tests that one console runs at once. */
export const MAX_RUNNING_JOBS = 4;
