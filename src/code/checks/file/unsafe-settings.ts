// Settings that turn a defence off. Libraries of every language name them alike, so one table serves code and config.

import { remembering, wordsOf } from '../../names/words.js';
import type { SeenSetting } from '../../notice.js';
import type { Confidence } from '../../results.js';

export interface UnsafeSetting {
  category: string;
  /** On the whole name, as `wordsOf` spells it, without a leading `set_` or `with_`. */
  name: RegExp;
  /** On the value as text. A list holds if any item does. */
  value: RegExp;
  /** On each literal of a value that is surely safe. A plain switch needs none: it is safe when turned the other way. */
  safe?: RegExp;
  /** On the words of the call, object or section that is given it. */
  within?: RegExp;
  confidence?: Confidence;
  cwe?: number;
}

const ON = /^(?:true|1|on|yes)$/i;
const OFF = /^(?:false|0|off|no)$/i;
const ANY_ORIGIN = /^\*$/;
const NAMED_ORIGIN = /^"?https?:\/\/[\w.:-]+"?$/;
const SURELY_ON = /^"?(?:true|1|2|on|yes)"?$/i;
const HTTP_CLIENT = /requests|httpx|session|client|urllib|http|guzzle|(?:^|_)(?:get|post|put|patch|delete|request)$/;
const TOKEN_LIBRARY = /jwt|jose|decode|token/;

const SETTINGS: UnsafeSetting[] = [
  // In a module of settings it turns on error pages. Given to a server, it can turn on a debugger too.
  { category: 'debug_mode', name: /^debug$/, value: ON, within: /^module$/, cwe: 215 },
  {
    category: 'debug_mode',
    name: /^debug$/,
    value: ON,
    within: /^(?:\w*(?:config|settings)|\w*app|application)$|(?:^|_)(?:run|application|fast_api|starlette|run_app)$/,
  },
  {
    category: 'debug_mode',
    name: /^(?:flask_debug|django_debug|app_debug|wp_debug|use_debugger|use_evalex)$/,
    value: ON,
  },
  { category: 'debug_mode', name: /^debug$/, value: ON, within: /^compilation$|^file(?:_\w*environment)?$/ },
  {
    category: 'debug_mode',
    name: /^(?:display_errors|consider_all_requests_local)$/,
    value: ON,
    safe: /^"?(?:false|0|off)"?$/i,
    cwe: 209,
  },
  { category: 'debug_mode', name: /(?:^|_)include_stacktrace$/, value: /^always$/i, safe: /^"?never"?$/i, cwe: 209 },
  { category: 'debug_mode', name: /(?:^|_)web_allow_others$/, value: ON },
  { category: 'debug_mode', name: /(?:^|_)include$/, value: /^\*$/, within: /exposure/, cwe: 200 },

  { category: 'unverified_token', name: /^verify$/, value: OFF, within: TOKEN_LIBRARY },
  { category: 'unverified_token', name: /^(?:verify_signature|require_signed_tokens)$/, value: OFF },
  {
    category: 'unverified_token',
    name: /^(?:algorithms?|alg)$/,
    value: /^none$/i,
    safe: /^"?[EHPR]S\d{3}"?$/,
    within: TOKEN_LIBRARY,
  },

  { category: 'tls_off', name: /^(?:verify|ssl)$/, value: /^false$/, within: /tcp_connector/ },
  { category: 'tls_off', name: /^verify$/, value: /^false$/, within: HTTP_CLIENT },
  {
    category: 'tls_off',
    name: /^(?:reject_unauthorized|strict_ssl|verify_ssl|ssl_verify|verify_certs|validate_certs?|check_hostname|verify_peer|node_tls_reject_unauthorized|curlopt_ssl_verify(?:peer|host))$/,
    value: OFF,
  },
  { category: 'tls_off', name: /^(?:insecure_skip_verify|danger_accept_invalid_(?:certs|hostnames))$/, value: ON },
  {
    category: 'tls_off',
    name: /^(?:verify_mode|cert_reqs|ssl_cert_reqs)$/,
    value: /^(?:CERT|VERIFY)_NONE$/,
    safe: /^(?:CERT_REQUIRED|VERIFY_PEER)$/,
  },
  {
    category: 'tls_off',
    name: /hostname_verifier$|certificate_(?:custom_)?validation_callback$/,
    value: /^(?:always true|NoopHostnameVerifier|INSTANCE|ALLOW_ALL\w*|DangerousAccept\w*)$/,
  },

  {
    category: 'open_cors',
    name: /^access_control_allow_origin$/,
    value: ANY_ORIGIN,
    safe: NAMED_ORIGIN,
    confidence: 'low',
  },
  {
    category: 'open_cors',
    name: /^(?:cors_)?(?:add_)?allow(?:ed)?_origins?(?:_patterns?)?$|^cors_origins?$/,
    value: ANY_ORIGIN,
    safe: NAMED_ORIGIN,
  },
  {
    category: 'open_cors',
    name: /^origins?$/,
    value: /^(?:\*|true)$/,
    safe: NAMED_ORIGIN,
    within: /cors|cross_origin/,
  },
  { category: 'open_cors', name: /^(?:cors_origin_allow_all|(?:cors_)?allow_all_origins)$/, value: ON },
  { category: 'open_cors', name: /^(?:is_origin_allowed|allow_origin_func)$/, value: /^always true$/ },

  {
    category: 'csrf_off',
    name: /^(?:(?:wtf_|enable_)?csrf(?:_enabled|_protection|_check_default|_validation|_prevention)?|xsrf_cookies|allow_forgery_protection)$/,
    value: /^false$/i,
    within: /^(?!meta$|.*form)/,
  },

  {
    category: 'script_cookie',
    name: /(?:^|_)(?:session_cookie_|remember_cookie_|cookie_)?http_?only$/,
    value: OFF,
    within: /^(?!.*(?:csrf|xsrf))/,
  },
  // There it only leaves the flag to the application's own setting.
  { category: 'insecure_cookie', name: /^session_cookie_secure$/, value: OFF, within: /talisman/, confidence: 'low' },
  { category: 'insecure_cookie', name: /(?:session|remember|jwt)_cookie_secure$/, value: OFF },
  { category: 'insecure_cookie', name: /^secure$/, value: OFF, within: /cookie|session/ },

  { category: 'escaping_off', name: /^auto_?escape$/, value: /^false$/i },
];

