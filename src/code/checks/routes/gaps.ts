// Why a route that asks nothing of its caller should.
import type { Confidence } from '../../results.js';
import { TOPIC } from '../../topics/topics.js';
import { anyWord, changesData, isLogin, MEANT_FOR_ANYONE, type Route } from './route.js';

const PRIVILEGED = anyWord(
  'admin|debug|internal|manage\\w*|delete_all|drop|wipe|purge|(?:create|reset|init|populate|seed)_?(?:db|database)',
);
const PERSONAL = anyWord(
  'users?|accounts?|customers?|orders?|invoices?|payments?|transactions?|patients?|employees?|messages|logs?|audits?|config|settings|export|backup',
);

const MAX_SMALL_GROUP = 12;

export interface Gap {
  note: string;
  confidence: Confidence;
  /** A guarded route to compare it with. */
  witness: Route | undefined;
}

/** With more guesses than this, and more than there are guarded routes, the project's way of guarding was not seen. */
const MAX_SEPARATE_GUESSES = 6;

/** `groups` holds the routes of each handler's file. Many guesses are one doubt about the project, and give one gap. */
export function gapsOf(
  routes: readonly Route[],
  groups: ReadonlyMap<string, Route[]>,
  guarded: readonly Route[],
): Map<Route, Gap> {
  const gaps = new Map<Route, Gap>();
  const siblingsOf = (route: Route): Route[] => groups.get(route.handler.file) ?? [];
  for (const route of routes) {
    const gap = gapOf(route, siblingsOf(route), guarded[0]);
    if (gap) gaps.set(route, gap);
  }
  const guesses = [...gaps].filter(([route]) => !siblingsOf(route).some((sibling) => sibling.guarded));
  const [first, ...others] = guesses;
  if (first && guesses.length > Math.max(MAX_SEPARATE_GUESSES, guarded.length)) {
    first[1].note += `, and the same holds for ${others.length} more routes`;
    for (const [route] of others) gaps.delete(route);
  }
  return gaps;
}

/** `siblings` include the route itself. `example` is any guarded route of the project. */
function gapOf(route: Route, siblings: readonly Route[], example: Route | undefined): Gap | undefined {
  const { words, label, conduct, point } = route;
  if (!route.open || conduct.handsOn || MEANT_FOR_ANYONE.test(words) || point.path === '/' || isLogin(route))
    return undefined;
  const guarded = siblings.filter((sibling) => sibling.guarded);
  const witness = guarded[0] ?? example;
  const writes = changesData(route);
  const isPrivileged = PRIVILEGED.test(words) && (conduct.all & (TOPIC.reads | TOPIC.writes) || /admin/.test(words));
  const isPersonal = PERSONAL.test(words) && conduct.all & TOPIC.reads;
  const isMostlyGuarded = guarded.length >= 2 && guarded.length * 2 >= siblings.length;
  const standsOut = guarded.length >= 2 && guarded.length === siblings.length - 1;
  if (standsOut || (isMostlyGuarded && (writes || isPrivileged || isPersonal))) {
    const note = `${label} has no check, while ${guarded.length} of the ${siblings.length} routes of its group have one`;
    // A route that touches no data, or asks who calls it, is seldom open by mistake.
    const matters = writes || (isPrivileged && conduct.all & TOPIC.reads);
    return { note, confidence: matters && !(conduct.all & TOPIC.authorisation) ? 'medium' : 'low', witness };
  }
  if (isPrivileged) return { note: `${label} looks privileged, and has no check`, confidence: 'low', witness };
  // A script may be only a piece of a page that another script guards and includes.
  if (route.handler.line === 1 && point.line === 1) return undefined;
  // With one guard in many routes, the others are more likely guarded in a way that was not seen.
  return writes && example && siblings.length <= MAX_SMALL_GROUP
    ? { note: `${label} changes data, and has no check`, confidence: 'low', witness }
    : undefined;
}
