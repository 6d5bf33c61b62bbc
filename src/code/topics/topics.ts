// What code is about, from the words in it. Checks use this to judge purpose, and to see a defence that they cannot follow.
import type { Expr } from '../ir/ir.js';
import { constantText, lastName } from '../ir/walk.js';
import { MAX_NAME_LENGTH } from '../limits.js';
import { remembering, wordsOf } from '../names/words.js';

/** Each pattern matches whole words of a name, as `wordsOf` spells it. */
const WORDS = {
  password: 'passw(or)?ds?|pwd|pass|passphrase|pw',
  /** Something that must be hard to guess or to forge. */
  unguessable:
    'tokens?|secrets?|otp|totp|nonce|salt|csrf|xsrf|pin|iv|captcha|credentials?|cookies?|\\w*session|session_?id|sid|remember_?me|(api|access|private|session|signing|encryption|activation|reset)_?key|(reset|verification|verify|confirm|confirmation|auth|invite|recovery|backup|security|sms|mfa|activation)_(code|link|id)|signature|sign|coupon|voucher',
  /** Something for which a weak digest or generator does no harm. */
  harmless:
    'e_?tags?|cached?|caching|checksums?|\\w*avatar|fingerprint|dedupe?|colou?rs?|jitter|delay|sleep|backoff|retry|shuffle|sample|thumb(nail)?s?|file_?(name|path)?s?|paths?|urls?|uri|contents?|chunks?|assets?|images?|tmp|temp|slug|version|revision|lock|bucket|shard|mock|faker?|demo|websocket|pwned|git|transient|unique|uniqid|md5sum|query|sql|serialize|json',
  strongHashing:
    'b?s?crypt(js)?|argon2?\\w*|pbkdf2\\w*|passlib|hashpw|(generate|check)_password_hash|(make|hash|encrypt)_password|password_(verify|encoder|hasher|digest)|has_secure_password|devise|contrib_auth|user_manager|passport_local_mongoose|hashed',
  /** The caller's own identity. */
  principal:
    '(current|logged_in|logged|authenticated|auth|session|active)_(user|account|member|customer|admin)\\w*|principal|jwt_identity|claims|security_context\\w*|get_(server_)?session|user_identity',
  authentication:
    '(login|auth|token|jwt|session|user|key|signin|admin|staff|member|superuser)_required|(requires?|ensure|check|verify|validate|needs?|with|must|is|decode)_(\\w+_)?(auth\\w*|login|logged|signed_in|user|token|jwt|session|api_key|signature)|token_validator|authenticated?|authenticator|authori[sz]ation|authori[sz]ed?|bearer|logged_in|x_api_key|passport|construct_event',
  authorisation:
    'permissions?|perms?|allows|moderator|can|cannot|policy|policies|acl|rbac|abilit(y|ies)|(is|require|requires|ensure|check|verify|only)_(\\w+_)?(admin|staff|superuser|owner|author|member|manager|roles?|access)|(admin|staff|roles?|owner)_(required|only|allowed)|has_(any_)?(role|authority|access|scope)|ownership|owns|owned|belongs|p(re|ost)_authorize|secured|access_denied|deny_access|granted|gate|restrict(ed)?|passes_test|assert_access',
  /** A caller is turned away. */
  refusal: 'unauthori[sz]ed|forbidden|not_authenticated|login|signin|sign_in',
  /** One check that stands in front of every route. */
  globalGuard:
    'authorize_(http_)?requests|security_filter_chain|login_required_middleware|default_permission_classes|app_guard|use_global_guards|fallback_policy|authorize_filter|access_control_list|add_interceptors|before_action|require_authorization',
  rateLimit:
    'rate_?limit\\w*|limiter|throttl(er|ing)|throttle_(class|rate|scope|request|login)\\w*|slow_?down|slowapi|brute\\w*|lockout|locked_(until|out)|(is|account)_locked|(max|failed|remaining)_(login_)?(attempts|logins?|tries)|too_many\\w*|\\w*captcha|axes|defender|rack_attack|bucket4j|tollbooth|httprate|lockable',
  csrf: '\\w*csrf\\w*|xsrf\\w*|csurf|lusca|anti_?forgery\\w*|forgery|flask_form|flask_wtf|same_?site|seasurf|nosurf',
  cookieSession: 'express_session|cookie_session|flask_login|session_start',
  sendsCredentials: '(allow|supports?|with)_credentials|credentials',
  stateless: 'stateless|oauth2_resource_server',
  fileCheck:
    'ext|exts|extensions?|extname|splitext|suffix|mime\\w*|content_type|ends_?with|allowed_\\w+|file_(filter|type)|getimagesize|imghdr|finfo\\w*|pathinfo',
  prototypeGuard: 'proto|has_own|is_safe_key|unsafe_keys?',
  tokenVerification: 'verify|jwks\\w*|parse_claims_jws|parse_signed_claims|validate_token',
  /** Set by calls and by the text of queries. */
  writes: '(?!)',
  reads: '(?!)',
  checksPassword:
    '(check|verify|compare|validate|valid|correct|match)_(\\w+_)?(passw(or)?d|creds|credentials|login)|password_verify|checkpw|authenticate|compare_sync|compare_hash_and_password',
} as const;

