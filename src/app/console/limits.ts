/** Lines of a source file shown on each side of the one asked for. */
export const SOURCE_CONTEXT_LINES = 120;
export const MAX_SOURCE_LINE_CHARACTERS = 2000;
/** From the start of a file to the end of the lines that are shown. */
export const MAX_COLOURED_CHARACTERS = 200_000;
/** Audits that one console runs at once. */
export const MAX_RUNNING_AUDITS = 4;
/** Writer runs and self-tests that one console runs at once. */
export const MAX_RUNNING_JOBS = 4;
