import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The built-in workspace of web pages. */
export const SUITE_FOLDER: string = fileURLToPath(new URL('../suite', import.meta.url));

/** The built-in workspaces, by name. */
export const SUITES: ReadonlyMap<string, string> = new Map([
  ['suite', SUITE_FOLDER],
  ['suite-2', fileURLToPath(new URL('../suite-2', import.meta.url))],
]);

export function isSuite(folder: string): boolean {
  return [...SUITES.values()].includes(resolve(folder));
}
