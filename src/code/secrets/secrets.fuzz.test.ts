import fc from 'fast-check';
import { expect } from 'vitest';
import { fuzz, mutatedText } from '../../../test/support/fuzz.js';
import { MASK } from '../../core/redact.js';
import { maskSource, secretsIn } from './mask.js';
import { secretNotices } from './notices.js';

const VALUE = 'q7Lm2xV9rT4k';
const SAMPLES = [
  `const password: string = '${VALUE}';\nkey = process.env.API_KEY || "${VALUE}";\njwt.sign(f(a, [b]), '${VALUE}');`,
  `db:\n  password: ${VALUE} # note\n  token: \${TOKEN:-${VALUE}}\n  url: jdbc:a://b?user=c&password=${VALUE};`,
  `<add key="ApiKey" value="${VALUE}"/>\n<password>${VALUE}</password><pre>define('DB_PASS', '${VALUE}')</pre>`,
];
const piece = fc.constantFrom('password', 'jwt.sign(', ' = ', ': ', '"', "'", '\n', ',', ')', '\\', VALUE, 'secret');
const texts = fc.oneof(
  mutatedText(SAMPLES),
  fc.array(piece, { maxLength: 30 }).map((pieces) => pieces.join('')),
);

fuzz(
  'secrets in source',
  fc.tuple(fc.constantFrom('a.js', 'a.yml', 'a.xml', 'a.html'), texts),
  ([path, text]) => {
    const [secrets, masked] = [secretsIn(path, text), maskSource(path, text)];
    const lines = text.split('\n').length;
    expect(masked.split('\n')).toHaveLength(lines);
    // More is masked than is reported, and never less.
    if (secrets.length > 0) expect(masked).toContain(MASK);
    expect(secretNotices(path, text, secrets).filter(({ line }) => line > lines)).toEqual([]);
  },
  { share: 5 },
);
