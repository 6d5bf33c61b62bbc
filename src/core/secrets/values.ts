// What a value looks like. Masking a harmless one costs little, so only what is plainly no secret is let through.
import type { SecretMatch } from './span.js';

const KEYWORD =
  /^(?:true|false|null|none|nil|undefined|yes|no|on|off|any|self|this|await|async|new|not|lambda|yield|return|string|str|bytes|int|integer|bool|boolean|char|text|function|object|array|list|dict|symbol|bigint|number|hidden|required|optional|nullable|sometimes|confirmed|unknown|empty|unset|auto|include|omit|same-origin|bearer|basic|hashed|encrypted|varchar|write|read|inherit|utf-?8)(?:$|[|,;:?(<[])/i;
const ABOUT_SECRETS = /passw|pwd|secret|token|key|credential|^pass$/i;
const SPEAKS_OF_PASSWORDS = /passw|pass ?phrase|pwd|\bpasse\b|contraseña|парол|密[码碼]|口令|パスワード|비밀번호/i;
const LONGEST_PASSPHRASE = 80;
const BLANKED = /^(.)\1*$|^[^\p{L}\p{N}]*$|^[*x•.…_-]+$|^\[(?:masked|redacted|secret)[^\]]*\]?$/iu;
const TO_BE_REPLACED =
  /(?:^|[^a-z])(?:your|insert|enter|replace|todo|fixme|here|masked|redacted|placeholder)(?:[^a-z]|$)|^your|change[-_ ]?(?:me|this|it)|\*{3}|x{4}|\.{3}|…/i;
const REFERENCE = /^(?:\$\w+(?:(?:->|\.|:)\w+)*|%\w+%|@[\w.]+@|__\w+__|[:?#@]\w+|<[^<>]*>|\[[\w -]*\])$/;
const LOCATION = /^(?:\.{0,2}|~)\/[\w./-]*$|^\w+:\/\/|\.(?:pem|key|json|txt|html?|php|jsp|js|crt|p12|jks|png|svg)$/;

/** Where a program or a template fills in a value of its own. The opening of `${NAME:-default}` counts alone. */
const FILLED_IN =
  /\$\{[\w.]{1,80}:-?(?![?}])|[$#]?\{\{[^{}\n]{0,200}\}\}|[$#]\{[^{}\n]{1,200}\}|\$\([^()\n]{1,200}\)|\{(?:\d?|\$?[A-Za-z_][A-Za-z_.>()[\]'"$-]{0,80}\d?(?:[!:][^{}\n]{1,8})?)\}|%(?:\(\w{1,60}\)|\d\$)?[sdv](?![A-Za-z0-9])|<[%?][^<\n]{0,200}?[%?]>|\[masked[^\]\n]{0,40}\]/g;

/** Letters with digits or signs, as a person mixes them for a password. */
export function isMixed(value: string): boolean {
  return value.length >= 5 && /[A-Za-z]/.test(value) && /\d|\w[!@#$%^&*]/.test(value) && !/\s/.test(value);
}

/** A word, or several run together, as in a password that has no digits. Only its place can make it a secret. */
export function isWords(value: string, shortest = 8): boolean {
  return value.length >= shortest && /^[A-Za-z]+(?:[-_][A-Za-z]+)*$/.test(value);
}

/** Too long for what a sentence says of a password, such as "required" or "case-sensitive". */
export function isLongPhrase(value: string): boolean {
  return isWords(value, /(?:ed|ly|ing|ive|ions?|ble|ments?|ent)$/.test(value) ? 17 : 12);
}

/** Letters and digits, or capitals and small letters, mixed as a generator mixes them and not as a name does. */
export function looksRandom(value: string): boolean {
  if (value.length < 10 || /\s/.test(value)) return false;
  const count = (pattern: RegExp): number => value.match(pattern)?.length ?? 0;
  const inWords = value.match(/[A-Z]?(?=[a-z]{0,3}[aeiou])[a-z]{3,}/g)?.join('').length ?? 0;
  const changes = count(/\d[A-Za-z]|[A-Za-z]\d/g);
  if (changes >= 3 && (changes >= value.length / 8 || inWords < value.length * 0.55)) return true;
  return value.length >= 16 && count(/[a-z][A-Z]|\d[A-Za-z]/g) >= value.length / 8 && inWords < value.length * 0.5;
}

/** No value at all, or the name or place of one. */
export function standsForValue(value: string): boolean {
  if (value.length < 3 || BLANKED.test(value)) return true;
  if (/^\w+:\/\//.test(value)) return true;
  if (looksRandom(value)) return false;
  if (KEYWORD.test(value) || LOCATION.test(value) || /^[A-Z][A-Z\d]*(?:_[A-Z\d]*[A-Z]\d?)+$/.test(value)) return true;
  if (REFERENCE.test(value)) return !/\d[A-Za-z]|\d\d/.test(value);
  return !/\d/.test(value) && TO_BE_REPLACED.test(value);
}

/** Such as `client_secret`, `newPassword` and `password2`, which name a field. `supersecret` names none. */
export function namesSecret(value: string): boolean {
  if (/^(?:new_?|old_?)?(?:passw(?:or)?d|pass|pwd|secret|token|key|credentials?)[12]?$/i.test(value)) return true;
  return /^[A-Za-z_][A-Za-z_.:/\\|[\]-]*$/.test(value) && /[^a-z]/.test(value) && ABOUT_SECRETS.test(value);
}

/** A label or a message, such as "Enter a password". A passphrase is neither. */
export function isWording(value: string): boolean {
  if (/[^ -~]/.test(value) && !/\d|^\S*[A-Za-z]{6}\S*$/.test(value)) return true;
  // In `mySecret24 x`, the word is part of a password and does not speak of one.
  const speaksOfSecrets = value.split(/\s/).some((word) => ABOUT_SECRETS.test(word) && !isMixed(word));
  return /\s/.test(value) && (/^\s|^\p{Lu}\P{Lu}*\s|[\s.:?!]$/u.test(value) || speaksOfSecrets);
}

/** In "Password incorrect!" and "Token is expired!", the last word says how it went. Any other word may be the value. */
export function endsMessage(joint: string, word: string): boolean {
  const outcome = /^(?:incorrect|invalid|wrong|required|missing|expired|mismatch|changed|updated|reset)!$/i;
  return /^ (?:is |was )?$/.test(joint) && outcome.test(word);
}

/** Any words may be a passphrase, unless they speak of a password, as its label or its error does. */
export function mayBePassphrase(value: string): boolean {
  if (value.length > LONGEST_PASSPHRASE || /^\s/.test(value)) return false;
  return value.split(' ').some(isMixed) || !SPEAKS_OF_PASSWORDS.test(value);
}

/** The parts of the spans that are written out. What is filled in is code, which its reader needs to see. */
export function writtenParts(text: string, spans: readonly SecretMatch[], filledIn = FILLED_IN): SecretMatch[] {
  return spans.flatMap((span) => {
    const value = text.slice(span.start, span.end);
    const holes = [...value.matchAll(filledIn)];
    if (holes.length === 0) return [span];
    const edges = [0, ...holes.flatMap((hole) => [hole.index, hole.index + hole[0].length]), value.length];
    return Array.from({ length: holes.length + 1 }, (_, index) => {
      const [from = 0, to = 0] = edges.slice(index * 2, index * 2 + 2);
      const isDefault = /^\$\{.*[^}]$/.test(holes[index - 1]?.[0] ?? '');
      const part = isDefault ? value.slice(from, to).replace(/\}$/, '') : value.slice(from, to);
      const counts = isDefault ? !standsForValue(part) : part.length >= 3 && (/\d/.test(part) || looksRandom(part));
      return counts ? [{ kind: span.kind, start: span.start + from, end: span.start + from + part.length }] : [];
    }).flat();
  });
}
