import fc from 'fast-check';

const number = fc.oneof(
  fc.stringMatching(/^-?(0|[1-9]\d{0,30})(\.\d{1,30})?([eE][+-]?\d{1,3})?$/),
  fc.constantFrom('1234567890123456789', '9007199254740993', '-0', '1.0', '0.10', '1e400', '1E2', '0.1', '7'),
);
const text = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.string(),
  fc.constantFrom('1234567890123456789', '\\', '\\"', '"1.0', '\ud800', '\u2028', '\0', '\r\ndata: 1.0\n\n', '中文'),
);
const key = fc.oneof(
  text,
  fc.nat().map(String),
  fc.constantFrom('__proto__', 'constructor', 'toJSON', 'text', '_meta', 'content', ''),
);

const { value, object } = fc.letrec<{ value: string; object: string }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    number,
    text.map((item) => JSON.stringify(item)),
    fc.constantFrom('null', 'true', 'false'),
    fc.array(tie('value'), { maxLength: 4 }).map((items) => `[${items.join(',')}]`),
    tie('object'),
  ),
  object: fc
    .uniqueArray(fc.tuple(key, tie('value')), { maxLength: 4, selector: ([name]) => name })
    .map((entries) => `{${entries.map(([name, item]) => `${JSON.stringify(name)}:${item}`).join(',')}}`),
}));

/** Any JSON value as compact text, with numbers in every spelling. */
export const jsonText = value;
export const jsonObjectText = object;
