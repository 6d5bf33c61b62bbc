// Java: filter chains, servlet filters, interceptors, method annotations, and the aspects that read a project's own.

import type { Closure, ProjectClass } from '../../flow/values/values.js';
import { lastName } from '../../ir/walk.js';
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
  runMethod,
  spotOf,
} from '../layers.js';
import { matchesPath } from '../visit/builtins.js';
import { callTerm } from '../visit/calls.js';
import { demand, doubt, doubtUnlessHarmless } from '../visit/guards.js';
import { isLucky } from '../visit/guesses.js';
import { methodOf } from '../visit/members.js';
import { inScopeOf, written } from '../visit/metadata.js';
import { pick } from '../visit/statements.js';
import { flatten, NEXT, REQUEST, type Term, textIn } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';
import type { World } from '../world.js';
import { argumentsAt, callsIn } from './call-chains.js';
import { classIn, type Route, showMarks, spotOfCall } from './route.js';
import { middlewareLayer } from './routers.js';
import { saFilterLayers, saTokenCall } from './sa-token.js';
import { chainLayers, covers, patternsAt } from './spring-chains.js';
import { evaluateExpression } from './spring-expressions.js';
import { isSameApplication } from './spring-modules.js';
import { mayBeListed } from './spring-settings.js';

/** Each annotation, and the option of `@EnableMethodSecurity` without which it does nothing. */
const SWITCHES: Record<string, string> = {
  PreAuthorize: 'prePostEnabled',
  PostAuthorize: 'prePostEnabled',
  Secured: 'securedEnabled',
  RolesAllowed: 'jsr250Enabled',
  DenyAll: 'jsr250Enabled',
};

export function javaScheme(route: Route): Plan {
  const { world, handler, closure, placed } = route;
  const body = handler?.callable?.closure;
  const marks = methodMarks(world, [body, closure], route.owner);
  return {
    layers: [
      ...chainLayers(route),
      ...filterLayers(route),
      ...saFilterLayers(route),
      ...interceptorLayers(route),
      ...(placed?.middleware ?? []).map((value) => middlewareLayer(route, value)),
      ...marks.flatMap((mark) => markLayers(route, mark)),
    ],
    handler,
    prepare(visit) {
      showMarks(visit, route);
      visit.intercept = (call, callee) => saTokenCall(visit, call, callee);
      visit.onMethod = (called) => {
        // A call within one object does not pass its proxy.
        if (called.owner === visit.frame.closure.owner) return;
        const declared =
          called.owner &&
          world
            .ancestry(called.owner)
            .classes.flatMap(({ parts }) =>
              parts.flatMap(({ ir, file }) =>
                ir.abstract
                  ? ir.methods
                      .filter((index) => file.ir.functions[index]?.name === called.ir.name)
                      .flatMap((index) => world.closure(file, index) ?? [])
                  : [],
              ),
            );
        for (const mark of methodMarks(world, [called, ...(declared ?? [])], called.owner).filter(
          (each) => markName(each) in SWITCHES,
        ))
          inScopeOf(visit, mark.closure, () => {
            visit.frame.line = spotOf(mark).line;
            for (const layer of markLayers(route, mark)) layer.run(visit);
          });
      };
    },
  };
}

/** A method's annotation takes the place of its class's. */
function methodMarks(world: World, methods: (Closure | undefined)[], owner: ProjectClass | undefined): Marked[] {
  const own = [...new Map(methods.flatMap(marksOf).map((mark) => [mark.annotation, mark])).values()];
  const isStandard = (name: string): boolean => /^(?:RolesAllowed|PermitAll|DenyAll)$/.test(name);
  const isReplaced = (name: string): boolean =>
    own.some((mark) => markName(mark) === name || (isStandard(name) && isStandard(markName(mark))));
  return [...marksOfClass(world, owner).filter((mark) => !isReplaced(markName(mark))), ...own].flatMap((mark) => {
    // A project's annotation stands for those on it.
    const made = classIn(world.resolve(mark.closure, mark.annotation.target));
    return [mark, ...marksOfClass(world, made).filter((inner) => markName(inner) in SWITCHES)];
  });
}

