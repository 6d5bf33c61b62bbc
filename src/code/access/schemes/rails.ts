// Rails: the filters of a controller and its parents, with Devise, Pundit and CanCanCan.

import type { ProjectClass } from '../../flow/values/values.js';
import type { Plan } from '../judge.js';
import {
  argumentsOfMark,
  inTurn,
  type Layer,
  type Marked,
  markName,
  marksOfClass,
  nameOf,
  runCode,
  runLibraryMiddleware,
  spotOf,
} from '../layers.js';
import { argumentsOf, type Call, callMethod, callTerm } from '../visit/calls.js';
import { negated } from '../visit/comparisons.js';
import { construct } from '../visit/constructors.js';
import { demand, doubt } from '../visit/guards.js';
import { isLucky } from '../visit/guesses.js';
import { header, identity, privilegeTest } from '../visit/identity.js';
import { methodOf, writeMember } from '../visit/members.js';
import { pick } from '../visit/statements.js';
import { constant, flatten, lastPart, NIL, type Term, textIn } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';
import { askedByMacro, byAbility, camelCase, resourceOf } from './cancancan.js';
import { deviseConstraint } from './devise-routes.js';
import {
  filtersNamedBy,
  hasCondition,
  isInBranch,
  isSkip,
  type LooseMacro,
  looseMacros,
  mayCoverAction,
} from './rails-macros.js';
import { classIn, type Route } from './route.js';

const AUTHORIZES_RESOURCE = /^(?:load_and_)?authorize_resource$/;

export function railsScheme(route: Route): Plan {
  const { world, placed, point, handler, closure } = route;
  const filters = (placed?.middleware ?? []).map((value) => world.termOf(value));
  const owner = route.owner ?? filters.map(({ callable }) => callable?.self?.class).find(Boolean);
  const self = handler?.callable?.self ?? (owner && world.instance(owner)) ?? {};
  const marks = marksOfClass(world, owner);
  const action = closure?.ir.name;
  const isServedByLibrary = /\b(?:redirect|devise_for|rails\/(?:health|pwa))\b/.test(
    world.lines(point.file)[point.line - 1] ?? '',
  );
  const loose = looseMacros(world, owner);
  const controller = { self, owner, action };
  const placedLayers = filters.map((filter): Layer => {
    const name = textIn(filter) ?? nameOf(filter);
    const constraint = !filter.callable && /^authenticated?$/.test(name) ? deviseConstraint(route) : undefined;
    if (constraint) return constraint;
    const declarations = marks.filter((mark) => !isSkip(mark) && filtersNamedBy(mark).includes(name));
    // The last declaration in the nearest class replaces the others.
    const mark = declarations.findLast((each) => each.closure.owner === declarations[0]?.closure.owner);
    const skips = loose.filter((each) => isSkip(each) && filtersNamedBy(each).includes(name));
    const run = (visit: Visit): void => {
      const limits = [...(mark ? [mark] : []), ...marks.filter((each) => markName(each).startsWith('skip_'))];
      const isUnread = limits.some((each) => hasUnreadLimit(visit, each, name));
      if (isUnread && isLucky(visit, `the actions before which ${name} runs were not read`)) return;
      const maySkip = skips.some((each) => mayCoverAction(visit, each, action));
      if (maySkip && isLucky(visit, `${name} is skipped if a condition holds`)) return;
      if (mark && isInBranch(world, mark) && isLucky(visit, `${name} is declared only if a condition holds`)) return;
      // Each of CanCanCan's macros is a filter of its own.
      const own = AUTHORIZES_RESOURCE.test(name)
        ? declarations.filter((each) => mayCoverAction(visit, each, action))
        : [];
      for (const each of own.length > 0 ? own : [mark])
        inTurn(visit, () => runFilter(visit, { name, filter, mark: each }, controller));
    };
    return { spot: mark ? spotOf(mark) : point, name, run };
  });
  const unplacedLayers = [
    ...loose.filter((each) => !isSkip(each)),
    ...marks.filter((each) => isSkip(each) && hasCondition(world, each)),
  ]
    .flatMap((macro) => filtersNamedBy(macro).map((name) => ({ macro, name })))
    .filter(({ name }) => AUTHORIZES_RESOURCE.test(name) || !placedLayers.some((layer) => layer.name === name))
    .map(({ macro, name }) => unplacedLayer(macro, name, marks, controller));
  const layers = [...placedLayers, ...unplacedLayers];
  return {
    layers,
    handler: handler ?? (owner || filters.length > 0 || isServedByLibrary ? 'library' : undefined),
    prepare(visit) {
      visit.routed = { action, controller: controllerPath(owner) };
      visit.intercept = (call) => controllerCall(visit, call, controller);
    },
  };
}

