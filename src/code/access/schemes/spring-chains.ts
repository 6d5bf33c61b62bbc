// Spring Security's filter chains, and Shiro's. In both, the first pattern that matches a path decides.

import type { Closure } from '../../flow/values/values.js';
import { lastName } from '../../ir/walk.js';
import { isUnderCondition } from '../conditional-layers.js';
import { type Layer, markName, marksOf, marksOfClass } from '../layers.js';
import { matchesPath, matchesPattern } from '../visit/builtins.js';
import { demand, demandAnyOf, demandSignIn, doubt } from '../visit/guards.js';
import { isLucky } from '../visit/guesses.js';
import { constant, flatten, lastPart, namesIn, type Term, textIn } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';
import type { World } from '../world.js';
import { argumentsAt, callsIn, type WrittenCall } from './call-chains.js';
import { gatheredList } from './gathered-lists.js';
import { lineMatching, type Route, spotOfCall } from './route.js';
import { evaluateExpression, namedTest } from './spring-expressions.js';
import { isSameApplication, manifestOf, moduleOf } from './spring-modules.js';
import { configuredList, mayBeListed } from './spring-settings.js';

const AUTHORIZES = /^authorize(?:HttpRequests|Requests|Exchange)$/;
const MATCHER = /^(?:(?:request|ant|mvc|regex|path|dispatcherType)Matchers|any(?:Request|Exchange))$/;
const DECISION =
  /^(?:permitAll|denyAll|anonymous|authenticated|fullyAuthenticated|rememberMe|has(?:Any)?(?:Role|Authority)|access|hasIpAddress)$/;
const SAYS_PUBLIC = /anonymous|permitall|public|ignoreauth|noauth/i;

interface Chain {
  closure: Closure;
  /** The calls that limit it to some paths. */
  scope: WrittenCall[];
  rules: { matcher: WrittenCall; decision: WrittenCall }[];
  order: number;
  /** A profile, a property or a branch decides whether it is in force. */
  isConditional: boolean;
}

function chainsOf(world: World): Chain[] {
  const closures = world.functionsCalling(AUTHORIZES).filter(({ ir }) => ir.owner !== undefined && ir.name !== '');
  return closures
    .flatMap((closure) => {
      const marks = [...marksOf(closure), ...marksOfClass(world, closure.owner)];
      const order = marks.find((mark) => markName(mark) === 'Order')?.annotation.args[0]?.value;
      const calls = callsIn(closure).flatMap((call) => {
        const [helper] = closure.owner && !AUTHORIZES.test(call.name) ? world.methods(closure.owner, call.name) : [];
        return helper && helper.ir !== closure.ir && helper.ir.parameters.length > 0 ? callsIn(helper) : [call];
      });
      const scopeStart = calls.findIndex(
        ({ name, args }) => /^(?:request|security)Matchers$/.test(name) && args.length === 0,
      );
      const scope = calls.filter(({ name }, index) =>
        /^(?:security|ant|mvc|request|regex)Matcher$/.test(name)
          ? !isArgument(calls, index)
          : scopeStart >= 0 &&
            index > scopeStart &&
            MATCHER.test(name) &&
            index < calls.findIndex((call) => AUTHORIZES.test(call.name)),
      );
      const parts: Chain['rules'][] = [[]];
      for (const decision of calls.filter(({ name }) => DECISION.test(name))) {
        const before = decision.callee.kind === 'member' ? decision.callee.object : undefined;
        const matcher = calls.find(({ at, name }) => before?.kind === 'call' && at === before.at && MATCHER.test(name));
        if (!matcher) continue;
        if (parts.at(-1)?.at(-1)?.matcher.name.startsWith('any')) parts.push([]);
        parts.at(-1)?.push({ matcher, decision });
      }
      const isConditional =
        parts.length > 1 ||
        marks.some((mark) => /^(?:Profile|ConditionalOn(?:Property|Expression))$/.test(markName(mark)));
      return parts.map((rules) => ({
        closure,
        scope,
        rules,
        isConditional,
        order: order?.kind === 'constant' ? Number(order.value) : order ? 0 : 100,
      }));
    })
    .sort((left, right) => left.order - right.order);
}

function isArgument(calls: WrittenCall[], index: number): boolean {
  const { callee } = calls[index] as WrittenCall;
  return callee.kind !== 'member' || /Matcher$/.test(lastName(callee.object));
}

