import { join } from 'node:path';
import type { Locator } from 'playwright-core';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../../support/scratch.js';
import { HEAD, route } from './project.js';
import { app, area, check, eventually, open, page, see } from './rig.js';

/** The tables that are wider than the page, and the headings and short cells that take more than one line. */
const SQUEEZED = `[...document.querySelectorAll('table, th, td')].filter((part) => {
  if (part.matches('table')) return part.getBoundingClientRect().right > document.body.getBoundingClientRect().right;
  const range = document.createRange();
  range.selectNodeContents(part);
  return part.textContent.length < 12 && range.getBoundingClientRect().height > 30;
}).map((part) => part.textContent)`;

const HOPS = 12;
const hop = (number: number): string => `function hop${number}(host) {\n  hop${number + 1}(host);\n}\n`;

area('an application with long paths', () => {
  beforeAll(() =>
    writeFiles(join(app.cwd, 'deep'), {
      [`${'department/'.repeat(9)}OrderController.js`]:
        HEAD +
        route('orders/'.repeat(12), 'hop0(req.query.host)') +
        Array.from({ length: HOPS }, (_, number) => hop(number)).join('') +
        `function hop${HOPS}(host) {\n  require('child_process').exec(host);\n}\n`,
    }),
  );

  test.each(['audit', 'access'])('fits the HTML page of `%s`, and squeezes no column', async (command) => {
    const { stdout } = await app.cli(command, 'deep', '--format', 'html');
    const written = await page.context().newPage();
    onTestFinished(() => written.close());
    await written.setContent(stdout);
    expect(await written.innerText('table')).toContain('OrderController.js:');
    for (const width of [960, 1440]) {
      await written.setViewportSize({ width, height: 860 });
      expect(await written.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(width);
      expect(await written.evaluate(SQUEEZED)).toEqual([]);
    }
  });

  test("has a finding's current step in view, and the code in its advice as code", async () => {
    const [{ id }] = (await app.api('GET', '/audits')).body;
    await open(`/audits/${id}/findings`);
    await see(/execFile/, 'p code');
    const steps = page.getByRole('list', { name: 'Path' });
    const bottomOf = (part: Locator) => part.evaluate((element) => element.getBoundingClientRect().bottom);
    expect(await steps.evaluate((list) => list.scrollHeight - list.clientHeight)).toBeGreaterThan(0);
    await eventually(() => bottomOf(steps.locator('[aria-current]'))).toBeLessThan((await bottomOf(steps)) + 1);
    await check('audit-long-path');
  });
});
