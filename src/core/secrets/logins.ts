// Passwords that are passed to log in or to open a key store, known by their look where their position is not.
import { type Literal, literalAt } from './literals.js';
import { argumentSpans } from './passed.js';
import { matchAt, POSSIBLE_SECRET, type SecretMatch, type Span } from './span.js';
import { isMixed, namesSecret, standsForValue } from './values.js';

const OPENS_ACCOUNT =
  'bind(?:_s)?|connect(?:ion)?|log_?[io]n|sign_?in|authenticate|credentials?|password|(?:imap|ftp)(?:_tls|[._]open)?';
const OPENS_KEY_STORE = String.raw`pkcs12[\w.:]{0,40}|X509Certificate2?`;
/** It starts at the bracket and looks back, since trying every name at every offset is many times slower. */
const CALL = new RegExp(String.raw`\((?<=(?:${OPENS_ACCOUNT}|${OPENS_KEY_STORE})\()`, 'gi');
/** Java's key stores and ciphers take a password as an array of characters. */
const AS_CHARACTERS = /"\.toCharArray\((?<="([^\s"]{1,200})"\.toCharArray\()/g;
const SPACE = /\s*/y;

const HOST = /^[a-z\d.-]+(?:\.[a-z]{2,}|:\d{2,5})$/;
const SETTING = /^(?:(?:sha|aes|hs|rs|tls|ssl|utf|latin|ipv|oauth)[-v]?\d[\da-z.-]{0,8}|(?:cn|uid|ou|dc)=.*)$/i;
const ALPHABET = /0123456789|abcdefghij/i;

export function loginPasswords(text: string): SecretMatch[] {
  return [...laterArguments(text), ...characterArrays(text)]
    .filter(({ start, end }) => looksLikePassword(text.slice(start, end)))
    .map(({ start, end }) => ({ kind: POSSIBLE_SECRET, start, end }));
}

/** The first argument says where or who. */
function laterArguments(text: string): Literal[] {
  return [...text.matchAll(CALL)].flatMap(({ index }) =>
    argumentSpans(text, index + 1)
      .slice(1)
      .flatMap(([from]) => literalAt(text, from + (matchAt(SPACE, text, from)?.[0].length ?? 0)) ?? []),
  );
}

function characterArrays(text: string): Span[] {
  return Array.from(text.matchAll(AS_CHARACTERS), ({ 1: value = '', index }) => ({
    start: index - value.length,
    end: index,
  }));
}

function looksLikePassword(value: string): boolean {
  if (!isMixed(value) || standsForValue(value) || namesSecret(value)) return false;
  return ![HOST, SETTING, ALPHABET].some((pattern) => pattern.test(value));
}