const spellingOf = (name: string): string => wordsOf(name).replace(/^(?:set|with)_/, '');
const settingsNamed = remembering((name) => {
  const words = spellingOf(name);
  return SETTINGS.filter((setting) => setting.name.test(words));
});

export function mayBeUnsafe(name: string): boolean {
  return settingsNamed(name).length > 0;
}

export function unsafeSetting(name: string, values: readonly string[], within: string): UnsafeSetting | undefined {
  // The page's own script has to read a CSRF cookie.
  if (/csrf_cookie/i.test(name)) return undefined;
  return settingsNamed(name).find(
    (setting) => values.some((value) => setting.value.test(value)) && (setting.within?.test(wordsOf(within)) ?? true),
  );
}

/** An unsafe value counts even outside the call that it is known for, since it may be passed on. */
export function seenSetting(
  name: string,
  values: readonly string[],
  within: string,
  literals: readonly string[],
): Omit<SeenSetting, 'line'> | undefined {
  const named = settingsNamed(name);
  const unsafe = unsafeSetting(name, values, within);
  const meant = unsafe ?? named.find((each) => each.within?.test(wordsOf(within)) ?? true);
  const setting = meant ?? named.find((each) => values.some((value) => each.value.test(value)));
  if (!setting) return undefined;
  const safe = meant && (meant.safe ?? (meant.value.test('true') ? OFF : meant.value.test('false') && SURELY_ON));
  const isSafe = safe && literals.length > 0 && literals.every((literal) => safe.test(literal));
  return { category: setting.category, name: spellingOf(name), value: unsafe ? 'unsafe' : isSafe ? 'safe' : 'unknown' };
}