interface Filter {
  name: string;
  filter: Term;
  /** The macro that declares it. */
  mark: Marked | undefined;
}

function runFilter(visit: Visit, { name, filter, mark }: Filter, { self, owner, action }: Controller): void {
  const macro = mark ? argumentsOfMark(visit, mark) : { name, args: [], named: undefined };
  const holds = (condition: Term): Term =>
    condition.callable
      ? callTerm(visit, { callable: { ...condition.callable, self } }, { name: '', args: [self] })
      : callMethod(visit, self, { name: textIn(condition) ?? '', args: [] });
  const [when, unless] = [macro.named?.get('if'), macro.named?.get('unless')];
  const isNotLifted = (): Term => (unless ? negated(visit, holds(unless)) : constant(true));
  const applies =
    when && unless ? pick(visit, holds(when), isNotLifted, () => constant(false)) : when ? holds(when) : isNotLifted();
  const asksAbility = (): Term | undefined =>
    visit.intercept?.({ name: 'authorize!', args: askedByMacro(macro, owner, action ?? 'manage') }, {});
  const filtering = (): Term => {
    if (filter.callable) runCode(visit, { callable: { ...filter.callable, self } }, 'halt', []);
    else if (!AUTHORIZES_RESOURCE.test(name) || !asksAbility()) runLibraryMiddleware(visit, `this.${name}`);
    return {};
  };
  pick(visit, applies, filtering, () => ({}));
}

/** A filter that routing left out, since `macro` declares it in loose code, or skips it only under a condition. */
function unplacedLayer(macro: Marked | LooseMacro, name: string, marks: Marked[], controller: Controller): Layer {
  const { self, action } = controller;
  const named = marks.filter((each) => filtersNamedBy(each).includes(name));
  const mark = isSkip(macro) ? named.find((each) => !isSkip(each)) : macro;
  const run = (visit: Visit): void => {
    const covers = (each: Marked): boolean => mayCoverAction(visit, each, action);
    const isSkipped = named.some((each) => isSkip(each) && !hasCondition(visit.world, each) && covers(each));
    if (!mark || !covers(mark) || isSkipped) return;
    const filtering = (): Term => {
      inTurn(visit, () => runFilter(visit, { name, filter: methodOf(visit, self, name) ?? {}, mark }, controller));
      return {};
    };
    if ('isConditional' in macro && !macro.isConditional) filtering();
    else pick(visit, { role: 'setting' }, filtering, () => ({}));
  };
  return { spot: spotOf(macro), name, run };
}

/** Whether a macro that may be about this filter names filters or actions that are not plain texts. */
function hasUnreadLimit(visit: Visit, mark: Marked, filter: string): boolean {
  const { args, named } = argumentsOfMark(visit, mark);
  const filters = flatten(args).map(textIn);
  if (markName(mark).startsWith('skip_') && filters.includes(undefined)) return true;
  const actions = flatten(['only', 'except'].flatMap((option) => named.get(option) ?? [])).map(textIn);
  return (filters.includes(filter) || markName(mark) === filter) && actions.includes(undefined);
}

interface Controller {
  self: Term;
  owner: ProjectClass | undefined;
  action: string | undefined;
}

