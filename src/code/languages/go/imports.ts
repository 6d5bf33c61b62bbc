import { posix } from 'node:path';
import type { ImportTarget, ProjectFiles } from '../../contract/language.js';

interface Packages {
  /** Longest name first, so that a nested module wins. */
  modules: { name: string; folder: string }[];
  folders: Set<string>;
}

const packagesByProject = new WeakMap<ProjectFiles, Packages>();

/** The global namespace of the package in this folder. No import path can spell it, and it holds no dot. */
export function namespaceOf(folder: string): string {
  return `/${folder === '.' ? '' : folder.replaceAll('.', '%2E')}`;
}

/** Drops a module's major version. A later `v2`, as in `host/owner/name/api/v2`, is an ordinary folder. */
export function withoutVersion(specifier: string): string {
  return specifier.replace(/^([^/]+\.[^/]+(?:\/[^/]+){0,2}?)(?:\/v(?:[2-9]|\d\d+)|\.v\d+)(?=\/|$)/, '$1');
}

/** By convention, the last part of the path without any `go-` or `-go`. */
export function packageNameOf(specifier: string): string {
  const last = posix.basename(withoutVersion(specifier).replace(/\/v([2-9]|\d\d+)$/, ''));
  return last.replace(/^go[-.]|[-.]go$/g, '').replace(/[-.]/g, '');
}

export function resolveImport(specifier: string, from: string, project: ProjectFiles): ImportTarget {
  const packages = packagesByProject.get(project) ?? readPackages(project);
  packagesByProject.set(project, packages);
  const folder = candidateFolders(specifier, from, packages).find((candidate) => packages.folders.has(candidate));
  return { symbol: folder === undefined ? specifier : namespaceOf(folder) };
}

function candidateFolders(specifier: string, from: string, { modules }: Packages): string[] {
  if (specifier.startsWith('.')) return [posix.join(posix.dirname(from), specifier)];
  const holdsImporter = (folder: string): boolean => folder === '.' || from.startsWith(`${folder}/`);
  if (!modules.some(({ folder }) => holdsImporter(folder))) return guessedFolders(specifier);
  const named = modules.filter(({ name }) => specifier === name || specifier.startsWith(`${name}/`));
  // Several modules of one tree may share a name. The importer means its own.
  const ordered = [...named.filter(({ folder }) => holdsImporter(folder)), ...named];
  return ordered.map(({ name, folder }) => posix.join(folder, `.${specifier.slice(name.length)}`));
}

/** With no go.mod in the tree, the module's name is unknown: it is `host/owner/name`, or a single word. */
function guessedFolders(specifier: string): string[] {
  const parts = specifier.split('/');
  const first = parts[0] ?? '';
  if (STANDARD_ROOTS.has(first)) return [];
  const inside = parts.slice(first.includes('.') ? 3 : 1);
  return inside.length > 0 ? [inside.join('/')] : [];
}

const STANDARD_ROOTS = new Set(
  `archive compress container crypto database debug encoding go hash html image index io log math mime net os path
  regexp runtime sync testing text time unicode`.split(/\s+/),
);

function readPackages(project: ProjectFiles): Packages {
  const modules = project.endingIn('go.mod').flatMap((path) => {
    const name = /^[ \t]*module[ \t]+"?([^\s"]+)/m.exec(project.read(path) ?? '')?.[1];
    return name ? [{ name: withoutVersion(name), folder: posix.dirname(path) }] : [];
  });
  modules.sort((left, right) => right.name.length - left.name.length);
  const folders = new Set(project.paths.filter((path) => /\.go$/i.test(path)).map((path) => posix.dirname(path)));
  return { modules, folders };
}
