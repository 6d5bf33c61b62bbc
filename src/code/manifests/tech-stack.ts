import { compareText } from '../../core/hash.js';
import { folderOf, nameOf } from '../names/path-parts.js';
import { otherLanguageOf } from '../names/source-kinds.js';
import type { TechStack } from '../project-map.js';
import type { Ecosystem, Manifest } from './manifest.js';
import { BUILT_IN_IMPORTS, ECOSYSTEM_OF_LANGUAGE, TECHNOLOGIES, type Technology } from './technologies.js';

export interface StackFile {
  path: string;
  language?: string;
  lines: number;
  imports: readonly string[];
}

/** What parts the segments of an import. A package's own name has segments only in the registries listed after. */
const IMPORT_SEPARATOR: Record<Ecosystem, RegExp> = {
  npm: /\//,
  pypi: /\./,
  maven: /[.:]/,
  go: /\//,
  composer: /\\/,
  rubygems: /\//,
  cargo: /[:.]/,
  nuget: /\./,
};
const SEGMENTED_PACKAGES = new Set<Ecosystem>(['maven', 'go', 'nuget']);

const TELLING_FILES = new Map(
  (Object.keys(TECHNOLOGIES) as Ecosystem[]).flatMap((ecosystem) =>
    TECHNOLOGIES[ecosystem].flatMap((technology) =>
      technology.files.map((ending) => [nameOf(ending), { ecosystem, technology, ending }] as const),
    ),
  ),
);

/**
 * A manifest outranks an import, which outranks a file name: weaker evidence counts only in a project (the folder of
 * the nearest manifest) for which stronger evidence named nothing in the same role.
 */
export function techStack(manifests: readonly Manifest[], files: readonly StackFile[]): TechStack {
  const found = new Set<Technology>();
  const projects = new Set(manifests.map((manifest) => `${manifest.ecosystem} ${projectFolder(manifest.path)}`));
  /** For each project and role, the rank of the evidence that settled it. */
  const settled = new Map<string, number>();
  const offer = (project: string, technology: Technology, rank: number): void => {
    const key = `${project} ${technology.role}`;
    if ((settled.get(key) ?? rank) < rank) return;
    settled.set(key, rank);
    found.add(technology);
  };
  const nearestProject = new Map<string, string>();
  const projectOf = (ecosystem: Ecosystem, path: string): string => {
    let folder = folderOf(path);
    const key = `${ecosystem} ${folder}`;
    if (!nearestProject.has(key)) {
      while (folder !== '' && !projects.has(`${ecosystem} ${folder}`)) folder = folderOf(folder);
      nearestProject.set(key, `${ecosystem} ${folder}`);
    }
    return nearestProject.get(key) ?? key;
  };

  for (const { ecosystem, path, dependencies } of manifests) {
    const separator = SEGMENTED_PACKAGES.has(ecosystem) ? IMPORT_SEPARATOR[ecosystem] : undefined;
    for (const { name } of dependencies.filter(({ use }) => use === 'runtime')) {
      for (const technology of named(ecosystem, 'packages', name, separator)) {
        offer(`${ecosystem} ${projectFolder(path)}`, technology, 0);
      }
    }
  }

  // Thousands of files repeat a few imports, so each is looked up once for its project.
  const importsByProject = new Map<string, { ecosystem: Ecosystem; names: Set<string> }>();
  for (const { path, language, imports } of files) {
    const ecosystem = ECOSYSTEM_OF_LANGUAGE[language ?? ''];
    if (!ecosystem) continue;
    const project = projectOf(ecosystem, path);
    const seen = importsByProject.get(project) ?? { ecosystem, names: new Set() };
    importsByProject.set(project, seen);
    for (const name of imports) seen.names.add(name);
  }
  for (const [project, { ecosystem, names }] of importsByProject) {
    for (const name of names) {
      for (const technology of named(ecosystem, 'imports', name, IMPORT_SEPARATOR[ecosystem])) {
        if (BUILT_IN_IMPORTS.has(`${ecosystem} ${name.split('.')[0]}`)) found.add(technology);
        else offer(project, technology, 1);
      }
    }
  }

  for (const { path } of files) {
    const sign = TELLING_FILES.get(nameOf(path));
    if (sign && `/${path}`.endsWith(`/${sign.ending}`)) offer(projectOf(sign.ecosystem, path), sign.technology, 2);
  }

  const names = (isDatabase: boolean): string[] => {
    const wanted = [...found].filter(({ role }) => (role === 'database') === isDatabase);
    return [...new Set(wanted.map(({ name }) => name))].sort(compareText);
  };
  return { languages: languagesOf(files), frameworks: names(false), databases: names(true) };
}

function named(ecosystem: Ecosystem, list: 'packages' | 'imports', name: string, separator?: RegExp): Technology[] {
  const folded = name.toLowerCase();
  const matches = (known: string): boolean =>
    folded === known || (folded.startsWith(known) && separator?.test(folded.charAt(known.length)) === true);
  return TECHNOLOGIES[ecosystem].filter((technology) => technology[list].some(matches));
}

/** Programming languages, the one with the most lines first. */
function languagesOf(files: readonly StackFile[]): string[] {
  const lines = new Map<string, number>();
  for (const file of files) {
    const language =
      file.language && file.language in ECOSYSTEM_OF_LANGUAGE ? file.language : otherLanguageOf(file.path);
    if (language && language !== 'template') lines.set(language, (lines.get(language) ?? 0) + file.lines);
  }
  return [...lines].sort((left, right) => right[1] - left[1] || compareText(left[0], right[0])).map(([name]) => name);
}

function projectFolder(manifestPath: string): string {
  return folderOf(manifestPath).replace(/(^|\/)(requirements|gradle)$/, '');
}
