import { expect, test } from 'vitest';
import { expectLevels } from '../../../../test/support/access.js';

const PAGE = 'export async function GET() { return Response.json({}); }';
const REFUSE = "return new Response('', { status: 401 });";
const routeWith =
  (header: string) =>
  (check: string): string =>
    `${header}\nexport async function POST(request) { ${check} return Response.json({}); }`;

test('Clerk in a handler: what `auth` gives is there for strangers too, and `protect` must be awaited', async () => {
  const route = routeWith("import { auth } from '@clerk/nextjs/server';");
  const routes = await expectLevels(
    {
      'app/object-open/route.ts': route(`if (!(await auth())) ${REFUSE}`),
      'app/dropped-open/route.ts': route('auth.protect();'),
      'app/id-user/route.ts': route(`const { userId } = await auth(); if (!userId) ${REFUSE}`),
      'app/flag-user/route.ts': route(`const { isAuthenticated } = await auth(); if (!isAuthenticated) ${REFUSE}`),
      'app/awaited-user/route.ts': route('await auth.protect();'),
      'app/older-user/route.ts': route('auth().protect();'),
      'app/role-admin/route.ts': route("await auth.protect({ role: 'org:admin' });"),
      'app/callback-admin/route.ts': route("await auth.protect((has) => has({ role: 'a' }) || has({ role: 'b' }));"),
      'app/has-admin/route.ts': route(`const { has } = await auth(); if (!has({ permission: 'org:pay' })) ${REFUSE}`),
      'app/claims-admin/route.ts': route(
        `const { sessionClaims } = await auth(); if (sessionClaims?.metadata?.role !== 'admin') ${REFUSE}`,
      ),
    },
    10,
  );
  expect(routes.needs('/role-admin')).toEqual([['org:admin']]);
  expect(routes.needs('/has-admin')).toEqual([['org:pay']]);
});

test("Clerk's middleware guards the routes that its matchers name", async () => {
  await expectLevels(
    {
      'middleware.ts': String.raw`import { clerkMiddleware, createRouteMatcher } from '@clerk/nextjs/server';
const isPublic = createRouteMatcher(['/sign-in(.*)', '/a-open', '/late(.*)']);
const isStaff = createRouteMatcher(['/staff(.*)']);
const isLate = createRouteMatcher(['/late(.*)']);
export default clerkMiddleware(async (auth, request) => {
  if (isStaff(request)) await auth.protect({ role: 'org:admin' });
  if (!isPublic(request)) await auth.protect();
  if (isLate(request)) auth.protect();
});
export const config = { matcher: ['/((?!_next|[^?]*\\.(?:html?|css|js(?!on))).*)'] };`,
      'app/a-open/route.ts': PAGE,
      'app/late/b-open/route.ts': PAGE,
      'app/c-user/route.ts': PAGE,
      'app/staff/d-admin/route.ts': PAGE,
    },
    4,
  );
});

test.each([
  ['clerkMiddleware()', 'open'],
  ["authMiddleware({ publicRoutes: ['/a-open'] })", 'user'],
  ['authMiddleware({ publicRoutes: process.env.PUBLIC.split() })', 'unknown'],
  [
    'clerkMiddleware(async (auth) => { const { userId, redirectToSignIn } = await auth(); if (!userId) return redirectToSignIn(); })',
    'user',
  ],
])("Clerk's %s", async (middleware, level) => {
  await expectLevels(
    {
      'middleware.ts': `import { authMiddleware, clerkMiddleware } from '@clerk/nextjs';\nexport default ${middleware};`,
      [`app/b-${level}/route.ts`]: PAGE,
    },
    1,
  );
});

test('Clerk in Express', async () => {
  await expectLevels(
    {
      'app.js': `const { clerkMiddleware, getAuth, requireAuth } = require('@clerk/express');
const app = require('express')();
const unless = (test) => (req, res, next) => (test(req) ? next() : res.sendStatus(403));
const done = (req, res) => res.end();
app.use(clerkMiddleware());
app.get('/a-open', done);
app.get('/b-open', unless((req) => req.auth), done);
app.get('/c-open', unless((req) => getAuth(req)), done);
app.get('/d-user', unless((req) => req.auth.userId), done);
app.get('/e-user', requireAuth(), done);
app.get('/f-admin', unless((req) => getAuth(req).has({ permission: 'org:pay' })), done);`,
    },
    6,
  );
});

test.each([
  ['{}', 'user'],
  ['{ authRequired: false }', 'open'],
  ['{ authRequired: process.env.PRIVATE }', 'unknown'],
])("Auth0's Express middleware with %s", async (options, level) => {
  await expectLevels(
    {
      'app.js': `const { auth, requiresAuth, claimEquals } = require('express-openid-connect');
const app = require('express')();
const done = (req, res) => res.end();
app.use(auth(${options}));
app.get('/a-${level}', done);
app.get('/b-${level}', (req, res) => (req.oidc ? res.end() : res.sendStatus(401)));
app.get('/c-user', (req, res) => (req.oidc.isAuthenticated() ? res.end() : res.sendStatus(401)));
app.get('/d-user', requiresAuth(), done);
app.get('/e-admin', claimEquals('isAdmin', true), done);`,
    },
    5,
  );
});

test("Auth0's client in Next.js", async () => {
  await expectLevels(
    {
      'lib/auth0.ts': `import { Auth0Client } from '@auth0/nextjs-auth0/server';\nexport const auth0 = new Auth0Client();`,
      'middleware.ts': `import { NextResponse } from 'next/server';
import { auth0 } from './lib/auth0';
export async function middleware(request) {
  const response = await auth0.middleware(request);
  if (!request.nextUrl.pathname.startsWith('/own')) return response;
  if (!(await auth0.getSession(request))) return NextResponse.redirect(new URL('/auth/login', request.url));
  return response;
}`,
      'app/a-open/route.ts': PAGE,
      'app/own/b-user/route.ts': PAGE,
      'app/c-user/route.ts': `import { auth0 } from '../../lib/auth0';
export const GET = auth0.withApiAuthRequired(async () => Response.json({}));`,
    },
    3,
  );
});

test("Supabase's answer is there for strangers too", async () => {
  const route = routeWith("import { createClient } from '@supabase/supabase-js';");
  const asked = 'await createClient().auth.getUser()';
  await expectLevels(
    {
      'app/a-open/route.ts': route(`if (!(${asked})) ${REFUSE}`),
      'app/b-user/route.ts': route(`const { data: { user } } = ${asked}; if (!user) ${REFUSE}`),
      'app/c-user/route.ts': route(`const { error } = ${asked}; if (error) ${REFUSE}`),
    },
    3,
  );
});
