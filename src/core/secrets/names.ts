// What a name says of the value that it is given.
import { MAX_NAME_CHARACTERS } from './limits.js';
import type { Span } from './span.js';

/**
 * Any text can be a `password`. A `token` is more than a plain word. What is `related` to a secret, such as
 * `password_for_admin`, holds one if it mixes letters and digits, and a `key` only if it looks random.
 */
export type NameKind = 'password' | 'token' | 'related' | 'key';

export interface Name extends Span {
  written: string;
  kind: NameKind;
}

const IN_OTHER_SCRIPTS =
  '密码|密碼|口令|密钥|秘钥|密鑰|金鑰|私钥|令牌|パスワード|비밀번호|암호|пароль|contraseña|mot de passe';
const WORD = new RegExp(
  `pass|pwd?\\b|pwd|psw|psk|secret|token|key|cred|auth|cookie|sig|sess|salt|crypt|hmac|Basic (?=["'])|Bearer (?=["'])|kennwort|senha|cv[vc]|(${IN_OTHER_SCRIPTS})`,
  'gi',
);
const NAME_CHARACTER = /[\w-]/;

const QUALIFIERS =
  /(?:_?\d+|_(?:hmac|base|value|hex|b64|base64|string|str|bytes|plain|text|dev|prod|production|live|test|staging|default|fallback|old|new))+$/;
const DESCRIBES =
  /_(?:ids?|names?|type|kind|url|uri|path|file|dir|field|label|title|hint|placeholder|message|msg|error|header|param|column|prefix|pattern|regex|format|length|count|size|limit|ttl|algorithm|alg|method|mode|encoding|class|version|at|date|time|expiry|expires)$|^(?:label|field)_|(?:^|_)(?:public|publishable)_/;
/** A place in a list, which an agent must be able to send back. A bare `page_token` may be a Facebook page's key. */
const CURSOR = /^(?:(?:next|prev|previous)_(?:page_|continuation_)?|(?:continuation|pagination)_)token$/;
const PASSWORD =
  /(?:pass_?w(?:or)?[dt]|pass_?phrase|passcode|pwd|pswd?|kennwort|senha|(?<!by|com|sur|tres|over|under)pass|(?:^|_)(?:pw|psk|cv[vc])|redis(?:cli)?_auth|secret|secret_?key|(?:signing|hmac|jwt|encryption|master)_?key)$/;
const TOKEN =
  /(?:token|(?:api|access|private|app|auth|license|licence|consumer|client|account|subscription|admin|service|shared|sign|aes)_?key(?:_data)?|credentials?|creds|masterauth|authorization|cookie)$/;
const RELATED =
  /passw(?:or)?d|pwd|(?:^|_)(?:secrets?|tokens|(?:en|de)crypt|hmac|auth|credentials?|cookies|(?:api|access|secret|private|signing|jwt|encryption|master)_?keys?)(?:_|$)|^(?:basic|bearer)$/;
const KEY = /(?:^|_)(?:token|salt|sig|signature)(?:_|$)|keys?$|sess(?:ion)?_?id$|(?:^|_)session$/;

/** A project uses few names, many times each. */
const kinds = new Map<string, NameKind | undefined>();
const MAX_REMEMBERED = 20_000;

function kindOf(name: string): NameKind | undefined {
  if (kinds.has(name)) return kinds.get(name);
  if (kinds.size >= MAX_REMEMBERED) kinds.clear();
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[_-]+/g, '_')
    .replace(/^_|_$/g, '');
  const kind = kindOfWords(words);
  kinds.set(name, kind);
  return kind;
}

function kindOfWords(words: string): NameKind | undefined {
  if (/sessid$|^j?sessionid$/.test(words)) return 'key';
  if (DESCRIBES.test(words) || CURSOR.test(words)) return undefined;
  const stem = words.replace(QUALIFIERS, '');
  if (PASSWORD.test(stem)) return 'password';
  if (TOKEN.test(stem)) return 'token';
  if (RELATED.test(stem)) return 'related';
  return KEY.test(stem) ? 'key' : undefined;
}

/** The names that may be given a secret, in order. */
export function namesIn(text: string): Name[] {
  const names: Name[] = [];
  for (let name = nextName(text, 0); name; name = nextName(text, name.end)) names.push(name);
  return names;
}

/** The first name from the offset on that may be given a secret. */
function nextName(text: string, from: number): Name | undefined {
  WORD.lastIndex = from;
  for (let hit = WORD.exec(text); hit; hit = WORD.exec(text)) {
    if (hit[1]) return { start: hit.index, end: WORD.lastIndex, written: hit[1], kind: 'password' };
    let [start, end] = [hit.index, hit.index];
    while (hit.index - start < MAX_NAME_CHARACTERS && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
    while (end - hit.index < MAX_NAME_CHARACTERS && NAME_CHARACTER.test(text.charAt(end))) end++;
    const written = text.slice(start, end);
    const kind = kindOf(written);
    if (kind) return { start, end, written, kind };
    WORD.lastIndex = end;
  }
  return undefined;
}
