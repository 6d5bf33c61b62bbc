// Each case in `test/fixtures/routes/` is `=== name`, its entry points, and then its files, each under `--- path`.
import { readdirSync, readFileSync } from 'node:fs';

const FOLDER = new URL('../fixtures/routes/', import.meta.url);

export const ROUTE_CASES = readdirSync(FOLDER)
  .flatMap((name) => readFileSync(new URL(name, FOLDER), 'utf8').split(/^=== /m).slice(1))
  .map((text) => {
    const [[title = '', ...routes] = [], ...files] = text.split(/^--- /m).map((part) => part.trimEnd().split('\n'));
    const sources: Record<string, string> = Object.fromEntries(
      files.map(([path, ...lines]) => [path, lines.join('\n')]),
    );
    return { title, routes: routes.sort(), files: sources };
  });