/** Whether the matcher's patterns cover the route. Nothing, where they could not be read. */
export function covers(visit: Visit, name: string, given: Term[], leniency?: 'any method'): boolean | undefined {
  const { method, path } = visit.point;
  if (name.startsWith('any')) return true;
  if (name.startsWith('dispatcherType')) return false;
  const terms = flatten(given);
  const verbOf = (term: Term): string | undefined =>
    /^(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|TRACE)$/.exec(textIn(term) ?? term.label ?? lastPart(term.path))?.[0];
  const verb = terms.map(verbOf).find(Boolean);
  if (verb && verb !== method && (method !== 'ANY' || verb === 'OPTIONS')) return false;
  const patterns = terms.filter((term) => !verbOf(term));
  if (terms.length === 0 && given.length > 0) return undefined;
  const results = patterns.map((term) => {
    if (term.among) return covers(visit, name, term.among.map(constant)) === false ? false : undefined;
    const text = textIn(term);
    if (text !== undefined)
      return name.startsWith('regex') ? matchesPattern(`^${text}$`, path) : matchesPath(text, path);
    if (/PathRequest|EndpointRequest|CorsUtils|toH2Console|atCommonLocations/.test(term.path ?? '')) return false;
    return term.made?.args.length && /matcher|pattern/i.test(term.path ?? '')
      ? covers(visit, /regex/i.test(term.path ?? '') ? 'regex' : '', term.made.args)
      : undefined;
  });
  if (patterns.length > 0 && !results.includes(true)) return results.includes(undefined) ? undefined : false;
  return verb && method === 'ANY' && !leniency ? undefined : true;
}

/** A matcher's arguments, with those that come from the settings filled in. */
export function patternsAt(visit: Visit, route: Route, closure: Closure, call: WrittenCall): Term[] {
  const given = argumentsAt(visit, closure, call);
  return call.args.map(
    ({ value }, position) =>
      configuredList(route, closure, value) ?? gatheredList(visit, closure, value) ?? (given[position] as Term),
  );
}

export function chainLayers(route: Route): Layer[] {
  const { world, point } = route;
  const chains = world
    .once(world, 'chains', () => chainsOf(world))
    .filter(({ closure }) => isSameApplication(route, closure.file.path));
  const ignoring = world
    .once(world, 'ignoring', () => world.functionsCalling(/^ignoring$/).filter(({ ir }) => ir.name))
    .filter(({ file }) => isSameApplication(route, file.path));
  const run = (visit: Visit): void => {
    for (const closure of ignoring) {
      const ignored = callsIn(closure).find(
        (call) => MATCHER.test(call.name) && covers(visit, call.name, patternsAt(visit, route, closure, call)),
      );
      const isUnread = (call: WrittenCall): boolean =>
        MATCHER.test(call.name) && covers(visit, call.name, patternsAt(visit, route, closure, call)) === undefined;
      if (
        !ignored &&
        callsIn(closure).some(isUnread) &&
        isLucky(visit, 'the paths that the chain ignores were not read')
      )
        return;
      if (!ignored) continue;
      visit.seen.declaration ??= { ...spotOfCall(ignored), note: 'the filter chain ignores it' };
      return;
    }
    const inForce: Chain[] = [];
    for (const chain of chains) {
      const results = chain.scope.map((call) => covers(visit, call.name, argumentsAt(visit, chain.closure, call)));
      if (results.length > 0 && results.every((result) => result === false)) continue;
      const isUnsure = results.length > 0 && !results.includes(true);
      if (isUnsure && isLucky(visit, 'the paths of a chain were not read')) return;
      inForce.push(chain);
      if (!chain.isConditional && (results.length === 0 || results.includes(true))) break;
    }
    visit.either(
      ...inForce.map((chain) => (): Term => runChain(visit, route, chain)),
      ...(inForce.length === 0 ? [(): Term => ({})] : []),
    );
  };
  return chains.length > 0
    ? [{ spot: point, name: 'the filter chain', run }]
    : [...defaultChain(route), ...shiroLayers(route)];
}

