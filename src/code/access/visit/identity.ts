// How the caller looks to the code: the session, what the client sends, and the fields of a user.

import { wordsOf } from '../../names/words.js';
import type { AccessMeaning } from '../../rules/access-schema.js';
import { keyOf } from '../checks.js';
import { doubt } from './guards.js';
import { isLuckyStranger } from './guesses.js';
import { ANYTHING, bothTests, constant, isPlainError, lastPart, list, REQUEST, type Term, type Test } from './terms.js';
import type { Visit } from './visit.js';

const anyWord = (choices: string): RegExp => new RegExp(`(?:^|_)(?:${choices})(?:_|$)`);

const PRINCIPAL =
  /^(?:get_|find_)?(?:(?:current|logged_in|logged|login|authenticated|auth|session|signed_in)_(?:user|account|member|customer|admin|person|identity)(?:_(?:id|name|info))?|(?:user_)?principal|jwt_identity|user_current)$/;
const NOT_OF_ACCESS = anyWord(
  '\\w*csrf\\w*|xsrf|captcha|nonce|flash|locale|lang\\w*|theme|cart|redirect|return|next|agent|idempotency|state|timezone|websocket',
);
/** Tokens that a stranger is given: a form's, or a link's. */
const OF_NOBODY = anyWord('\\w*csrf\\w*|xsrf|share|invite|invitation|guest');
const OF_USER = anyWord(
  'users?|user_?(?:id|name|info)|uid|id|sub|login|logged\\w*|signed_in|auth\\w*|account|member|customer|email|name|identity|principal|passport|token|claims|jwt|profile',
);
/** With any other word, as in `order_id`, it may be a stranger's. */
const OF_PERSON =
  /^(?:id|name|email|token)$|user|uid|sub|log(?:in|ged)|signed|auth|account|member|customer|identity|principal|passport|claims|jwt|profile|admin|staff|employee|student|teacher|person|role|perm|access|session/;
const HALF_SIGNED_IN = anyWord(
  'pending|temp|tmp|pre|reset|recovery|2fa|mfa|otp|twofa|invite\\w*|signup|registration|oauth\\w*|oidc|guest|anonymous',
);
const SECRET = anyWord(
  'authori[sz]ation|\\w*token|api_?key|key|secret|signature|\\w*session\\w*|sid|jwt|auth|bearer|password|hmac|remember\\w*',
);
const SECRET_PARAMETER = /^(?:api_?key|access_token|auth_token|api_token|jwt)$/;
const CLAIMED = anyWord(
  'user|user_?(?:id|name)|uid|roles?|\\w*admin|email|account|permissions?|logged_?in|authenticated|level|internal|staff',
);
const CLAIMED_PARAMETER = /^(?:is_?admin|admin|role|is_staff|superuser)$/;
const PRIVILEGES = anyWord(
  'roles?|role_?(?:id|name)s?|perms?|permissions?|scopes?|authorit(?:y|ies)|groups|privileges?|capabilities|caps|abilities|rights|grants|access_level|level|rank|tier|plan|user_?type|account_type|user_?group|type',
);
const FLAG = anyWord('\\w*admin\\w*|staff|super_?user|moderator|manager|editor|root|sysop|premium|trusted');
/** No member has these, and nobody needs them. */
const HANDICAP = anyWord(
  'banned|disabled|locked|blocked|suspended|deleted|expired|inactive|deactivated|revoked|guest|anonymous|pending|read_?only|restricted',
);
const OF_EVERYONE = /^(?:role_|is_authenticated_)?(?:anonymous\w*|guests?|everyone|public_access)$/;
const TOKEN_TYPE = /^(?:access|refresh|bearer|session|auth)(?:_?token)?$/i;
const ASKS = /^(?:is|can|has|may|allowed|allows?)(?:_|$)/;
/** Flags among a caller's permissions, as in `user.perm.download`. */
const DEEDS =
  /^(?:create|read|view|write|edit|update|modify|rename|delete|share|publish|upload|download|export|execute|manage)(?:_|$)/;
