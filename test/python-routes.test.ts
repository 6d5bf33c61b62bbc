// The fixtures are our own harmless applications. They are imported by the real frameworks, to list their routes.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { analyse } from './support/engine.js';

const FIXTURES = fileURLToPath(new URL('./fixtures/python-routes/', import.meta.url));
const PYTHON = fileURLToPath(new URL('../.cache/python/bin/python', import.meta.url));
const MISSING = 'Flask and Django are not in .cache/python. The lines of .ci/run that mention it install them.';

describe("entry points against the framework's own route table", () => {
  it.for(['flask', 'django'])('agree for %s', async (framework, { skip }) => {
    skip(!existsSync(PYTHON), MISSING);
    const root = join(FIXTURES, framework);
    const printed = execFileSync(PYTHON, ['-B', join(FIXTURES, `${framework}_table.py`), root], { encoding: 'utf8' });
    const table: string[] = JSON.parse(printed);
    const paths = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.py'));
    const { routes } = await analyse(
      Object.fromEntries(paths.map((path) => [path, readFileSync(join(root, path), 'utf8')])),
    );
    expect(table.length).toBeGreaterThan(10);
    expect(routes).toEqual(table.sort());
  });
});
