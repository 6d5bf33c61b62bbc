// Start-up code that lists a folder, and loads each module in it.
import { posix } from 'node:path';
import type { Value } from '../../../flow/values/values.js';
import { fileAt, globbed, listFolder, loadsModules, namesIn, pathIn } from '../../../wiring/folders.js';
import type { Framework, Wiring, WiringCall } from '../../../wiring/framework.js';

const ENDINGS = ['', '.js', '.ts', '.mjs', '.cjs', '/index.js', '/index.ts'];
const SOURCE = /\.[cm]?[jt]s$/;
const COMPUTED_IMPORT = /\b(require|import)\(\s*(?!(['"])[^'"\n]*\2\s*\))/;

export const loaders: Framework = {
  onCall(call, wiring) {
    const { symbol = '', args, file } = call;
    if (symbol === 'require') {
      const path = pathIn(args[0], file, wiring);
      const isPackage = /^[^./]/.test(wiring.text(args[0]) ?? '');
      const loaded = path && !isPackage && fileAt(path, file, wiring, ENDINGS);
      return loaded ? wiring.module(loaded) : undefined;
    }
    const lists = /^(fs\b.*\.readdir(Sync)?|(fast-glob|glob|globby)(\.(sync|glob|globby)(Sync)?)?)$/.test(symbol);
    if (lists) return loadsModules(file, wiring, COMPUTED_IMPORT) ? listing(call, wiring) : undefined;
    return /^path\.(basename|extname|parse)$/.test(symbol) ? partOf(call, wiring) : undefined;
  },
};

function listing({ name, args: [place, options], file }: WiringCall, wiring: Wiring): Value | undefined {
  const path = pathIn(place, file, wiring);
  if (path === undefined || wiring.functionOf(options)) return undefined;
  const isFolder = name.startsWith('readdir');
  const base = pathIn(wiring.member(options, 'cwd'), file, wiring) ?? '';
  const files = isFolder
    ? (listFolder(path, file, wiring)?.files ?? [])
    : globbed(posix.join(base, path), file, wiring);
  const names = isFolder && !wiring.member(options, 'recursive') ? namesIn(files) : files;
  if (names.length === 0) return undefined;
  const hasTypes = wiring.member(options, 'withFileTypes');
  return wiring.list(
    names.map((each) => (hasTypes ? wiring.object({ name: wiring.constant(each) }) : wiring.constant(each))),
  );
}

/** Of the name of a source file, as a listing gave it. */
function partOf({ name, args, file }: WiringCall, wiring: Wiring): Value | undefined {
  const path = pathIn(args[0], file, wiring);
  if (!path || !SOURCE.test(path) || !loadsModules(file, wiring, COMPUTED_IMPORT)) return undefined;
  const parsed = posix.parse(path);
  if (name === 'extname') return wiring.constant(parsed.ext);
  if (name === 'basename') return wiring.constant(posix.basename(path, wiring.text(args[1])));
  return wiring.object({
    name: wiring.constant(parsed.name),
    base: wiring.constant(parsed.base),
    ext: wiring.constant(parsed.ext),
  });
}

/** The plugins that `@fastify/autoload` finds, each with its prefix. */
export function autoloaded(
  options: Value | undefined,
  from: string,
  wiring: Wiring,
): { plugin: Value; prefix: string }[] {
  const listed = listFolder(pathIn(wiring.member(options, 'dir'), from, wiring) ?? '\0', from, wiring);
  const outer = wiring.text(wiring.member(wiring.member(options, 'options'), 'prefix')) ?? '';
  const files = (listed?.files ?? []).filter((file) => SOURCE.test(file) && !/\.(test|spec|d)\.|autohooks/.test(file));
  const hasIndex = (file: string): boolean =>
    files.some((other) => other.replace(SOURCE, '') === posix.join(posix.dirname(file), 'index'));
  return files.flatMap((file) => {
    const plugin = wiring.module(`${listed?.folder}/${file}`.slice(1));
    if (!plugin || (hasIndex(file) && posix.parse(file).name !== 'index')) return [];
    const own = wiring.text(wiring.member(plugin, 'autoPrefix')) ?? posix.dirname(file).replace(/(^|\/)_/g, '$1:');
    return [{ plugin, prefix: posix.join('/', outer, own).replace(/^\/$/, '') }];
  });
}
