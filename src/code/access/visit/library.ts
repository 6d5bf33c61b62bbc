// A call of code that is not the project's.
import { remembering, wordsOf } from '../../checks/words.js';
import type { Hop } from '../../results.js';
import { callCommon, matchesPath } from './builtins.js';
import { argumentsOf, type Call, callTerm } from './calls.js';
import { negated } from './comparisons.js';
import { applyRule, demand, guardByName, isLifted } from './guards.js';
import {
  callerField,
  header,
  identity,
  isPrincipalName,
  parameter,
  presenceNamed,
  privilegeTest,
  sessionField,
  unsetSlot,
} from './identity.js';
import { readIndex, readMember, writeMember } from './members.js';
import { readMetadata } from './metadata.js';
import { isLogging, raise, signalOf } from './signals.js';
import { pick } from './statements.js';
import {
  ANYTHING,
  because,
  constant,
  flatten,
  isCallers,
  isSent,
  lastPart,
  madeFrom,
  NIL,
  NO_TERMS,
  namesIn,
  REQUEST,
  type Term,
  textIn,
} from './terms.js';
import type { Frame, Visit } from './visit.js';

const GETS =
  /^(?:get|get_(?:attribute|string|int\d*|uint\d*|bool|item|header|first|value|claim\w*)|must_get|value|locals|fetch|header|cookie|dig|try_get_value|find_first\w*|attribute)$/;
const SETS = /^(?:set|set_attribute|locals|with_value|insert|put|set_item)$/;
const THROWS_IF_MISSING =
  /verify|^(?:decode|validate\w*|parse\w*_jws|parse_signed\w*|loads|authenticate|unseal|decrypt)$|or_(?:fail|404|throw)$/;
const LOOKS_UP =
  /^(?:get|find\w*|filter\w*|where\w*|first\w*|delete\w*|destroy\w*|remove\w*|update\w*|execute|exec|query\w*|select\w*|fetch\w*|load\w*|get_\w*(?:by_\w+|or_404|one)|exists\w*|single\w*|take|run|all)$/;
const ACTS =
  /^(?:save\w*|commit|persist|create|insert\w*|upsert|destroy\w*|delete\w*|drop\w*|truncate|update(?:_\w+)?|find_\w+_and_(?:update|delete|remove)|unlink\w*|rmtree|rm(?:_sync)?|write_file\w*|system|popen|spawn\w*|exec_sync|send_mail|remove(?:_\w+)?|splice)$/;
const NOT_A_STORE =
  /session|cache|cookie|header|hash|hmac|crypto|digest|log|metric|context|redis|^os\.path|url|^this\./i;
const WRITING_QUERY = /^\s*(?:insert\s+into|update\s+\S+\s+set|delete\s+from|drop\s+table)\b/i;
const ASKS_PERMISSION =
  /^(?:can|cannot|cant|allows?|denies|enforce|is_granted|is_in_role|is_user_in_role|(?:has|check|is)_(?:\w+_)?(?:perms?|permissions?|permitted|roles?|access|authority|scope|claim|allowed)|allowed_to|token_can|is_allowed|is_permitted)$/;
const ABORTS: Record<string, RegExp> = {
  go: /^(?:Abort\w*|StopRun|CustomAbort)$/,
  ruby: /^(?:render\w*|redirect_\w+|head|halt|request_http_\w+_authentication)$/,
  javascript: /^(?:send|redirect)$/,
  java: /^abortWith$/,
  python: /^(?:finish|redirect|send_error)$/,
};
const isIdentifier = remembering((name) => {
  const words = wordsOf(name);
  // The other party to an action is the caller's to choose.
  return (
    /(?:^|_)(?:id|pk|uid|uuid|username|account(?:_number|_no)?)(?:_|$)/.test(words) &&
    !/(?:^|_)(?:to|recipient|receiver|target|dest|destination|friend|follow\w*|product|category|parent)_/.test(words)
  );
});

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
  const intercepted = visit.intercept?.(call);
  if (intercepted) return intercepted;
  const given = argumentsOf(call);
  const path = callee.path ?? call.name;
  const callbacks = given.filter(({ callable }) => callable);
  // `passport.authenticate('jwt')(request, response, next)` is given its options by the first call.
  const ruled = callee.made ? { name: lastPart(path), ...callee.made } : call;
  const options = argumentsOf(ruled);
  const rule = callee.role ? undefined : world.rules.find(path);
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
  const value = result ?? unknownCall(visit, call, path);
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
    /^(?:on|once|each|for_?each|map|filter|find|some|every|sort\w*|reduce|set_?timeout|finally|parse\w*)$/i.test(name)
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
  if (words === 'with_value' && second) {
    writeMember(visit, REQUEST, keyOf(second), args[2] ?? NIL);
    return REQUEST;
  }
  if (words === 'url' && !receiver && textIn(first) === visit.point.path) return REQUEST;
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

