// A call of code that is not the project's.

import { wordsOf } from '../../names/words.js';
import { callCommon } from './builtins.js';
import { argumentsOf, type Call, callTerm } from './calls.js';
import { negated } from './comparisons.js';
import { ACTS, BINDS, isIdentifier, LOOKS_UP, noteEffects } from './effects.js';
import { applyRule, demand, doubtedCall, guardByName, isLifted, mayCheckCaller } from './guards.js';
import { isLuckyStranger } from './guesses.js';
import {
  callerField,
  earnedTest,
  header,
  identity,
  isPrincipalName,
  namedIdentity,
  presenceNamed,
  privilegeTest,
  signedInTest,
} from './identity.js';
import { readIndex, readMember, writeMember } from './members.js';
import { readMetadata } from './metadata.js';
import { ASKS_PERMISSION, callOnHolder, callOnRole, callOnSessions, keyOf } from './request-calls.js';
import { isLogging, raise, signalOf } from './signals.js';
import { pick } from './statements.js';
import { switchedOff } from './switches.js';
import {
  ANYTHING,
  because,
  changed,
  constant,
  flatten,
  isCallers,
  isPlainError,
  isSent,
  lastPart,
  list,
  madeFrom,
  NIL,
  NO_TERMS,
  namesIn,
  REQUEST,
  type Term,
  textIn,
} from './terms.js';
import type { Visit } from './visit.js';

const THROWS_IF_MISSING =
  /verify|^(?:decode|validate\w*|parse\w*_jws|parse_signed\w*|loads|authenticate|unseal|decrypt)$|or_(?:fail|404|throw)$/;
const CHECKS_TOKEN =
  /verif|valid|check|authenticat|decrypt|unseal|unsign|introspect|compare|(?:^|_)(?:by|h?get|eq)(?:_|$)/;
const CHECKS_FORM = /uuid|validator\.|pickle|yaml/i;
const MAY_READ_CREDENTIAL = /(?:^|_)(?:auth\w*|jwt|token|verify|credentials?|identity|oidc|sso)(?:_|$)/;
/** As in `user.can_edit?(post)`, where the caller's class is not known. */
const ASKS_OF_RECORD = /^(?:(?:can|may)_\w+|owns\w*|(?:is_)?(?:owner|author|member|admin)_of)$/;
const FINDS_RECORD = /^(?:get|find|first|fetch|load)(?:_|$)/;
const GIVES_LOGGER = /^(?:(?:get_)?log(?:ger)?|with_(?:fields?|error))$/;
const EXTENDS_CONTEXT = /[tT]race\w*\.Start$|^context\.With(?:Timeout|Deadline|Cancel)$/;
const ABORTS: Record<string, RegExp> = {
  go: /^(?:Abort\w*|StopRun|CustomAbort)$/,
  ruby: /^(?:render\w*|redirect_\w+|head|halt|request_http_\w+_authentication)$/,
  javascript: /^(?:send|redirect)$/,
  java: /^abortWith$/,
  python: /^(?:finish|redirect|send_error)$/,
};

/** What checking or looking up something that the client sent gives. Only a credential cannot be made up. */
export function verified(visit: Visit, token: Term, throws: boolean): Term {
  const { isMember } = visit.caller;
  if (token.role === 'claim' && token.truth !== false) return { ...token, failure: NIL };
  if (token.role === 'credential') visit.verifications++;
  const holds = isMember && token.role === 'credential';
  const why = token.role === 'claim' ? token.why : [visit.test('presence')];
  if (!holds && throws && visit.language !== 'go' && visit.language !== 'rust' && !visit.expectsError)
    visit.throw({ label: 'invalid token', why });
  return { role: 'identity', truth: holds, why, failure: because(constant(!holds), why) };
}