function runChain(visit: Visit, route: Route, { closure, rules }: Chain): Term {
  for (const { matcher, decision } of rules) {
    const patterns = patternsAt(visit, route, closure, matcher);
    const applies = covers(visit, matcher.name, patterns);
    // Unless only the method is in doubt, the patterns were not read.
    const isUnsure =
      applies === undefined &&
      (covers(visit, matcher.name, patterns, 'any method') || mayBeListed(route, closure, patterns));
    const isMarked = [...(visit.marks?.handler ?? []), ...(visit.marks?.class ?? [])].some((mark) =>
      SAYS_PUBLIC.test(markName(mark)),
    );
    if (applies === false) continue;
    visit.attachedAt = spotOfCall(decision);
    const isLeftOut = applies === undefined && !isMarked && !isUnsure;
    if (isLeftOut && !isLucky(visit, 'these paths were not read, and this one was not found in any list')) continue;
    if (isUnderCondition(route, visit.attachedAt) && isLucky(visit, 'this rule holds only if a condition does'))
      return {};
    const given = argumentsAt(visit, closure, decision);
    const expression = flatten(given.flatMap((term) => term.made?.args ?? [term]))
      .map(textIn)
      .find(Boolean);
    const decide = (): Term => {
      const test =
        namedTest(visit, decision.name, namesIn(given)) ??
        (decision.name === 'access' && expression ? evaluateExpression(visit, expression) : undefined);
      if (test) demand(visit, test);
      else doubt(visit, `${decision.name} decides by code that was not followed`);
      return {};
    };
    if (applies || (isMarked && decision.name === 'permitAll')) return decide();
    return visit.either(decide, () =>
      runChain(visit, route, {
        closure,
        rules: rules.slice(rules.findIndex((rule) => rule.decision === decision) + 1),
      } as Chain),
    );
  }
  return {};
}

/** Spring Boot asks every request to sign in if it has Spring Security and no chain. */
function defaultChain({ world, point }: Route): Layer[] {
  const { project } = world.machine.program;
  const manifest = manifestOf(world, moduleOf(point.file));
  const configured = world.once(world, 'xml', () =>
    project.paths.find(
      (path) => path.endsWith('.xml') && /<(?:\w+:)?intercept-url|<security-constraint/.test(world.text(path)),
    ),
  );
  const hasOwn = world.files.some(({ facts }) =>
    facts.imports.some((name) => /HttpSecurity|web\.builders|SecurityAutoConfiguration/.test(name)),
  );
  if (configured)
    return [
      {
        spot: lineMatching(world, configured, /intercept-url|security-constraint/),
        name: 'the XML configuration',
        run: (visit) => doubt(visit, 'rules in XML are not read'),
      },
    ];
  const run = (visit: Visit): void => doubt(visit, "Spring Boot's default chain may be in force");
  return manifest && world.text(manifest).includes('spring-boot-starter-security') && !hasOwn
    ? [{ spot: lineMatching(world, manifest, 'spring-boot-starter-security'), name: 'Spring Security', run }]
    : [];
}

function shiroLayers(route: Route): Layer[] {
  const { world, point } = route;
  const closures = world.once(world, 'shiro', () =>
    world.functionsCalling(/^(?:setFilterChainDefinitionMap|addPathDefinition)$/).filter(({ ir }) => ir.name),
  );
  const run = (visit: Visit, closure: Closure): void => {
    for (const call of callsIn(closure).filter(
      ({ name, args }) => /^(?:put|addPathDefinition)$/.test(name) && args[1]?.value.kind === 'constant',
    )) {
      const [pattern, filters = ''] = argumentsAt(visit, closure, call).map(textIn);
      if (!pattern || !matchesPath(pattern, point.path)) continue;
      visit.attachedAt = spotOfCall(call);
      const named = [...filters.matchAll(/(\w+)(?:\[([^\]]*)\])?/g)];
      if (named.some(([, name]) => name === 'anon')) namedTest(visit, 'anonymous', []);
      else if (named.some(([, name = '']) => /^(?:authc\w*|user|roles|perms)$/.test(name))) demandSignIn(visit);
      else if (filters !== 'logout') doubt(visit, `the filter ${filters} is the project's own`);
      for (const [, , listed] of named)
        for (const name of listed?.split(',') ?? []) demandAnyOf(visit, [name.trim().replaceAll('"', '')]);
      return;
    }
  };
  return closures
    .filter(({ file }) => isSameApplication(route, file.path))
    .map((closure) => ({
      spot: point,
      name: "Shiro's filter chain",
      run: (visit) => run(visit, closure),
    }));
}
