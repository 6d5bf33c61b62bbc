// Functions whose names promise a defence against one kind of flaw. A promise lowers confidence, and clears nothing.

import { remembering, wordsOf } from '../../names/words.js';

// PHP's names come in lower case, so no pattern here can count on a break between words.
const words = (list: string): string => `(?=.*(?:${list}))`;
const ASKS = '^(?=is|are|has_|can_|check|validate|verify|ensure|assert|allow|.*(?:allowed|_ok|safe|valid)$)';
const APPROVED = 'safe|allow|trusted|permitted|(?:white|black|deny)_?list|block';
const ADDRESS = 'url|uri$|host|domain|origin|address|ip$|redirect|next|return|target|link';

/** `isValidUrl` keeps a redirect on the site more often than not. Before a request, it only tests the form. */
const CHECKS = Object.entries({
  redirect: ASKS + words(ADDRESS) + words(`${APPROVED}|valid|local|relative|same|internal|external|redirect`),
  request: ASKS + words(ADDRESS) + words(`${APPROVED}|private|public|internal|local|ssrf`),
  path:
    ASKS +
    words('path|file_?name|dir$|directory|folder') +
    words(`${APPROVED}|valid|within|inside|under|sub|traversal`),
}).map(([category, pattern]) => ({ category, pattern: new RegExp(pattern) }));

/** The kinds of sink that a test of such a name is meant to guard. */
export const guardedByName = remembering((name) =>
  CHECKS.flatMap(({ category, pattern }) => (pattern.test(wordsOf(name)) ? category : [])),
);

const BASE_NAME = /(?:base_?name|file_?name|last_?(?:part|segment))$/;
const NORMALISES = /normali[sz]|canonical/;
const FORM_FIELD =
  /^(?:hidden|text|textarea|select|password|email|number|checkbox|radio|label|submit|open|model|input|url|date|file)$/;
const FORM_BUILDER = /(?:^|_)(?:form|html)(?:_?(?:builder|facade|helper))?$|^f$/;
const FORM_HELPER =
  /^(?:\w+_field(?:_tag|_for)?|(?:label|select|text_area|check_box|radio_button|submit|button)_tag|form_(?:input|hidden|textarea|dropdown|label|open)|options_for_select|text_box_for|hidden_for)$/;

export const givesBaseName = remembering((name) => BASE_NAME.test(wordsOf(name)));
export const normalises = remembering((name) => NORMALISES.test(wordsOf(name)));

/** Such a helper escapes the values of the element that it writes. `owners` are names of what it is called on or in. */
export function writesFormField(name: string, owners: readonly string[]): boolean {
  const own = wordsOf(name);
  return FORM_HELPER.test(own) || (FORM_FIELD.test(own) && owners.some((owner) => FORM_BUILDER.test(wordsOf(owner))));
}