function controllerPath(owner: ProjectClass | undefined): string | undefined {
  return /\bcontrollers\/(.+)_controller\.rb$/.exec(owner?.parts[0]?.file.path ?? '')?.[1];
}

function controllerCall(visit: Visit, call: Call, controller: Controller): Term | undefined {
  const { name, receiver, args } = call;
  const { owner, action, self } = controller;
  if (isCurrent(visit, receiver) && /^(?:user|session|identity)$/.test(name)) return identity(visit);
  if (handsOn(call)) {
    doubt(visit, 'hands the request to another controller, which has filters of its own');
    return {};
  }
  if (receiver && receiver.class !== self.class && !receiver.path?.startsWith('ActionController')) return undefined;
  if (/^authenticate_with_http_(?:token|basic)$/.test(name)) return byHttpCredential(visit, call);
  if (name === 'action_name' && action) return constant(action);
  const path = /^controller_(?:name|path)$/.test(name) ? controllerPath(owner) : undefined;
  if (path) return constant(name === 'controller_name' ? lastPart(path) : path);
  if (name === 'devise_controller?')
    return constant(
      owner !== undefined && visit.world.ancestry(owner).library.some((base) => base.startsWith('Devise')),
    );
  if (name === 'performed?') return constant(visit.state?.isAborted ?? false);
  const user = (): Term => callMethod(visit, self, { name: 'current_user', args: [] });
  const allowed =
    name === 'authorize' && args[0]
      ? byPolicy(visit, user, call, controller)
      : /^(?:authorize!|can\?|cannot\?)$/.test(name)
        ? byAbility(visit, user, args)
        : undefined;
  if (allowed && name.startsWith('authorize')) demand(visit, allowed);
  return allowed && name === 'cannot?' ? negated(visit, allowed) : allowed;
}

/** `OtherController.dispatch(:show, request, response)`, or `OtherController.action(:show)`. */
function handsOn({ name, receiver, args }: Call): boolean {
  const isController = receiver?.shape?.kind === 'class' && receiver.shape.name.endsWith('Controller');
  return name === 'dispatch' ? isController || args[1]?.role === 'request' : name === 'action' && isController;
}

/** Gives what its block makes of the `Authorization` header, and stops nobody. */
function byHttpCredential(visit: Visit, call: Call): Term {
  const credential = header(visit, 'Authorization');
  const block = argumentsOf(call).find(({ callable }) => callable);
  const read = (): Term => (block ? callTerm(visit, block, { name: '', args: [credential, credential] }) : credential);
  return pick(visit, credential, read, () => NIL);
}

/** `Current`, which holds what belongs to this request. */
function isCurrent({ world }: Visit, term: Term | undefined): boolean {
  const made = term && classIn(term);
  return made !== undefined && world.ancestry(made).library.some((base) => base.endsWith('CurrentAttributes'));
}

/** Pundit asks the record's policy, which may well let a stranger in. */
function byPolicy(
  visit: Visit,
  user: () => Term,
  { args: [record = {}, query], named }: Call,
  { owner, action }: Controller,
): Term | undefined {
  const headless = camelCase(textIn(record) ?? '');
  const names = headless ? [headless] : [classIn(record)?.name, lastPart(record.path), resourceOf(owner)];
  const chosen = named?.get('policy_class');
  const policy = chosen
    ? classIn(chosen)
    : names.map((name) => name && classIn(visit.world.global(`${name}Policy`))).find(Boolean);
  if (!policy) return undefined;
  const caller = user();
  const self = construct(visit, policy, {
    name: policy.name,
    args: [caller, { input: 'id', made: { args: [], named: new Map() } }],
  });
  writeMember(visit, self, 'user', caller);
  const method = methodOf(visit, { ...self, role: undefined, input: undefined }, textIn(query) ?? `${action}?`);
  const allowed = method && callTerm(visit, method, { name: '', args: [] });
  return allowed?.truth === false && !allowed.why ? privilegeTest(visit, [`${policy.name}#${action}?`]) : allowed;
}
