// Clerk: `protect`, `has`, route matchers, and the middleware that is handed them.
import { runCode } from '../layers.js';
import { type Call, callTerm } from '../visit/calls.js';
import { anyOf } from '../visit/comparisons.js';
import { demand, demandSignIn, doubt } from '../visit/guards.js';
import { identity, privilegeTest, valueMeaning } from '../visit/identity.js';
import { raise } from '../visit/signals.js';
import { ANYTHING, constant, flatten, lastPart, NO_TERMS, namesIn, REQUEST, type Term } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';
import { matchesRoute } from './next-matchers.js';

const AUTH: Term = { path: '@clerk/nextjs/server.auth', truth: true };

/** Gives nothing where the call is not Clerk's. */
export function clerkCall(visit: Visit, call: Call, { path = '', made }: Term): Term | undefined {
  const [asked = ANYTHING] = call.args;
  if (lastPart(path) === 'createRouteMatcher' && made) return isListed(visit, made.args[0]);
  if (/^redirectToSign(?:In|Up)$/.test(call.name)) {
    raise(visit, 'elsewhere', []);
    return { truth: true, made: { args: [], named: NO_TERMS } };
  }
  if (call.name === 'has') return rightsTest(visit, asked);
  if (call.name !== 'protect' || !/(?:^|\.)auth\.protect$|^protect$/.test(path)) return undefined;
  // `auth().protect()` throws at once, and `auth.protect()` gives a promise.
  if (call.isDropped && call.receiver && call.receiver.role !== 'identity') return ANYTHING;
  demandSignIn(visit);
  const test = asked.callable ? callTerm(visit, asked, { name: '', args: [ANYTHING] }) : rightsTest(visit, asked);
  if (test) demand(visit, test);
  return identity(visit);
}

function rightsTest(visit: Visit, asked: Term): Term | undefined {
  const fields = visit.world.entries(asked);
  const kinds = ['role', 'permission', 'feature', 'plan'].filter((kind) => fields.has(kind));
  const names = namesIn(kinds.flatMap((kind) => fields.get(kind) ?? []));
  return kinds.length > 0 ? privilegeTest(visit, names.length > 0 ? names : kinds) : undefined;
}

function isListed(visit: Visit, routes: Term | undefined): Term {
  visit.sightings++;
  if (routes?.callable) return callTerm(visit, routes, { name: '', args: [REQUEST] });
  const results = flatten(routes ? [routes] : []).map((route) => matchesRoute(route, visit.point.path));
  return anyOf(
    visit,
    results.map((result) => (result === undefined ? { role: 'setting' } : constant(result))),
  );
}

/** Runs what `middleware.ts` exports, if Clerk made it. Gives whether it did. */
export function runClerkMiddleware(visit: Visit, { path = '', made }: Term): boolean {
  if (!path.startsWith('@clerk/') || !made) return false;
  const [given = ANYTHING] = made.args;
  if (lastPart(path) === 'clerkMiddleware') {
    runCode(visit, given, 'value', [AUTH, REQUEST, ANYTHING]);
    return true;
  }
  if (lastPart(path) !== 'authMiddleware') return false;
  const options = visit.world.entries(given);
  const afterAuth = options.get('afterAuth');
  const isPublic = isListed(visit, options.get('publicRoutes'));
  const isIgnored = isListed(visit, options.get('ignoredRoutes'));
  if (isIgnored.truth) return true;
  if (isIgnored.truth === undefined || isPublic.truth === undefined || (made.args.length > 0 && !given.shape))
    doubt(visit, 'its public routes were not read');
  else if (afterAuth) {
    const auth = { ...valueMeaning(visit, 'identity_or_anonymous'), entries: new Map([['isPublicRoute', isPublic]]) };
    runCode(visit, afterAuth, 'value', [auth, REQUEST, ANYTHING]);
  } else if (!isPublic.truth) demandSignIn(visit);
  return true;
}
