/** Levels of nested options that are searched for a setting. */
export const MAX_OPTION_DEPTH = 4;
/** Lines after a call's start that are searched for the option that it was given. */
export const MAX_OPTION_LINES = 80;
/** Assignments through which a digest or a random value is followed, to learn what it is for. */
export const MAX_PURPOSE_HOPS = 3;
/** Statements after the value's own that are read for that. */
export const MAX_PURPOSE_CLAUSES = 40;
/** Callers that are asked what they do with it. */
export const MAX_PURPOSE_CALLERS = 2;
/** Characters that a regular expression can match at, after counted repeats are written out. Past it, none is judged. */
export const MAX_PATTERN_POSITIONS = 200;
/** Pairs of positions visited in the search for two ways to match one text. */
export const MAX_PATTERN_STEPS = 400_000;
/** Findings of one habit, such as sending error text, that a file gets. The rest become evidence of the last. */
export const MAX_FINDINGS_OF_HABIT = 3;
/** Further places that such a finding quotes. */
export const MAX_REPEATS_QUOTED = 8;
/** Fields of one response or record that are searched for a sensitive name. */
export const MAX_FIELDS_SEARCHED = 300;
/** A function that serves more declarations of routes than this is a wrapper, and no route's own handler. */
export const MAX_ROUTES_OF_HANDLER = 3;
