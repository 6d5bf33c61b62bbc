import { matchesPath } from './builtins.js';
import { type Call, callTerm } from './calls.js';
import { applyRule } from './guards.js';
import {
  header,
  identity,
  parameter,
  presenceNamed,
  privilegeTest,
  sessionField,
  unsetSlot,
  valueMeaning,
} from './identity.js';
import { readIndex, readMember, writeMember } from './members.js';
import { signalOf } from './signals.js';
import {
  ANYTHING,
  because,
  constant,
  flatten,
  isCallers,
  isSent,
  NIL,
  namesIn,
  REQUEST,
  type Term,
  textIn,
} from './terms.js';
import type { Visit } from './visit.js';

const GETS =
  /^(?:get|get_(?:attribute|string|int\d*|uint\d*|bool|item|header|first|value|claim\w*)|must_get|value|locals|fetch|header|cookie|dig|try_get_value|find_first\w*|attribute)$/;
const SETS = /^(?:set|set_attribute|locals|with_value|insert|put|set_item)$/;
export const ASKS_PERMISSION =
  /^(?:can|cannot|cant|allows?|denies|enforce|is_granted|is_in_role|is_user_in_role|(?:has|check|is)_(?:\w+_)?(?:perms?|permissions?|permitted|roles?|access|authority|scope|claim|allowed)|has_?(?:any|all)?_?(?:permissions?|roles?)(?:_?to)?|allowed_to|token_?can|is_allowed|is_permitted)$/;

export function keyOf(key: Term): string {
  return textIn(key) ?? key.label ?? key.class?.name ?? String(key.constant);
}

export function callOnRole(
  visit: Visit,
  receiver: Term,
  { name, args, isUnawaited }: Call,
  words: string,
): Term | undefined {
  const [first, second] = args;
  const key = first && (textIn(first) ?? first.label);
  switch (receiver.role) {
    case 'session':
      if (/^get_(?:multi|all)$/.test(words)) return { ...receiver, failure: NIL };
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
      if (isUnawaited && args.length === 0 && visit.world.rules.find(`request.${name}`)?.async) return { truth: true };
      if (words === 'is' && first) return isAtPath(visit, args);
      return callOnRequest(visit, name, words, first, second);
    default:
      return undefined;
  }
}

/** A library's manager of sessions, which is given the request: `sessions.GetInt(ctx, "userID")`. */
export function callOnSessions(visit: Visit, path: string, words: string, args: Term[]): Term | undefined {
  const isManager = /session|\bscs\b/i.test(path.slice(0, path.lastIndexOf('.')));
  if (!isManager || !args.some(({ role }) => role === 'request')) return undefined;
  if (/^(?:acquire|load|start|session_start)$/.test(words)) return { ...valueMeaning(visit, 'session'), failure: NIL };
  const key = args.map(textIn).find(Boolean);
  return key && /^(?:get_(?:string|int\d*|bool)|exists)$/.test(words) ? sessionField(visit, key) : undefined;
}

/** Go's `Cookie` gives an error beside its value. */
function withStatus(value: Term, words: string): Term {
  return words === 'cookie' && isSent(value)
    ? { ...value, failure: value.truth === undefined ? { why: value.why } : because(constant(!value.truth), value.why) }
    : value;
}

/** Laravel's `$request->is('admin/*')`. In Express it asks about the body. */
function isAtPath({ language, path }: Visit, given: Term[]): Term {
  if (language !== 'php') return { input: '' };
  const patterns = flatten(given).map(textIn);
  if (patterns.some((pattern) => pattern !== undefined && matchesPath(pattern, path.read(), true)))
    return constant(true);
  return patterns.includes(undefined) ? ANYTHING : constant(false);
}

function callOnRequest(visit: Visit, name: string, words: string, first?: Term, second?: Term): Term | undefined {
  const { framework } = visit.point;
  const rule = visit.world.rules.find(`request.${name}`);
  if (rule?.is === 'signed_in') return applyRule(visit, rule, name, { name, args: [] });
  if (visit.language === 'go' && words === 'next') return callTerm(visit, { role: 'next' }, { name, args: [] });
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

export function callOnHolder(visit: Visit, receiver: Term, words: string, [key, value]: Term[]): Term | undefined {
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
