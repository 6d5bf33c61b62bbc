import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseShell, spell } from './shell.js';
import { fillCommand, parseAgentCommand } from './trial/command.js';

test('quoted words come back as they were', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: 'binary' }), { minLength: 1 }), (words) => {
      const line = words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');
      expect(parseShell(line).map((command) => command.words.map(spell))).toEqual([words]);
    }),
  );
});

test('any jumble of shell syntax is read to its end', () => {
  const unit = fc.constantFrom(...'a1 \n\r\t\u2028\'"`\\$(){}<>|&;#=-', '<<', '$(', '>&', '<(');
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 60 }), (script) => parseShell(script).length <= script.length),
    { numRuns: 3000 },
  );
});

const here = { cwd: process.cwd(), env: { HOME: '/home/kim', TOOL: 'my tool' } };

test('a task stays one argument, whatever it holds', () => {
  const template = parseAgentCommand('MODE=x "$TOOL" ~/a ./package.json --prompt={task}', here);
  const task = 'a "b" $(c) {model} $&';
  expect(fillCommand(template, { task, model: 'm', tap_url: '', mcp_config: '', trial_dir: '' })).toEqual({
    words: ['my tool', '/home/kim/a', `${here.cwd}/package.json`, `--prompt=${task}`],
    variables: { MODE: 'x' },
  });
});

test.each([
  '',
  'agent',
  'agent {task} | tee log',
  'agent {task} > log',
  'agent $(id) {task}',
  '$UNSET {task}',
  'sh -c "agent {task}"',
])('the command %j is refused', (line) =>
  expect(() => parseAgentCommand(line, here)).toThrow(expect.objectContaining({ code: 'bad_command' })),
);