export function callLibrary(visit: Visit, callee: Term, call: Call): Term {
  const { world } = visit;
  const intercepted = visit.intercept?.(call, callee) ?? switchedOff(visit, call);
  if (intercepted) return intercepted;
  const given = argumentsOf(call);
  const path = callee.path ?? call.name;
  const callbacks = given.filter(({ callable }) => callable);
  // `passport.authenticate('jwt')(request, response, next)` is given its options by the first call.
  const ruled = callee.made ? { name: lastPart(path), ...callee.made } : call;
  const options = argumentsOf(ruled);
  const described = world.rules.find(path);
  const rule = callee.role ? undefined : described;
  if ((call.isUnawaited || call.isDropped) && callbacks.length === 0 && described?.async) return { truth: true };
  const reportsBack = options.find(({ callable }) => callable && callable.closure.ir.parameters.length > 1);
  if (
    rule?.is === 'signed_in' &&
    !callee.made &&
    given.every(({ role }) => role !== 'request') &&
    visit.language === 'javascript' &&
    /authenticate$|jwt$/i.test(path)
  )
    return { path, made: { args: call.args, named: call.named ?? NO_TERMS }, truth: true };
  if (rule?.is === 'signed_in' && reportsBack)
    return callTerm(visit, reportsBack, {
      name: '',
      args: [NIL, isLifted(visit, rule, ruled) ? { input: '' } : identity(visit), ANYTHING],
    });
  visit.expectsError = visit.language === 'javascript' && callbacks.length > 0;
  const result =
    (rule && applyRule(visit, rule, lastPart(path), ruled)) ??
    (callee.role ? callOfValue(visit, callee, call) : undefined) ??
    knownCall(visit, call, path);
  if (result && !rule && !(visit.isWrapping && callee.role)) return result;
  const value = rule?.is === 'identity_or_anonymous' ? { ...result, path } : (result ?? unknownCall(visit, call, path));
  const next = given.find(({ role }) => role === 'next');
  if (visit.isWrapping || /^(?:HandlerFunc|wraps|update_wrapper)$/.test(lastPart(path))) {
    const inner = callbacks.at(-1) ?? next;
    const isFactory = rule?.is === 'passes_test' || (!callee.made && lastPart(path) === 'wraps');
    return inner && !isFactory ? inner : value;
  }
  if (next && !visit.inHandler) return callTerm(visit, next, { name: '', args: [] });
  for (const callback of callbacks) runCallback(visit, callback, value, call.name);
  return value;
}

/** Calling a value that has a role, such as Laravel's `session('key')` or `request()`. */
function callOfValue(visit: Visit, callee: Term, { args: [key] }: Call): Term {
  return key && key.role !== 'request' && textIn(key) !== undefined && callee.role !== 'identity'
    ? readIndex(visit, callee, key)
    : callee;
}

function runCallback(visit: Visit, callback: Term, value: Term, name: string): void {
  const parameters = callback.callable?.closure.ir.parameters ?? [];
  const failure = value.failure ?? { why: value.why, truth: value.role === 'identity' ? false : undefined };
  const isErrorFirst =
    /^_?(?:e|err\w*)$/.test(parameters[0]?.name ?? '') || (parameters.length > 1 && value.failure !== undefined);
  const run = (): Term =>
    callTerm(visit, callback, {
      name: '',
      args: parameters.map((_, index) => (index === 0 && isErrorFirst ? failure : value)),
    });
  if (
    /^(?:on|once|each|for_?each|map|filter|find|some|every|sort\w*|reduce|set_?timeout|finally|parse\w*|optional|when\w*|unless\w*)$/i.test(
      name,
    ) ||
    // A library that is given a check may keep it for some other request.
    (visit.language === 'java' && !visit.inHandler)
  )
    visit.either(run, () => ANYTHING);
  else run();
}

function knownCall(visit: Visit, call: Call, path: string): Term | undefined {
  const { receiver, args, name } = call;
  const words = wordsOf(name);
  const [first = NIL, second] = args;
  const metadata = readMetadata(visit, call);
  if (metadata) return metadata;
  if (words === 'then' && receiver) return callTerm(visit, first, { name: '', args: [receiver] });
  if (words === 'reject' && /Promise/.test(path)) {
    visit.throw(first);
    return ANYTHING;
  }
  if (/^(?:abort|throw)_(?:if|unless)$/.test(words)) {
    const condition = words.endsWith('if') ? negated(visit, first) : first;
    demand(visit, { truth: condition.truth, why: condition.why });
    return ANYTHING;
  }
  if (/^(?:getattr|hasattr)$/.test(words) && textIn(second)) return readMember(visit, first, textIn(second) as string);
  if (words === 'setattr' && textIn(second)) writeMember(visit, first, textIn(second) as string, args[2] ?? NIL);
  // Gorilla keeps a request's values beside it.
  if (first.role === 'request' && /\bcontext\.(?:Get|Set)$/.test(path))
    return callOnRole(visit, first, { name, args: args.slice(1) }, words);
  if (first.role === 'request' && textIn(second) && /^get_(?:request_)?(?:cookie|header)(?:_value)?$/.test(words))
    return header(visit, textIn(second));
  if (words === 'with_value' && second) {
    writeMember(visit, REQUEST, keyOf(second), args[2] ?? NIL);
    return REQUEST;
  }
  // Go's tracers and deadlines give the request's context again, beside something of their own.
  if (visit.language === 'go' && first.role === 'request' && EXTENDS_CONTEXT.test(path))
    return list([REQUEST, ANYTHING]);
  if (words === 'url' && !receiver && textIn(first) === visit.path.read()) return REQUEST;
  if (
    receiver &&
    /^(?:or_else_throw|unwrap|expect|or_else|unwrap_or|or_else_get|if_present|and_then)$/.test(words) &&
    receiver.why
  )
    return optional(visit, words, receiver, first);
  if (words === 'map' && receiver && (receiver.role === 'identity' || isSent(receiver)) && first.callable)
    return optional(visit, words, receiver, first);
  return (
    (receiver && callOnRole(visit, receiver, call, words)) ??
    callOnSessions(visit, path, words, args) ??
    callCommon(visit, call) ??
    (receiver && callOnHolder(visit, receiver, words, args))
  );
}

