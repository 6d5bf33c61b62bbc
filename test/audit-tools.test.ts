import { describe, expect, it } from 'vitest';
import { expressApp, flawedRoute } from './support/audit.js';
import { scratchFolder, scratchStore, writeFiles } from './support/scratch.js';

// The engine's workers run from the build.
const built = (path: string) => import(new URL(`../dist/${path}.js`, import.meta.url).href);

describe('the tools of an audit', () => {
  it('gives Recon exactly six, all read-only', async () => {
    const { toolsOfRecon } = await built('audit/recon');
    const { auditProject } = await built('app/audit');
    const { snapshot, codebase } = await auditProject(scratchStore(), { path: scratchFolder({ 'a.js': '' }) }, 'map');
    const tools = toolsOfRecon(snapshot, codebase);
    expect(tools.map(({ name }: any) => name)).toEqual([
      'list_files',
      'read_file',
      'grep',
      'ast_grep',
      'parse_manifest',
      'sink_inventory',
    ]);
    expect(tools.every(({ readOnly }: any) => readOnly)).toBe(true);
  });

  it('audits on first need, once, and again after an edit', async () => {
    const store = scratchStore();
    const root = scratchFolder({ 'app.js': expressApp(flawedRoute('a')) });
    const tools = await (await built('app/audit-tools')).auditTools(store, root);
    const call = async (name: string, input = {}) =>
      (await tools.find((tool: any) => tool.name === name).call(input)).structuredContent;
    expect(store.runs.list()).toHaveLength(0);

    const [{ findings }, map, { sinks }] = await Promise.all([
      call('list_findings'),
      call('project_map'),
      call('list_sinks', { verdict: 'reached' }),
    ]);
    expect(map.entry_points).toMatchObject([{ method: 'GET', path: '/a' }]);
    expect(sinks).toMatchObject([{ line: 4, category: 'command' }]);
    expect((await call('get_finding', { id: findings[0].id })).evidence.at(-1).quote).toBe(flawedRoute('a'));
    expect((await call('explain_line', { path: 'app.js', line: 4 })).status).toBe('reported');
    expect(store.runs.list()).toHaveLength(1);

    writeFiles(root, { 'app.js': expressApp() });
    expect((await call('list_findings')).findings).toEqual([]);
  });
});
