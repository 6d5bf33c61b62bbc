// Routers that start-up loads by listing a folder. Listing gives the project's own source files, and loading one of those
// gives its module. A path here starts with a slash, which stands for the project's root.
import { posix } from 'node:path';
import { skeletonOf } from '../flow/values/text.js';
import { HOLE, type Value } from '../flow/values/values.js';
import type { Wiring } from './framework.js';

/** Calls that give the path that they are given, or its folder. */
const SAME = /^(Path|PurePath|resolve|absolute|abspath|realpath|normpath|normalize|fileURLToPath|str|fspath)$/;
const PARENT = /^(dirname|parent)$/;

/** The path that a value names, as start-up code in `file` builds it. A relative one stays relative. */
export function pathIn(value: Value | undefined, file: string, wiring: Wiring, depth = 0): string | undefined {
  if (!value || depth > MAX_PATH_CALLS) return undefined;
  const inner = (part: Value | undefined): string | undefined => pathIn(part, file, wiring, depth + 1);
  const text = wiring.text(value) ?? wiring.text(wiring.member(value, FULL_PATH));
  if (text !== undefined) return text;
  const [made, symbol = ''] = [wiring.madeBy(value), wiring.symbolOf(value)];
  const name = symbol.slice(symbol.lastIndexOf('.') + 1);
  if (!made) {
    if (/^(__file__|__filename|import\.meta\.(url|filename))$/.test(symbol)) return `/${file}`;
    if (/^(__dirname|import\.meta\.dirname)$/.test(symbol)) return posix.dirname(`/${file}`);
    const holder = name === 'parent' ? inner(wiring.holderOf(value)) : undefined;
    if (holder !== undefined) return posix.dirname(holder);
    // `__dirname + '/routes'`, or whatever else stands before the known end.
    const ending = skeletonOf(value).split(HOLE).at(-1);
    return ending?.startsWith('/') ? `.${ending}` : undefined;
  }
  const own = made.file;
  const operands = made.args.length === 0 || made.name === 'joinpath' ? [made.receiver, ...made.args] : made.args;
  const parts = operands.map((part) => pathIn(part, own, wiring, depth + 1));
  if (PARENT.test(made.name)) return parts[0] === undefined ? undefined : posix.dirname(parts[0]);
  if (made.name === 'URL' && parts[0] !== undefined) return posix.join(posix.dirname(`/${own}`), parts[0]);
  if (!SAME.test(made.name) && !/^join(path)?$/.test(made.name)) return undefined;
  const known = parts.slice(parts.lastIndexOf(undefined) + 1) as string[];
  return known.length > 0 ? posix.join(...known) : undefined;
}
const MAX_PATH_CALLS = 12;
/** The field in which an object that stands for a listed file keeps its path. */
export const FULL_PATH = '\0path';

/** The places that a path may mean from a file: a relative one starts from its folder, or from one above. */
export function placesOf(path: string, from: string): string[] {
  if (path.startsWith('/')) return [posix.normalize(path)];
  const folders = from.split('/').slice(0, -1);
  return Array.from({ length: folders.length + 1 }, (_, up) =>
    posix.join('/', ...folders.slice(0, folders.length - up), path),
  );
}

/** The source files under a folder, as paths from it, at the first place where there are any. */
function sourcesUnder(path: string, from: string, wiring: Wiring): { folder: string; files: string[] } | undefined {
  for (const place of placesOf(path, from)) {
    const folder = place.replace(/\/$/, '');
    const files = [...wiring.files.values()]
      .filter(({ path: file, facts }) => !facts.template && `/${file}`.startsWith(`${folder}/`))
      .map(({ path: file }) => file.slice(folder.length));
    if (files.length > 0) return { folder, files };
  }
  return undefined;
}

/** A folder of plug-ins or models is left unknown: going through it would cost much, and add no route. */
function holdsRoutes(paths: readonly string[], { files }: Wiring): boolean {
  const routing = paths.filter((path) => files.get(path.slice(1))?.facts.functions.some(({ registers }) => registers));
  return routing.length > 0 && routing.length * FILES_FOR_ONE_ROUTER >= paths.length;
}
const FILES_FOR_ONE_ROUTER = 8;

export function listFolder(path: string, from: string, wiring: Wiring): ReturnType<typeof sourcesUnder> {
  const listed = sourcesUnder(path, from, wiring);
  return listed &&
    holdsRoutes(
      listed.files.map((file) => `${listed.folder}/${file}`),
      wiring,
    )
    ? listed
    : undefined;
}

/** The names that lie directly in a folder. */
export function namesIn(files: readonly string[]): string[] {
  return [...new Set(files.map((file) => file.split('/')[0] as string))];
}

/** The full paths of the source files that fit a pattern such as `routes/**` or `*_app.py`. */
export function globbed(pattern: string, from: string, wiring: Wiring): string[] {
  const parts = pattern.split('/');
  const fixed = Math.max(
    0,
    parts.findIndex((part) => /[*{?]/.test(part)),
  );
  const listed = sourcesUnder(parts.slice(0, fixed).join('/') || (pattern.startsWith('/') ? '/' : '.'), from, wiring);
  const regex = parts
    .slice(fixed)
    .join('/')
    .replace(/\*\*\/?|\{[^{}]*\}|[^\w/]/g, (token) => {
      if (token.startsWith('**')) return '.*';
      if (token.length > 1)
        return `(${token
          .slice(1, -1)
          .replace(/[^\w,]/g, '.')
          .replaceAll(',', '|')})`;
      return token === '*' ? '[^/]*' : '.';
    });
  const paths = (listed?.files ?? [])
    .filter((file) => wiring.matches(`^${regex}$`, file))
    .map((file) => `${listed?.folder}/${file}`);
  return holdsRoutes(paths, wiring) ? paths : [];
}

/** The source file that a loader means by a path. */
export function fileAt(path: string, from: string, wiring: Wiring, endings: readonly string[]): string | undefined {
  return placesOf(path, from)
    .flatMap((place) => endings.map((ending) => place.slice(1) + ending))
    .find((file) => wiring.files.has(file));
}

/** Only a file that loads modules by a computed name gets a listing: any other may list uploads, which are unknown. */
export function loadsModules(file: string, wiring: Wiring, loads: RegExp): boolean {
  return loads.test(wiring.project.read(file) ?? '');
}
