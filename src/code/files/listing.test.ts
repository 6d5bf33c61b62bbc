import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { commitAll, gitIn, scratchRepository } from '../../../test/support/git.js';
import { scratchFolder, writeFiles } from '../../../test/support/scratch.js';
import { listTree, type Scope } from './listing.js';
import { revisionTree } from './revision.js';
import { diskTree } from './tree.js';

function list(root: string, scope?: Scope) {
  const { files, skipped } = listTree(diskTree(root), scope);
  return { files, skipped: Object.fromEntries(skipped.map(({ path, reason }) => [path, reason])) };
}

describe('.gitignore', () => {
  it('hides untracked files, and no tracked one', () => {
    const root = scratchRepository({
      '.gitignore': 'hidden.js\nbuild/\n*.log\n',
      'hidden.js': '',
      'build/kept.js': '',
    });
    writeFiles(root, { 'build/made.js': '', 'a.log': '', 'new.js': '', 'sub/build/x.js': '' });
    const { files, skipped } = list(root);
    expect(files).toEqual(['.gitignore', 'build/kept.js', 'hidden.js', 'new.js']);
    expect(Object.keys(skipped)).toEqual(['a.log', 'build/made.js', 'sub/build/']);
  });

  it('takes in nested files, negations, and those above the audited folder', () => {
    const root = scratchRepository({ '.gitignore': '*.tmp\r\n/app/out/\r\n', 'app/.gitignore': '!keep.tmp\n' });
    writeFiles(root, { 'app/a.tmp': '', 'app/keep.tmp': '', 'app/out/b.js': '' });
    expect(list(join(root, 'app')).files).toEqual(['.gitignore', 'keep.tmp']);
    expect(list(join(root, 'app/out')).files).toEqual(['b.js']);
  });

  it('asks a nested repository what it tracks', () => {
    const root = scratchRepository({ 'a.js': '' });
    writeFiles(root, { 'inner/.gitignore': '*.js', 'inner/tracked.js': '' });
    gitIn(join(root, 'inner'), 'init');
    commitAll(join(root, 'inner'));
    writeFiles(root, { 'inner/loose.js': '' });
    expect(list(root).files).toEqual(['a.js', 'inner/.gitignore', 'inner/tracked.js']);
  });

  it('hides nothing where git cannot say what is tracked', () => {
    const root = scratchFolder({ '.git': 'gitdir: missing', '.gitignore': 'a.js', 'a.js': '' });
    expect(list(root).files).toContain('a.js');
  });

  it('passes over a line that is too long to compile, and obeys the others', () => {
    const root = scratchFolder({ '.gitignore': `${'a'.repeat(100_000)}\nb.js`, 'a.js': '', 'b.js': '' });
    expect(list(root).files).toEqual(['.gitignore', 'a.js']);
  });

  it('passes over a pattern that would stall the match', () => {
    const deep = `${'a/'.repeat(60)}c`;
    expect(list(scratchFolder({ '.gitignore': `${'**/a/'.repeat(12)}b`, [deep]: '' })).files).toContain(deep);
  });
});

describe('listTree', () => {
  it("skips vendored folders, but not a shop's own `vendor`", () => {
    const paths = ['node_modules/a/i.js', 'vendor/modules.txt', 'src/vendor/d.js', 'shop/vendor/views.py'];
    const { files, skipped } = list(scratchFolder(Object.fromEntries(paths.map((path) => [path, '']))));
    expect(files).toEqual(['shop/vendor/views.py', 'src/vendor/d.js']);
    expect(skipped).toEqual({ 'node_modules/': 'vendored', 'vendor/': 'vendored' });
  });

  it('obeys include and exclude, and enters a vendored folder that is named', () => {
    const root = scratchFolder({ 'src/a.js': '', 'src/a.test.js': '', 'b.js': '', 'vendor/modules.txt': '' });
    const { files, skipped } = list(root, { include: ['./src', 'vendor/**'], exclude: ['*.{test,spec}.js'] });
    expect(files).toEqual(['src/a.js', 'vendor/modules.txt']);
    expect(Object.keys(skipped)).toEqual(['b.js', 'src/a.test.js']);
  });

  it('expands every pair of braces that holds a choice', () => {
    const root = scratchFolder({ 'src/a.js': '', 'vendor/b.ts': '', 'src/c.md': '', '{{name}}/d.js': '', 'e.js': '' });
    const include = ['{src,vendor}/**/*.{js,ts}', '{{name}}'];
    expect(list(root, { include }).files).toEqual(['src/a.js', 'vendor/b.ts', '{{name}}/d.js']);
  });

  it('follows no link and opens no pipe', () => {
    const root = scratchFolder({ 'a.js': '' });
    symlinkSync(scratchFolder({ 'outside.js': '' }), join(root, 'out'));
    symlinkSync('.', join(root, 'loop'));
    execFileSync('mkfifo', [join(root, 'pipe.js'), join(root, '.gitignore')]);
    const { files, skipped } = list(root);
    expect(files).toEqual(['a.js']);
    expect(Object.keys(skipped)).toEqual(['.gitignore', 'loop', 'out', 'pipe.js']);
  });
});

describe('git', () => {
  it('reads a folder as it was at a revision', () => {
    const root = scratchRepository({ 'app/a b.js': 'old', 'app/lib/名.js': 'two', 'other.js': '' });
    writeFiles(root, { 'app/a b.js': 'new', 'app/later.js': '' });
    const tree = revisionTree(join(root, 'app'), 'HEAD');
    expect(listTree(tree).files).toEqual(['a b.js', 'lib/名.js']);
    expect(listTree(tree).files.map((path) => tree.bytes(path, 100).toString())).toEqual(['old', 'two']);
  });

  it('takes a revision for a name, never for an option', () => {
    const root = scratchRepository({ 'a.js': '' });
    for (const name of ['nowhere', '--all']) expect(() => revisionTree(root, name)).toThrow(/Cannot find the revision/);
  });

  it("runs none of the repository's monitors, filters or hooks", () => {
    const root = scratchRepository({ '.gitignore': '*.js', '.gitattributes': '* filter=own diff=own', 'a.js': 'one' });
    const witness = join(scratchFolder(), 'ran');
    const program = join(root, '.git/hooks/post-index-change');
    writeFiles(root, { '.git/hooks/post-index-change': `#!/bin/sh\ntouch '${witness}'\n`, 'a.js': 'two' });
    chmodSync(program, 0o755);
    for (const key of ['core.fsmonitor', 'filter.own.clean', 'filter.own.smudge', 'diff.own.textconv']) {
      gitIn(root, 'config', key, program);
    }
    expect(list(root).files).toContain('a.js');
    expect(revisionTree(root, 'HEAD').bytes('a.js', 100).toString()).toBe('one');
    expect(existsSync(witness)).toBe(false);
    gitIn(root, 'ls-files');
    expect(existsSync(witness), 'plain git does run it').toBe(true);
  });
});
