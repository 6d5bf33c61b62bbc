// What a test on the start, the end or the content of a text vouches for.
import { HOLE } from '../../ir/partial-text.js';
import { assureDefence, hostsChecked, ofText, withoutLastStep } from '../interpreter/guards.js';
import type { Assurance } from '../values/facts.js';
import { type Mark, TRAIT } from '../values/marks.js';
import { type Defence, facts, NO_DEFENCE, OF_START } from './defence.js';
import { defenceOfBannedStart } from './matching.js';
import { isAtStart } from './place.js';

const OF_DOTS = facts('no_dot_dot', 'dots_hindered');
const MAY_BE_PARENT = facts('may_be_parent');
const RELATIVE = /\.(?:relative|relpath|rel|relativize|getrelativepath|relative_path_from)\b[^.]*(?:\.\w+\(\))*$/i;

/** The defence for each piece of input in the tested text, as far as the test speaks of that piece. */
export function assureTested(marks: readonly Mark[], defence: Defence, by: string): Assurance[] {
  const assurances = marks.flatMap((mark) => {
    if (defence & OF_DOTS && mark.traits & TRAIT.normalised) {
      // `relative(base, path)` has two dots when the path lies outside.
      if (RELATIVE.test(mark.key))
        return assureInFolder(
          [mark],
          facts('in_folder') | (defence & MAY_BE_PARENT),
          'a check that the path does not climb',
          RELATIVE,
        );
      if (!isAtStart(mark.places))
        return assureDefence([mark], (defence & ~OF_DOTS) | facts('attempted'), `${by} after the path was resolved`);
    }
    return assureDefence([mark], isAtStart(mark.places) ? defence : defence & ~OF_START, by);
  });
  return ofText(marks, assurances);
}

/** The check also vouches for the path whose normal form it looked at, as in `file.getCanonicalPath()`. */
const NORMAL_FORM =
  /(?:\.\w+\(\)|\.(?:realpath|abspath|normpath|resolve|normalize|GetFullPath|Abs|Clean)\((?:@|\?...|,)*\))+$/;

function assureInFolder(marks: readonly Mark[], defence: Defence, by: string, suffix: RegExp): Assurance[] {
  return marks.flatMap((mark) => assureDefence([withoutLastStep(mark, suffix)], defence, by));
}

/** When the text starts with one of these, each of which may have holes. */
export function assureStart(marks: readonly Mark[], starts: readonly string[]): Assurance[] {
  const all = (pattern: RegExp): boolean => starts.every((start) => pattern.test(start));
  const normalised = all(/^[/\\]?$/) ? [] : marks.filter(({ traits }) => traits & TRAIT.normalised);
  const folders = normalised.flatMap((mark) => {
    // Path objects are compared name by name.
    const isExact = all(/[/\\]$/) || !(mark.traits & TRAIT.text);
    const defence = facts(isExact ? 'in_folder' : 'folder_prefix');
    return assureInFolder([mark], defence, 'a prefix check on the normalised path', NORMAL_FORM);
  });
  const leading = marks.filter(({ places }) => isAtStart(places));
  if (all(/^\w+:\/\/[^/]+\/|^\/[^/\\\uFFFC]|^[?#]/))
    return [
      ...folders,
      ...assureDefence(leading, facts('own_host', 'rooted'), 'a check that it starts with a fixed address'),
    ];
  if (all(/^\/$/)) return assureDefence(leading, facts('rooted'), 'a check that it starts with a slash');
  if (!all(/^https?:/i)) return folders;
  return assureDefence(
    leading,
    facts('web_address'),
    `a check that it starts with ${starts[0]?.replaceAll(HOLE, '…')}`,
  );
}

export function assureBannedStart(marks: readonly Mark[], start: string): Assurance[] {
  const by = `a ban on a leading ${start}`;
  // In a normal form, dots that climb can stand only at the start.
  const normalised = marks.filter(({ traits }) => traits & TRAIT.normalised);
  if (/^\.\.[/\\]?$/.test(start))
    return assureTested(normalised, facts('no_dot_dot') | (start === '..' ? NO_DEFENCE : MAY_BE_PARENT), by);
  const defence = defenceOfBannedStart(start);
  return defence === NO_DEFENCE
    ? []
    : assureDefence(
        marks.filter(({ places }) => isAtStart(places)),
        defence,
        by,
      );
}

/** When the host of an address ends in this text. */
export function assureEnd(marks: readonly Mark[], end: string): Assurance[] {
  if (/^\.[\w-]+\.[\w.-]+$/.test(end))
    return assureDefence(hostsChecked(marks), facts('own_host'), `a check that the host ends in ${end}`);
  return assureDefence(
    hostsChecked(marks),
    facts('attempted'),
    `a check that the host ends in ${end}, with no dot before it`,
  );
}