function markLayers(route: Route, mark: Marked): Layer[] {
  const name = markName(mark);
  const option = SWITCHES[name];
  if (option && route.point.framework.startsWith('spring') && !isSwitchedOn(route.world, option)) {
    const run = (visit: Visit): void => {
      visit.seen.fault ??= {
        ...spotOf(mark),
        note: `${name} does nothing, since method security does not have ${option}`,
      };
    };
    return [{ spot: spotOf(mark), name, run }];
  }
  if (!name.endsWith('Authorize')) return [annotationLayer(mark), ...aspectLayers(route, mark)];
  const run = (visit: Visit): void => {
    const { args, named } = argumentsOfMark(visit, mark);
    const expression = args[0] ?? named.get('value') ?? {};
    const text = textIn(expression) ?? expression.label;
    if (text === undefined) doubt(visit, 'its expression was not read');
    else demand(visit, evaluateExpression(visit, text));
  };
  return [{ spot: spotOf(mark), name, run }];
}

/** Where no security configuration is in sight, as in one module of many, the annotations are taken at their word. */
function isSwitchedOn(world: World, option: string): boolean {
  return world.once(world, option, () => {
    const files = world.files.filter(({ facts }) =>
      facts.imports.some((name) => /security\.config|SpringBootApplication|boot\.autoconfigure/.test(name)),
    );
    const switches = files.flatMap(({ ir }) =>
      ir.classes.flatMap(({ annotations = [] }) =>
        annotations.filter(({ target }) => /^Enable\w*MethodSecurity$/.test(lastName(target))),
      ),
    );
    const inXml = world.machine.program.project.paths.some(
      (path) => path.endsWith('.xml') && /method-security/.test(world.text(path)),
    );
    const hasConfiguration = files.some(({ facts }) => facts.imports.some((name) => name.includes('security.config')));
    if (switches.length === 0) return inXml || !hasConfiguration;
    return switches.some(({ target, args }) => {
      const given = args.find(({ name }) => name === option)?.value;
      return given
        ? given.kind !== 'constant' || given.value === true
        : option === 'prePostEnabled' && lastName(target) !== 'EnableGlobalMethodSecurity';
    });
  });
}

function aspectLayers(route: Route, mark: Marked): Layer[] {
  const { world } = route;
  const name = markName(mark);
  const aspects = world.once(world, 'aspects', () =>
    world.files
      .filter(({ facts }) => facts.imports.some((each) => each.includes('aspectj')))
      .flatMap((file) =>
        file.ir.functions.flatMap((ir, index) =>
          ir.annotations?.some(({ target }) => /^(?:Before|Around)$/.test(lastName(target)))
            ? (world.closure(file, index) ?? [])
            : [],
        ),
      ),
  );
  const isFor = ({ ir, file }: Closure): boolean =>
    ir.parameters.some(({ type }) => type && lastName(type) === name) ||
    new RegExp(`@(?:annotation|within)\\([\\w.]*\\b${name}\\)`).test(world.text(file.path));
  return aspects
    .filter((advice) => isFor(advice) && isSameApplication(route, advice.file.path))
    .map((advice) => ({
      spot: spotOf(mark),
      name,
      run(visit) {
        const self = advice.owner && world.instance(advice.owner);
        const key = world.resolve(mark.closure, mark.annotation.target);
        const annotation =
          inScopeOf(visit, mark.closure, () => written(visit, mark.annotation, { ...key, label: name })) ?? {};
        const isAround = advice.ir.annotations?.some(({ target }) => lastName(target) === 'Around');
        const joinPoint: Term = {
          annotations: [...(visit.marks?.handler ?? []), ...(visit.marks?.class ?? [])],
          truth: true,
        };
        const { intercept } = visit;
        visit.intercept = (call) => (call.name === 'proceed' ? callTerm(visit, NEXT, call) : undefined);
        runCode(
          visit,
          { callable: { closure: advice, self } },
          isAround ? 'next' : 'halt',
          advice.ir.parameters.map(({ type }) => (type && lastName(type) === name ? annotation : joinPoint)),
        );
        visit.intercept = intercept;
      },
    }));
}

function isSwitchable(marks: readonly Marked[]): boolean {
  return marks.some((mark) => /^(?:Profile|Conditional(?:OnProperty|OnExpression)?)$/.test(markName(mark)));
}

