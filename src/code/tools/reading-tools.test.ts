import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { scratchFolder, writeFiles } from '../../../test/support/scratch.js';
import { textOf } from '../../core/tool.js';
import { readingTools } from './reading-tools.js';

const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

function toolsOver(files: Record<string, string | Uint8Array>) {
  const outer = scratchFolder({ 'outside.txt': 'private' });
  const root = join(outer, 'project');
  writeFiles(root, files);
  const tools = readingTools(root);
  const call = (name: string, input: object) => tools.find((tool) => tool.name === name)!.call(input);
  return { root, call, text: async (name: string, input: object) => textOf(await call(name, input)) };
}

describe('list_files', () => {
  it('selects by folder and pattern, and pages', async () => {
    const { call } = toolsOver({ 'a.py': '', 'src/b.js': '', 'src/c.ts': '', 'src/d.md': '', 'node_modules/x.js': '' });
    const { structuredContent } = await call('list_files', { path: 'src', glob: '*.{js,ts}', limit: 1 });
    expect(structuredContent).toEqual({ total: 2, files: ['src/b.js'], next_offset: 1 });
    expect((await call('list_files', {})).structuredContent?.total).toBe(4);
  });

  it('sees a file that was written after the tools were made', async () => {
    const { root, text } = toolsOver({ 'a.py': '' });
    writeFiles(root, { 'later.py': '' });
    expect(await text('list_files', {})).toContain('later.py');
  });
});

describe('read_file', () => {
  it('numbers the lines of a UTF-16 file with CRLF', async () => {
    const { text } = toolsOver({ 'a.txt': Buffer.from('\uFEFFone\r\ntwo\r\nthree\r\n', 'utf16le') });
    expect(await text('read_file', { path: 'a.txt', start_line: 2 })).toBe('a.txt, lines 2-3 of 3\n2: two\n3: three');
  });

  it('reads several files, each confined to the root, and the rest of a long line', async () => {
    const { text } = toolsOver({ 'a.js': `${'a, '.repeat(200)}last();`, 'b.js': 'b();' });
    const several = await text('read_file', { path: 'a.js', more_paths: ['../outside.txt', 'b.js'] });
    expect(several).toMatch(/…\n\nNot read: .*\n\nb.js, lines 1-1 of 1\n1: b\(\);$/);
    expect(await text('read_file', { path: 'a.js', start_column: 598 })).toMatch(/1: …a, last\(\);$/);
  });

  it('refuses what lies outside the root, by any way, and a pipe', async () => {
    const { root, call } = toolsOver({ '.git/config': 'private' });
    symlinkSync(join(root, '../outside.txt'), join(root, 'link'));
    execFileSync('mkfifo', [join(root, 'pipe')]);
    for (const path of ['../outside.txt', join(root, '../outside.txt'), 'link', '.git/config', 'pipe']) {
      const result = await call('read_file', { path });
      expect(result.isError, path).toBe(true);
      expect(textOf(result)).not.toContain('private');
    }
  });
});

describe('grep', () => {
  it('gives file, line and text, and says when it stopped', async () => {
    const { text } = toolsOver({ 'a.js': 'one\n  Two\ntwo\n', 'b.js': 'two' });
    expect(await text('grep', { pattern: '^\\s*two$', ignore_case: true, limit: 2 })).toBe(
      'a.js:2: Two\na.js:3: two\nStopped at 2 matches. Narrow the search.',
    );
  });

  it('says what it did not search, and searches that when it is named', async () => {
    const hidden = ['local.cfg', 'out/a.txt', 'node_modules/x/a.js', 'yarn.lock'];
    const { text } = toolsOver({
      '.gitignore': 'local.cfg\nout/\n',
      'a.dat': new Uint8Array([0, 1, 2, 0, 0, 0, 255]),
      ...Object.fromEntries(hidden.map((path) => [path, 'needle'])),
    });
    expect(await text('grep', { pattern: 'needle' })).toBe(
      'No match in 1 file.\nNot searched: local.cfg, out/ (ignored by .gitignore and not tracked); node_modules/ (vendored); ' +
        'a.dat (media or binary); yarn.lock (generated). To search one of them, give it as the path.',
    );
    for (const file of hidden) {
      expect(await text('grep', { pattern: 'needle', path: file.split('/')[0] })).toBe(`${file}:1: needle`);
    }
  });

  it('neither shows a secret nor confirms a guess at it', async () => {
    const { text } = toolsOver({ 'a.js': `const key = '${TOKEN}';` });
    const none = 'No match in 1 file. Secrets were masked, and not searched.';
    expect(await text('grep', { pattern: 'key' })).toBe("a.js:1: const key = '[masked]';");
    expect(await text('grep', { pattern: 'ghp_a1' })).toBe(none);
    expect(await text('ast_grep', { pattern: `'${TOKEN}'` })).toBe(none);
    expect(await text('read_file', { path: 'a.js' })).not.toContain(TOKEN);
  });

  it('ends on a pattern that would backtrack, and explains a bad one', async () => {
    const { text } = toolsOver({ 'a.txt': `${'a'.repeat(5000)}!` });
    expect(await text('grep', { pattern: '(a+)+$' })).toContain('No match');
    expect(await text('grep', { pattern: 'eval(' })).toContain('RE2 syntax');
  });
});

describe('ast_grep', () => {
  it.each([
    ['a.js', '// db.query(a)\n"db.query(b)";\ndb.query(c,\n d);', '$DB.query($$$)'],
    ['a.py', '# db.query(a)\n"db.query(b)"\ndb.query(c, d)', '$DB.query($$$)'],
    ['A.java', '// db.query(a)\nclass A { void f() {\ndb.query(c); } }', '$DB.query($$$)'],
    ['a.go', 'package a // db.Query(a)\nfunc f() {\ndb.Query(c) }', '$DB.Query($X)'],
    ['a.php', '<?php // $db->query($a)\n$b = 1;\nf($db->query($c));', '$DB->query($$$)'],
    ['a.php', '<?php // system($a)\n$b = 1;\nsystem($c);', 'system($X)'],
    ['a.php', '<?php // echo $a;\n$b = 1;\necho $c;', 'echo $X;'],
    ['a.rb', '# db.query(a)\nb = 1\ndb.query(c)', '$DB.query($$$)'],
    ['a.cs', '// db.Query(a)\nclass A { void F() {\nvar x = db.Query(c); } }', '$DB.Query($$$)'],
    ['a.rs', '// db.query(a)\nfn f() {\ndb.query(c); }', '$DB.query($$$)'],
  ])('matches code and not comments or strings in %s', async (path, code, pattern) => {
    const { text } = toolsOver({ [path]: code });
    expect(await text('ast_grep', { pattern })).toBe(`${path}:3: ${code.split('\n')[2]}`);
  });

  it('goes on after a file that exhausts the parser, or that is nested very deeply', async () => {
    const deep = `${'['.repeat(20_000)}${']'.repeat(20_000)}`;
    const { text } = toolsOver({ 'A.java': '%w('.repeat(4000), 'b.js': deep, 'c.js': 'f(1);' });
    expect(await text('ast_grep', { pattern: 'f($A)' })).toMatch(
      /^c\.js:1: f\(1\);\nNot searched: A\.java.*not parsed/,
    );
  });

  it('explains a pattern that is not one piece of code', async () => {
    const { call } = toolsOver({ 'a.js': 'f()' });
    const result = await call('ast_grep', { pattern: 'a(); b();' });
    expect(result.isError).toBe(true);
    expect(textOf(result)).toContain('one whole expression');
  });
});
