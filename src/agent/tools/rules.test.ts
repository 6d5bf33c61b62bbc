import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { Tool } from '../../core/tool.js';
import { isAllowed, parseRule } from './rules.js';

test('a rule for a folder does not cover what a link in it leads to', () => {
  const root = mkdtempSync(join(tmpdir(), 'rules-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const folder of ['out', 'out2']) mkdirSync(join(root, folder));
  symlinkSync(join(root, 'out2'), join(root, 'out/link'));
  symlinkSync(join(root, 'nothing'), join(root, 'out/dangling'));
  const allows = (pattern: string, path: string) =>
    isAllowed({ name: 'write' } as Tool, { path }, [parseRule(`write:path=${pattern}`)], root);
  expect(allows('out/*', 'out/new/a.txt')).toBe(true);
  expect(allows('out/*', 'out/link/a.txt')).toBe(false);
  expect(allows('out/*', 'out/dangling')).toBe(false);
  expect(allows(`${root}/out/*`, `${root}/out/link/a.txt`)).toBe(false);
  expect(allows('https://own.test/*', 'https://own.test/a')).toBe(true);
});
