// The proof that a weak hash, cipher or random generator is fixed: a strong one stands in its place.
import { withoutSpacing } from '../../core/quotes.js';
import type { KnownFinding } from '../report/comparison.js';
import { placeOf } from '../report/wording.js';
import { type ChangedFiles, COMMENT_LINE, firstInCode, type LinesOf, placesOf } from './known.js';

const BROKEN_HASH = /md[245]|sha-?1(?!\d)/i;
const PASSWORD_HASH = /(?:bcrypt|argon2|\bscrypt|pbkdf2|password_hash)[\w.:]{0,40}\(/i;
const PRIMITIVES = new Map([
  ['weak-hash', { weak: BROKEN_HASH, strong: [PASSWORD_HASH, /sha-?(?:256|384|512)[\w.]{0,40}["'(]/i] }],
  ['weak-password-hash', { weak: /md[245]|sha-?\d/i, strong: [PASSWORD_HASH] }],
  [
    'weak-cipher',
    { weak: /\b(?:3?des|desede|a?rc[24]|blowfish)\b|ecb\b/i, strong: [/aes[\w/,.(-]{0,80}gcm|chacha20-?poly1305/i] },
  ],
  [
    'weak-randomness',
    {
      weak: /\brandom\.\w+\(|Math\.random|\b(?:mt_rand|rand|uniqid)\(|new (?:java\.util\.)?Random\b/,
      strong: [/\bsecrets\.\w+\(|SecureRandom|SystemRandom|urandom\(|crypto\.(?:get)?random|random_(?:bytes|int)\(/i],
    },
  ],
]);
const ASSIGNMENT = /^[^=("']+=(?![=>])/;

export function isStrengthened(
  finding: KnownFinding,
  later: { findings: readonly KnownFinding[]; changedFiles?: ChangedFiles },
  linesOf: LinesOf,
): boolean {
  const primitive = PRIMITIVES.get(finding.rule);
  const files = primitive && later.changedFiles?.();
  if (!primitive || !files) return false;
  const { weak, strong } = primitive;
  const flawed = new Set(
    later.findings
      .filter(({ rule }) => PRIMITIVES.has(rule))
      .flatMap(placesOf)
      .map(placeOf),
  );

  /** Its heirs are the lines that assign the same name, or that start as it did. */
  const isReplaced = ({ file, quote }: Pick<KnownFinding, 'file' | 'quote'>): boolean => {
    const lead = withoutSpacing(ASSIGNMENT.exec(quote)?.[0] ?? quote.slice(0, Math.max(0, quote.search(weak))));
    const heirs = (linesOf(file) ?? [])
      .map((text, index) => ({ code: withoutSpacing(text.replace(/\s(?:#|\/\/).*/, '')), line: index + 1 }))
      .filter(({ code }) => code.startsWith(lead) && !COMMENT_LINE.test(code));
    const isStrong = ({ code, line }: (typeof heirs)[number]): boolean =>
      strong.some((pattern) => pattern.test(code)) && !flawed.has(placeOf({ file, line }));
    return lead !== '' && heirs.length > 0 && heirs.every(isStrong);
  };
  const isUnreported = (text: string, place: string): boolean => weak.test(text) && !flawed.has(place);
  return placesOf(finding).every(isReplaced) && !firstInCode(files, isUnreported);
}
