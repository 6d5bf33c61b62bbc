import { posix } from 'node:path';
import type { ImportTarget, ProjectFiles } from '../../contract/language.js';

/** A project's file of one of these names is taken for the module only where Python would be sure to find it first. */
const WELL_KNOWN = new Set(
  `abc asyncio base64 collections configparser csv datetime email hashlib html http io json logging os pathlib pickle
  random re secrets shutil socket sqlite3 string subprocess sys tempfile time types typing urllib uuid xml aiohttp bottle
  celery django falcon fastapi flask graphene graphql httpx jinja2 jwt ldap lxml markdown mcp openai pydantic pymongo
  pyramid quart redis requests sanic sqlalchemy starlette tornado werkzeug yaml`.split(/\s+/),
);

const foldersByProject = new WeakMap<ProjectFiles, Set<string>>();

export function resolveImport(specifier: string, from: string, project: ProjectFiles): ImportTarget | undefined {
  const [, dots = '', dotted = ''] = /^(?:(\.+)\/)?(.*)$/s.exec(specifier) ?? [];
  const parts = dotted.split('.').filter(Boolean);
  if (dots) return moduleAt(posix.join(posix.dirname(from), '../'.repeat(dots.length - 1), ...parts, '.'), project);

  const [top = ''] = parts;
  for (const root of rootsFor(top, from, project)) {
    const found = moduleAt(posix.join(root, ...parts), project);
    if (found && found.file !== from) return found;
  }
  const own = WELL_KNOWN.has(top) ? undefined : packageOfRoot(project);
  const inside = own?.every((part, index) => parts[index] === part)
    ? moduleAt(posix.join('.', ...parts.slice(own.length)), project)
    : undefined;
  return inside ?? { symbol: parts.join('.') };
}

const rootPackages = new WeakMap<ProjectFiles, string[] | undefined>();
/** Files whose imports are read to learn the name of the root. */
const FILES_SAMPLED = 200;

/** Where the audited folder is itself a package, its dotted name: what most imports put before the paths of its modules. */
function packageOfRoot(project: ProjectFiles): string[] | undefined {
  if (rootPackages.has(project)) return rootPackages.get(project);
  const votes = new Map<string, number>();
  const files = project.has('__init__.py') ? project.paths.filter((path) => path.endsWith('.py')) : [];
  for (const file of files.filter((_, index) => index % Math.ceil(files.length / FILES_SAMPLED) === 0)) {
    for (const [, dotted = ''] of (project.read(file) ?? '').matchAll(/^(?:from|import) +(\w[\w.]{0,200})/gm)) {
      const parts = dotted.split('.');
      const cut = parts.findIndex(
        (_, index) => index < parts.length - 1 && moduleAt(parts.slice(index).join('/'), project),
      );
      const name = parts.slice(0, Math.max(cut, 0)).join('.');
      if (name) votes.set(name, (votes.get(name) ?? 0) + 1);
    }
  }
  const [best] = [...votes].sort(([, left], [, right]) => right - left);
  rootPackages.set(project, best?.[0].split('.'));
  return rootPackages.get(project);
}

/** A folder with no `__init__.py` is a package all the same. It is named by the file that it lacks. */
function moduleAt(path: string, project: ProjectFiles): { file: string } | undefined {
  const initialiser = posix.join(path, '__init__.py');
  const file = [initialiser, `${path}.py`].find((candidate) => project.has(candidate));
  if (file) return { file };
  return foldersOf(project).has(path) ? { file: initialiser } : undefined;
}

/** The folders that may be on the module path when `from` runs, likeliest first. */
function rootsFor(top: string, from: string, project: ProjectFiles): string[] {
  const isPackage = (folder: string): boolean => project.has(posix.join(folder, '__init__.py'));
  const above: string[] = [];
  for (let folder = from; folder !== '.'; above.push(folder)) folder = posix.dirname(folder);
  const outside = above.filter((folder) => !isPackage(folder));
  if (WELL_KNOWN.has(top)) return outside.filter((folder) => isPackage(posix.join(folder, top)));

  const elsewhere = [...project.endingIn(`${top}/__init__.py`).map(posix.dirname), ...project.endingIn(`${top}.py`)]
    .map(posix.dirname)
    .filter((folder) => !isPackage(folder))
    .sort((left, right) => sharedLength(right, from) - sharedLength(left, from));
  // A script inside a package sees its own folder too.
  return [...outside, ...above.filter(isPackage), 'src', ...elsewhere];
}

function sharedLength(left: string, right: string): number {
  let length = 0;
  while (length < left.length && left[length] === right[length]) length++;
  return length;
}

function foldersOf(project: ProjectFiles): Set<string> {
  const known = foldersByProject.get(project);
  if (known) return known;
  const folders = new Set(['.']);
  for (const path of project.paths.filter((each) => each.endsWith('.py'))) {
    for (let folder = posix.dirname(path); !folders.has(folder); folder = posix.dirname(folder)) folders.add(folder);
  }
  foldersByProject.set(project, folders);
  return folders;
}
