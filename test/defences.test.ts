// The trials themselves need the libraries: `node bench/defences.mjs FOLDER` runs them.
import { expect, test } from 'vitest';
import { faultsOf } from '../bench/defences/checks.mjs';
import { allClaims, claimsOf } from '../bench/defences/claims.mjs';
import { HOSTILE } from '../bench/defences/hostile.mjs';
import { LANGUAGES } from '../src/code/languages/languages.js';
import { ruleFileSchema } from '../src/code/rules/schema.js';

const unproven = (claims: any[]) =>
  claims.filter(({ code, rule }) => !code && !rule.source).map(({ language, symbol }) => `${language} ${symbol}`);
const claimsIn = (rules: object) => claimsOf('javascript', [{ file: ruleFileSchema.parse(rules) }]);

test('every built-in rule that can clear a sink has a trial in bench/defences/runners, or cites its source', () => {
  expect(unproven(allClaims(Object.keys(LANGUAGES)))).toEqual([]);
});

test('a new symbol, or a new condition on a tried one, is unproven', () => {
  const sanitizers = [
    { symbol: 'acme.clean', clears: 'html' },
    { symbol: 'acme.cited', clears: 'html', source: 'acme/clean.js' },
    { symbol: 'acme.doubted', hinders: 'html' },
    { symbol: 'escape-html', entities: '<' },
    { symbol: 'he.encode', entities: '<', when: { argument: 1, present: true } },
  ];
  expect(unproven(claimsIn({ sanitizers }))).toEqual(['javascript acme.clean', 'javascript he.encode']);
});

test.each([
  [{ only: "-.!~*'()%" }, []],
  [{ only: '-.~%' }, ['only']],
  [{ entities: "<'" }, ['entities']],
  [{ clears: 'all' }, ['clears all']],
  [{ ensures: ['file_name', 'no_dot_dot', 'sql_escaped'] }, ['no_dot_dot', 'sql_escaped']],
])('the trial holds encodeURIComponent to the claim %j', (keys, failed) => {
  const [claim] = claimsIn({ sanitizers: [{ symbol: 'encodeURIComponent', ...keys }] });
  const results = HOSTILE.map((input: string) => ({ input, output: encodeURIComponent(input) }));
  expect(faultsOf(claim, results).map((fault: string) => fault.split('"')[1])).toEqual(failed);
});
