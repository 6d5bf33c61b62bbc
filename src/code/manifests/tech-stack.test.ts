import { describe, expect, it } from 'vitest';
import { parseManifest } from './parse.js';
import { techStack } from './tech-stack.js';

const LANGUAGES: Record<string, string> = { py: 'python', js: 'javascript', java: 'java', go: 'go' };

async function stackOf(manifests: Record<string, string>, imports: Record<string, string[]>) {
  const parsed = await Promise.all(Object.entries(manifests).map(([path, text]) => parseManifest(path, text)));
  const files = Object.entries(imports).map(([path, names]) => ({
    path,
    language: LANGUAGES[path.split('.')[1] ?? ''],
    lines: 1,
    imports: names,
  }));
  return techStack(parsed, files);
}

describe('techStack', () => {
  it('lets a manifest outrank an import, and an import a file name', async () => {
    const files = { 'manage.py': ['flask.cli'] };
    expect((await stackOf({ 'requirements.txt': 'fastapi' }, files)).frameworks).toEqual(['fastapi']);
    expect((await stackOf({ 'requirements.txt': 'requests' }, files)).frameworks).toEqual(['flask']);
    expect((await stackOf({}, { 'manage.py': [] })).frameworks).toEqual(['django']);
  });

  it('ranks evidence within each project of a monorepo', async () => {
    const stack = await stackOf(
      { 'api/requirements/base.txt': 'django' },
      { 'api/a.py': ['bottle'], 'tool/b.py': ['flask'], 'web/c.js': ['koa'] },
    );
    expect(stack.frameworks).toEqual(['django', 'flask', 'koa']);
  });

  it('matches whole names and whole segments only', async () => {
    const manifests = {
      'package.json': '{"dependencies":{"express-ish":"1","next.js-docs":"1"}}',
      'requirements.txt': 'flasky',
    };
    const imports = {
      'a.py': ['djangoish'],
      'B.java': ['org.springframeworkish.X'],
      'c.go': ['github.com/labstack/echo/v4'],
    };
    expect((await stackOf(manifests, imports)).frameworks).toEqual(['echo']);
  });

  it('counts a database that comes with the language beside those of the manifest', async () => {
    const stack = await stackOf({ 'requirements.txt': 'psycopg2' }, { 'a.py': ['sqlite3'], 'b.kt': [] });
    expect(stack).toEqual({ languages: ['kotlin', 'python'], frameworks: [], databases: ['postgresql', 'sqlite'] });
  });
});
