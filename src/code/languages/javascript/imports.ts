import { createRequire } from 'node:module';
import { posix } from 'node:path';
import { fieldsOf } from '../../../core/json.js';
import type { ImportTarget, ProjectFiles } from '../../contract/language.js';

const ENDINGS = ['', '.js', '.ts', '.tsx', '.jsx', '.mjs', '.cjs', '.mts', '.cts', '.es6'];
const SOURCE_FILE = /\.([cm]?[jt]sx?|es6?|jsm)$/;

interface Aliases {
  /** For each folder with a tsconfig.json or jsconfig.json, nearest first: where its bare specifiers may lead. */
  configs: { folder: string; base?: string; paths: [string, string[]][] }[];
  /** The packages of a monorepo, by name. */
  packages: Map<string, { folder: string; main: string; exports: unknown }>;
  /** For each folder whose package.json has `imports`, nearest first. */
  scopes: { folder: string; imports: unknown }[];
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
  const scope =
    specifier.startsWith('#') && aliases.scopes.find(({ folder }) => folder === '.' || from.startsWith(`${folder}/`));
  if (scope)
    targets.push(
      ...mappedTo(scope.imports, specifier)
        .flatMap(withSources)
        .map((path) => posix.join(scope.folder, path)),
    );
  // SvelteKit's own alias.
  if (/^\$lib(\/|$)/.test(specifier))
    targets.push(posix.join(from.replace(/(^|\/)src\/.*/, '$1src'), specifier.slice(1)));
  const name = /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? '';
  const local = aliases.packages.get(name);
  if (local) {
    const inner = specifier.slice(name.length + 1);
    const mapped = [...mappedTo(local.exports, inner ? `./${inner}` : '.'), inner || local.main];
    const paths = [...mapped.flatMap(withSources), ...(inner ? [`src/${inner}`] : ['src/index', 'index'])];
    targets.push(...paths.map((path) => posix.join(local.folder, path)));
  }
  return targets;
}

/** Every file that an `exports` or `imports` field gives for a subpath, under any condition but `types`. */
function mappedTo(field: unknown, subpath: string): string[] {
  const leaves = (target: unknown): string[] =>
    typeof target === 'string'
      ? [target]
      : Object.entries(target ?? {}).flatMap(([condition, inner]) => (condition === 'types' ? [] : leaves(inner)));
  const entries = Object.entries(fieldsOf(field)).filter(([key]) => /^[.#]/.test(key));
  if (entries.length === 0) return subpath === '.' ? leaves(field) : [];
  return entries
    .sort(([left], [right]) => Number(left.includes('*')) - Number(right.includes('*')) || right.length - left.length)
    .flatMap(([key, target]) => {
      const [start = '', end] = key.split('*');
      if (end === undefined) return key === subpath ? leaves(target) : [];
      const middle = subpath.slice(start.length, subpath.length - end.length);
      return subpath.startsWith(start) && subpath.endsWith(end)
        ? leaves(target).map((path) => path.replaceAll('*', () => middle))
        : [];
    });
}

/** A path into a build's output, which is seldom in the repository, then the sources that it is likely made of. */
function withSources(path: string): string[] {
  const [, rest] = /^(?:\.\/)?(?:dist|build|lib|out)\/(?:(?:esm|cjs|es)\/)?(.+)/.exec(path) ?? [];
  return rest === undefined ? [path] : [path, `src/${rest}`, rest];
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
    const { name, main, exports } = read(path);
    const isExample = /(^|\/)(examples?|tests?|fixtures)\//.test(path);
    if (typeof name !== 'string' || isExample) continue;
    packages.set(name, { folder: posix.dirname(path), main: typeof main === 'string' ? main : 'index', exports });
  }
  const scopes = project
    .endingIn('package.json')
    .map((path) => ({ folder: posix.dirname(path), imports: read(path).imports }))
    .filter(({ imports }) => imports !== undefined);
  const nearestFirst = (left: { folder: string }, right: { folder: string }): number =>
    right.folder.length - left.folder.length;
  return { configs: configs.sort(nearestFirst), packages, scopes: scopes.sort(nearestFirst) };
}
