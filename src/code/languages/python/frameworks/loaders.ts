// Start-up code that lists a folder, and imports each module in it.
import { posix } from 'node:path';
import { constantValue, shaped, unknownValue, type Value } from '../../../flow/values/values.js';
import { FULL_PATH, fileAt, globbed, listFolder, loadsModules, namesIn, pathIn } from '../../../wiring/folders.js';
import type { Framework, Wiring, WiringCall } from '../../../wiring/framework.js';
import { argument } from './calls.js';

const COMPUTED_IMPORT = /\b(import_module|__import__|spec_from_file_location|import_string)\b/;
const LISTS = /^(listdir|iterdir|r?glob|iter_modules|walk_packages|find_modules)$/;

export const loaders: Framework = {
  onCall(call, wiring) {
    const { name, args, file } = call;
    if (name === 'module_from_spec') {
      const path = pathIn(argument(wiring.madeBy(args[0]), 1, 'location'), file, wiring);
      const loaded = path && fileAt(path, file, wiring, ['']);
      return loaded ? wiring.module(loaded) : undefined;
    }
    // A module that start-up has run lacks what it was not seen to set.
    if (call.symbol === 'getattr' && args[0]?.shapes.every(({ kind }) => kind === 'module') && wiring.text(args[1]))
      return wiring.member(args[0], wiring.text(args[1]) as string) ? undefined : args[2];
    if (/^(import_module|import_string)$/.test(name)) return imported(call, wiring);
    if (LISTS.test(name)) return loadsModules(file, wiring, COMPUTED_IMPORT) ? listing(call, wiring) : undefined;
    const path = /^os\.path\.(basename|splitext)$/.test(call.symbol ?? '') ? wiring.text(args[0]) : undefined;
    if (!path?.endsWith('.py')) return undefined;
    return name === 'basename'
      ? wiring.constant(posix.basename(path))
      : wiring.list([path.slice(0, -3), '.py'].map(wiring.constant));
  },
};

/** What stands before the known end of the name, such as `__name__`, is taken for a package near the importer. */
function imported({ args: [name], file }: WiringCall, wiring: Wiring): Value | undefined {
  const [shape] = name?.shapes ?? [];
  const whole = wiring.text(name);
  const ending = shape?.kind === 'text' ? /\.[\w.]+$/.exec(shape.skeleton)?.[0] : whole;
  if (!ending?.startsWith('.')) return undefined;
  const stem = ending.replace(/^\.+/, '').replaceAll('.', '/');
  const listed = (listings.get(wiring) ?? []).map((folder) => `${folder}/${stem}`);
  const loaded = [...listed, stem].map((path) => fileAt(path, file, wiring, ['.py', '/__init__.py'])).find(Boolean);
  return loaded ? wiring.module(loaded) : undefined;
}

/** The folders that were listed, the last first. */
const listings = new WeakMap<Wiring, string[]>();

function listing(call: WiringCall, wiring: Wiring): Value | undefined {
  const { name, args, receiver, file } = call;
  const ofPath = call.symbol === undefined || call.symbol.startsWith('pathlib');
  const folder = ofPath ? pathIn(receiver, file, wiring) : folderOf(call, wiring);
  if (name.endsWith('glob')) {
    const pattern = ofPath ? folder && `${folder}/${name === 'rglob' ? '**/' : ''}${wiring.text(args[0])}` : folder;
    const paths = pattern ? globbed(pattern, file, wiring) : [];
    const found = paths.map((path) => (ofPath ? pathObject(path, wiring) : wiring.constant(path)));
    // One unknown file stands for those that are not in the project, so that other listings stay apart from it.
    if (found.length === 0)
      return wiring.text(args[0])?.endsWith('.py') ? wiring.list([unknownValue('a listed file')]) : undefined;
    return wiring.list(found);
  }
  const listed = folder === undefined ? undefined : listFolder(folder, file, wiring);
  if (!listed) return undefined;
  listings.set(wiring, [listed.folder, ...(listings.get(wiring) ?? [])]);
  const names = namesIn(listed.files);
  if (name === 'listdir') return wiring.list(names.map(wiring.constant));
  if (name === 'iterdir') return wiring.list(names.map((each) => pathObject(`${listed.folder}/${each}`, wiring)));
  const prefix = name === 'find_modules' || argument(call, 1, 'prefix') ? '.' : '';
  const modules = names.filter((each) => each !== '__init__.py');
  return wiring.list(
    modules.map((each) => {
      const [module, isPackage] = [
        wiring.constant(prefix + each.replace(/\.py$/, '')),
        constantValue(!each.endsWith('.py')),
      ];
      return name === 'find_modules'
        ? module
        : wiring.list([wiring.create('pkgutil.finder'), module, isPackage], { name: module, ispkg: isPackage });
    }),
  );
}

function folderOf({ name, args: [first], file, syntax }: WiringCall, wiring: Wiring): string | undefined {
  const written = syntax?.args[0]?.value;
  if (name === 'find_modules') return wiring.text(first)?.replaceAll('.', '/');
  if (written?.kind === 'name' && written.name === '__path__') return posix.dirname(`/${file}`);
  if (written?.kind !== 'member' || written.name !== '__path__')
    return pathIn(wiring.items(first)?.[0] ?? first, file, wiring);
  const holder = wiring.evaluate(written.object, file).shapes.find((shape) => shape.kind === 'module');
  if (!holder || holder.folder)
    return (holder?.specifier ?? (written.object.kind === 'name' ? written.object.name : undefined))?.replaceAll(
      '.',
      '/',
    );
  return posix.dirname(`/${holder.scope.file.path}`);
}

function pathObject(path: string, wiring: Wiring): Value {
  const { name, base, ext } = posix.parse(path);
  const [whole, stem, suffix] = [path, name, ext].map(wiring.constant) as [Value, Value, Value];
  const text = shaped({ kind: 'native', run: () => whole });
  return wiring.object({ [FULL_PATH]: whole, __str__: text, name: wiring.constant(base), stem, suffix });
}
