// These keep the search for secrets linear: each hit on a word looks at no more text than they allow.

/** Characters of a variable's or setting's name, on each side of the word that was found. */
export const MAX_NAME_CHARACTERS = 60;
/** Characters of a literal that is given to such a name. */
export const MAX_VALUE_CHARACTERS = 4096;
/** Characters of a list or table of literals that is given to such a name. */
export const MAX_LIST_CHARACTERS = 20_000;
/** Characters of a call's arguments that are read to find the one that is a key. */
export const MAX_ARGUMENT_CHARACTERS = 600;
/** Brackets, one inside the other, in those arguments. */
export const MAX_ARGUMENT_DEPTH = 6;
/** Characters before a name that are read to tell a comment or a lookup from an assignment. */
export const MAX_LEAD_CHARACTERS = 160;
/** Times that a text was written as a JSON string, one inside the other. */
export const MAX_ESCAPE_LEVELS = 3;
/** Texts that are tried at one place: values of one name, or places of one marker on each side of its call. */
export const MAX_TEMPLATES = 6;
/** Characters between a call that replaces a marker and the template that holds it. */
export const MAX_MARKER_DISTANCE = 50_000;
/** Names that a literal is followed through, as in `b = a`. */
export const MAX_ALIAS_STEPS = 2;
/** Times as long as its text that a view may grow, when each variable's literal is written in its place. */
export const MAX_HELD_GROWTH = 4;
