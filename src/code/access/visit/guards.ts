// Guards that a rule describes, or that only their name speaks for.

import type { Closure } from '../../flow/values/values.js';
import { remembering, wordsOf } from '../../names/words.js';
import type { AccessRule } from '../../rules/access-schema.js';
import { noteCheck } from '../checks.js';
import { argumentsOf, type Call } from './calls.js';
import { negated } from './comparisons.js';
import { isLucky } from './guesses.js';
import { earnedTest, identity, privilegeTest, signedInTest, valueMeaning } from './identity.js';
import { verified } from './library.js';
import { isLoginDisabled } from './login-disabled.js';
import { passesAll } from './requirements.js';
import { ANYTHING, flatten, isAboutCaller, isSent, namesIn, type Term, type Test, textIn } from './terms.js';
import type { Visit } from './visit.js';

/** Turns the caller away unless the condition holds. */
export function demand(visit: Visit, condition: Term): void {
  const refuse = (): Term => {
    visit.throw({ label: 'access denied', why: condition.why });
    return ANYTHING;
  };
  if (condition.why?.some(isAboutCaller)) noteCheck(visit, 'question');
  if (condition.truth === false) refuse();
  else if (condition.truth === undefined) visit.either(refuse, () => ANYTHING);
}

/** Something that may turn callers away, for reasons that were not seen. */
export function doubt(visit: Visit, note: string): void {
  if (!visit.caller.isMember) demand(visit, { why: [visit.test('doubt', { note, undecided: true })] });
  else {
    visit.test('doubt');
    noteCheck(visit, 'question');
    // It may well ask for a permission.
    visit.seen.relation = true;
  }
}

export function demandSignIn(visit: Visit, details?: Partial<Test>): void {
  demand(visit, identity(visit, details));
}

export function demandAnyOf(visit: Visit, names: string[], areNames = false): void {
  // Symfony's names for anyone who is signed in.
  if (names.some((name) => /^IS_AUTHENTICATED(?:_FULLY|_REMEMBERED)?$/.test(name))) demandSignIn(visit);
  else demand(visit, privilegeTest(visit, names, areNames));
}

export function isLifted(visit: Visit, { unless = {}, only_with: wanted }: AccessRule, call: Call): boolean {
  const strategies = namesIn(call.args.slice(0, 1));
  if (wanted && !strategies.every((name) => wanted.some((part) => name.toLowerCase().includes(part)))) return true;
  return Object.entries(unless).some(([name, value]) =>
    optionsNamed(visit, call, name).some((given) => given.constant === value),
  );
}

function optionsNamed(visit: Visit, call: Call, name: string): Term[] {
  const positions = new Map(call.args.map((term, position) => [String(position), term]));
  const options = [call.named, positions, ...argumentsOf(call).map((term) => visit.world.entries(term))];
  return options.flatMap((given) => given?.get(name) ?? []);
}

/** An option that lifts the guard is given, and its value is not known. */
function mayBeLifted(visit: Visit, { unless = {} }: AccessRule, call: Call): boolean {
  return Object.keys(unless).some((name) =>
    optionsNamed(visit, call, name).some(({ constant, truth }) => name !== '0' && constant === undefined && !truth),
  );
}

const MAKES_EXCEPTIONS =
  /(?:^|_)(?:skip\w*|next|filter|except|exclu\w+|ignored?_(?:paths|routes|urls)|unless|public|white_?list|allow_?list)(?:_|$)/;

/** It is given a strategy that was not read, or an option such as `Skipper`. */
function mayMakeExceptions(visit: Visit, rule: AccessRule, call: Call): boolean {
  if (rule.only_with && flatten(call.args.slice(0, 1)).some((term) => textIn(term) === undefined)) return true;
  const options = argumentsOf(call).flatMap((term) => [...visit.world.entries(term)]);
  return options.some(([name, { truth }]) => truth !== false && MAKES_EXCEPTIONS.test(wordsOf(name)));
}