/** Any member can join a team, have a profile or accept the terms, so none of that is a role. */
const IS_STATE = /^(?:(?:is_)?in|belongs_to|joined|has|needs|must|requires)_|(?:ed|complete|new|ready|done|set_?up)$/;
const STANDING = anyWord(
  'active|activated|enabled|verified|confirmed|valid|approved|present|exists?|persisted|some|ok|success|succeeded|usable_password',
);
const SIGNED_IN = /^(?:is_|get_)?(?:user_)?(?:authenticated|logged(?:_?in)?|signed_in|login|auth)$/;
const ANONYMOUS =
  /^(?:is_)?(?:anonymous|guest|unauthenticated)(?:_user)?$|^is_(?:none|null|empty|err)$|^(?:nil|blank|empty)$/;
const SAME_CALLER =
  /^(?:user|id|pk|uid|sub|user_?(?:id|name)|name|login|email|identity|principal|claims|payload|data|value|body|subject|account|profile|details|token|session|authentication)$/;

export function isPrincipalName(name: string): boolean {
  return PRINCIPAL.test(wordsOf(lastPart(name)));
}

/** Whether every caller's record has a field of this name, whatever it holds. */
export function isCommonField(name: string): boolean {
  const words = wordsOf(name);
  return (
    !FLAG.test(words) && (SAME_CALLER.test(words) || PRIVILEGES.test(words) || /_id$|^(?:exp|iat|jti)$/.test(words))
  );
}

export function identity(visit: Visit, details?: Partial<Test>): Term {
  return { role: 'identity', truth: visit.caller.isMember, why: [visit.test('presence', details)] };
}

/** What only its name says is the caller. */
export function namedIdentity(visit: Visit, name: string): Term {
  const note = `${name} is taken for the caller, by its name`;
  return isLuckyStranger(visit, note) ? ANYTHING : identity(visit, { note });
}

export function signedInTest(visit: Visit, expected = true): Term {
  return { truth: visit.caller.isMember === expected, why: [visit.test('presence')] };
}

/** Whether the caller has any one of these roles or permissions. */
export function privilegeTest(visit: Visit, names: string[], areNames = false): Term {
  const { isMember, granted } = visit.caller;
  if (names.some((name) => OF_EVERYONE.test(wordsOf(name))) && isLuckyStranger(visit, 'strangers may have this role'))
    return constant(true);
  if (names.length > 0 && names.every((name) => HANDICAP.test(wordsOf(name))))
    return { truth: false, why: [visit.test('presence')] };
  const test = visit.test('privilege', { names, ...(areNames && { areNames }) });
  return { truth: isMember && names.some((name) => granted.has(name)), why: [test] };
}

/** A right that some members have without any role. The gate keeps it, and it makes no route `restricted`. */
export function earnedTest(visit: Visit, names: string[], areNames = false): Term {
  const { truth, why = [] } = privilegeTest(visit, names, areNames);
  if (truth || !visit.caller.isMember || why[0]?.kind !== 'privilege') return { truth, why };
  return { why: why.map((test) => ({ ...test, isEarned: true })) };
}

/** A test of these roles. Those in a record that the request chooses, such as a team's membership, are earned. */
export function roleTest(visit: Visit, roles: Term | undefined, names: string[], areNames = false): Term {
  // A member's token is of the type that the route asks for.
  const isTokenType = /type$/i.test(roles?.label ?? '') && names.every((name) => TOKEN_TYPE.test(name));
  return (!isTokenType && roles?.input === undefined ? privilegeTest : earnedTest)(visit, names, areNames);
}

/** What a rule says that a library's value is. */
export function valueMeaning(visit: Visit, meaning: AccessMeaning | undefined): Term | undefined {
  switch (meaning) {
    case 'request':
      return REQUEST;
    case 'session':
      return { role: 'session', key: 'session', truth: true };
    case 'headers':
      return { role: 'headers', truth: true };
    case 'input':
      return { role: 'parameters', input: '' };
    case 'credential':
      return sent(visit, 'credential', 'a credential');
    case 'identity':
      return identity(visit);
    case 'identity_or_anonymous':
      return { role: 'identity', truth: true, why: [visit.test('presence')] };
    default:
      return undefined;
  }
}

