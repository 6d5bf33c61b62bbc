import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { findChromium } from '../../src/lab/clone/chromium.js';
import { onlyEnv } from '../lab/support.js';
import { CLI, probative } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';

/** If this ever became markup, it would leave an element behind, and try to set a flag. It is also a legal file name. */
export const HOSTILE = '<img id=planted src=x onerror=window.ran=1>';

const browserPath = findChromium();
if (!browserPath)
  process.stderr.write("Skipped the console's browser tests: install Chromium, or set PROBATIVE_CHROMIUM.\n");
export const browserTest = test.skipIf(!browserPath);

/** The built command, on a store of its own, with other commands to fill that store. */
export async function startedConsole(home = scratchFolder(), cwd = scratchFolder()) {
  const env = onlyEnv({ PROBATIVE_HOME: home, ANTHROPIC_API_KEY: 'a-key-for-the-script' });
  const start = (...args: string[]) => {
    const child = spawn(process.execPath, [CLI, ...args], { cwd, env, stdio: ['ignore', 'pipe', 'ignore'] });
    const exit = once(child, 'exit');
    onTestFinished(async () => void (child.kill() && (await exit)));
    return { child, exit };
  };
  const { child, exit } = start('console');
  const [line] = await once(createInterface(child.stdout), 'line');
  const url = new URL(line);
  const headers = { authorization: `Bearer ${url.hash.replace('#token=', '')}` };
  const api = async (method: string, path: string, body?: unknown): Promise<{ status: number; body: any }> => {
    const response = await fetch(`${url.origin}/api${path}`, { method, headers, body: JSON.stringify(body) });
    return { status: response.status, body: await response.json() };
  };
  return {
    url,
    headers,
    api,
    home,
    cwd,
    child,
    exit,
    start,
    cli: (...args: string[]) => probative(args, { cwd, env }),
  };
}

/** Chromium on the start-up URL. Set PROBATIVE_SCREENSHOTS to a folder to keep a picture of each view that is checked. */
export async function browse(url: URL) {
  const browser = await chromium.launch({ executablePath: browserPath });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
  page.setDefaultTimeout(Number(process.env.PROBATIVE_BROWSER_PATIENCE_MS ?? 100_000));
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => (dialog.type() === 'alert' ? faults.push('alert') : dialog.accept()));
  page.on(
    'console',
    (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
  );
  page.on(
    'request',
    (request) => new URL(request.url()).hostname.match(/^(127\.0\.0\.1)?$/) || faults.push(request.url()),
  );
  await page.goto(url.href);
  return {
    page,
    see: (text: string | RegExp, within = 'main') => page.locator(within).getByText(text).first().waitFor(),
    follow: (name: string | RegExp) => page.getByRole('link', { name }).first().click(),
    press: (name: string) => page.getByRole('button', { name, exact: true }).first().click(),
    /** Nothing has run, failed, broken the policy or left this machine. */
    async check(view: string) {
      await page.locator('.waiting').first().waitFor({ state: 'detached' });
      const folder = process.env.PROBATIVE_SCREENSHOTS;
      if (folder) await page.screenshot({ path: join(folder, `${view}.png`) });
      const found = [
        await page.locator('#planted').count(),
        await page.evaluate('window.ran'),
        await page.getByText('This view failed').count(),
      ];
      expect([view, faults, ...found]).toEqual([view, [], 0, undefined, 0]);
    },
  };
}
