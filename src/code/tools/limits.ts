export const DEFAULT_FILES_LISTED = 200;
export const DEFAULT_LINES_READ = 200;
export const MAX_LINES_READ = 2000;
export const MAX_FILES_READ = 10;
export const DEFAULT_MATCHES = 50;
export const MAX_MATCHES = 500;
/** Of the paths that a search left out for one reason, this many are named and the rest counted. */
export const MAX_SKIPPED_NAMED = 8;
export const DEFAULT_SINKS_LISTED = 100;
/** A longer line is cut short in a tool's output. */
export const MAX_LINE_CHARACTERS = 500;
export const MAX_PATTERN_CHARACTERS = 1000;
