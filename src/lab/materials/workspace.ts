import type { z } from 'zod';
import { parseYaml } from '../../core/document.js';
import { ProbativeError } from '../../core/errors.js';
import { withNumbersAsWritten } from './as-written.js';
import { MANIFEST_FILE, readWorkspaceFiles, type WorkspaceFiles } from './files.js';
import { type Bundle, manifestSchema, promptSchema, scenarioSchema } from './schema.js';
import { bundleProblems, caseHint, promptProblems } from './validate.js';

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
  const paths = [...files.keys()];
  const read = <Schema extends z.ZodType>(stem: string, schema: Schema): z.output<Schema> | undefined => {
    const found = paths.find((path) => path.startsWith(stem) && /^\.ya?ml$/i.test(path.slice(stem.length)));
    try {
      if (found) return parseYaml(withNumbersAsWritten(String(files.get(found))), found, schema);
      problems.add(
        `${MANIFEST_FILE}: a binding needs ${stem}.yaml, which does not exist${caseHint(`${stem}.`, paths)}`,
      );
    } catch (error) {
      if (!(error instanceof ProbativeError)) throw error;
      for (const line of error.message.split('\n')) problems.add(line);
    }
    return undefined;
  };
  const scenarioOf = once((name) => read(`scenarios/${name}`, scenarioSchema));
  const promptOf = once((name) => read(`prompts/${name}`, promptSchema));
  const siteOf = once((name) => {
    if (name === '') return new Map<string, Buffer>();
    const prefix = `sites/${name}/`;
    const own = [...files].filter(([path]) => path.startsWith(prefix));
    if (own.length === 0) {
      problems.add(`${MANIFEST_FILE}: a binding needs ${prefix}, which has no file${caseHint(prefix, paths)}`);
    }
    return new Map(own.map(([path, bytes]) => [path.slice(prefix.length), bytes]));
  });

  const manifest = read('lab', manifestSchema);
  if (!manifest) return { name: '', bundles: [], problems: [...problems] };
  if (manifest.bindings.length === 0) problems.add(`${MANIFEST_FILE}: there is no binding`);
  const bundles: Bundle[] = [];
  for (const { id: given, version, ...named } of manifest.bindings) {
    const names = { ...named, site: named.site ?? '' };
    const id = given ?? names.scenario;
    const [scenario, prompt, site] = [scenarioOf(names.scenario), promptOf(names.prompt), siteOf(names.site)];
    if (bundles.some((bundle) => bundle.id === id)) problems.add(`${MANIFEST_FILE}: two bindings have the id ${id}`);
    if (!scenario || !prompt) continue;
    const bundle = { workspace: manifest.name, id, version, names, site, scenario, prompt };
    for (const problem of bundleProblems(bundle)) problems.add(problem);
    bundles.push(bundle);
  }
  return { name: manifest.name, bundles, problems: [...problems] };
}

/** The faults of scenarios and prompts that no binding names. They are not published, so they do not stop a release. */
export function unboundProblems(files: WorkspaceFiles, bundles: readonly Bundle[]): string[] {
  const bound = new Set(bundles.flatMap(({ names }) => [`scenarios/${names.scenario}`, `prompts/${names.prompt}`]));
  return [...files].flatMap(([path, bytes]) => {
    const [, stem, kind] = /^((scenarios|prompts)\/.+)\.ya?ml$/i.exec(path) ?? [];
    if (stem === undefined || bound.has(stem)) return [];
    try {
      const text = withNumbersAsWritten(String(bytes));
      if (kind === 'prompts')
        return promptProblems(parseYaml(text, path, promptSchema)).map((fault) => `${path}: ${fault}`);
      parseYaml(text, path, scenarioSchema);
      return [];
    } catch (error) {
      if (!(error instanceof ProbativeError)) throw error;
      return error.message.split('\n');
    }
  });
}

/** Many bindings may name one material. */
function once<Material>(read: (name: string) => Material): (name: string) => Material {
  const known = new Map<string, Material>();
  return (name) => {
    if (!known.has(name)) known.set(name, read(name));
    return known.get(name) as Material;
  };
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
