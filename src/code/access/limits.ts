/** Steps of one caller's visit to one route. A route whose visit does not end is `unknown`. */
export const MAX_VISIT_STEPS = 60_000;
/** Past this many steps, a visit follows only the calls that are given the request or the caller. */
export const STEPS_OF_FULL_VISIT = 4000;
/** And so it does this many calls below the handler. */
export const DEPTH_OF_FULL_VISIT = 5;
export const MAX_VISIT_DEPTH = 14;
/** Steps for finding what one name or member means. */
export const MAX_LOOKUP_STEPS = 20_000;
/** Roles and permissions that are listed for one route, each of which the caller needs. */
export const MAX_REQUIREMENTS = 6;
/** Comparisons with a record's owner on one route for which a way around is looked for. */
export const MAX_PROBED_CHECKS = 4;
/** With this many routes, most of them without a guard, one that the map did not come to is taken to be their scheme. */
export const MIN_ROUTES_OF_SCHEME = 10;
/** Items of a list that are tried one by one, such as the paths that a guard lets through. */
export const MAX_LISTED_ITEMS = 200;
/** Layers of wrappers and lists that are opened to find a guard. */
export const MAX_WRAPPERS = 8;
