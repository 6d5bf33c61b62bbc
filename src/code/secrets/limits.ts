/** Places that one finding quotes, where a file repeats a credential. */
export const MAX_REPEATS_SHOWN = 5;
/** Characters before a secret in a page that are searched for the start of a code listing. */
export const MAX_LISTING_CHARACTERS = 2000;
/** Characters of a line that are searched for the name of a block, an import or a default. */
export const MAX_HEADING_CHARACTERS = 240;
