// `node:http`, where routes are whatever the one handler compares the URL with.
import type { Expr, Position, Statement } from '../../../ir/ir.js';
import { constantText, lastName } from '../../../ir/walk.js';
import type { Framework } from '../../../wiring/framework.js';

interface Tested {
  method?: string;
  path?: string;
  at: Position;
}

const CREATORS = new Set(['http.createServer', 'http.createSecureServer', 'http.Server']);
/** Ways in which one test may hold that are told apart. */
const MAX_ALTERNATIVES = 8;
const METHOD = /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/i;

export const nodeHttp: Framework = {
  onCall(call, wiring) {
    const listens = call.symbol === 'http.createServer.on' && wiring.text(call.args[0]) === 'request';
    const handler = call.args.at(-1);
    const found = CREATORS.has(call.symbol ?? '') || listens ? wiring.functionOf(handler) : undefined;
    if (!found) return undefined;
    const tested = routesIn(found.ir.body, call.at);
    for (const { method = 'ANY', path = '/', at } of tested.length > 0 ? tested : [{ at: call.at } as Tested]) {
      const file = tested.length > 0 ? found.file : call.file;
      const bind = () => [{ type: 'express.Request' }, { type: 'express.Response' }];
      wiring.route({ type: 'http', framework: 'node:http', method, path, file, at, handler, bind });
    }
    return call.result;
  },
};

function routesIn(handler: readonly Statement[], start: Position): Tested[] {
  const routes: Tested[] = [];
  // Nested alternatives multiply, so a body is searched once for each method and path that can hold in it.
  const searched = new Map<readonly Statement[], Map<string, boolean>>();
  /** Whether the body is a route, or holds one. */
  const enter = (body: readonly Statement[], outer: Tested, own: Partial<Tested>, at: Position): boolean => {
    const here = { ...outer, ...own, at };
    const known = searched.get(body) ?? new Map<string, boolean>();
    const key = `${here.method} ${here.path}`;
    const holdsRoutes = known.get(key) ?? search(body, here);
    searched.set(body, known.set(key, holdsRoutes));
    const isRoute = !holdsRoutes && here.path !== undefined && (own.path !== undefined || own.method !== undefined);
    if (isRoute) routes.push(here);
    return holdsRoutes || isRoute;
  };
  const search = (statements: readonly Statement[], outer: Tested): boolean => {
    const found = statements.flatMap((statement) => {
      if (statement.kind === 'try') return search(statement.body, outer);
      if (statement.kind === 'if') {
        const taken = testsIn(statement.test).map((own) => enter(statement.whenTrue, outer, own, statement.at));
        return [...taken, search(statement.whenFalse, outer)];
      }
      if (statement.kind !== 'switch') return false;
      return statement.cases.flatMap(({ tests, body }) =>
        tests.map((test) => enter(body, outer, comparison(statement.subject, test), body[0]?.at ?? statement.at)),
      );
    });
    return found.includes(true);
  };
  search(handler, { at: start });
  return routes;
}

/** The ways in which the test can hold. */
function testsIn(test: Expr): Partial<Tested>[] {
  if (test.kind === 'call' && test.callee.kind === 'member' && test.callee.name === 'startsWith') {
    return [comparison(test.callee.object, test.args[0]?.value)];
  }
  if (test.kind !== 'binary') return [{}];
  if (test.operator === '||' || test.operator === '&&') {
    const [lefts, rights] = [testsIn(test.left), testsIn(test.right)];
    const ways =
      test.operator === '||'
        ? [...lefts, ...rights]
        : lefts.flatMap((left) => rights.map((right) => ({ ...left, ...right })));
    return ways.slice(0, MAX_ALTERNATIVES);
  }
  return [test.operator === '==' ? { ...comparison(test.left, test.right), ...comparison(test.right, test.left) } : {}];
}

function comparison(subject: Expr, other: Expr | undefined): Partial<Tested> {
  const text = constantText(other);
  if (text !== undefined && METHOD.test(text) && (subject.kind === 'name' || lastName(subject) === 'method'))
    return { method: text };
  const mayBePath = subject.kind === 'name' || /^(url|path|pathname|route)$/i.test(lastName(subject));
  return text?.startsWith('/') && mayBePath ? { path: text.replace(/\?$/, '') } : {};
}
