// Folders of other people's code. A name that a project could choose for its own is never enough.
import { nameOf } from '../names/path-parts.js';
import type { Entry, Tree } from './tree.js';

/** Names that a package manager or a tool reserves. */
const INSTALLED =
  /^(?:node_modules|bower_components|jspm_packages|(?:site|dist)-packages|\.venv|\.[tn]ox|\.yarn|\.pnpm-store)$/;
const MADE_BY_TOOL = /^(?:__pycache__|\.(?:mypy|pytest|ruff)_cache|\.gradle|\.next|\.nuxt|\.terraform)$/;
const OFTEN_VENDORED = /^(?:_?vendor(?:s|ed)?|(?:third|3rd)[_-]?party|Pods)$/i;
/** What Composer, Go, pip's vendoring tool and CocoaPods write beside the packages. */
const MANAGERS_FILES = [['autoload.php', 'composer'], ['modules.txt'], ['vendor.txt'], ['Manifest.lock']];
/** The standard library of an interpreter that a project carries along. */
const PYTHONS_LIBRARY = ['os.py', 'site.py', 'encodings', 'site-packages'];
/** In one package: its licence, or what Cargo, Bundler, Bower and Chromium's tools put there. */
const PACKAGES_FILE =
  /^(?:(?:MIT-)?LICEN[SC]E(?:-\w+)?|COPYING)(?:\.(?:md|txt|rst))?$|^(?:\.cargo-checksum\.json|specifications|\.bower\.json|README\.chromium)$/i;

export function isVendoredFolder(tree: Tree, path: string): boolean {
  const name = nameOf(path);
  if (INSTALLED.test(name)) return true;
  const inside = entriesOf(tree, path).map((entry) => entry.name);
  const holds = (files: readonly string[]): boolean => files.every((file) => inside.includes(file));
  if (holds(['pyvenv.cfg'])) return isBareEnvironment(tree, path);
  if (holds(PYTHONS_LIBRARY)) return true;
  if (OFTEN_VENDORED.test(name)) return MANAGERS_FILES.some(holds);
  const isBelow = path.split('/').some((folder) => OFTEN_VENDORED.test(folder));
  return isBelow && inside.some((file) => PACKAGES_FILE.test(file));
}

export function isToolFolder(tree: Tree, path: string): boolean {
  if (MADE_BY_TOOL.test(nameOf(path))) return true;
  // Django's `collectstatic` lists its copies in this file.
  const names = /static/i.test(nameOf(path)) ? entriesOf(tree, path).map(({ name }) => name) : [];
  return names.includes('staticfiles.json') && !names.some((name) => name.endsWith('.py'));
}

/** `python -m venv .` makes an environment of a folder that also holds a project. */
function isBareEnvironment(tree: Tree, path: string): boolean {
  return entriesOf(tree, path).every(({ name, type }) =>
    type === 'folder' ? /^(?:bin|scripts|lib(?:64)?|include|share|etc)$/i.test(name) : !name.endsWith('.py'),
  );
}

function entriesOf(tree: Tree, folder: string): Entry[] {
  try {
    return tree.entries(folder);
  } catch {
    // The listing meets the same error, and reports it.
    return [];
  }
}
