// A folder under src/, or under src/code/, imports only from rows above its own, and web/ takes only types from src/,
// but for the few modules that the page shares with the command line so that both say the same.
import { existsSync } from 'node:fs';
import { cruise } from 'dependency-cruiser';
import { filesUnder, root } from './sources.mjs';

const rows = [
  ['core'],
  ['store'],
  ['code', 'tools'],
  ['agent'],
  ['audit', 'gateway', 'tap'],
  ['lab'],
  ['app'],
  ['server'],
  ['cli', 'index.ts'],
];
const codeRows = [
  ['limits.ts', 'project-map.ts', 'names'],
  ['results.ts', 'syntax'],
  ['notice.ts', 'ir'],
  ['rules', 'topics', 'command-lines', 'secrets'],
  ['contract', 'files', 'manifests'],
  ['inventory'],
  ['index'],
  ['flow'],
  ['wiring'],
  ['access', 'languages'],
  ['checks'],
  ['intake'],
  ['project'],
  ['verdicts'],
  ['codebase.ts'],
  ['tools'],
];
const layouts = [
  { folder: 'src/code/', rows: codeRows },
  { folder: 'src/', rows },
];
const SHARED_WITH_PAGE = new Set(['src/core/exact-json.ts', 'src/core/numbers.ts', 'src/core/usage.ts']);
const layoutOf = (...files) => layouts.find(({ folder }) => files.every((file) => file.startsWith(folder)));
const partOf = (file, { folder }) => file.slice(folder.length).split('/')[0];
const rowOf = (file, layout) => layout.rows.findIndex((row) => row.includes(partOf(file, layout)));

function faultOf(from, { resolved: to, dependencyTypes }) {
  if (/^(test|bench)\//.test(to)) return 'product code must not import tests or benchmarks';
  if (SHARED_WITH_PAGE.has(from) && dependencyTypes.includes('core')) return 'the page has no module of Node';
  if (!to.startsWith('src/')) return undefined;
  if (from.startsWith('web/') || SHARED_WITH_PAGE.has(from))
    return dependencyTypes.includes('type-only') || SHARED_WITH_PAGE.has(to)
      ? undefined
      : 'the page imports only types';
  if (from.startsWith('src/audit/report/') && to.startsWith('src/audit/policy/'))
    return 'policy imports report, so report may not import policy';
  const layout = layoutOf(from, to);
  if (partOf(from, layout) === partOf(to, layout) || rowOf(to, layout) < rowOf(from, layout)) return undefined;
  return `${partOf(from, layout)} may import only from rows above its own`;
}

process.chdir(root);
const folders = ['src', 'web'].filter((folder) => existsSync(folder));
const { output } = await cruise(folders, {
  tsPreCompilationDeps: true,
  doNotFollow: { path: 'node_modules' },
  exclude: { path: '\\.test\\.tsx?$' },
});
const modules = output.modules.filter(({ source }) => /^(src|web)\/.*\.tsx?$/.test(source));
const expected = folders.flatMap(filesUnder).filter((file) => /(?<!\.test)\.tsx?$/.test(file));

const faults = modules.flatMap(({ source, dependencies }) => {
  if (source.startsWith('src/') && rowOf(source, layoutOf(source)) < 0) return [`${source}: its folder is in no row`];
  return dependencies.flatMap((dependency) => {
    const fault = faultOf(source, dependency);
    return fault ? [`${source} -> ${dependency.resolved}: ${fault}`] : [];
  });
});
if (modules.length !== expected.length) faults.push(`read ${modules.length} modules of ${expected.length}`);

for (const fault of faults) console.error(fault);
console.log(`Layers: ${modules.length} modules, ${faults.length} faults`);
process.exit(faults.length > 0 ? 1 : 0);
