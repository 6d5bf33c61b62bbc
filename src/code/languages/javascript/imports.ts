import { createRequire } from 'node:module';
import { posix } from 'node:path';
import { fieldsOf } from '../../../core/json.js';
import type { ImportTarget, ProjectFiles } from '../language.js';

const ENDINGS = ['', '.js', '.ts', '.tsx', '.jsx', '.mjs', '.cjs', '.mts', '.cts', '.es6'];
const SOURCE_FILE = /\.([cm]?[jt]sx?|es6?|jsm)$/;

interface Aliases {
  /** For each folder with a tsconfig.json or jsconfig.json, nearest first: where its bare specifiers may lead. */
  configs: { folder: string; base?: string; paths: [string, string[]][] }[];
  /** The packages of a monorepo, by name. */
  packages: Map<string, { folder: string; main: string }>;
}

const aliasesByProject = new WeakMap<ProjectFiles, Aliases>();

export function resolveImport(specifier: string, from: string, project: ProjectFiles): ImportTarget | undefined {
  const relative = specifier.startsWith('.');
  const candidates = relative ? [posix.join(posix.dirname(from), specifier)] : aliasTargets(specifier, from, project);
  for (const candidate of candidates) {
    const file = findModule(candidate, project);
    if (file && file !== from) return { file };
  }
  return relative ? undefined : { symbol: specifier.replace(/^node:/, '').replace(/\.js$/, '') };
}

function findModule(path: string, project: ProjectFiles): string | undefined {
  // TypeScript imports `./a.js` to mean `./a.ts`.
  const stems = [path, path.replace(/\.[cm]?jsx?$/, ''), posix.join(path, 'index')];
  return stems
    .flatMap((stem) => ENDINGS.map((ending) => stem + ending))
    .find((file) => SOURCE_FILE.test(file) && project.has(file));
}

function aliasTargets(specifier: string, from: string, project: ProjectFiles): string[] {
  const aliases = aliasesByProject.get(project) ?? readAliases(project);
  aliasesByProject.set(project, aliases);
  const targets: string[] = [];
  for (const { folder, base, paths } of aliases.configs) {
    if (folder !== '.' && !from.startsWith(`${folder}/`)) continue;
    for (const [pattern, replacements] of paths) {
      const prefix = pattern.replace(/\*$/, '');
      if (prefix === pattern ? specifier !== pattern : !specifier.startsWith(prefix)) continue;
      const rest = specifier.slice(prefix.length);
      targets.push(
        ...replacements.map((path) =>
          posix.join(
            folder,
            base ?? '.',
            path.replace('*', () => rest),
          ),
        ),
      );
    }
    if (base !== undefined) targets.push(posix.join(folder, base, specifier));
  }
  if (/^[@~]\//.test(specifier)) {
    // Bundlers are mostly set up so that these mean the source folder.
    for (let folder = from; folder !== '.'; ) {
      folder = posix.dirname(folder);
      if (folder === '.' || folder.endsWith('src')) targets.push(posix.join(folder, specifier.slice(2)));
    }
  }
  const name = /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? '';
  const local = aliases.packages.get(name);
  if (local) {
    const inner = specifier.slice(name.length + 1);
    const paths = inner ? [inner, `src/${inner}`] : [local.main, 'src/index', 'index'];
    targets.push(...paths.map((path) => posix.join(local.folder, path)));
  }
  return targets;
}

function readAliases(project: ProjectFiles): Aliases {
  const { parse } = createRequire(import.meta.url)('jsonc-parser') as typeof import('jsonc-parser');
  const read = (path: string): Record<string, unknown> => fieldsOf(parse(project.read(path) ?? ''));
  const configs = ['tsconfig.json', 'jsconfig.json', 'tsconfig.base.json']
    .flatMap((name) => project.endingIn(name))
    .map((path) => {
      const { baseUrl, paths } = fieldsOf(read(path).compilerOptions);
      return {
        folder: posix.dirname(path),
        base: typeof baseUrl === 'string' ? baseUrl : undefined,
        paths: Object.entries(fieldsOf(paths)).map(([pattern, targets]): [string, string[]] => [
          pattern,
          [targets].flat().filter((target) => typeof target === 'string'),
        ]),
      };
    });
  const packages: Aliases['packages'] = new Map();
  // The root's own name is left out: an application called "express" still imports the library.
  for (const path of project.endingIn('package.json').filter((manifest) => manifest.includes('/'))) {
    const { name, main } = read(path);
    const isExample = /(^|\/)(examples?|tests?|fixtures)\//.test(path);
    if (typeof name !== 'string' || isExample) continue;
    packages.set(name, { folder: posix.dirname(path), main: typeof main === 'string' ? main : 'index' });
  }
  return { configs: configs.sort((left, right) => right.folder.length - left.folder.length), packages };
}