/** Java's `Optional`, and Rust's `Option` and `Result`. */
function optional(visit: Visit, words: string, receiver: Term, argument: Term): Term {
  const applied = (args: Term[]): Term =>
    argument.callable ? callTerm(visit, argument, { name: '', args }) : argument;
  const missing = (): Term => {
    if (/throw|^unwrap$|expect/.test(words)) visit.throw(applied([]));
    return /^(?:or_else|unwrap_or)/.test(words) ? applied([]) : receiver;
  };
  return pick(
    visit,
    receiver,
    () => (/^(?:map|and_then|if_present)$/.test(words) ? applied([receiver]) : receiver),
    missing,
  );
}

/** What was put into a map after it was made, as in `where.userId = user.id`. */
function addedFields({ state }: Visit, { entries, key }: Term): Term[] {
  return entries && key && state ? state.store.startingWith(`${key}.`) : [];
}

/** `authenticate_with_token` only looks for the caller, and `client.basic_auth(…)` signs the server in somewhere else. */
function onlySoundsLikeGuard({ name, receiver, isIgnored }: Call): boolean {
  const words = wordsOf(name);
  if (/^authenticate_(?:with|by|from|via|using)(?:_|$)/.test(words)) return !name.endsWith('!');
  return /^(?:basic|bearer|jwt|key|token)_auth(?:_|$)/.test(words) && (receiver?.made !== undefined || !isIgnored);
}

function callWithToken(visit: Visit, name: string, path: string, token: Term): Term {
  const words = wordsOf(name);
  const isConstructor = /^(?:[A-Z]\w*|new)$/.test(name) && visit.language !== 'go' && visit.language !== 'csharp';
  if (isConstructor || (/^(?:parse|loads|json_decode|unmarshal)$/.test(words) && /json/i.test(path))) return token;
  const isCheck = [CHECKS_TOKEN, LOOKS_UP, BINDS].some((says) => says.test(words)) && !CHECKS_FORM.test(path);
  if (!isCheck && token.role === 'credential' && isLuckyStranger(visit, `${name} may not verify the token`))
    return token;
  visit.riskyUses++;
  return verified(visit, token, THROWS_IF_MISSING.test(words) || /objects\.get$/.test(path));
}

/** SQLAlchemy's `User.api_key == key`, which is a query's condition and no answer. */
function isMatchOfCredential({ language, caller }: Visit, { constant: value, why = [] }: Term): boolean {
  return (
    language === 'python' && value === caller.isMember && why.some(({ kind, areNames }) => kind === 'claim' && areNames)
  );
}

