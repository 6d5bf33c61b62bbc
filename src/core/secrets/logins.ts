// Passwords that are passed to log in or to open a key store, known by their look where their position is not.
import { type Literal, literalAt } from './literals.js';
import { argumentSpans } from './passed.js';
import { leadOf, matchAt, POSSIBLE_SECRET, type SecretMatch, type Span } from './span.js';
import { isMixed, isWords, namesSecret, standsForValue } from './values.js';

const OPENS_ACCOUNT =
  'bind(?:_s)?|connect(?:ion)?|log_?[io]n|sign_?in|authenticate|\\.auth|PlainAuth|credentials?|password|(?:imap|ftp)(?:_tls|[._]open)?';
const OPENS_KEY_STORE = String.raw`pkcs12[\w.:]{0,40}|X509Certificate2?`;
/** It starts at the bracket and looks back, since trying every name at every offset is many times slower. */
const CALL = new RegExp(String.raw`\((?<=(?:${OPENS_ACCOUNT}|${OPENS_KEY_STORE})\()`, 'gi');
/** Java's key stores and ciphers take a password as an array of characters. */
const AS_CHARACTERS = /"\.toCharArray\((?<="([^\s"]{1,200})"\.toCharArray\()/g;
/** These also bind functions and open sockets, so a word is a password only after an account's name. */
const HAS_OTHER_USES = /\b(?:bind|connect)$/i;
/** Redis takes a password with no account. */
const ONLY_ARGUMENT = /\.auth\((["'])([^\s"']{1,200})\1\)/dgi;
const SHORTEST_WORD = 6;
const SPACE = /\s*/y;

const HOST = /^[a-z\d.-]+(?:\.[a-z]{2,}|:\d{2,5})$/;
const SETTING = /^(?:(?:sha|aes|hs|rs|tls|ssl|utf|latin|ipv|oauth)[-v]?\d[\da-z.-]{0,8}|(?:cn|uid|ou|dc)=.*)$/i;
const ALPHABET = /0123456789|abcdefghij/i;

export function loginPasswords(text: string): SecretMatch[] {
  return [...laterArguments(text), ...onlyArguments(text), ...characterArrays(text)]
    .filter(({ start, end }) => looksLikePassword(text.slice(start, end)))
    .map(({ start, end }) => ({ kind: POSSIBLE_SECRET, start, end }));
}

/** The first argument says where or who. */
function laterArguments(text: string): Literal[] {
  return [...text.matchAll(CALL)].flatMap(({ index }) => {
    const literals = argumentSpans(text, index + 1).map(([from]) =>
      literalAt(text, from + (matchAt(SPACE, text, from)?.[0].length ?? 0)),
    );
    const hasOtherUses = HAS_OTHER_USES.test(leadOf(text, index));
    return literals.flatMap((literal, position) => {
      if (!literal || position === 0) return [];
      const value = text.slice(literal.start, literal.end);
      if (isMixed(value)) return literal;
      if (hasOtherUses && !literals[position - 1]) return [];
      // A short word before the last argument is the account.
      return position === literals.length - 1 || isWords(value) ? literal : [];
    });
  });
}

function onlyArguments(text: string): Span[] {
  return Array.from(text.matchAll(ONLY_ARGUMENT), ({ indices }) => {
    const [start = 0, end = 0] = indices?.[2] ?? [];
    return { start, end };
  });
}

function characterArrays(text: string): Span[] {
  return Array.from(text.matchAll(AS_CHARACTERS), ({ 1: value = '', index }) => ({
    start: index - value.length,
    end: index,
  }));
}

function looksLikePassword(value: string): boolean {
  if (!isMixed(value) && !isWords(value, SHORTEST_WORD)) return false;
  if (standsForValue(value) || namesSecret(value)) return false;
  return ![HOST, SETTING, ALPHABET].some((pattern) => pattern.test(value));
}
