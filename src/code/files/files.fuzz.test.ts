import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { fuzz, mutatedBytes, mutatedText } from '../../../test/support/fuzz.js';
import { writeFiles } from '../../../test/support/scratch.js';
import { folderOf } from '../names/path-parts.js';
import { readBlobBatch, readTrackedPaths, readTreeRows } from './git-output.js';
import { listTree, type Scope } from './listing.js';
import { diskTree } from './tree.js';

const PATHS = ['.gitignore', 'a.log', 'keep.log', 'build/out.js', 'src/a b.js', 'src/deep/名.py', 'vendor/c.php'];
const root = join(process.env.PROBATIVE_HOME!, 'tree');
writeFiles(root, Object.fromEntries(PATHS.map((path) => [path, ''])));

function expectAllAccountedFor(scope?: Scope): void {
  const { files, skipped } = listTree(diskTree(root), scope);
  for (const path of PATHS) {
    const reasons = skipped.filter(
      (skip) => skip.path === path || (skip.path.endsWith('/') && path.startsWith(skip.path)),
    );
    expect(reasons.length + Number(files.includes(path)), path).toBe(1);
  }
}

const IGNORED = '# made\n*.log\n!keep.log\n/build/\n**/deep/*.p[a-z]\nsrc/a\\ ?.js \n[[:upper:]]*\n\\#x\n';
fuzz('.gitignore files', mutatedText([IGNORED]), (text) => {
  writeFileSync(join(root, '.gitignore'), text);
  expectAllAccountedFor();
});

const pattern = mutatedText(['./{src,build}/**/*.{js,py}', 'src\\deep\\*', '[a-k]*.lo?', '!vendor/']);
fuzz('include and exclude patterns', fc.tuple(pattern, pattern), ([include, exclude]) =>
  expectAllAccountedFor({ include: [include], exclude: [exclude] }),
);

const ID = 'a1'.repeat(20);
const TREE = `100644 blob ${ID}      12\tsrc/a b.js\x00120000 blob ${ID}     BAD\tlink\x00160000 commit ${ID}       -\tsub\0`;
fuzz("git's list of a revision", mutatedText([TREE]), (output) => {
  for (const { path, size } of readTreeRows(output)) expect(path !== '' && size >= 0).toBe(true);
});

const BATCH = Buffer.from(`${ID} blob 8\none\ntwo\n\nb2 missing\nc3 blob 0\n\nd4 blob 3\nend\n`);
fuzz("git's batches of contents", mutatedBytes([BATCH]), (output) => {
  for (const [id, content] of readBlobBatch(output))
    expect(output.toString('latin1')).toMatch(new RegExp(`${id} blob 0*${content.length}\n`));
});

fuzz("git's list of tracked files", mutatedText(['a.js\0src/Deep/名.py\0src/b.js\0']), (output) => {
  const paths = readTrackedPaths(output);
  expect([...paths].map(folderOf).filter((folder) => folder !== '' && !paths.has(folder))).toEqual([]);
});