function unknownCall(visit: Visit, call: Call, path: string): Term {
  const { receiver, name } = call;
  const { state } = visit;
  const words = wordsOf(name);
  const given = argumentsOf(call);
  const made = { args: call.args, named: call.named ?? NO_TERMS, receiver };
  if (isPlainError(path)) return { path, truth: true };
  if (GIVES_LOGGER.test(words)) return { path: 'logger' };
  if (!state || isLogging(name)) return ANYTHING;
  const named = call.named?.size ? [{ entries: call.named }] : [];
  const signal = signalOf(name, [...call.args, ...named], path);
  raise(visit, signal, given);
  if (ABORTS[visit.language]?.test(name) && !visit.inHandler) state.isAborted = true;
  const throws =
    signal &&
    (/^(?:abort|throw|wp_die|wp_send_json_error|halt|not_found|create_access_denied)$/.test(words) ||
      /^next\/navigation|^flask.*\.abort$/.test(path)) &&
    visit.language !== 'go';
  if (throws) visit.throw({ path: 'HTTPException', made });
  if (signal) return { path, made, truth: true, label: signal === 'explicit' ? 'access denied' : undefined };
  if (receiver?.role === 'request' && visit.language === 'javascript') return REQUEST;

  const operands = flatten([
    ...(receiver ? [receiver] : []),
    ...given,
    ...given.flatMap((term) => addedFields(visit, term)),
  ]);
  if (
    operands.some(({ isFromSession }) => isFromSession) &&
    /user|account|member|admin|session/i.test(`${path} ${operands.map(({ label }) => label).join()}`)
  )
    return { ...identity(visit), made };
  const token = operands.find(isSent);
  if (token) return callWithToken(visit, name, path, token);
  if (/^(?:where|filter)$/.test(words) && given.some((term) => isMatchOfCredential(visit, term)))
    return { ...callWithToken(visit, name, path, { role: 'credential' }), made };
  const isBare = given.every(({ role }) => role === 'request' || role === 'next');
  if (isPrincipalName(name) && isBare && receiver?.role === 'identity')
    return isLuckyStranger(visit, 'a stranger may have a principal too')
      ? { ...identity(visit), truth: true }
      : identity(visit);
  if (isPrincipalName(name) && isBare) return namedIdentity(visit, name);
  if (!receiver?.role && !onlySoundsLikeGuard(call) && guardByName(visit, name, call, false)) return identity(visit);
  if (receiver?.role === undefined && isBare && /^(?:\w+_)?(?:signed|logged)_in$/.test(words))
    return presenceNamed(visit, 'signed_in') as Term;
  const caller = operands.find(({ role }) => role === 'identity' || role === 'privilege') ?? operands.find(isCallers);
  if (caller && ASKS_PERMISSION.test(words)) {
    // An empty mask of permissions asks for none.
    if (given[0]?.constant === 0) return signedInTest(visit);
    const isOfPolicy =
      /^(?:can(?:not|t)?|allows?|denies|enforce|is_allowed|allowed_to)$/.test(words) ||
      given.some(({ input }) => input !== undefined);
    if (isOfPolicy && isLuckyStranger(visit, `the policy that ${name} asks may let strangers in`)) return ANYTHING;
    const names = namesIn(given);
    // Sanctum gives a session, and any token that names none, every ability.
    const test = (/^token_?can$/.test(words) ? earnedTest : privilegeTest)(
      visit,
      names.length > 0 ? names : [name],
      names.length === 0,
    );
    return /^(?:cannot|cant|denies)$/.test(words) ? negated(visit, test) : { ...test, failure: NIL };
  }
  if (receiver?.role === 'identity' && given.length > 0 && ASKS_OF_RECORD.test(words)) {
    const names = namesIn(given);
    const isOfRecord = visit.caller.isMember && given.some(({ constant: value }) => typeof value !== 'string');
    if (!isOfRecord) return privilegeTest(visit, names.length > 0 ? names : [name], names.length === 0);
    visit.seen.relation = true;
    return { truth: visit.failsHere ? false : undefined, why: [visit.test('owner')] };
  }
  if (receiver?.role === 'identity' && receiver.made && /^fetch/.test(words)) return receiver;
  if (receiver && isCallers(receiver) && given.length === 0 && !ACTS.test(words))
    return receiver.made && /^(?:exists|count|any|all|one|scalar\w*|fetch\w*|get|take|execute|to_list)/.test(words)
      ? receiver
      : callerField(visit, receiver, name);
  if (!caller && !visit.isWrapping && mayCheckCaller(name)) return doubtedCall(visit, call);
  const chosen =
    operands.find(({ input }) => input !== undefined && isIdentifier(input)) ??
    operands.find(({ input }) => input !== undefined);
  noteEffects(visit, call, path, operands, caller, chosen);
  const result: Term = changed(madeFrom(operands), { input: chosen?.input, path, made });
  if (/^[A-Z]/.test(name) && visit.language !== 'go' && visit.language !== 'csharp')
    return changed(result, { truth: true });
  if (!chosen && !caller && given.some(({ role }) => role === 'request') && MAY_READ_CREDENTIAL.test(wordsOf(path)))
    return because(result, [visit.test('doubt', { note: `${name} is given the request, and has no rule` })]);
  if (visit.caller.failsAt && isIdentifier(chosen?.input ?? '') && FINDS_RECORD.test(words))
    return { ...result, truth: true };
  if (!caller || chosen || !(LOOKS_UP.test(words) || BINDS.test(words))) return result;
  visit.callerLookups++;
  // The caller's own record, or something that is looked up among the caller's roles.
  const asked = namesIn(given).filter((text) => !/[\s?=]/.test(text));
  if (caller.role === 'privilege' && asked.length > 0) return { ...privilegeTest(visit, asked), role: 'derived', made };
  if (caller.role === 'derived' && caller.truth !== false) return result;
  const why = [visit.test('presence', { indirect: true })];
  if (caller.truth === false || !visit.caller.isMember) {
    if (THROWS_IF_MISSING.test(words)) visit.throw({ why });
    return { role: 'identity', truth: false, why, made, failure: because(constant(true), why) };
  }
  return caller === receiver && !receiver.made ? result : { role: caller.role, truth: true, why, made, failure: NIL };
}
