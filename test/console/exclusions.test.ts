import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { auditProject } from '../../src/app/audit.js';
import { rootedPatterns } from '../../src/audit/policy/rooted-patterns.js';
import { patternsIn } from '../../src/server/exclusions.js';
import { scratchFolder, scratchStore } from '../support/scratch.js';

test.each([
  ['lib, data', ['lib', 'data']],
  [' lib data;docs ', ['lib', 'data', 'docs']],
  ['lib, old stuff, old stuff/*.js', ['lib', 'old stuff', 'old stuff/*.js']],
  [`lib "a, b" 'c d'`, ['lib', 'a, b', 'c d']],
  ['*.{test,spec}.js, lib', ['*.{test,spec}.js', 'lib']],
  ['~/app/lib ~/app/data', [`${homedir()}/app/lib`, `${homedir()}/app/data`]],
  ['', []],
])('%j is read as %j', (text, patterns) => {
  expect(patternsIn(text, scratchFolder({ 'old stuff/a.js': '' }))).toEqual(patterns);
});

test('a folder is excluded by its whole path, and no other of its name', async () => {
  const path = scratchFolder({ 'lib/a.js': '', 'src/lib/b.js': '' });
  const { report } = await auditProject(scratchStore(), { path, exclude: [join(path, 'lib')] });
  expect(report.project_map.coverage_report.skipped).toMatchObject([{ path: 'lib/' }]);
});

test('a pattern starts at the root only where it could match nothing as it is', () => {
  const patterns = ['app/lib', 'app/', 'application/lib'];
  expect(rootedPatterns(patterns, scratchFolder(), 'app/')).toEqual(['/lib', 'app/', 'application/lib']);
  expect(rootedPatterns(patterns, scratchFolder({ 'app/a.js': '' }), 'app')).toEqual(patterns);
});

test.each(['audit', 'map'] as const)('an exclusion that matches nothing is named in the %s', async (goal) => {
  const path = scratchFolder({ 'lib/a.js': '', 'src/b.test.js': '', 'src/c.js': '' });
  const { report } = await auditProject(scratchStore(), { path, exclude: ['lib', 'lbi', '*.test.js'] }, goal);
  expect(report.warnings).toEqual(['The exclusion lbi matches nothing that the audit would read.']);
});
