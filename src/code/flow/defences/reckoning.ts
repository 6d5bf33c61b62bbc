// What a sink has to reckon with beside the facts that a defence gave.
import type { SinkRule } from '../../rules/schema.js';
import { type Mark, TRAIT } from '../values/marks.js';
import { type Defence, facts, HINDERED, has, lacks, OF_START } from './defence.js';

const REST_OF_URL =
  /\.(?:get_?)?(?:(?:raw|absolute|local|escaped)?path(?:name|AndQuery)?|request_?uri|query|fragment)\b[^.]*$/i;

/** Whether the value passed a check that a list would pass too, and is not known to be text. */
export function mayStillBeList({ defence, traits }: Mark): boolean {
  return has(defence, 'list_unless_text') && !(traits & TRAIT.text);
}

/** The mark's defence, less what does not hold of the form that it has now. */
export function defenceOf(mark: Mark): Defence {
  const { defence, key } = mark;
  // The path of an address on the right host may itself start with two slashes.
  if (
    defence & (OF_START | facts('loose_host')) &&
    REST_OF_URL.test(key) &&
    /url|uri|parse/i.test(key.replace(REST_OF_URL, '')) &&
    !has(defence, 'no_second_slash')
  )
    return (defence & ~(OF_START | facts('loose_host'))) | HINDERED;
  return mayStillBeList(mark) ? defence | facts('may_be_list') : defence;
}

/** Why an address that starts on this host may still leave it. */
export function wayOffHost({ traits, places, defence }: Mark, rule: SinkRule): string | undefined {
  if (traits & TRAIT.own_path && places.some(({ before }) => before === ''))
    return 'names another host if it starts with two slashes';
  const isInPath = has(defence, 'rooted') || places.some(({ before }) => /^\/(?!\/)[^?#]*$/.test(before));
  const isCleaned = rule.normalises || traits & TRAIT.normalised;
  return isCleaned && isInPath && !lacks(defence, '\\') && !lacks(defence, '.') && !lacks(defence, '/')
    ? 'can climb to /\\host once the path is normalised'
    : undefined;
}
