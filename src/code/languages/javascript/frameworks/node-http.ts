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
const PATH_NAME = /^(url|path|pathname|route)$/i;

export const nodeHttp: Framework = {
  onCall(call, wiring) {
    const listens = call.symbol === 'http.createServer.on' && wiring.text(call.args[0]) === 'request';
    const handler = call.args.at(-1);
    const found = CREATORS.has(call.symbol ?? '') || listens ? wiring.functionOf(handler) : undefined;
    if (!found) return undefined;
    const tested = routesIn(found.ir.body, { at: call.at });
    for (const { method = 'ANY', path = '/', at } of tested.length > 0 ? tested : [{ at: call.at } as Tested]) {
      const file = tested.length > 0 ? found.file : call.file;
      const bind = () => [{ type: 'express.Request' }, { type: 'express.Response' }];
      wiring.route({ type: 'http', framework: 'node:http', method, path, file, at, handler, bind });
    }
    return call.result;
  },
};

function routesIn(statements: readonly Statement[], outer: Tested): Tested[] {
  const inside = (body: readonly Statement[], own: Partial<Tested>, at: Position): Tested[] => {
    const here = { ...outer, ...own, at };
    const deeper = routesIn(body, here);
    const narrows = own.path !== undefined || own.method !== undefined;
    return deeper.length > 0 || here.path === undefined || !narrows ? deeper : [here];
  };
  return statements.flatMap((statement) => {
    if (statement.kind === 'try') return routesIn(statement.body, outer);
    if (statement.kind === 'if') {
      return [
        ...testsIn(statement.test).flatMap((own) => inside(statement.whenTrue, own, statement.at)),
        ...routesIn(statement.whenFalse, outer),
      ];
    }
    if (statement.kind !== 'switch') return [];
    return statement.cases.flatMap(({ tests, body }) =>
      tests.flatMap((test) => inside(body, comparison(statement.subject, test), body[0]?.at ?? statement.at)),
    );
  });
}

/** The ways in which the test can hold. */
function testsIn(test: Expr): Partial<Tested>[] {
  if (test.kind === 'call' && test.callee.kind === 'member' && test.callee.name === 'startsWith') {
    return [comparison(test.callee.object, test.args[0]?.value)];
  }
  if (test.kind !== 'binary') return [{}];
  if (test.operator === '||') return [...testsIn(test.left), ...testsIn(test.right)].slice(0, 8);
  if (test.operator === '&&')
    return testsIn(test.left)
      .flatMap((left) => testsIn(test.right).map((right) => ({ ...left, ...right })))
      .slice(0, 8);
  return [test.operator === '==' ? { ...comparison(test.left, test.right), ...comparison(test.right, test.left) } : {}];
}

function comparison(subject: Expr, other: Expr | undefined): Partial<Tested> {
  const text = constantText(other);
  if (text !== undefined && lastName(subject) === 'method') return { method: text };
  return text?.startsWith('/') && PATH_NAME.test(lastName(subject)) ? { path: text.replace(/\?$/, '') } : {};
}
