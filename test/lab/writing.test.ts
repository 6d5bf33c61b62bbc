import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { initWorkspace } from '../../src/app/lab/workspace.js';
import { createFiles, replaceSite } from '../../src/lab/materials/staging.js';
import { scratchFolder } from '../support/scratch.js';
import { smallWorkspace } from './support.js';

const filesOf = (...paths: string[]) => new Map(paths.map((path) => [path, Buffer.from('new')]));

test('a workspace that cannot be written whole leaves nothing', () => {
  const root = scratchFolder();
  const files = filesOf('lab.yaml', 'sites/a/index.html', `sites/a/${'x'.repeat(300)}.html`);
  for (const folder of [join(root, 'new'), root]) expect(() => createFiles(folder, files)).toThrow('ENAMETOOLONG');
  expect(readdirSync(root)).toEqual([]);
});

test('init finishes what a kill left', () => {
  const folder = scratchFolder();
  const { files } = initWorkspace(folder);
  for (const path of ['lab.yaml', 'prompts']) rmSync(join(folder, path), { recursive: true });
  expect(initWorkspace(folder)).toMatchObject({ files, problems: [] });
  expect(readdirSync(folder).sort()).toEqual(['lab.yaml', 'prompts', 'scenarios', 'sites']);
});

test.each([false, true])('a replaced site keeps its private files (after a kill: %s)', (killed) => {
  const folder = scratchFolder(smallWorkspace({ 'sites/docs/kb/.notes': 'mine', 'sites/docs/a.png/b.png': 'old' }));
  if (killed) renameSync(join(folder, 'sites/docs'), join(folder, 'sites/.docs.replaced'));
  replaceSite(folder, 'docs', filesOf('sites/docs/index.html', 'sites/docs/a.png'));
  expect(readdirSync(join(folder, 'sites/docs')).sort()).toEqual(['a.png', 'index.html', 'kb']);
  expect(readFileSync(join(folder, 'sites/docs/kb/.notes'), 'utf8')).toBe('mine');
  expect(existsSync(join(folder, 'sites/.docs.replaced'))).toBe(false);
});