/** Does what the rule says, and gives the call's result. */
export function applyRule(visit: Visit, rule: AccessRule, name: string, call: Call): Term | undefined {
  const given = argumentsOf(call);
  const listed = [...(call.named ?? [])].flatMap(([key, term]) =>
    /url|redirect|message|exception|logical|mode|status/i.test(key) ? [] : [term],
  );
  const written = rule.requires ?? namesIn([...call.args, ...listed]);
  const names = written.length > 0 ? written : [name];
  const lifted = isLifted(visit, rule, call);
  switch (rule.is) {
    case 'signed_in':
      if (isLoginDisabled(visit, name)) return ANYTHING;
      if (mayBeLifted(visit, rule, call)) doubt(visit, `an option that was not read may switch ${name} off`);
      else if (
        !lifted &&
        mayMakeExceptions(visit, rule, call) &&
        isLucky(visit, `the options of ${name} may let some through`)
      )
        return ANYTHING;
      else if (!lifted) demandSignIn(visit);
      return lifted && rule.only_with ? ANYTHING : identity(visit);
    case 'restricted':
      for (const group of lifted
        ? []
        : rule.needs_all && !given.some(({ label }) => label === 'OR')
          ? names.map((each) => [each])
          : [names])
        demandAnyOf(visit, group);
      if (given.some(({ input }) => input !== undefined)) visit.seen.relation = true;
      return { truth: true };
    case 'passes_test': {
      const [test = ANYTHING] = given;
      const { isWrapping } = visit;
      visit.isWrapping = false;
      if (test.callable || test.class || test.made)
        demand(visit, passesAll(visit, rule.needs_all ? call.args : [test]));
      else doubt(visit, `the test of ${name} was not found`);
      visit.isWrapping = isWrapping;
      return ANYTHING;
    }
    case 'policy':
      doubt(visit, `the policy that ${name} asks was not found`);
      if (isLucky(visit, 'a policy that was not found may ask for no role')) return { truth: true };
      // The policy of a record that the request chooses may well let its owner in.
      if (visit.caller.isMember)
        demand(visit, (given[0]?.input === undefined ? privilegeTest : earnedTest)(visit, names));
      return { truth: true };
    case 'unknown':
      doubt(visit, `what ${name} lets through is decided elsewhere`);
      return ANYTHING;
    case 'public':
      visit.seen.declaration ??= { ...visit.spot, note: `${name} declares it public` };
      return ANYTHING;
    case 'harmless':
      return ANYTHING;
    case 'signed_in_test':
    case 'anonymous_test':
      return signedInTest(visit, rule.is === 'signed_in_test');
    case 'permission_test':
      return privilegeTest(visit, names);
    case 'denial_test':
      return negated(visit, privilegeTest(visit, names));
    case 'verifier':
    case 'decoder': {
      const token =
        flatten([...given, call.receiver ?? ANYTHING]).find(isSent) ??
        (given[0]?.role === 'request' || given[0]?.role === 'identity' ? valueMeaning(visit, 'credential') : undefined);
      if (!token) return undefined;
      if (rule.is === 'verifier' && !lifted) return verified(visit, { ...token, role: 'credential' }, true);
      return visit.caller.isMember
        ? identity(visit)
        : { ...token, role: 'claim', why: token.why?.map((test) => ({ ...test, note: `${name} does not verify it` })) };
    }
    default:
      return valueMeaning(visit, rule.is);
  }
}

const SAYS_OPTIONAL =
  /(?:^|_)(?:optional|optionally|maybe|throttl\w+|rate|limit\w*|try|guest|anonymous|public|not|no|skip|exempt|if|csrf|cors|init\w*|logout|form|provider|callback|error|params?|body|https|ssl|tls|post|get|methods?)(?:_|$)/;
const SAYS_RESTRICTED =
  /(?:^|_)(?:admin|staff|superuser|roles?|perms?|permissions?|scopes?)_(?:member_|user_)?(?:required|only|accepted|allowed)$|^(?:requires?|ensure|must|only|needs?|assert)_(?:\w+_)?(?:admin|staff|superuser|roles?|perms?|permissions?|scopes?)$/;
const SAYS_SIGNED_IN =
  /(?:^|_)(?:login|auth|authentication|jwt|token|user|session|api_key)_required$|^(?:with_\w+_)?(?:requires?|ensure|must|needs?|assert)_(?:be_)?(?:\w+_)?(?:auth\w*|login|log(?:ged)?_in|sign(?:ed)?_in|user|session|jwt|token)$|^authenticate_\w+$|^(?:basic|bearer|jwt|key|token)_auth(?:_\w+)?$/;
