// Literals that are passed, by position, where a function takes a key or a password.
import { MAX_ARGUMENT_CHARACTERS, MAX_ARGUMENT_DEPTH } from './limits.js';
import type { Span } from './span.js';

export interface PassedValue extends Span {
  callee: string;
  kind: 'signing' | 'password';
}

/** The end of a callee's text, the positions that may hold the secret, and its kind. */
const TAKERS: [string, number[], PassedValue['kind']][] = [
  [
    String.raw`(?:jwt|JWT|jsonwebtoken)(?:\.|::)(?:encode|decode|sign|verify)|createHmac|createCipheriv|createDecipheriv`,
    [1],
    'signing',
  ],
  [String.raw`AES\.(?:en|de)crypt|HmacSHA\d{1,3}|signWith|hmac\.New`, [1], 'signing'],
  [
    String.raw`cookieParser|Fernet|(?:hmac|AES|DES3?|ARC4|Blowfish)\.new|URLSafe(?:Timed)?Serializer|SecretKeySpec`,
    [0],
    'signing',
  ],
  [
    'setSigningKey|hmacShaKeyFor|HMAC(?:256|384|512)|SignedString|NewCookieStore|NewCipher|SymmetricSecurityKey|from_secret',
    [0],
    'signing',
  ],
  ['hash_hmac|openssl_(?:en|de)crypt', [2], 'signing'],
  [
    String.raw`DriverManager\.getConnection|mysqli?_p?connect|new mysqli|new PDO|new Sequelize|create_(?:super)?user`,
    [2],
    'password',
  ],
  [String.raw`(?:pymysql|MySQLdb)\.connect`, [2], 'password'],
  [String.raw`(?:ssh|SSH)\w{0,10}\.connect`, [3], 'password'],
  [
    String.raw`HTTPDigestAuth|url\.UserPassword|[bB]asic_?[aA]uth|UsernamePasswordCredentials|BasicAWSCredentials|Credentials\.basic|NetworkCredential|PasswordAuthentication|\.login|simple_bind_s|(?:register|add)_?[uU]ser`,
    [1],
    'password',
  ],
  [
    String.raw`generate_password_hash|make_password|password_hash|hashpw|bcrypt\.hash(?:Sync)?|[eE]ncoder(?:\(\))?\.encode|\.password|[bB]earer_?[aA]uth`,
    [0],
    'password',
  ],
];
/** It starts at the bracket and looks back, since trying every name at every offset is many times slower. */
const CALL = new RegExp(`\\((?<=(?:${TAKERS.map(([callee]) => `(${callee})`).join('|')})\\()`, 'g');
const LITERAL =
  /^\s*(?:key\s?=\s?)?(?:\[\]byte\(|Buffer\.from\(|new Key\(|Some\(|Encoding\.\w+\.GetBytes\(|b)?(["'])((?:(?!\1)[^\\\n]|\\.)+)\1(?:\s*$|[).,])/d;

export function passedValues(text: string): PassedValue[] {
  const values: PassedValue[] = [];
  for (const call of text.matchAll(CALL)) {
    const group = call.findIndex((part, index) => index > 0 && part !== undefined);
    const taker = TAKERS[group - 1];
    if (!taker) continue;
    const [, positions, kind] = taker;
    const spans = argumentSpans(text, call.index + call[0].length);
    for (const [from, to] of positions.flatMap((position) => spans.slice(position, position + 1))) {
      const span = LITERAL.exec(text.slice(from, to))?.indices?.[2];
      if (!span) continue;
      const callee = (call[group] ?? '').replace(/^\.|^new /, '');
      values.push({ start: from + span[0], end: from + span[1], kind, callee });
    }
  }
  return values;
}

export function argumentSpans(text: string, open: number): [number, number][] {
  const spans: [number, number][] = [];
  const limit = Math.min(text.length, open + MAX_ARGUMENT_CHARACTERS);
  let [from, depth, quote] = [open, 0, ''];
  for (let offset = open; offset < limit && depth >= 0 && depth <= MAX_ARGUMENT_DEPTH; offset++) {
    const character = text.charAt(offset);
    if (quote) {
      if (character === '\\') offset++;
      else if (character === quote || character === '\n') quote = '';
      continue;
    }
    if ('"\'`'.includes(character)) quote = character;
    else if ('([{'.includes(character)) depth++;
    else if (')]}'.includes(character)) depth--;
    if (depth < 0 || (depth === 0 && character === ',')) {
      spans.push([from, offset]);
      from = offset + 1;
    }
  }
  return spans;
}
