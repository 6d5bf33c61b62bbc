// Whether a name is a credential's, and whether a value is a real one.
import { remembering, wordsOf } from '../names/words.js';

/** A `signing` key is chosen by the program's author, so any text at all works as one. The others are issued. */
export type SecretKind = 'password' | 'signing' | 'issued' | 'cipher';

const QUALIFIERS =
  /(?:_(?:\d+|hmac|base|value|hex|b64|base64|string|str|bytes|dev|prod|production|default|fallback))+$/;
const NOT_A_HOLDER =
  /^(?:is|has|hashed|use|show|hide|need|needs|require|invalid|wrong|missing|forgot|reset|change|confirm|enter|label|msg|err|error|no|on|ask|existing)_|(?:^|_)(?:public|publishable|site|csrf|xsrf|fake|dummy|mock|example|sample|test|url|path|route|field|param|attr|prop|pref|header|column|label|first|second|render)_/;
const PASSWORD =
  /(?:passw(?:or)?d|passphrase|(?:^|_)pwd|(?:^|_)(?:db|user|admin|root|smtp|mail|ftp|redis|mysql|auth|default)_?pass|^pass)$/;
const SIGNING =
  /(?:^|_)(?:(?:jwt|session|cookie|app|token|auth|hmac|signing|sign|flask|django|super|my|refresh)_?secret(?:_?key)?|(?:jwt|hmac|signing|sign|signature|encryption|encrypt|crypto|cipher|aes|des|master|cookie_validation)_?key)$|^(?:\w+_)?secret_?key$|^secret(?:_or_key|_token)?$/;
const ISSUED =
  /(?:secret|(?:^|_)(?:api|access|private|app|auth|license|consumer|client|account|subscription|admin|service)_?key|token|credentials?)$/;
const THIRD_PARTY = /(?:^|_)(?:aws|s3|stripe|recaptcha|captcha|client|api|oauth|consumer)_/;

export const kindOfName = remembering((name): SecretKind | undefined => {
  const words = wordsOf(name).replace(QUALIFIERS, '');
  if (NOT_A_HOLDER.test(words)) return undefined;
  if (PASSWORD.test(words)) return 'password';
  if (SIGNING.test(words) && !THIRD_PARTY.test(words)) return 'signing';
  if (ISSUED.test(words) || words.endsWith('secret_key')) return 'issued';
  return words === 'key' ? 'cipher' : undefined;
});

/** Filled in later, or no value at all. */
const NOT_LITERAL =
  /\$\{|\{\{|#\{|\{%|<%|<\?|\$\(|%\(|\{\w*\}|^%\w+%?$|%[sdv]\b|^\$[A-Za-z_]\w*$|^[<[{(].*[>\]})]$|^@.*@$|^__\w+__$|^ENC\(|^[:?#]\w*$|^--?[a-z]|^(?:\.{0,2}|~)\/[\w./-]*$|^\w+:\/\/|\.(?:pem|key|json|txt|html?|php|jsp|js|crt|p12|jks|png|svg)$/;
const BLANKED = /^(.)\1*$|\*{3}|x{4}|\.{3}|…|masked|redacted|placeholder|example|dummy|^[\W_]*$/i;
const TO_BE_REPLACED =
  /(?:^|[^a-z])(?:your|insert|enter|replace|todo|fixme|fake|sample|here)(?:[^a-z]|$)|^your|change[-_ ]?(?:me|this|it)/i;
const KEYWORD =
  /^(?:true|false|null|none|nil|undefined|yes|no|on|off|string|str|text|hidden|required|optional|nullable|number|boolean|function|object|unknown|empty|unset|auto|include|omit|same-origin|bearer|basic|hashed|encrypted|varchar|write|read|inherit|utf-?8)$/i;
const ABOUT_SECRETS = /passw|pwd|secret|token|key|credential|^pass$/i;
const NAME_LIKE = /^[A-Za-z_][A-Za-z_.:/\\|[\]-]*$/;
const PASSWORD_HASH = /^\$(?:2[abxy]?|argon2\w*|[156])\$|^(?:pbkdf2|scrypt|\{bcrypt)/;

export function isPlaceholder(value: string): boolean {
  return NOT_LITERAL.test(value) || BLANKED.test(value) || TO_BE_REPLACED.test(value);
}

/** Letters and digits mixed as a generator mixes them, and not as a name does. */
export function looksGenerated(value: string): boolean {
  if (value.length < 12 || /\s/.test(value) || new Set(value).size < 8) return false;
  return (value.match(/\d[A-Za-z]|[A-Za-z]\d/g)?.length ?? 0) >= 3;
}

/** Code that assigns a literal to a signing key signs with it, whatever it spells. Only the name of a setting is no key. */
export function isSigningKey(name: string, value: string): boolean {
  const isName =
    NAME_LIKE.test(value) && (wordsOf(value) === wordsOf(name) || /^[A-Z]+(?:_[A-Z]+)+$|[.:/\\]/.test(value));
  return wordsOf(name).includes('_') && /\w/.test(value) && !NOT_LITERAL.test(value) && !isName;
}

/** `isSetting` is for a value in a settings file or a connection's options, where even `password` is a password. */
export function isRealValue(kind: SecretKind, name: string, value: string, isSetting: boolean): boolean {
  if (value.length < 3 || NOT_LITERAL.test(value) || BLANKED.test(value) || KEYWORD.test(value)) return false;
  if (/[^ -~]/.test(value) || /^\s|\s$/.test(value)) return false;
  // Such as `PASSWORD = "user.password"`, which names a field or a variable of the environment.
  const isName = NAME_LIKE.test(value) && (ABOUT_SECRETS.test(value) || /^[A-Z]+(?:_[A-Z]+)+$/.test(value));
  if (kind === 'signing') {
    const isOwnName = wordsOf(value) === wordsOf(name) && !(isSetting && value === 'secret');
    const isSentence = /^[A-Z][a-z]+ /.test(value) || value.split(' ').length > 6;
    return !isOwnName && !isSentence && !(isName && /^[A-Z_]+$|[.:/\\]/.test(value));
  }
  if (/\s/.test(value) || TO_BE_REPLACED.test(value)) return false;
  if (kind === 'password') {
    if (PASSWORD_HASH.test(value) || /^[A-Z][a-z]+\.$/.test(value) || /^[\^[(]|[=:(]$|\\[dws]|\|/.test(value))
      return false;
    return isName ? (isSetting && /^[a-z]+$/.test(value)) || /^(?:super|my|top)?secret$/.test(value) : true;
  }
  if (kind === 'cipher') return [16, 24, 32, 44, 64].includes(value.length) && /\d/.test(value) && !/[.: ]/.test(value);
  const isToken = /token$/.test(wordsOf(name));
  return looksGenerated(value) || (value.length >= (isToken ? 12 : 8) && /\d\d/.test(value) && /[a-z]{3}/i.test(value));
}
