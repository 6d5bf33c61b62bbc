// ASP.NET Core's named policies. A policy asks only what it lists, so it may let a stranger in.
import { escapeRegExp } from '../../../core/escape.js';
import type { Closure } from '../../flow/values/values.js';
import { lastName } from '../../ir/walk.js';
import { callTerm } from '../visit/calls.js';
import { demand, demandAnyOf, doubt } from '../visit/guards.js';
import { ANYTHING, constant, REQUEST } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';
import type { World } from '../world.js';

const NEEDS_SIGN_IN = /\bRequire(?:AuthenticatedUser|Role|Claim|UserName)\(|\b(?:IsInRole|HasClaim|IsAuthenticated)\b/;
const NEEDS_MORE = /\bRequire(?!AuthenticatedUser\()\w+\(|\bCombine\(/;
const SUCCEEDED = 'policy.succeeded';

interface Policy {
  needsSignIn: boolean;
  /** It asks for something besides a signed-in caller and its requirements. */
  needsMore: boolean;
  /** For each of the project's requirements, the methods of which one must succeed. */
  requirements: Closure[][];
}

export function demandPolicy(visit: Visit, name: string, authenticate: () => void): void {
  const { world, caller } = visit;
  const policy = world.once(world, `policy ${name}`, () => policyNamed(world, name));
  if (!policy || policy.needsSignIn) authenticate();
  if (caller.isMember) {
    const isEnough = policy && !policy.needsMore && policy.requirements.every((each) => succeeds(visit, each));
    if (!isEnough) demandAnyOf(visit, [name], policy !== undefined);
    return;
  }
  if (!policy || policy.needsSignIn) return;
  const outcomes = policy.requirements.map((each) => succeeds(visit, each));
  if (outcomes.includes(false)) demand(visit, { truth: false, why: [visit.test('presence')] });
  else if (policy.needsMore || outcomes.includes(undefined)) doubt(visit, `the policy ${name} may let a stranger in`);
}

/** Whether every path succeeds, or none does. */
function succeeds(visit: Visit, handlers: readonly Closure[]): boolean | undefined {
  if (handlers.length === 0) return undefined;
  const { intercept, world } = visit;
  visit.test('presence');
  visit.state?.store.set(SUCCEEDED, constant(false));
  visit.intercept = ({ name, receiver }) => {
    if (receiver?.role !== 'request' || !/^(?:Succeed|Fail)$/.test(name)) return undefined;
    visit.sightings++;
    visit.state?.store.set(SUCCEEDED, constant(name === 'Succeed'));
    return ANYTHING;
  };
  for (const closure of handlers) {
    const self = closure.owner && world.instance(closure.owner);
    callTerm(visit, { callable: { closure, self } }, { name: closure.ir.name, args: [REQUEST, ANYTHING, ANYTHING] });
  }
  visit.intercept = intercept;
  return visit.state?.store.get(SUCCEEDED)?.truth;
}

/** Gives nothing for a policy that is not found, or that is built out of sight. */
function policyNamed(world: World, name: string): Policy | undefined {
  const start = new RegExp(`AddPolicy\\(\\s*(?:"${escapeRegExp(name)}"|[\\w.]*\\.${name.replace(/\W/g, '')})\\s*,`);
  const written = world.files.flatMap(({ path }) => {
    const text = world.text(path);
    const position = text.includes('AddPolicy') ? text.search(start) : -1;
    return position < 0 ? [] : [callAt(text, position)];
  });
  const text = written.find((each) => /\b(?:Add)?Require/.test(each));
  if (!text) return undefined;
  const added = /\b(?:AddRequirements|Requirements\.Add)\(/.test(text);
  const types = [...text.matchAll(/\bnew\s+(?:\w+\.)*(?!AuthorizationPolicyBuilder)(\w+)/g)].map(([, type]) => type);
  const handlers = world.methodsNamed('HandleRequirementAsync');
  const handlersOf = (type: string | undefined): Closure[] =>
    handlers.filter(({ ir: { parameters } }) => parameters[1]?.type && lastName(parameters[1].type) === type);
  return {
    needsSignIn: NEEDS_SIGN_IN.test(text),
    needsMore: NEEDS_MORE.test(text),
    requirements: added ? (types.length > 0 ? types.map(handlersOf) : [[]]) : [],
  };
}

/** The text of a call, up to its closing bracket. */
function callAt(text: string, start: number): string {
  let depth = 0;
  for (const { 0: bracket, index } of text.slice(start).matchAll(/[()]/g)) {
    depth += bracket === '(' ? 1 : -1;
    if (depth === 0) return text.slice(start, start + index + 1);
  }
  return text.slice(start);
}