const MAY_GUARD =
  /(?:^|_)(?:auth|authn|authz|authenticat\w+|authori[sz]\w+|jwt|oauth2?|oidc|guard|requires|protect(?:ed)?|secured|permissions?|acl|rbac|casbin|keycloak|login|roles?|access|policy|sso|saml)(?:_|$)/;

const SAYS_AUTHENTICATION =
  /(?:^|_)(?:auth|authn|authenticat(?:e|ed|ion|or)|authori[sz](?:e|ed|ation)|jwt|(?:logged|signed)_in|login_(?:required|interceptor|filter|check)|(?:check|verify)_(?:login|token|session))(?:_|$)/;
const SAYS_OTHER_PART =
  /(?:^|_)(?:optional\w*|maybe|try|skip|guest|redirect|throttl\w+|limit\w*|csrf|cors|init\w*|rout\w+|controllers?|api|config|options|errors?|schema|validat\w+|log|logger|store)(?:_|$)/;

/** Enough for a doubt, and never for a level. */
export function soundsLikeGuard(name: string): boolean {
  const words = wordsOf(name);
  return (
    !SAYS_OTHER_PART.test(words) &&
    [SAYS_AUTHENTICATION, SAYS_SIGNED_IN, SAYS_RESTRICTED].some((says) => says.test(words))
  );
}

/** For code that is not in the project and has no rule. Gives whether the name said anything. */
export function guardByName(visit: Visit, name: string, call: Call, mayDoubt: boolean): boolean {
  const words = wordsOf(name);
  if (SAYS_OPTIONAL.test(words)) return false;
  const note = `${name} is outside the project and has no rule, so it is judged by its name`;
  const isRestricted = SAYS_RESTRICTED.test(words);
  const isGuard =
    isRestricted ||
    (SAYS_SIGNED_IN.test(words) && (mayDoubt || !argumentsOf(call).some(({ input }) => input !== undefined)));
  if (isGuard) demandSignIn(visit, { note });
  else if (mayDoubt && MAY_GUARD.test(words)) doubt(visit, `${name} is outside the project and has no rule`);
  else return false;
  const written = namesIn(argumentsOf(call));
  if (isRestricted) demandAnyOf(visit, written.length > 0 ? written : [name]);
  return true;
}

const CHECKS_CALLER =
  /^(?:can|authorize|(?:check|verify|validate|ensure|require|assert|enforce|has)_?(?:\w+_)?(?:auth|authentication|authorization|authenticated|login|logged_in|access|permissions?|privileges?|rights?|roles?|admin|owner|ownership|acl))$/;

export const mayCheckCaller = remembering(
  (name) => CHECKS_CALLER.test(wordsOf(name)) && !/^validate\w*_login$/.test(wordsOf(name)),
);

/** A call that was not followed may refuse by its answer, or, if nothing reads that, by throwing. */
export function doubtedCall(visit: Visit, { name, isIgnored }: Call): Term {
  const note = `${name} may check the caller, and was not followed`;
  if (!isIgnored) return { why: [visit.test('doubt', { note })] };
  doubt(visit, note);
  return ANYTHING;
}

const HAS_OTHER_JOB =
  /(?:^|_)(?:cors|csrf|xsrf|gzip|compress(?:ion)?|logger|logging|(?:access|request)_log|recover(?:y|er)|request_id|rate_?limit\w*|throttl\w+|metrics|tracing|location|real_?ip|locale|i18n|cache|etag|timeout|error_handler|optional)(?:_|$)/;

/** For a library's middleware that has no rule, and whose name is not a guard's. */
export function doubtUnlessHarmless(visit: Visit, path: string): void {
  if (visit.world.rules.isInHarmlessPackage(path) || HAS_OTHER_JOB.test(wordsOf(path))) return;
  const note = `${path.replace(/^(?:this|middleware)\./, '')} is outside the project and has no rule`;
  const test = visit.test('doubt', { note, undecided: true });
  if (visit.caller.isMember) noteCheck(visit, 'question');
  else demand(visit, { why: [test] });
}

/** The method security of a service that a handler calls. */
export function applyAnnotations(visit: Visit, closure: Closure): void {
  if (closure.ir.annotations?.length || closure.owner?.parts[0]?.ir.annotations?.length) visit.onMethod?.(closure);
}
