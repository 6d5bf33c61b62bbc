// ASP.NET Core: `[Authorize]`, `[AllowAnonymous]`, their twins on minimal APIs, the fallback policy, and filters.

import type { ProjectClass } from '../../flow/values/values.js';
import { lineOf } from '../../ir/position.js';
import type { WiringCall } from '../../wiring/framework.js';
import type { Plan } from '../judge.js';
import {
  annotationLayer,
  argumentsOfMark,
  type Layer,
  type Marked,
  markName,
  marksOf,
  marksOfClass,
  runCode,
  spotOf,
} from '../layers.js';
import { construct } from '../visit/constructors.js';
import { demandAnyOf, demandSignIn, doubt } from '../visit/guards.js';
import { isLucky } from '../visit/guesses.js';
import { methodOf } from '../visit/members.js';
import { namesIn, type Spot, type Term } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';
import type { World } from '../world.js';
import { demandPolicy } from './aspnet-policies.js';
import { classIn, lineMatching, type Route, registration, showMarks, spotOfCall, termsOf } from './route.js';

const FALLBACK =
  /FallbackPolicy\s*=(?!\s*null)|SetFallbackPolicy\(|new AuthorizeFilter\(|Filters\.Add\(new AuthorizeAttribute/;
const ASKS_NO_USER =
  /(?:Default|Fallback)Policy\s*[=(](?![^;]*(?:Require(?:AuthenticatedUser|Role|Claim)|\.DefaultPolicy))[^;]*\bnew\b/;
const FOR_CONTROLLERS = /Map(?:Controllers|\w*ControllerRoute|RazorPages)\([^;]*\.RequireAuthorization\(/;

export function aspnetScheme(route: Route): Plan {
  const { world, closure, owner, handler } = route;
  const marks = [...marksOfClass(world, owner), ...marksOf(closure)];
  const conventions = conventionsOf(route);
  const lifted = marks.find((mark) => /^AllowAnonymous(?:Attribute)?$/.test(markName(mark)));
  const liftedAt = lifted
    ? spotOf(lifted)
    : conventions.filter(({ name }) => name === 'AllowAnonymous').map(spotOfCall)[0];
  const classOf = (mark: Marked) => {
    const { target } = mark.annotation;
    const longer =
      target.kind === 'name' || target.kind === 'symbol' ? { ...target, name: `${target.name}Attribute` } : target;
    return classIn(world.resolve(mark.closure, longer)) ?? classIn(world.resolve(mark.closure, target));
  };
  const isAuthorize = (mark: Marked): boolean => {
    const made = classOf(mark);
    return made
      ? world.ancestry(made).library.some((base) => base.endsWith('AuthorizeAttribute'))
      : /^Authorize(?:Attribute)?$/.test(markName(mark));
  };
  const stated: Layer[] = [
    ...marks.filter(isAuthorize).map(
      (mark): Layer => ({
        spot: spotOf(mark),
        name: markName(mark),
        run: (visit) => authorize(visit, argumentsOfMark(visit, mark)),
      }),
    ),
    ...conventions
      .filter(({ name }) => name === 'RequireAuthorization')
      .map(
        (call): Layer => ({
          spot: spotOfCall(call),
          name: call.name,
          run: (visit) => authorize(visit, termsOf(world, call)),
        }),
      ),
  ];
  const fallback =
    stated.length === 0
      ? (settingLine(world, FALLBACK) ?? (owner && closure?.owner ? settingLine(world, FOR_CONTROLLERS) : undefined))
      : undefined;
  const declare = (visit: Visit): void => {
    visit.seen.declaration ??= { ...visit.spot, note: 'AllowAnonymous declares it public' };
  };
  const authorization: Layer[] = liftedAt
    ? [{ spot: liftedAt, name: 'AllowAnonymous', run: declare }]
    : fallback
      ? [{ spot: fallback, name: 'the fallback policy', run: authenticate }]
      : stated;
  const filters = marks
    .filter((mark) => !isAuthorize(mark))
    .flatMap((mark): Layer[] => {
      const made = classOf(mark);
      if (!made || world.rules.declared(markName(mark))) return [annotationLayer(mark)];
      const run = (visit: Visit): void => {
        const self = construct(visit, made, argumentsOfMark(visit, mark));
        const [method] = [
          'OnAuthorization',
          'OnAuthorizationAsync',
          'OnActionExecuting',
          'OnActionExecutionAsync',
        ].flatMap((name) => methodOf(visit, self, name) ?? []);
        if (method) runCode(visit, method, method.label === 'OnActionExecutionAsync' ? 'next' : 'halt');
      };
      return lifted ? [] : [{ spot: spotOf(mark), name: markName(mark), run }];
    });
  return { layers: [...authorization, ...filters], handler, prepare: (visit) => showMarks(visit, route) };
}

/** A project's own scheme may sign everyone in, as some do until a setting turns authentication on. */
function authenticate(visit: Visit): void {
  const { world } = visit;
  const lenient = world.once(world, 'lenient scheme', () =>
    world.classesExtending('AuthenticationHandler').find((made) => admitsUnasked(world, made)),
  );
  if (lenient) doubt(visit, `${lenient.name} may sign anyone in`);
  else if (settingLine(world, ASKS_NO_USER) && isLucky(visit, 'the default or fallback policy may ask for no user'))
    return;
  else demandSignIn(visit);
}

/** Whether it succeeds before it has read anything of the request. */
function admitsUnasked(world: World, scheme: ProjectClass): boolean {
  const [method] = world.methods(scheme, 'HandleAuthenticateAsync');
  const lines = method ? world.lines(method.file.path).slice(lineOf(method.ir.at), method.ir.endLine) : [];
  const first = /AuthenticateResult\.Success|\b(?:Request|Context|HttpContext)\b|\bawait\b/.exec(lines.join('\n'));
  return first?.[0] === 'AuthenticateResult.Success';
}

function authorize(visit: Visit, { args, named }: { args: Term[]; named: ReadonlyMap<string, Term> }): void {
  const option = (name: string): Term[] => [named.get(name) ?? named.get(name.toLowerCase()) ?? []].flat();
  const roles = [...option('Roles'), ...args.flatMap((each) => visit.world.entries(each).get('Roles') ?? [])];
  const policies = namesIn([...args, ...option('Policy')]);
  if (policies.length === 0 || roles.length > 0) authenticate(visit);
  const listed = namesIn(roles).flatMap((each) => each.split(',').map((role) => role.trim()));
  if (roles.length > 0 && visit.caller.isMember) demandAnyOf(visit, listed.length > 0 ? listed : ['a role']);
  for (const policy of policies) demandPolicy(visit, policy, () => authenticate(visit));
  if (!visit.caller.isMember) return;
  for (const { callable } of args) {
    const body = JSON.stringify(callable?.closure.ir.body ?? '');
    if (/"Require(?:Role|Claim)"/.test(body))
      demandAnyOf(
        visit,
        [...body.matchAll(/"constant","value":"([^"]+)"/g)].map(([, name]) => name as string),
      );
  }
}

function configuring(world: World): string[] {
  const calls =
    /^(?:AddAuthorization\w*|AddControllers\w*|AddMvc\w*|RequireAuthorization|AddPolicy|RegisterGlobalFilters|AuthorizeAttribute)$/;
  return world.once(world, 'configuring', () =>
    world.files
      .filter(({ facts }) => facts.functions.some(({ callees }) => callees?.some((name) => calls.test(name))))
      .map(({ path }) => path),
  );
}

function settingLine(world: World, pattern: RegExp): Spot | undefined {
  return world.once(world, pattern, () => {
    const file = configuring(world).find((path) =>
      pattern.test(world.text(path).replace(/\/\*[\s\S]*?\*\/|^\s*\/\/.*$/gm, '')),
    );
    return file === undefined
      ? undefined
      : lineMatching(world, file, pattern === FALLBACK ? pattern : 'RequireAuthorization');
  });
}

/** Calls such as `.RequireAuthorization()` on the route, or on a group above it. */
function conventionsOf(route: Route): WiringCall[] {
  const holders = new Set<unknown>([registration(route)?.result.shapes[0], ...(route.placed?.routers ?? [])]);
  return route.world
    .callsNamed('RequireAuthorization', 'AllowAnonymous')
    .filter(({ receiver }) => receiver && holders.has(receiver.shapes[0]));
}
