// The access map against model-labelled routes of real applications. They are read, never run.
// Usage: node bench/access-levels.mjs FOLDER_OF_CHECKOUTS [NAME]...
//        node bench/access-levels.mjs --draw CHECKOUT       prints 40 routes to label, without their levels
import { join } from 'node:path';
import { accessOf, applications, draw } from './access-support.mjs';
import { fail } from './audit-support.mjs';

const ROUTES = 40;
const nameOf = ({ method, path }) => `${method} ${path}`;
const [folder, ...only] = process.argv.slice(2);
if (!folder) fail('Name the folder that holds the checkouts which bench/access-labels.json lists.');

if (folder === '--draw') {
  const rows = (await accessOf(only[0])).filter(({ type }) => type === 'http');
  for (const row of draw([...new Map(rows.map((each) => [nameOf(each), each])).values()], ROUTES, nameOf))
    console.log(
      nameOf(row),
      row.handler ? `${row.handler.file}:${row.handler.line} ${row.handler.name}` : `${row.file}:${row.line}`,
    );
} else {
  const total = { routes: 0, right: 0, unknown: 0, 'open called guarded': 0 };
  for (const [name, { labels }] of applications(only)) {
    const levels = new Map((await accessOf(join(folder, name))).map((row) => [nameOf(row), row.level]));
    const results = Object.entries(labels).flatMap(([label, routes]) =>
      routes.map((route) => ({ route, label, level: levels.get(route) ?? 'unknown' })),
    );
    const wrong = results.filter(({ label, level }) => label !== level);
    const tally = {
      routes: results.length,
      right: results.length - wrong.length,
      unknown: wrong.filter(({ level }) => level === 'unknown').length,
      'open called guarded': wrong.filter(({ label, level }) => label === 'open' && level !== 'unknown').length,
    };
    for (const { route, label, level } of wrong) console.log(`  ${route}: labelled ${label}, mapped ${level}`);
    for (const key of Object.keys(total)) total[key] += tally[key];
    console.log(name, tally);
  }
  console.log('all', total);
}
