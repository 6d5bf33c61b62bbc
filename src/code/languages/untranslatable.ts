/** A file that its language cannot turn into source. The message completes "it was not parsed: …". */
export class Untranslatable extends Error {}
