import type { CallExpr } from '../../ir/ir.js';
import { constantText, lastName } from '../../ir/walk.js';
import type { WiredLanguage } from '../../wiring/framework.js';
import { lowerFile } from './declarations.js';
import { beego } from './frameworks/beego.js';
import { gorilla } from './frameworks/gorilla.js';
import { grpc } from './frameworks/grpc.js';
import { handlerIn, routerIn, VERBS } from './frameworks/handlers.js';
import { netHttp } from './frameworks/net-http.js';
import { routeValues } from './frameworks/route-values.js';
import { declaredEntries, services } from './frameworks/services.js';
import { resolveImport } from './imports.js';

const REGISTERS = new RegExp(
  `^(${VERBS}|Handle|HandleFunc|HandlerFunc|MethodFunc|Mount|Subrouter|StripPrefix|AddRoutes?|NewNamespace|AddTool|AddFunc|AddJob|NewTask|(Queue)?Subscribe)$`,
);
/** Common names, which register a route only when a path comes with them. */
const REGISTERS_WITH_PATH = new RegExp(
  `^(${VERBS}|Any|All|Add|Match|Method|Handler|Group|Route|Router|Path|Combo|Party|Ctrl\\w+)$`,
  'i',
);

function mayRegister({ callee, args }: CallExpr): boolean {
  if (callee.kind !== 'member') return false;
  if (REGISTERS.test(callee.name))
    return args.length > 1 || callee.name === 'Subrouter' || callee.object.kind === 'call';
  if (callee.name === 'Start') return lastName(callee.object).endsWith('lambda');
  if (/^(NoRoute|NotFound|AutoRouter|AddRoutes?|To|Combo)$/.test(callee.name)) return args.length === 1;
  if (callee.name === 'Do') return /^(Seconds?|Minutes?|Hours?|Days?|At|Cron|Every)$/.test(lastName(callee.object));
  const hasPath = args.slice(0, 2).some(({ value }) => /^(\/|$)/.test(constantText(value) ?? '-'));
  return REGISTERS_WITH_PATH.test(callee.name) && hasPath && (args.length > 1 || callee.name === 'Group');
}

export const language: WiredLanguage = {
  rules: new URL('./rules/', import.meta.url),
  semantics: {
    anchors: 'text',
    linearPatterns: true,
    integerDivision: true,
    characters: true,
    lenientFormats: true,
    wholeNumbers: /^int(32|64)?$/,
    falsy: 'nothing else',
    shortLibraryNames: true,
  },
  lower: lowerFile,
  resolveImport,
  declaredEntries,
  mayRegister,
  isTest: (path) => path.endsWith('_test.go'),
  frameworks: [netHttp, gorilla, beego, routeValues, services, grpc],
  handlerIn,
  routerIn,
};
