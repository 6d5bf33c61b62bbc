import fc from 'fast-check';
import { expect, test } from 'vitest';
import { signatureOf } from './signature.js';
import { checkArguments, describeProblems } from './validation.js';

const schema = {
  type: 'object',
  additionalProperties: false,
  required: ['path'],
  properties: {
    mode: { enum: ['fast', 'safe'], default: 'safe' },
    path: { type: 'string', description: 'Where it is.' },
    edits: { type: 'array', items: { $ref: '#/$defs/edit' } },
    limit: { anyOf: [{ type: 'integer' }, { type: 'null' }] },
  },
  $defs: { edit: { type: 'object', properties: { line: { type: 'integer', minimum: 1 } } } },
};

test.each([
  [{ path: 'a', limit: null }, ''],
  [{}, 'arguments.path: expected string (required), found nothing'],
  [{ path: 'a', edits: [{ line: '1' }] }, 'arguments.edits[0].line: expected integer, found string'],
  [{ path: 'a', edits: [{ line: 0 }] }, 'arguments.edits[0].line: expected integer that must be >= 1, found number'],
  [{ path: 'a', mode: 'x' }, 'arguments.mode: expected "fast"|"safe", found string'],
  [{ path: 'a', limit: 'x' }, 'arguments.limit: expected integer|null, found string'],
  [{ path: 'a', limt: 1 }, 'arguments.limt: expected the name limit, found an unknown name'],
])('%j gives %j', (input, message) => {
  expect(describeProblems(checkArguments(schema, input))).toBe(message);
});

test('tuples are checked in both dialects', () => {
  for (const tuple of [{ items: [{ type: 'string' }] }, { prefixItems: [{ type: 'string' }] }]) {
    expect(checkArguments({ properties: { id: { type: 'array', ...tuple } } }, { id: [1] })[0]?.path).toBe(
      'arguments.id[0]',
    );
  }
});

test('a pattern that would backtrack for ever still gives its answer', () => {
  const problems = checkArguments({ properties: { a: { pattern: '^(a+)+$' } } }, { a: `${'a'.repeat(5000)}!` });
  expect(problems).toHaveLength(1);
});

test.each([{ $ref: '#' }, { $ref: 'other.json' }, { type: 'dict' }])('the unusable schema %j blocks no call', (odd) => {
  expect(checkArguments(odd, { a: 1 })).toEqual([]);
});

test('a signature names each parameter with its type, required ones first', () => {
  expect(signatureOf(schema)).toBe(
    '{path: string /* Where it is. */, mode?: "fast"|"safe" = "safe", edits?: {line?: integer}[], limit?: integer|null}',
  );
});

test('any schema has a short signature', () => {
  const key = fc.constantFrom('type', 'properties', 'items', 'anyOf', 'enum', '$ref', 'required', 'default', 'a');
  const { node } = fc.letrec((tie) => ({
    node: fc.oneof(
      { maxDepth: 5 },
      fc.constantFrom('#', 'array', null, 1),
      fc.array(tie('node')),
      fc.dictionary(key, tie('node')),
    ),
  }));
  fc.assert(fc.property(fc.dictionary(key, node), (odd) => signatureOf(odd).length <= 900));
});