export function libraryValue(visit: Visit, term: Term): Term {
  if (term.isOutOfReach) doubt(visit, 'finding what a name here means takes too many steps');
  const standIn = term.shape && visit.standIns.get(term.shape);
  if (standIn || !term.path) return standIn ?? term;
  if (term.made && isPlainError(term.path)) return { ...term, truth: true };
  if (term.path.endsWith('.LocalProxy') && isPrincipalName(term.label ?? ''))
    return valueMeaning(visit, 'identity_or_anonymous') as Term;
  if (/(?:^|\.)SAFE_METHODS$/.test(term.path)) return list(['GET', 'HEAD', 'OPTIONS'].map(constant));
  if (/^django\.conf\.settings\.\w+$/.test(term.path))
    return visit.settings?.(lastPart(term.path)) ?? { role: 'setting' };
  const rule = visit.world.rules.find(term.path);
  // A function that gives a promise means nothing until it is called.
  const meant = term.made || rule?.async ? undefined : valueMeaning(visit, rule?.is);
  return meant ? { ...meant, path: term.path } : term;
}

export function sent(visit: Visit, role: 'credential' | 'claim', name: string): Term {
  if (role === 'credential') visit.signingIn.add(keyOf(visit.attachedAt));
  return sentAnywhere(visit, role, name);
}

/** Whoever has the link has this. Where its layer reads no other credential, it need not say who the caller is. */
function sentInLink(visit: Visit, name: string): Term {
  const isAlone = !visit.signingIn.has(keyOf(visit.attachedAt));
  return isAlone && isLuckyStranger(visit, `${name} is part of a link, which a stranger may be given`)
    ? { input: name, truth: true }
    : sentAnywhere(visit, 'credential', name);
}

function sentAnywhere(visit: Visit, role: 'credential' | 'claim', name: string): Term {
  const { isMember, forges } = visit.caller;
  visit.seen.claim = true;
  const isGenuine = isMember && role === 'credential';
  const why = [visit.test('claim', { names: [name], ...(role === 'credential' && { areNames: true }) })];
  return { role, truth: isGenuine || (forges ? undefined : false), why };
}

/** A header or a cookie. One whose name is not known is taken for a credential only in front of the handler. */
export function header(visit: Visit, name: string | undefined): Term {
  const words = wordsOf(name ?? '');
  if (name === undefined) return visit.inHandler ? { input: '' } : sent(visit, 'credential', 'a header or cookie');
  if (OF_NOBODY.test(words)) return { input: '' };
  // A browser can set no other header on a socket, so tokens are sent in this one.
  if (/^sec-websocket-protocol$/i.test(name) && SECRET.test(wordsOf(visit.frame.closure.ir.name)))
    return sent(visit, 'credential', name);
  if (NOT_OF_ACCESS.test(words)) return ANYTHING;
  if (/^(?:http_)?cookie$/.test(words)) return { role: 'headers', truth: true };
  const isHalfWay = SECRET.test(words) && HALF_SIGNED_IN.test(words);
  if (isHalfWay && isLuckyStranger(visit, `${name} may be given to a stranger`)) return { input: '', truth: true };
  if (SECRET.test(words)) return sent(visit, 'credential', name);
  return CLAIMED.test(words) ? sent(visit, 'claim', name) : { input: '', isVerbatim: true };
}

