// Passwords that people choose to satisfy a policy. A literal of that look is masked wherever it stands.
import { POSSIBLE_SECRET, type SecretMatch } from './span.js';

const WITH_DIGIT = /(["'])(?=[A-Za-z!@#$%^&*_-]{0,39}\d)([A-Za-z\d][\w!@#$%^&*?-]{7,39})\1/g;
const KINDS_OF_CHARACTER = [/[a-z]/, /[A-Z]/, /[!@#^&*]|[$%](?![A-Za-z])/];
const WORD_AND_YEAR = /^[A-Z][a-z]{3,}[_-]?(?:19|20)\d\d[a-z]?$/;
/** Such as `S3Controller@upload`, which a route names its handler by. */
const NAMES_METHOD = /^[A-Za-z]\w{2,}[@#](?:[a-z][A-Za-z_]{2,}\d?|__\w+)$/;

export function chosenPasswords(text: string): SecretMatch[] {
  return [...text.matchAll(WITH_DIGIT)].flatMap(({ 2: value = '', index }) => {
    const isComplex = KINDS_OF_CHARACTER.every((kind) => kind.test(value)) && !NAMES_METHOD.test(value);
    const start = index + 1;
    return isComplex || WORD_AND_YEAR.test(value) ? { kind: POSSIBLE_SECRET, start, end: start + value.length } : [];
  });
}
