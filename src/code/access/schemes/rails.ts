// Rails: the filters of a controller and its parents, with Devise, Pundit and CanCanCan.

import type { ProjectClass } from '../../flow/values/values.js';
import type { Plan } from '../judge.js';
import {
  argumentsOfMark,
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
import { demand } from '../visit/guards.js';
import { isLucky } from '../visit/guesses.js';
import { header, identity, privilegeTest } from '../visit/identity.js';
import { methodOf, writeMember } from '../visit/members.js';
import { pick } from '../visit/statements.js';
import { constant, flatten, isCallers, lastPart, NIL, namesIn, type Term, textIn } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';
import { deviseConstraint } from './devise-routes.js';
import { classIn, type Route } from './route.js';

const ALIASES: Record<string, string[]> = { index: ['read'], show: ['read'], new: ['create'], edit: ['update'] };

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
  const layers = filters.map((filter): Layer => {
    const name = textIn(filter) ?? nameOf(filter);
    const constraint = !filter.callable && /^authenticated?$/.test(name) ? deviseConstraint(route) : undefined;
    if (constraint) return constraint;
    const isNamed = (mark: Marked): boolean =>
      !markName(mark).startsWith('skip_') &&
      (markName(mark) === name ||
        mark.annotation.args.some(({ value, name: key }) => !key && value.kind === 'constant' && value.value === name));
    // The last declaration in the nearest class replaces the others.
    const nearest = marks.find(isNamed)?.closure.owner;
    const mark = marks.findLast((each) => each.closure.owner === nearest && isNamed(each));
    const run = (visit: Visit): void => {
      const options = mark && argumentsOfMark(visit, mark).named;
      const limits = [...(mark ? [mark] : []), ...marks.filter((each) => markName(each).startsWith('skip_'))];
      const isUnread = limits.some((each) => hasUnreadLimit(visit, each, name));
      if (isUnread && isLucky(visit, `the actions before which ${name} runs were not read`)) return;
      const holds = (condition: Term): Term =>
        condition.callable
          ? callTerm(visit, { callable: { ...condition.callable, self } }, { name: '', args: [self] })
          : callMethod(visit, self, { name: textIn(condition) ?? '', args: [] });
      const [when, unless] = [options?.get('if'), options?.get('unless')];
      const isNotLifted = (): Term => (unless ? negated(visit, holds(unless)) : constant(true));
      const applies =
        when && unless
          ? pick(visit, holds(when), isNotLifted, () => constant(false))
          : when
            ? holds(when)
            : isNotLifted();
      const filtering = (): Term => {
        if (filter.callable) runCode(visit, { callable: { ...filter.callable, self } }, 'halt', []);
        else if (
          !/authorize_resource$/.test(name) ||
          !visit.intercept?.(
            { name: 'authorize!', args: [constant(action ?? 'manage'), { label: resourceOf(owner) }] },
            {},
          )
        )
          runLibraryMiddleware(visit, `this.${name}`);
        return {};
      };
      pick(visit, applies, filtering, () => ({}));
    };
    return { spot: mark ? spotOf(mark) : point, name, run };
  });
  return {
    layers,
    handler: handler ?? (owner || filters.length > 0 || isServedByLibrary ? 'library' : undefined),
    prepare(visit) {
      visit.routed = { action, controller: controllerPath(owner) };
      visit.intercept = (call) => controllerCall(visit, call, { self, owner, action });
    },
  };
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

function resourceOf(owner: ProjectClass | undefined): string {
  return (owner?.name ?? '')
    .replace(/Controller$/, '')
    .replace(/ies$/, 'y')
    .replace(/(?<=ss|x|ch|sh)es$|(?<!s)s$/, '');
}

function controllerCall(visit: Visit, call: Call, controller: Controller): Term | undefined {
  const { name, receiver, args } = call;
  const { owner, action, self } = controller;
  if (isCurrent(visit, receiver) && /^(?:user|session|identity)$/.test(name)) return identity(visit);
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
  const headless = textIn(record)?.replace(/(?:^|_)(\w)/g, (_, letter: string) => letter.toUpperCase());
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

/** CanCanCan: what `Ability` grants to this caller. */
function byAbility(visit: Visit, user: () => Term, [asked, subject = {}]: Term[]): Term | undefined {
  const ability = classIn(visit.world.global('Ability'));
  const action = textIn(asked);
  if (!ability || !action) return undefined;
  const wanted = classIn(subject)?.name ?? subject.label ?? '';
  const { intercept, frame } = visit;
  const grants: Term[] = [];
  visit.intercept = ({ name, args: [actions = {}, subjects = {}, ...rest], named }) => {
    if (name !== 'can') return undefined;
    const coversAction = namesIn([actions]).some((each) =>
      ['manage', action, ...(ALIASES[action] ?? [])].includes(each),
    );
    const coversSubject = flatten([subjects]).some(
      (each) => textIn(each) === 'all' || (classIn(each)?.name ?? each.label) === wanted,
    );
    const conditions = flatten([...rest, ...(named?.values() ?? [])]);
    const isOwn = conditions.some((each) => isCallers(each) || each.callable);
    const isSure = !visit.tests.some(({ undecided }) => undecided);
    if (coversAction && coversSubject && (!isOwn || visit.caller.isMember))
      grants.push(isOwn ? { why: [visit.test('owner')] } : isSure ? constant(true) : { why: [visit.test('doubt')] });
    return {};
  };
  const before = frame.tests;
  construct(visit, ability, { name: 'Ability', args: [user()] });
  frame.tests = before;
  visit.intercept = intercept;
  return grants.find(({ truth }) => truth) ?? grants[0] ?? privilegeTest(visit, [`${action} ${wanted}`.trim()]);
}
