import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findTextCalls } from './text-calls.js';

test.each([
  '<tool_call>{"name": "look", "arguments": {"q": "x"}}</tool_call>',
  'Sure.\n<tool_call>\n{"name": "look", "arguments": "{\\"q\\": \\"x\\"}"}\n</tool_call>',
  '<tool_call>\n<function=look>\n<parameter=q>\nx\n</parameter>\n</function>\n</tool_call>',
  '<tool_call>look\n<arg_key>q</arg_key>\n<arg_value>x</arg_value>\n</tool_call>',
  '<function=look>{"q": "x"}</function>',
  '<function_calls><invoke name="look"><parameter name="q">x</parameter></invoke></function_calls>',
  '<｜DSML｜invoke name="look"><｜DSML｜parameter name="q" string="true">x</｜DSML｜parameter></｜DSML｜invoke>',
  '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>look\n```json\n{"q": "x"}\n```<｜tool▁call▁end｜>',
  '<|tool_call_begin|>functions.look:0<|tool_call_argument_begin|>{"q": "x"}<|tool_call_end|>',
  '[TOOL_CALLS][{"name": "look", "arguments": {"q": "x"}}]',
  '[TOOL_CALLS]look[ARGS]{"q": "x"}',
  '<|python_tag|>{"name": "look", "parameters": {"q": "x"}}',
  '<|channel|>commentary to=functions.look <|constrain|>json<|message|>{"q": "x"}<|call|>',
  '```json\n{"name": "look", "arguments": {"q": "x"}}\n```',
])('reads %j', (text) => {
  const calls = findTextCalls(text, ['look']);
  expect(calls.map(({ name, input, error }) => ({ name, input, error }))).toEqual([
    { name: 'look', input: { q: 'x' } },
  ]);
});

test.each([
  [
    '<tool_call>{"name": "look", "arguments": {}}</function>',
    'expected the closing tag </tool_call> but found </function>',
  ],
  ['<tool_call>{"name": "look", "arguments": {}}', 'found the end of the reply'],
  ['<tool_call>{"name": "look", "arguments": {"q": "x', 'cut off inside a string'],
  ['<tool_call>{"name": "look", "arguments": {q: 1}}</tool_call>', 'not valid'],
  ['<tool_call>{"arguments": {}}</tool_call>', 'no "name"'],
  ['<invoke name="look"><parameter name="q">x</param></invoke>', 'closed by </param>'],
  ['<invoke name="look"><parameter name="q">x</parameter></｜DSML｜tool>', 'expected the closing tag </invoke>'],
  ['Let me look.<｜tool▁calls▁begin｜>', 'holds no complete call'],
  ['{"name": "look", "arguments": {"q": ', 'cut off'],
  [`<tool_call>{"name": "look", "arguments": ${'['.repeat(100)}`, 'nested'],
])('explains what is wrong with %j', (text, error) => {
  expect(findTextCalls(text, ['look'])).toMatchObject([{ error: expect.stringContaining(error) }]);
});

test.each([
  'Qwen writes `<tool_call>` before a call.',
  'For example:\n```\n<tool_call>{"name": "look"}</tool_call>\n```',
  '{"name": "Ada", "age": 36}',
  'a < b and invoke the function',
])('finds no call in %j', (text) => {
  expect(findTextCalls(text, ['look'])).toEqual([]);
});

test('any arguments survive the round trip, and any cut of them is an error', () => {
  const input = fc.dictionary(fc.string(), fc.oneof(fc.string(), fc.constant('</tool_call>```'), fc.integer()));
  fc.assert(
    fc.property(input, fc.nat(), (value, cut) => {
      const text = `<tool_call>${JSON.stringify({ name: 'look', arguments: value })}</tool_call>`;
      expect(JSON.stringify(findTextCalls(text).map((call) => call.input))).toBe(JSON.stringify([value]));
      const shorter = text.slice(0, 11 + (cut % (text.length - 11)));
      expect(findTextCalls(shorter)[0]?.error).toBeDefined();
    }),
  );
});
