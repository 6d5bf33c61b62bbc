import type { z } from 'zod';
import { parseYaml } from '../../core/document.js';
import { ProbativeError } from '../../core/errors.js';
import { MANIFEST_FILE, readWorkspaceFiles, type WorkspaceFiles } from './files.js';
import { type Bundle, manifestSchema, promptSchema, scenarioSchema } from './schema.js';
import { bundleProblems } from './validate.js';

export interface Workspace {
  name: string;
  /** One for each binding whose three materials could be read. */
  bundles: Bundle[];
  /** Each names its file. A workspace with any cannot be published. */
  problems: string[];
}

/** Reads all that it can, so that an editor can show every problem at once. */
export function parseWorkspace(files: WorkspaceFiles): Workspace {
  const problems = new Set<string>();
  const read = <Schema extends z.ZodType>(path: string, schema: Schema): z.output<Schema> | undefined => {
    const found = [path, path.replace(/yaml$/, 'yml')].find((candidate) => files.has(candidate));
    try {
      if (found) return parseYaml(String(files.get(found)), found, schema);
      problems.add(`${MANIFEST_FILE}: a binding needs ${path}, which does not exist`);
    } catch (error) {
      if (!(error instanceof ProbativeError)) throw error;
      for (const line of error.message.split('\n')) problems.add(line);
    }
    return undefined;
  };

  const manifest = read(MANIFEST_FILE, manifestSchema);
  if (manifest?.bindings.length === 0) problems.add(`${MANIFEST_FILE}: there is no binding`);
  const bundles: Bundle[] = [];
  for (const { id: given, version, ...names } of manifest?.bindings ?? []) {
    const id = given ?? names.scenario;
    const site = siteFiles(files, names.site);
    const scenario = read(`scenarios/${names.scenario}.yaml`, scenarioSchema);
    const prompt = read(`prompts/${names.prompt}.yaml`, promptSchema);
    if (site.size === 0) problems.add(`${MANIFEST_FILE}: a binding needs sites/${names.site}/, which has no file`);
    if (bundles.some((bundle) => bundle.id === id)) problems.add(`${MANIFEST_FILE}: two bindings have the id ${id}`);
    if (!manifest || !scenario || !prompt) continue;
    const bundle = { workspace: manifest.name, id, version, names, site, scenario, prompt };
    for (const problem of bundleProblems(bundle)) problems.add(problem);
    bundles.push(bundle);
  }
  return { name: manifest?.name ?? '', bundles, problems: [...problems] };
}

function siteFiles(files: WorkspaceFiles, site: string): Map<string, Buffer> {
  const prefix = `sites/${site}/`;
  const entries = [...files].filter(([path]) => path.startsWith(prefix));
  return new Map(entries.map(([path, bytes]) => [path.slice(prefix.length), bytes]));
}

/** The bundles of a valid workspace: those with the given ids, or all. */
export function loadBundles(folder: string, ids: readonly string[] = []): Bundle[] {
  const { bundles, problems } = parseWorkspace(readWorkspaceFiles(folder));
  if (problems.length > 0) {
    throw new ProbativeError('bad_workspace', problems.join('\n'), `Correct these files in ${folder}.`);
  }
  return selectBundles(bundles, ids);
}

export function selectBundles(bundles: Bundle[], ids: readonly string[]): Bundle[] {
  const selected = ids.map((id) => {
    const bundle =
      bundles.find((candidate) => candidate.id === id) ??
      bundles.find((candidate) => candidate.id.toLowerCase() === id.toLowerCase());
    if (bundle) return bundle;
    const fix = `Use one of: ${bundles.map((candidate) => candidate.id).join(', ')}.`;
    throw new ProbativeError('unknown_scenario', `There is no scenario "${id}".`, fix);
  });
  return ids.length === 0 ? bundles : [...new Set(selected)];
}
