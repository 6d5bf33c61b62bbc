// Flaws that show when routes are compared with each other, or with what the project has as a whole.
import { groupBy } from '../../../core/lists.js';
import type { PathStep } from '../../flow/recorder.js';
import { hopsOf } from '../../flow/recorder.js';
import { wordsOf } from '../../names/words.js';
import type { Notice } from '../../notice.js';
import type { Confidence, Flaw, Hop } from '../../results.js';
import { append, type Categories } from '../../rules/rule-set.js';
import { TOPIC } from '../../topics/topics.js';
import { MAX_ROUTES_OF_HANDLER } from '../limits.js';
import { flawOfNotice } from '../notice-flaws.js';
import { gapsOf } from './gaps.js';
import { anyWord, changesData, isLogin, MEANT_FOR_ANYONE, type Route, SIGN_UP } from './route.js';

interface Placed {
  route: Route;
  file: string;
  notice: Notice;
  lead: Hop[];
}

/** A route that is declared this close to its handler is one piece of code. */
const NEAR_LINES = 5;
const FOR_STAFF = anyWord('admin|management|staff|backoffice');
/** Records that every user is meant to read. */
const PUBLISHED = anyWord(
  '(?:forum|topic|thread|post|article|blog|page|comment|review|tag|product|course|movie|book|cover|author)s?|categor(?:y|ies)',
);

export function routeFlaws(
  routes: readonly Route[],
  projectTopics: number,
  categories: Categories,
  fixFor: (category: string, file: string) => string | undefined,
): Flaw[] {
  const guarded = routes.filter((route) => route.guarded && !isLogin(route));
  const groups = new Map<string, Route[]>();
  for (const route of routes) if (!MEANT_FOR_ANYONE.test(route.words)) append(groups, route.handler.file, route);
  const hasAccounts = guarded.length > 0 || routes.some(isLogin);
  // Where the project has a guard for every route and the map shows none, that guard was not understood.
  const isUnderstood = hasAccounts && (guarded.length > 0 || !(projectTopics & TOPIC.globalGuard));
  const gaps = isUnderstood ? gapsOf(routes, groups, guarded) : undefined;
  const found: Placed[] = [];
  const wrapped = wrappedRoutes(routes);
  const atRoute = (route: Route, ...told: Told): Placed => placedAt(route, wrapped.has(route), ...told);
  for (const route of routes) {
    const { upload, privilege } = route.conduct;
    const { looseRecord, trustsClient, level } = route.access;
    const isRestricted =
      level === 'restricted' ||
      (level === 'unknown' && route.topics & TOPIC.authorisation) ||
      FOR_STAFF.test(wordsOf(`${route.words} ${route.handler.file}`));
    const gap = gaps?.get(route);
    const needsOwner =
      hasAccounts &&
      (route.guarded || route.open) &&
      !isRestricted &&
      !isLogin(route) &&
      !MEANT_FOR_ANYONE.test(route.words);
    if (gap) found.push(atRoute(route, 'missing_authentication', gap.note, gap.confidence, gap.witness));
    else if (looseRecord && needsOwner && (changesData(route) || (route.guarded && !PUBLISHED.test(route.words))))
      found.push(atHops(route, 'missing_owner_check', looseRecord, 'low'));
    const read = trustsClient?.findIndex(({ note }) => /client sends|does not verify/.test(note)) ?? -1;
    if (trustsClient && read >= 0 && !isLogin(route))
      found.push(atHops(route, 'client_decides_access', trustsClient.slice(0, read + 1), 'medium'));
    if (isLogin(route) && !((route.topics | projectTopics) & TOPIC.rateLimit))
      found.push(
        atRoute(route, 'unlimited_login', `${route.label} checks a password, and the project has no limiter`, 'medium'),
      );
    if (upload) found.push(atEnd(route, 'unrestricted_upload', upload, 'medium'));
    if (privilege && (!isRestricted || SIGN_UP.test(route.words)))
      found.push(atEnd(route, 'mass_assignment', privilege, 'medium'));
  }
  const forged = guarded.find((route) => route.point.method === 'POST' && route.conduct.all & TOPIC.writes);
  if (forged && projectTopics & TOPIC.cookieSession && !(projectTopics & TOPIC.csrf))
    found.push(
      atRoute(
        forged,
        'csrf_off',
        `${forged.label} trusts a session cookie, and the project has no CSRF defence`,
        'low',
      ),
    );
  return found.map(({ route: { point }, file, notice, lead }) => {
    const general = flawOfNotice(file, notice, categories, lead);
    const flaw = { ...general, fix: fixFor(notice.category, file) ?? general.fix };
    // The lack of a CSRF defence is the whole project's, and its route is only an example.
    if (notice.category === 'csrf_off') return { ...flaw, entryPoints: [point], ways: [{ sink: 'every route' }] };
    const { path, message, severity, confidence } = flaw;
    return { ...flaw, entryPoints: [point], ways: [{ entry: point, told: { path, message, severity, confidence } }] };
  });
}

/** A function that serves many declarations, as the one that `asyncHandler(…)` gives, is the place of none of them. */
function wrappedRoutes(routes: readonly Route[]): Set<Route> {
  const byHandler = groupBy(routes, ({ handler }) => `${handler.file}:${handler.line}`);
  const isShared = (served: readonly Route[]): boolean =>
    new Set(served.map(({ point }) => `${point.file}:${point.line}`)).size > MAX_ROUTES_OF_HANDLER;
  return new Set([...byHandler.values()].filter(isShared).flat());
}

type Told = [category: string, note: string, confidence: Confidence, witness?: Route];

function placedAt(route: Route, isWrapped: boolean, ...[category, note, confidence, witness]: Told): Placed {
  const { handler, point } = route;
  const hopOf = ({ point: { file, line }, label }: Route, what: string): Hop => ({
    file,
    line,
    note: `${label} ${what}`,
  });
  const lead = witness ? [hopOf(witness, 'is guarded')] : [];
  if (isWrapped || (point.file === handler.file && Math.abs(point.line - handler.line) < NEAR_LINES))
    return { route, file: point.file, notice: { category, line: point.line, note, confidence }, lead };
  const notice = { category, line: handler.line, note, confidence };
  return { route, file: handler.file, notice, lead: [...lead, hopOf(route, 'is declared')] };
}

function atHops(route: Route, category: string, hops: readonly Hop[], confidence: Confidence): Placed {
  const { file, line, note } = hops.at(-1) as Hop;
  const { point, label } = route;
  const lead = [{ file: point.file, line: point.line, note: `entry point ${label}` }, ...hops.slice(0, -1)];
  return {
    route,
    file,
    notice: { category, line, note: `for ${label}, ${note.replace(/^reads/, 'the guard reads')}`, confidence },
    lead,
  };
}

function atEnd(route: Route, category: string, steps: PathStep[], confidence: Confidence): Placed {
  const { file, note } = steps.at(-1) as PathStep;
  const lead = hopsOf({ steps });
  const { line } = lead.pop() as Hop;
  return { route, file, notice: { category, line, note: `input to ${route.label} ${note}`, confidence }, lead };
}
