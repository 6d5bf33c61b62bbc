// Each case in `test/fixtures/routes/` is `=== name`, its entry points, and then its files, each under `--- path`.
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { expectMarked } from '../../../test/support/engine.js';

const FOLDER = new URL('../../../test/fixtures/routes/', import.meta.url);

describe.each(readdirSync(FOLDER))('%s', (name) => {
  for (const text of readFileSync(new URL(name, FOLDER), 'utf8').split(/^=== /m).slice(1)) {
    const [[title = '', ...expected] = [], ...files] = text.split(/^--- /m).map((part) => part.trimEnd().split('\n'));
    it(title, async () => {
      const { routes } = await expectMarked(
        Object.fromEntries(files.map(([path, ...lines]) => [path, lines.join('\n')])),
      );
      expect(routes).toEqual(expected.sort());
    });
  }
});
