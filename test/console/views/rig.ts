// One console, one page and one scripted model for all the browser tests.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, type Locator, type Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect } from 'vitest';
import { findChromium } from '../../../src/lab/clone/chromium.js';
import { type ModelServer, startModelServer } from '../../support/model-server/index.mjs';
import { startedConsole } from '../support.js';

/** If this ever became markup, it would leave an element behind, and try to set a flag. It is also a legal file name. */
export const HOSTILE = '<img id=planted src=x onerror=window.ran=1>';
export const MODEL = 'anthropic/claude-sonnet-4-5';
const PATIENCE_MS = Number(process.env.PROBATIVE_BROWSER_PATIENCE_MS ?? 100_000);
const [HALF, WHOLE] = [960, 1440].map((width) => ({ width, height: 860 })) as [Size, Size];
type Size = { width: number; height: number };

/** The page waits before it polls again, and before a button takes a click. Only a test of clicks needs that in full. */
const HURRY = `{
  const wait = setTimeout;
  window.setTimeout = (work, delay, ...rest) => wait(work, window.isUnhurried || !(delay >= 500) ? delay : delay / 3, ...rest);
}`;

const browserPath = findChromium();
if (!browserPath)
  process.stderr.write("Skipped the console's browser tests: install Chromium, or set PROBATIVE_CHROMIUM.\n");
export const area = describe.skipIf(!browserPath);

export let app: Awaited<ReturnType<typeof startedConsole>>;
export let page: Page;
export let model: ModelServer;
/** What the page has asked the user to confirm. It is told yes. */
export const asked: string[] = [];
const faults: string[] = [];
const cleanUps: (() => unknown)[] = [];
export const atEnd = (work: () => unknown): void => void cleanUps.push(work);

beforeAll(async () => {
  if (!browserPath) return;
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'probative-test-')));
  atEnd(() => rmSync(folder, { recursive: true, force: true }));
  mkdirSync(join(folder, 'work'));
  app = await startedConsole(join(folder, 'home'), join(folder, 'work'), atEnd);
  model = await startModelServer(() => 'Done.');
  const browser = await chromium.launch({ executablePath: browserPath });
  atEnd(() => Promise.all([browser.close(), model.close()]));
  // Half a monitor is where things get lost, so every test looks at that.
  const context = await browser.newContext({ viewport: HALF });
  context.setDefaultTimeout(PATIENCE_MS);
  context.on('weberror', (error) => faults.push(error.error().message));
  context.on('dialog', (dialog) => {
    (dialog.type() === 'alert' ? faults : asked).push(dialog.message());
    return dialog.accept();
  });
  context.on(
    'console',
    (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
  );
  context.on(
    'request',
    (request) => new URL(request.url()).hostname.match(/^(127\.0\.0\.1)?$/) || faults.push(request.url()),
  );
  await context.addInitScript(HURRY);
  page = await context.newPage();
  await page.goto(app.url.href);
});

afterEach(async ({ task }) => {
  if (task.result?.state === 'fail') console.error(page.url(), (await page.innerText('main')).replace(/\s+/g, ' '));
  await page.evaluate('window.isUnhurried = false');
  expect(faults.splice(0)).toEqual([]);
});

afterAll(async () => {
  for (const work of cleanUps.reverse()) await work();
});

/** As a link in the page would, which costs far less than loading it. By way of no view, so that none keeps its state. */
export async function open(path: string): Promise<void> {
  const go = (to: string) =>
    page.evaluate(`history.pushState(null, '', ${JSON.stringify(to)}); dispatchEvent(new PopStateEvent('popstate'))`);
  await go('/nowhere');
  await go(path);
}

export const see = (text: string | RegExp, within = 'main') => page.locator(within).getByText(text).first().waitFor();
export const follow = (name: string | RegExp) => page.getByRole('link', { name }).first().click();
export const tab = (name: string) => page.locator('.tabs').getByRole('link', { name }).click();
export const button = (name: string): Locator => page.getByRole('button', { name, exact: true }).first();
export const press = (name: string) => button(name).click();
export const field = (label: string): Locator => page.getByLabel(label, { exact: true });
export const table = (name: string): Locator => page.getByRole('table', { name, exact: true });
export const row = (name: string, text: string | RegExp): Locator => table(name).locator('tbody tr', { hasText: text });
export const figure = (name: string): Locator =>
  page.locator('.figure', { has: page.getByText(name, { exact: true }) });
export const eventually = <Value>(read: () => Value | Promise<Value>) => expect.poll(read, { timeout: PATIENCE_MS });
export const rowsOf = (name: string) =>
  eventually(async () => Number(await table(name).getAttribute('aria-rowcount')) - 1);
export const modelFlags = (): string[] => ['--model', MODEL, '--base-url', model.url];

/** Clicks a button, and gives a way to click on the same spot again, whatever is there by then. */
export async function clickAndStay(name: string): Promise<(clickCount?: number) => Promise<void>> {
  await page.evaluate('window.isUnhurried = true');
  await button(name).click({ trial: true });
  const box = (await button(name).boundingBox())!;
  await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
  return async (clickCount = 1) => {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
  };
}

/** The texts that a reader cannot see whole: cut by their box, or pushed past the side of their panel or the window. */
const LOST_TEXTS = `[...document.querySelectorAll('h1, h2, th, td, .badge, .notice, .figure, .tabs a, button, select')].filter((part) => {
  const box = part.getBoundingClientRect();
  const frame = part.parentElement.closest('.panel')?.getBoundingClientRect().right ?? innerWidth;
  const isCut = !part.matches('select') && part.scrollWidth > part.clientWidth + 1;
  return isCut || box.right > Math.min(frame, innerWidth) + 1 || (part.matches('th') && box.width < 40);
}).map((part) => part.textContent)`;

/** Nothing has run or failed, and no text is lost. PROBATIVE_SCREENSHOTS names a folder for pictures of the view. */
export async function check(view: string): Promise<void> {
  await page.locator('.loading').first().waitFor({ state: 'detached' });
  const folder = process.env.PROBATIVE_SCREENSHOTS;
  for (const size of folder ? [WHOLE, HALF] : []) {
    await page.setViewportSize(size);
    for (const colorScheme of ['dark', 'light'] as const) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: join(folder!, `${view}-${size.width}-${colorScheme}.png`) });
    }
  }
  const state = `[document.getElementById('planted'), window.ran ?? null, document.body.innerText.includes('This view failed')]`;
  expect([view, await page.evaluate(state), await page.evaluate(LOST_TEXTS)]).toEqual([view, [null, null, false], []]);
}
