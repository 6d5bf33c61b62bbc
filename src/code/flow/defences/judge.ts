// Whether what was done to a piece of input suffices in each place where it stands.

import { LOST } from '../../ir/partial-text.js';
import {
  admitted,
  admittedBesides,
  admittedRaw,
  type Gap,
  has,
  hinders,
  lacking,
  letsThrough,
  possible,
} from './defence.js';
import { codeGap, htmlGap } from './html.js';
import { pathGap } from './path.js';
import type { Place } from './place.js';
import { shellGap, sqlGap, xpathGap } from './queries.js';
import { addressGap } from './url.js';
import type { Use } from './use.js';

type Judge = (use: Use) => Gap | undefined;

/** For a category whose attacks need one of these characters, wherever the value stands. */
function needing(characters: string, where: string): Judge {
  return ({ defence }) => letsThrough(admitted(defence, characters), where);
}

const IN_FILTER = needing('$\'"(){', 'to the filter');

const JUDGES: Record<string, Judge> = {
  html: htmlGap,
  code: codeGap,
  sql: sqlGap,
  xpath: xpathGap,
  command: shellGap,
  path: pathGap,
  request: (use) => addressGap(use, 'request'),
  redirect: (use) => addressGap(use, 'redirect'),
  xml: ({ defence }) => letsThrough(admittedRaw(defence, '<'), 'to the parser'),
  nosql: (use) => (has(use.defence, 'no_operators') && use.before === '' && !use.isCode ? undefined : IN_FILTER(use)),
  ldap: needing('()*', 'to the filter'),
  template: needing('{}$<#', 'to the template'),
  regex: needing('()*+{[', 'to the pattern'),
  deserialize: needing('\n:{<(=+/', 'to the deserialiser'),
};

/** Of any other category nothing is known but that plain words do no harm. */
const ANY_OTHER: Judge = ({ defence }) => letsThrough(admittedBesides(defence, '-.'), 'to the sink');

/** Texts that end in the places that differ most, for a value whose own place was lost. */
const TYPICAL_PLACES: Record<string, string[]> = {
  html: ['', '<a id=', '<a href="', '<script>'],
  sql: ['a = ', "a = '"],
  xpath: ['a = ', "a = '"],
  code: ['', "'"],
  command: ['a ', "a '"],
};

const AS_LIST = 'the value may be a list, whose items pass a search for a part of them';

/** The worst gap, or nothing if the defence suffices everywhere. */
export function gapOf(category: string, places: readonly Place[], given: Omit<Use, keyof Place>): Gap | undefined {
  // A line break at the very end matters only to a shell.
  const isOneLine = category !== 'command' && has(given.defence, 'last_line_break');
  const use = isOneLine ? { ...given, defence: given.defence | lacking('\n') } : given;
  const judge = Object.hasOwn(JUDGES, category) ? (JUDGES[category] as Judge) : ANY_OTHER;
  let worst: Gap | undefined;
  for (const place of places) {
    const typical = place.before.includes(LOST) ? TYPICAL_PLACES[category] : undefined;
    const gap = typical
      ? gapInAny(typical.map((before) => judge({ ...use, before, after: place.after })))
      : judge({ ...use, ...place });
    if (gap?.shown) return hinders(use.defence, category) ? possible('how much it keeps out is not known') : gap;
    worst ??= gap;
  }
  if (!worst && has(use.defence, 'perhaps_undone')) return possible('the last of these may undo what came before');
  return worst ?? (has(use.defence, 'may_be_list') ? possible(AS_LIST) : undefined);
}

function gapInAny(gaps: (Gap | undefined)[]): Gap | undefined {
  if (gaps.every((gap) => gap?.shown)) return gaps[0];
  return gaps.some(Boolean) ? possible('the text is too long or varied to tell where the value stands') : undefined;
}