function keyOf(key: Term): string {
  return textIn(key) ?? key.label ?? key.class?.name ?? String(key.constant);
}

function callOnRole(visit: Visit, receiver: Term, { name, args }: Call, words: string): Term | undefined {
  const [first, second] = args;
  const key = first && (textIn(first) ?? first.label);
  switch (receiver.role) {
    case 'session':
      if (GETS.test(words) || /^(?:has|exists)$/.test(words)) return sessionField(visit, key);
      return args.length === 0 && /user|auth|log/.test(words) && !/^(?:set|clear|log_?out)/.test(words)
        ? (presenceNamed(visit, name) ?? sessionField(visit, name))
        : undefined;
    case 'headers':
      if (/^(?:signed|encrypted)$/.test(words)) return readMember(visit, receiver, name);
      return GETS.test(words) ? withStatus(header(visit, key), words) : undefined;
    case 'parameters':
      return key && first?.constant !== undefined ? parameter(visit, key) : { role: 'parameters', input: '' };
    case 'request':
      return callOnRequest(visit, name, words, first, second);
    default:
      return undefined;
  }
}

/** Go's `Cookie` gives an error beside its value. */
function withStatus(value: Term, words: string): Term {
  return words === 'cookie' && isSent(value)
    ? { ...value, failure: value.truth === undefined ? { why: value.why } : because(constant(!value.truth), value.why) }
    : value;
}

function callOnRequest(visit: Visit, name: string, words: string, first?: Term, second?: Term): Term | undefined {
  const { framework, path } = visit.point;
  const rule = visit.world.rules.find(`request.${name}`);
  if (rule?.is === 'signed_in') return applyRule(visit, rule, name, { name, args: [] });
  if (visit.language === 'go' && words === 'next') return callTerm(visit, { role: 'next' }, { name, args: [] });
  if (words === 'is' && first)
    return constant(namesIn([first, second ?? NIL]).some((pattern) => matchesPath(pattern, path, true)));
  if (/^(?:is_)?(?:authenticated|unauthenticated)$/.test(words)) return presenceNamed(visit, name);
  if (ASKS_PERMISSION.test(words) && first) return privilegeTest(visit, namesIn([first]));
  if (first && second && SETS.test(words) && !(framework === 'express' || framework === 'koa')) {
    writeMember(visit, REQUEST, keyOf(first), second);
    return ANYTHING;
  }
  if (words === 'insert' && first?.role === 'identity') return ANYTHING;
  if (first && !second && /^(?:(?:get_)?(?:header|cookies?)|has_header)$/.test(words))
    return withStatus(header(visit, textIn(first) ?? first.label), words);
  if (first && GETS.test(words) && !(second && words === 'header') && words !== 'cookie') {
    const key = keyOf(first);
    visit.sightings++;
    const stored = visit.state?.store.get(`request.${key}`);
    if (stored) return stored;
    if (words === 'get' && /^(?:express|koa|fiber|nestjs)$/.test(framework)) return header(visit, textIn(first));
    if (words === 'get' && visit.language === 'php') return parameter(visit, key);
    return unsetSlot(visit, `request.${key}`, key) ?? { label: key };
  }
  if (/^(?:should_)?bind|^body_parser$/.test(words)) return { input: '' };
  if (
    signalOf(name, first ? [first, second ?? NIL] : []) ||
    (first && /^(?:json|send\w*|status|render|html|string|end|write\w*|data)$/.test(words))
  )
    return undefined;
  const field = readMember(visit, REQUEST, name);
  if (field.role === 'parameters' && textIn(first)) return parameter(visit, textIn(first) as string);
  if (field.role === 'session' && textIn(first)) return sessionField(visit, textIn(first));
  return field.role || field.why || field.constant !== undefined || field.input !== undefined ? field : undefined;
}

function callOnHolder(visit: Visit, receiver: Term, words: string, [key, value]: Term[]): Term | undefined {
  const isMap = receiver.entries || (receiver.shape?.kind === 'object' && receiver.shape.form === 'map');
  if (key && GETS.test(words) && (isMap || (isCallers(receiver) && textIn(key) && !receiver.made)))
    return readIndex(visit, receiver, key);
  // A `ThreadLocal`, or a context variable.
  if (!receiver.key || receiver.role || receiver.class || value) return undefined;
  if (words === 'set' && key) writeMember(visit, receiver, 'held', key);
  if (!/^(?:get|get_store)$/.test(words) || key) return undefined;
  const slot = `${receiver.key}.held`;
  return (
    visit.state?.store.get(slot) ?? (!visit.caller.isMember && visit.slots.has(slot) ? identity(visit) : undefined)
  );
}