export type Topic = keyof typeof WORDS;
export const TOPIC = Object.fromEntries(Object.keys(WORDS).map((topic, bit) => [topic, 1 << bit])) as Record<
  Topic,
  number
>;

const PATTERNS = Object.values(WORDS).map((words) => new RegExp(`(?:^|_)(?:${words})(?:_|$)`));
const ANY_TOPIC = new RegExp(`(?:^|_)(?:${Object.values(WORDS).join('|')})(?:_|$)`);

export const topicsOfName = remembering((name): number => {
  const words = name.length > MAX_NAME_LENGTH ? '' : wordsOf(name);
  if (!ANY_TOPIC.test(words)) return 0;
  return PATTERNS.reduce((topics, pattern, bit) => (pattern.test(words) ? topics | (1 << bit) : topics), 0);
});

const WRITES =
  /^(?:commit|save(?:_changes\w*|_and_flush|_all)?|persist|create|destroy\w*|drop_all|delete(?:_\w+)?|(?:insert|update|replace)_(?:one|many)|insert|upsert|find_\w+_and_(?:update|delete|remove))$/;
const READS = /^(?:find(?:_\w+)?|filter_by|fetch_?(?:one|all)|get_\w*or_404|all|first|scalars?)$/;
const topicsOfCallee = remembering((name): number => {
  const words = wordsOf(name);
  return (WRITES.test(words) ? TOPIC.writes : 0) | (READS.test(words) ? TOPIC.reads : 0);
});

const REQUEST = /^\$?(?:req|request|ctx|c|g|locals|state|context|HttpContext|Auth|auth)$/;
const OF_REQUEST = /^(?:user|user_?id|auth|account|uid|identity)$/i;
const SESSION = /session$/i;
const OF_SESSION = /user|log(?:ged|in)|auth|uid|admin|role|email|account/i;
const MAY_NAME_CALLER = new RegExp(`${OF_REQUEST.source}|${OF_SESSION.source}`, 'i');
const WRITING_QUERY = /^\s*(?:insert\s+into|update\s+\S+\s+set|delete\s+from|drop\s+table)\b/i;

/** Such as `req.user` and `session['user_id']`. */
function topicsOfRead(holder: Expr, key: string | undefined): number {
  if (!key || !MAY_NAME_CALLER.test(key)) return 0;
  const name = lastName(holder);
  if (SESSION.test(name) && OF_SESSION.test(key)) return TOPIC.principal | TOPIC.cookieSession;
  return REQUEST.test(name) && OF_REQUEST.test(key) ? TOPIC.principal : 0;
}

/** The topics of one expression, without those of its parts. */
export function topicsOfExpr(expr: Expr): number {
  switch (expr.kind) {
    case 'name':
    case 'symbol':
      return topicsOfName(expr.name);
    case 'import':
      return topicsOfName(expr.specifier);
    case 'member':
      return topicsOfName(expr.name) | topicsOfRead(expr.object, expr.name);
    case 'index':
      return topicsOfRead(expr.object, constantText(expr.index));
    case 'binary':
      return expr.operator === 'in' ? topicsOfRead(expr.right, constantText(expr.left)) : 0;
    case 'constant':
      return topicsOfConstant(expr.value);
    case 'call': {
      const { callee, args } = expr;
      let topics = topicsOfCallee(lastName(callee));
      for (const { name } of args) if (name) topics |= topicsOfName(name);
      return callee.kind === 'member' ? topics | topicsOfRead(callee.object, constantText(args[0]?.value)) : topics;
    }
    default:
      return 0;
  }
}

function topicsOfConstant(value: unknown): number {
  if (value === 401 || value === 403) return TOPIC.refusal;
  if (value === 429) return TOPIC.rateLimit;
  if (typeof value !== 'string' || value.length < 3) return 0;
  if (!value.includes(' ')) return value.length > MAX_NAME_LENGTH ? 0 : topicsOfName(value);
  if (WRITING_QUERY.test(value)) return TOPIC.writes;
  return /^\s*select\s/i.test(value) ? TOPIC.reads : 0;
}