/** Filters that the container finds by their annotation, or that a `FilterRegistrationBean` names. */
function filterLayers(route: Route): Layer[] {
  const { world, point } = route;
  const filters = world.once(world, 'filters', () =>
    world.classesExtending(
      'Filter',
      'OncePerRequestFilter',
      'GenericFilterBean',
      'HttpFilter',
      'ContainerRequestFilter',
    ),
  );
  const registering = world.once(world, 'registering', () =>
    world.functionsCalling(/^(?:addUrlPatterns|setUrlPatterns|setFilter)$/),
  );
  return filters.flatMap((made): Layer[] => {
    const [part] = made.parts;
    const marks = marksOfClass(world, made);
    const own = marks.find((mark) => markName(mark) === 'WebFilter');
    const registered = registering.find(({ file, ir }) =>
      world
        .lines(file.path)
        .slice(spotOfCall({ file: '', at: ir.at }).line - 1, ir.endLine)
        .join('\n')
        .toLowerCase()
        .includes(made.name.toLowerCase()),
    );
    const isFound =
      own || registered || marks.some((mark) => /^(?:Component|Service|Provider|Configuration)$/.test(markName(mark)));
    if (!part || part.ir.abstract || !isFound || !isSameApplication(route, part.file.path)) return [];
    const run = (visit: Visit): void => {
      const options = own && argumentsOfMark(visit, own);
      const listed = registered
        ? callsIn(registered)
            .filter(({ name }) => name.endsWith('UrlPatterns'))
            .flatMap((call) => argumentsAt(visit, registered, call))
        : [options?.args[0] ?? options?.named.get('urlPatterns') ?? options?.named.get('value') ?? []].flat();
      const isUnread = flatten(listed).some((term) => textIn(term) === undefined);
      const isOptional = isSwitchable([...marks, ...marksOf(registered)]);
      if ((isUnread || isOptional) && isLucky(visit, `${made.name} may not be registered for this path`)) return;
      const patterns = flatten(listed).flatMap((term) => textIn(term) ?? []);
      if (
        patterns.length > 0 &&
        !patterns.some((pattern) => matchesPath(pattern.replace(/\/\*$/, '/**'), point.path, true))
      )
        return;
      const self = world.instance(made);
      const skips = methodOf(visit, self, 'shouldNotFilter');
      const filter = (): Term => {
        if (!runMethod(visit, self, ['doFilterInternal', 'doFilter'], 'next'))
          runMethod(visit, self, ['filter'], 'halt');
        return {};
      };
      if (skips) pick(visit, callTerm(visit, skips, { name: '', args: [REQUEST] }), () => ({}), filter);
      else filter();
    };
    return [{ spot: spotOfCall({ file: part.file.path, at: part.ir.at }), name: made.name, run }];
  });
}

function interceptorLayers(route: Route): Layer[] {
  const { world } = route;
  const closures = world.once(world, 'interceptors', () =>
    world.functionsCalling(/^addInterceptor$/).filter(({ ir }) => ir.name === 'addInterceptors'),
  );
  return closures
    .filter(({ file }) => isSameApplication(route, file.path))
    .flatMap((closure) => {
      const calls = callsIn(closure, false);
      return calls.flatMap((call, index): Layer[] => {
        if (call.name !== 'addInterceptor') return [];
        const end = calls.findIndex(({ name }, position) => position > index && name === 'addInterceptor');
        const own = calls.slice(index, end < 0 ? undefined : end);
        const run = (visit: Visit): void => {
          const patternsOf = (name: string): Term[][] =>
            own.filter((each) => each.name === name).map((each) => patternsAt(visit, route, closure, each));
          const matching = (name: string): (boolean | undefined)[] =>
            patternsOf(name).map((patterns) => covers(visit, '', patterns));
          const [added, excluded] = [matching('addPathPatterns'), matching('excludePathPatterns')];
          if (excluded.includes(true) || (added.length > 0 && added.every((each) => each === false))) return;
          const mayBeLeftOut = excluded.includes(undefined) || isSwitchable(marksOfClass(world, closure.owner));
          if (mayBeLeftOut && isLucky(visit, 'this path may be one that it leaves out')) return;
          const isUnsure =
            (excluded.includes(undefined) && mayBeListed(route, closure, patternsOf('excludePathPatterns').flat())) ||
            (added.length > 0 && !added.includes(true));
          const intercept = (): Term => {
            const [interceptor = {}] = argumentsAt(visit, closure, call);
            if (runMethod(visit, interceptor, ['preHandle'], 'truth')) return {};
            const made = classIn(interceptor);
            const names = made
              ? world.ancestry(made).library
              : [interceptor.path ?? interceptor.label ?? 'an interceptor'];
            for (const name of names) if (world.rules.find(name)?.is !== 'harmless') doubtUnlessHarmless(visit, name);
            return {};
          };
          if (isUnsure) visit.either(intercept, () => ({}));
          else intercept();
        };
        return [{ spot: spotOfCall(call), name: call.args[0] ? lastName(call.args[0].value) : 'an interceptor', run }];
      });
    });
}
