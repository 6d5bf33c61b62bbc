// What the map takes for granted and has not shown. A route is guarded only if a lucky caller is stopped too.
import type { Term } from './terms.js';
import type { Visit } from './visit.js';

/** Notes a guess, and gives whether it turns out wrong for this caller. */
export function isLucky(visit: Visit, guess: string): boolean {
  visit.sightings++;
  visit.seen.guess = { ...visit.spot, note: guess };
  return visit.caller.isLucky === true;
}

/** For a guess about what a stranger has. A member has it either way. */
export function isLuckyStranger(visit: Visit, guess: string): boolean {
  visit.sightings++;
  return !visit.caller.isMember && isLucky(visit, guess);
}

/** Whether this caller makes the path hold or end with whatever a test looks for. */
export function isSteered(visit: Visit, path: Term): boolean {
  return path.hasOpenEnd === true && isLucky(visit, 'the client chooses the end of the path that is tested here');
}

/** Whether this caller meets none of the guards in a list, since start-up may have made another. */
export function missesList(visit: Visit, list: Term): boolean {
  return list.isOneOfMany === true && isLucky(visit, 'other settings may give a list without this guard');
}
