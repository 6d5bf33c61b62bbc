import { statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { scratchFolder, scratchStore, writeFiles } from '../../../test/support/scratch.js';
import type { Cache } from '../../store/cache.js';
import { MAX_FILE_BYTES } from './limits.js';
import { listTree } from './listing.js';
import { Snapshot } from './snapshot.js';
import { diskTree } from './tree.js';

function take(root: string, cache?: Cache) {
  const tree = diskTree(root);
  const reads = vi.spyOn(tree, 'bytes');
  return { snapshot: new Snapshot(tree, listTree(tree), cache), reads };
}

/** Makes every file look as if it was written a minute ago. */
function waitAMinute(): void {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
}

afterEach(() => vi.useRealTimers());

describe('Snapshot', () => {
  it('gives one hash and the same lines, however a file was saved', () => {
    const text = '# 查询用户信息\nrun(x)\n';
    const root = scratchFolder({
      'a.py': text,
      'b.py': `\uFEFF${text.replaceAll('\n', '\r\n')}`,
      'c.py': Buffer.from(`\uFEFF${text}`, 'utf16le'),
      'd.py': iconv.encode(text, 'gbk'),
    });
    const { snapshot, reads } = take(root);
    expect(new Set(snapshot.files.map(({ hash, lines }) => `${hash} ${lines}`)).size).toBe(1);
    for (const file of snapshot.files) expect(snapshot.lines(file.path)).toEqual(['# 查询用户信息', 'run(x)']);
    expect(reads).toHaveBeenCalledTimes(4);
  });

  it('reads Python and Ruby in the encoding that they declare', () => {
    const line = "run('一覧表')";
    const { snapshot } = take(
      scratchFolder({
        'a.py': iconv.encode(`# -*- coding: shift_jis -*-\n${line}`, 'shift_jis'),
        'b.rb': iconv.encode(`# encoding: EUC-JP\r\n${line}`, 'euc-jp'),
        c: iconv.encode(`#!/usr/bin/python\n# vim: fileencoding=cp932\n${line}`, 'shift_jis'),
        // What looks like a comment is a line of code.
        'd.py': `# coding: utf-7\n#+AAo-${iconv.encode(line, 'utf-7')}`,
        'e.py': `x = 1\n# coding: latin-1\n${line}`,
        'f.yml': `# coding: latin-1\n${line}`,
        'g.py': '# coding: unicode_escape\n#\\nrun(x)',
      }),
    );
    expect(snapshot.files.map(({ path }) => snapshot.lines(path)?.at(-1))).toEqual(Array(6).fill(line));
    expect(snapshot.skipped).toMatchObject([
      { path: 'g.py', reason: 'cannot be read (unknown_encoding)', loss: 'unreadable' },
    ]);
  });

  it('skips with a reason what is too large, minified, binary or a copied library', () => {
    const { snapshot } = take(
      scratchFolder({
        'big.js': 'x'.repeat(MAX_FILE_BYTES + 1),
        'bundle.js': 'function a(b){return c(b);}'.repeat(100),
        'data.js': `const image = '${'A'.repeat(9000)}';\nrun(image);\n`,
        'blob.py': Buffer.alloc(100, 1).fill(0, 50),
        'jquery.js': '/*! jQuery v3.7 | (c) OpenJS Foundation */\n',
        'bootstrap.js': '// Copyright 2024. Apache License, Version 2.0\nstartOurServer();\n',
      }),
    );
    expect(snapshot.files.map(({ path }) => path)).toEqual(['bootstrap.js', 'data.js']);
    expect(snapshot.skipped.map(({ path, loss }) => [path, loss])).toEqual([
      ['big.js', 'oversized'],
      ['blob.py', 'unreadable'],
      ['bundle.js', 'minified'],
      ['jquery.js', undefined],
    ]);
  });

  it('does not read a settled file again', () => {
    const { cache } = scratchStore();
    const root = scratchFolder({ 'a.js': 'one' });
    waitAMinute();
    const first = take(root, cache);
    const second = take(root, cache);
    expect(second.reads).not.toHaveBeenCalled();
    expect(second.snapshot.files[0]?.hash).toBe(first.snapshot.files[0]?.hash);
    expect(second.snapshot.files[0]?.read()).toBe('one');
  });

  it('keeps no digest of a file that has only just changed', () => {
    const { cache } = scratchStore();
    const root = scratchFolder({ 'a.js': 'one' });
    vi.useFakeTimers({ toFake: ['Date'], now: statSync(join(root, 'a.js')).ctimeMs + 500 });
    take(root, cache);
    expect(take(root, cache).reads).toHaveBeenCalledTimes(1);
  });

  it('sees an edit that keeps the size and restores the modification time', () => {
    const { cache } = scratchStore();
    const root = scratchFolder({ 'a.js': 'one' });
    const path = join(root, 'a.js');
    utimesSync(path, 1000, 1000);
    const changedAt = statSync(path).ctimeMs;
    waitAMinute();
    take(root, cache);
    const { snapshot: stale } = take(root, cache);
    do {
      writeFiles(root, { 'a.js': 'two' });
      utimesSync(path, 1000, 1000);
    } while (statSync(path).ctimeMs === changedAt);
    expect(take(root, cache).snapshot.files[0]?.hash).not.toBe(stale.files[0]?.hash);
    expect(stale.isUnchanged('a.js')).toBe(false);
    expect(() => stale.files[0]?.read()).toThrow(/changed during the audit/);
  });
});
