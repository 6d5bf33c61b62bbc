import { existsSync } from 'node:fs';
import { LANGUAGES } from '../../code/languages/languages.js';
import { GRAMMARS } from '../../code/names/file-kinds.js';
import { builtInRules } from '../../code/rules/load.js';
import { parseText } from '../../code/syntax/parse.js';
import { CONSOLE_PAGES, OLDEST_NODE, VERSION } from '../../core/version.js';
import { SUITE_FOLDER } from '../../lab/materials/suite.js';
import { loadBundles } from '../../lab/materials/workspace.js';
import { type Check, check, failed, ok } from './check.js';

const REINSTALL = 'Install Probative again. In a clone, run `npm ci`.';

export function checkNode(version: string = process.versions.node): Check {
  const isTooOld = version.localeCompare(OLDEST_NODE, 'en', { numeric: true }) < 0;
  const detail = `${version} on ${process.platform} ${process.arch}`;
  return { name: 'node', ...(isTooOld ? failed(detail, `Install Node.js ${OLDEST_NODE} or newer.`) : ok(detail)) };
}

/** Loads every file of the package that is not code. */
export function checkInstallation(): Promise<Check> {
  return check('installation', REINSTALL, async () => {
    for (const grammar of GRAMMARS) await parseText(grammar, '');
    for (const load of Object.values(LANGUAGES)) builtInRules((await load()).language.rules);
    const scenarios = loadBundles(SUITE_FOLDER).length;
    if (!existsSync(`${CONSOLE_PAGES}/index.html`)) return failed("The console's pages are missing.", REINSTALL);
    return ok(
      `Probative ${VERSION}: ${GRAMMARS.length} grammars with their rules, ${scenarios} scenarios, the console`,
    );
  });
}
