import { join } from 'node:path';
import * as rules from '../../../dist/code/rules/limits.js';
import * as tools from '../../../dist/code/tools/limits.js';
import { analyse, many } from '../code.mjs';
import { bytes, isRefused, number, writeFiles } from '../support.mjs';

export const title = 'Rules and reading tools';
export const order = 1.5;

const APP = { 'a.js': 'eval(name0.receive());' };

const withRules = (scratch, text) => analyse(APP, [join(writeFiles(scratch, { 'rules.yaml': text }), 'rules.yaml')]);
const isRulesRefused = (message, scratch, text) => isRefused(message, () => withRules(scratch, text));
const sinkNamed = (symbol) => `  - { symbol: "${symbol}", category: sql }\n`;
const choices = (count) => `{${many(count, (index) => `n${index}`, ',')}}`;

async function answer(scratch, files, name, input) {
  const { readingTools } = await import('../../../dist/code/tools/reading-tools.js');
  const result = await readingTools(writeFiles(scratch, files))
    .find((tool) => tool.name === name)
    .call(input);
  return result.content[0].text;
}

export const limits = [
  {
    name: 'One rules file',
    value: bytes(rules.MAX_RULES_BYTES),
    past: 'Refused',
    edge: rules.MAX_RULES_BYTES,
    usual: 20_000,
    isLimited: (size, scratch) =>
      isRulesRefused(
        /the limit is/,
        scratch,
        `sinks:\n${many(size / 50, (index) => sinkNamed(`a.f${index}`))}`.padEnd(size, '\n'),
      ),
  },
  {
    name: 'Names that one symbol pattern stands for',
    value: number(rules.MAX_PATTERN_EXPANSIONS),
    past: 'Refused',
    edge: rules.MAX_PATTERN_EXPANSIONS,
    usual: 100,
    isLimited: (size, scratch) => isRulesRefused(/stands for more/, scratch, `sinks:\n${sinkNamed(choices(size))}`),
  },
  {
    name: 'Names that braces add to one rules file',
    value: number(rules.MAX_FILE_EXPANSIONS),
    past: 'Refused',
    edge: rules.MAX_FILE_EXPANSIONS,
    usual: 5000,
    isLimited: (size, scratch) =>
      isRulesRefused(
        /braces add/,
        scratch,
        `sinks:\n${many(Math.ceil(size / 100), (index) => sinkNamed(`a${index}.${choices(101)}`))}`,
      ),
  },
  {
    name: 'Pairs of braces in one symbol pattern',
    value: number(rules.MAX_PATTERN_GROUPS),
    past: 'Refused',
    edge: rules.MAX_PATTERN_GROUPS,
    isLimited: (size, scratch) =>
      isRulesRefused(/pairs of braces/, scratch, `sinks:\n${sinkNamed('{a}'.repeat(size))}`),
  },
  {
    name: 'Characters of one symbol',
    value: number(rules.MAX_SYMBOL_CHARACTERS),
    past: 'Refused',
    edge: rules.MAX_SYMBOL_CHARACTERS,
    usual: 50,
    isLimited: (size, scratch) =>
      isRulesRefused(/a name of more/, scratch, `sinks:\n${sinkNamed(''.padEnd(size, 'ab.'))}`),
  },
  {
    name: 'Categories named under `clears` and `restores`, the built-in rules included',
    value: number(rules.MAX_CLEARED_CATEGORIES),
    past: 'Refused',
    edge: rules.MAX_CLEARED_CATEGORIES,
    isLimited(size, scratch) {
      const category = (index) => `  n${index}: { rule: a, title: A, cwe: 1, severity: low, message: a, fix: a }\n`;
      const clears = many(size, (index) => `n${index}`, ',');
      return isRulesRefused(
        /categories\./,
        scratch,
        `categories:\n${many(size, category)}sanitizers: [{ symbol: a, clears: [${clears}] }]`,
      );
    },
  },
  {
    name: 'Aliases that lead one to the next',
    value: number(rules.MAX_ALIAS_HOPS),
    past: 'The next is not followed',
    edge: rules.MAX_ALIAS_HOPS,
    usual: 2,
    async isLimited(size, scratch) {
      const aliases = many(size, (index) => `  - { symbol: name${index}, is: name${index + 1} }\n`);
      const { flaws } = await withRules(scratch, `aliases:\n${aliases}sources: [{ symbol: name${size}.receive }]`);
      return flaws.length === 0;
    },
  },
  {
    name: 'Files in one call of `read_file`',
    value: number(tools.MAX_FILES_READ),
    past: 'Refused',
    edge: tools.MAX_FILES_READ,
    isLimited: async (size, scratch) =>
      /Too big/.test(
        await answer(scratch, { 'a.js': 'f();' }, 'read_file', {
          path: 'a.js',
          more_paths: Array(size - 1).fill('a.js'),
        }),
      ),
  },
  {
    name: 'Lines in one answer of `read_file`',
    value: number(tools.MAX_LINES_READ),
    past: 'The answer says where it ends',
    edge: tools.MAX_LINES_READ,
    usual: tools.DEFAULT_LINES_READ,
    async isLimited(size, scratch) {
      const text = await answer(scratch, { 'a.js': 'f();\n'.repeat(size) }, 'read_file', {
        path: 'a.js',
        end_line: size,
      });
      return text.startsWith(`a.js, lines 1-${size - 1} of ${size}`);
    },
  },
  {
    name: 'Characters of a line that a tool shows',
    value: number(tools.MAX_LINE_CHARACTERS),
    past: 'Cut short',
    edge: tools.MAX_LINE_CHARACTERS,
    usual: 50,
    isLimited: async (size, scratch) =>
      !(await answer(scratch, { 'a.js': 'b'.repeat(size) }, 'read_file', { path: 'a.js' })).includes('b'.repeat(size)),
  },
  {
    name: 'Matches in one answer of `grep` or `ast_grep`',
    value: number(tools.MAX_MATCHES),
    past: 'The answer says that it stopped',
    edge: tools.MAX_MATCHES,
    usual: tools.DEFAULT_MATCHES,
    async isLimited(size, scratch) {
      const input = { pattern: 'f($A)', limit: tools.MAX_MATCHES };
      return (await answer(scratch, { 'a.js': 'f(1);\n'.repeat(size) }, 'ast_grep', input)).includes('Stopped at');
    },
  },
  {
    name: 'Characters of their pattern',
    value: number(tools.MAX_PATTERN_CHARACTERS),
    past: 'Refused',
    edge: tools.MAX_PATTERN_CHARACTERS,
    usual: 50,
    isLimited: async (size, scratch) =>
      (await answer(scratch, { 'a.js': 'a'.repeat(10_000) }, 'grep', { pattern: 'b'.padStart(size, 'a?') })).startsWith(
        'Bad arguments',
      ),
  },
  {
    name: 'Rows on one page of `list_files`, unless `limit` says otherwise',
    value: number(tools.DEFAULT_FILES_LISTED),
    past: 'The answer gives `next_offset`',
    edge: tools.DEFAULT_FILES_LISTED,
    usual: 50,
    async isLimited(size, scratch) {
      const files = Object.fromEntries(Array.from({ length: size }, (_, index) => [`${index}.js`, '']));
      return (await answer(scratch, files, 'list_files', {})).includes('next_offset');
    },
  },
];
