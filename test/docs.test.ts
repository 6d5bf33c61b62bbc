import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { loadParts, renderPage } from '../bench/limits/page.mjs';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const DOCS = ['docs', 'docs/guides'].flatMap((folder) =>
  readdirSync(join(ROOT, folder)).flatMap((name) => (name.endsWith('.md') ? [`${folder}/${name}`] : [])),
);
const read = (page: string) => readFileSync(join(ROOT, page), 'utf8');
const proseOf = (page: string) => read(page).replace(/^```.*?^```/gms, '');

function anchorsOf(page: string): string[] {
  const headings = Array.from(proseOf(page).matchAll(/^#+ (.*)/gm), ([, heading]) => heading!.toLowerCase());
  return headings.map((heading) => heading.replace(/[^\p{L}\d -]/gu, '').replaceAll(' ', '-'));
}

test.each(['README.md', 'README.zh-CN.md', ...DOCS])('every link in %s leads to a file and a heading', (page) => {
  const prose = proseOf(page).replace(/`[^`\n]*`/g, '');
  const links = Array.from(prose.matchAll(/\]\((?!https?:)([^)]*)\)/g), ([, link]) => link!);
  const broken = links.filter((link) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test.each(['README.md', 'README.zh-CN.md'])('%s links every page', (readme) => {
  expect(DOCS.filter((page) => !read(readme).includes(`(${page})`))).toEqual([]);
});

test('every script that the docs name exists', () => {
  const named = DOCS.flatMap((page) => read(page).match(/bench\/[a-z-]+\.mjs/g) ?? []);
  expect(named).toContain('bench/limits.mjs');
  expect(named.filter((script) => !existsSync(join(ROOT, script)))).toEqual([]);
});

test('the page of limits is what `node bench/limits.mjs --page` would write', async () => {
  expect(read('docs/limits.md')).toBe(renderPage(await loadParts()));
});