export function parameter(visit: Visit, name: string): Term {
  const routed = name === 'action' || name === 'controller' ? visit.routed?.[name] : undefined;
  visit.sightings += Number(routed !== undefined);
  if (routed) return constant(routed);
  const words = wordsOf(name);
  if (words === 'refresh_token')
    return isLuckyStranger(visit, `${name} is sent by a caller who is not signed in`)
      ? { input: name, truth: true }
      : sentAnywhere(visit, 'credential', name);
  if (SECRET_PARAMETER.test(words) || (!visit.inHandler && /^(?:(?:bot|client|private)_)?(?:token|key)$/.test(words))) {
    const isInPath = visit.path.ask((path) => path.match(/(?<=[:{<[])\w+/g)?.includes(name) ?? false);
    return isInPath || /^(?:token|key)$/.test(words) ? sentInLink(visit, name) : sent(visit, 'credential', name);
  }
  return CLAIMED_PARAMETER.test(words)
    ? { input: name, isVerbatim: true, isClaim: true }
    : { input: name, isVerbatim: true };
}

export function sessionField(visit: Visit, name: string | undefined): Term {
  const words = wordsOf(name ?? '');
  if (NOT_OF_ACCESS.test(words) || HALF_SIGNED_IN.test(words)) return ANYTHING;
  if (OF_PERSON.test(words) || FLAG.test(words)) visit.signingIn.add(keyOf(visit.attachedAt));
  else if (
    (OF_USER.test(words) || PRIVILEGES.test(words)) &&
    isLuckyStranger(visit, `a stranger's session may hold ${name}`)
  )
    return ANYTHING;
  if (
    name !== undefined &&
    (FLAG.test(words) || PRIVILEGES.test(words)) &&
    !/_(?:id|user|name)$/.test(words.replace(/^role/, ''))
  )
    return callerField(visit, identity(visit), name);
  return OF_USER.test(words) ? identity(visit) : { isFromSession: true, why: [visit.test('doubt')] };
}

/** Whether the name asks if the caller is signed in, or is not. */
export function presenceNamed(visit: Visit, name: string): Term | undefined {
  // PHP's methods come in lower case, with no sign of where a word ends.
  const words = wordsOf(name).replace(/^is(?=guest|anon|auth|logged)/, 'is_');
  if (SIGNED_IN.test(words) && words !== 'login' && words !== 'auth') return signedInTest(visit);
  return ANONYMOUS.test(words) ? signedInTest(visit, false) : undefined;
}

/** A field of the caller, or a method with no arguments. A member is in good standing, and has no other flag. */
export function callerField(visit: Visit, holder: Term, name: string): Term {
  const words = wordsOf(name)
    .replace(/^get_/, '')
    .replace(/^is(?=owner$|moderator|manager|editor|staff|super)/, 'is_');
  const presence = holder.role === 'identity' ? presenceNamed(visit, name) : undefined;
  if (presence) return presence;
  const isAbsent = !visit.caller.isMember && (holder.role !== 'derived' || holder.truth === false);
  const { why, input } = holder;
  if (isAbsent) {
    if (/^(?:err|error)$/.test(words)) return { truth: true, why };
    return {
      role: holder.role,
      truth: false,
      label: name,
      why: bothTests(why, [visit.test('presence', { indirect: why?.[0]?.indirect })]),
    };
  }
  if (!visit.caller.isMember) return { role: 'derived', label: name, why, input };
  if (holder.role === 'privilege' && DEEDS.test(words)) return privilegeTest(visit, [name], true);
  if (holder.role === 'privilege' && !FLAG.test(words) && !ASKS.test(words)) return holder;
  if (STANDING.test(words))
    return { truth: holder.role === 'identity' ? true : undefined, why: holder.role === 'identity' ? why : undefined };
  if (/^(?:err|error)$/.test(words)) return holder.role === 'identity' ? constant(null) : ANYTHING;
  const role = /^(?:role|perm)_(.+)/.exec(words)?.[1];
  if (role && (FLAG.test(role) || DEEDS.test(role))) return privilegeTest(visit, [name], true);
  if (PRIVILEGES.test(words) && !ASKS.test(words)) return { role: 'privilege', label: name, truth: true, input };
  const isFlag =
    holder.role === 'derived' ? FLAG.test(words) : FLAG.test(words) || ASKS.test(words) || name.endsWith('?');
  if (isFlag && !/_id$/.test(words))
    return (
      IS_STATE.test(words) &&
        !FLAG.test(words) &&
        !PRIVILEGES.test(words) &&
        !/^(?:can|may)_|(?:allowed|privileged|elevated)$/.test(words)
        ? earnedTest
        : privilegeTest
    )(visit, [name], true);
  const isSame = holder.role === 'identity' && (SAME_CALLER.test(words) || PRINCIPAL.test(words));
  return isSame ? { role: 'identity', truth: true, label: name, why } : { role: 'derived', label: name, input };
}

/** A field of the request that no code was seen to set. */
export function unsetSlot(visit: Visit, key: string, name: string): Term | undefined {
  if (!visit.caller.isMember && visit.slots.has(key)) return identity(visit);
  const words = wordsOf(name).replace(/^(?:get|ctx|context)_|(?:_ctx|_context)?_key$/g, '');
  if (
    /^(?:user|user_?(?:id|name|info)|uid|auth|authentication|identity|claims|jwt|jwt_payload|remote_user|account|me)$/.test(
      words,
    ) ||
    PRINCIPAL.test(words) ||
    (/_key$/.test(wordsOf(name)) && /(?:^|_)(?:user|session|claims|token)$/.test(words))
  )
    return identity(visit);
  return FLAG.test(words) || /^(?:user_)?(?:roles?|permissions)$/.test(words)
    ? callerField(visit, identity(visit), name)
    : presenceNamed(visit, words);
}