function unknownCall(visit: Visit, call: Call, path: string): Term {
  const { receiver, name } = call;
  const { state } = visit;
  const words = wordsOf(name);
  const given = argumentsOf(call);
  const made = { args: call.args, named: call.named ?? NO_TERMS, receiver };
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

  const operands = flatten(receiver ? [receiver, ...given] : given);
  const token = operands.find(isSent);
  if (token)
    return (/^(?:[A-Z]\w*|new)$/.test(name) && visit.language !== 'go' && visit.language !== 'csharp') ||
      (/^(?:parse|loads|json_decode|unmarshal)$/.test(words) && /json/i.test(path))
      ? token
      : verified(visit, token, THROWS_IF_MISSING.test(words) || /objects\.get$/.test(path));
  const isBare = given.every(({ role }) => role === 'request' || role === 'next');
  if (isPrincipalName(name) && isBare) return identity(visit);
  if (!receiver?.role && guardByName(visit, name, call, false)) return identity(visit);
  if (receiver?.role === undefined && isBare && /^(?:\w+_)?(?:signed|logged)_in$/.test(words))
    return presenceNamed(visit, 'signed_in') as Term;
  const caller = operands.find(({ role }) => role === 'identity' || role === 'privilege') ?? operands.find(isCallers);
  if (caller && ASKS_PERMISSION.test(words)) {
    const names = namesIn(given);
    const test = privilegeTest(visit, names.length > 0 ? names : [name], names.length === 0);
    return /^(?:cannot|cant|denies)$/.test(words) ? negated(visit, test) : { ...test, failure: NIL };
  }
  if (receiver && isCallers(receiver) && given.length === 0 && !ACTS.test(words))
    return receiver.made && /^(?:exists|count|any|all|one|scalar\w*|fetch\w*|get|take|execute|to_list)/.test(words)
      ? receiver
      : callerField(visit, receiver, name);
  const chosen =
    operands.find(({ input }) => input !== undefined && isIdentifier(input)) ??
    operands.find(({ input }) => input !== undefined);
  noteEffects(visit, call, path, operands, caller, chosen);
  const result: Term = { ...madeFrom(operands), input: chosen?.input, path, made, class: undefined };
  if (/^[A-Z]/.test(name) && visit.language !== 'go' && visit.language !== 'csharp') return { ...result, truth: true };
  if (!caller || chosen || !LOOKS_UP.test(words)) return result;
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

function noteEffects(
  visit: Visit,
  { name, receiver }: Call,
  path: string,
  operands: Term[],
  caller?: Term,
  chosen?: Term,
): void {
  const { state, seen } = visit;
  const words = wordsOf(name);
  const isStore =
    !NOT_A_STORE.test(path) &&
    !receiver?.items &&
    !receiver?.entries &&
    receiver?.role !== 'session' &&
    receiver?.role !== 'request';
  const acts =
    isStore &&
    (ACTS.test(words) ||
      /^(?:child_process|subprocess)\./.test(path) ||
      operands.some((term) => WRITING_QUERY.test(textIn(term) ?? term.label ?? '')));
  if (!state) return;
  if (acts) visit.actions++;
  if (acts && visit.inHandler) {
    seen.action = true;
    // Noting when the caller was last seen is a guard's own work.
    if (!caller || chosen) state.acted ??= visit.spot;
  }
  if (!chosen) return;
  state.worked = true;
  if (caller) seen.relation = true;
  if (!isStore || !LOOKS_UP.test(words)) return;
  if (caller) seen.scoped ??= { ...visit.spot, note: `${name} looks only among the caller's own` };
  else if (isIdentifier(chosen.input as string) && (receiver !== chosen || chosen.made)) {
    visit.lookups++;
    if (visit.inHandler)
      seen.lookup ??= [
        ...callsTo(visit.frame),
        { ...visit.spot, note: `${chosen.input} chooses the record in ${name}` },
      ];
  }
}

function callsTo({ caller, closure }: Frame): Hop[] {
  if (!caller || caller.depth === 0) return [];
  const hop = { file: caller.closure.file.path, line: caller.line, note: `calls ${closure.ir.name}` };
  return [...callsTo(caller), ...(closure.ir.name ? [hop] : [])];
}
