// Every bound of the engine counts steps, never time, so that results repeat. Hitting one makes a blind spot.

/** Expressions and statements evaluated from one entry point. */
export const MAX_STEPS_FROM_ENTRY = 60_000;
/** The same, from a function that is analysed on its own. */
export const MAX_STEPS_FROM_FUNCTION = 15_000;
/** The same, in all, for a script among a site's assets. Past it, only functions that hold a sink are analysed. */
export const MAX_STEPS_OF_ASSET = 100_000;
/** The same, for the top-level code of one file while routes are collected. */
export const MAX_STEPS_OF_START_UP = 400_000;
/** Steps of a file's entry points, in all, up to which they are run again with the input that they left behind. */
export const MAX_STEPS_RUN_AGAIN = 50_000;
/** Calls followed, one inside the other, while they carry untrusted input. */
export const MAX_CALL_DEPTH = 16;
/** Calls followed, one inside the other, that carry none. */
export const MAX_IDLE_CALL_DEPTH = 3;
/** Steps into a call that is given no part of a request, after which the calls that it makes are not followed. */
export const MAX_STEPS_OF_DETOUR = 150;
/** Expressions and statements under evaluation at once, across calls. */
export const MAX_EVALUATION_DEPTH = 700;
/** Turns of a loop that are run one by one while its condition is known. The rest is summarised. */
export const MAX_UNROLLED_TURNS = 12;
/** Further turns in which its state has to stop changing. */
export const MAX_SETTLING_TURNS = 6;
/** Times that a callback is run again because something that it reads has changed. */
export const MAX_LATER_RUNS = 8;
/** Levels of objects, inside an argument, that a call with no model is taken to change. */
export const MAX_CHANGED_DEPTH = 8;
/** Classes above one class whose members are searched. */
export const MAX_ANCESTORS = 40;
/** Functions that one call may mean. */
export const MAX_CALL_TARGETS = 8;
/** Functions that a table's key or a computed name, such as `'do_' + action`, may choose from. */
export const MAX_CHOSEN_FUNCTIONS = 128;

/** Distinct things that one value may be. Past it, constants merge into "some constant". */
export const MAX_SHAPES = 12;
/** Distinct inputs tracked in one value. Past it they merge, and a guard on one of them no longer counts. */
export const MAX_MARKS = 6;
/** Merged inputs whose names are kept. Past it, a further one is not new to a comparison. */
export const MAX_MERGED_INPUTS = 100;
/** The same for values that are unknown for one reason. */
export const MAX_UNKNOWN_MARKS = 2;
/** Levels of nested objects searched for input that reaches a sink. */
export const MAX_OBJECT_DEPTH = 8;
/** Objects looked at in one such search. */
export const MAX_SEARCHED_OBJECTS = 200;
/** Items of a list that are told apart. */
export const MAX_LISTED_ITEMS = 256;
/** Paths under which one route is listed, when its router is mounted many times. */
export const MAX_ROUTE_PLACES = 16;
/** Places of different kinds in which one input stands in one text. Past it, its place is not known. */
export const MAX_PLACES = 8;
/** Characters of a text that are kept to place the input in it. */
export const MAX_TEXT_LENGTH = 4000;
/** Characters of a constant that is compared and computed with. */
export const MAX_CONSTANT_LENGTH = 400;
/** Fields and items in one copy of a value. A larger one is shared, and a write to it then erases nothing. */
export const MAX_COPIED_CELLS = 64;
/** Characters of a text that is read as a name. A longer one is prose or data. */
export const MAX_NAME_LENGTH = 64;
/** A library's wrappers around a handler that are looked through. */
export const MAX_HANDLER_WRAPPERS = 8;
/** Paths, or HTTP methods, in one annotation. Those of a class and of its method multiply. */
export const MAX_ANNOTATION_CHOICES = 20;
