// Tells a project's own text from what it only carries: other people's code, generated files and media.
import { extensionOf, nameOf } from './tree.js';

const words = (text: string): Set<string> => new Set(text.trim().split(/\s+/));

const VENDORED_FOLDERS = words(`node_modules bower_components jspm_packages site-packages dist-packages _vendor
  third_party third-party thirdparty 3rdparty .venv venv .tox .nox .yarn .pnpm-store Pods`);
const TOOL_FOLDERS = words('__pycache__ .mypy_cache .pytest_cache .ruff_cache .gradle .next .nuxt .terraform');
/** Under these, `vendor` is more likely a shop's word for a seller. */
const OWN_CODE_FOLDERS = words('src app apps api controllers routes views models modules pages java features');
const ASSET_FOLDERS = words('static assets public resources webapp wwwroot js javascripts scripts lib libs');

const MEDIA = words(`png jpg jpeg gif ico icns bmp webp avif tif tiff psd svg woff woff2 ttf otf eot mp3 mp4 m4a mov
  avi webm ogg wav flac pdf doc docx xls xlsx ppt pptx zip gz tgz bz2 xz zst 7z rar tar jar war class pyc pyo so dll
  dylib exe o a wasm bin sqlite sqlite3 onnx`);
const LOCK_FILES = words(`package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock composer.lock
  Gemfile.lock Cargo.lock poetry.lock Pipfile.lock uv.lock pdm.lock go.sum packages.lock.json`);

const BROWSER_LIBRARY =
  /^(jquery|bootstrap|angular|react|vue|backbone|underscore|lodash|moment|modernizr|popper|d3|chart|require|handlebars|mustache|knockout|prototype|raphael|select2|ace|tinymce|ckeditor|highlight|prism|swagger-ui|redoc|html5shiv|respond|axios|socket\.io|datatables)([.-].*)?\.js$/i;
const BANNER_CHARACTERS = 1500;
const LIBRARY_CHARACTERS = 40_000;
const LONG_LINE = 1000;

/** Source code by extension. A file here that the engine does not parse is a blind spot. */
const OTHER_LANGUAGES: Record<string, string> = {
  python: 'py',
  java: 'java',
  go: 'go',
  php: 'php',
  ruby: 'rb',
  csharp: 'cs',
  rust: 'rs',
  kotlin: 'kt',
  scala: 'scala',
  groovy: 'groovy',
  clojure: 'clj cljs',
  c: 'c h',
  'c++': 'cc cpp cxx hpp hh',
  'objective-c': 'm mm',
  swift: 'swift',
  dart: 'dart',
  elixir: 'ex exs',
  erlang: 'erl',
  haskell: 'hs',
  ocaml: 'ml',
  'f#': 'fs',
  'visual basic': 'vb vbs',
  asp: 'asp aspx ascx',
  razor: 'cshtml razor',
  coldfusion: 'cfm cfc',
  perl: 'pl pm',
  lua: 'lua',
  r: 'r',
  julia: 'jl',
  zig: 'zig',
  nim: 'nim',
  crystal: 'cr',
  solidity: 'sol',
  cobol: 'cob cbl',
  fortran: 'f90 f95',
  coffeescript: 'coffee',
  vue: 'vue',
  svelte: 'svelte',
  astro: 'astro',
  shell: 'sh bash zsh',
  powershell: 'ps1 psm1',
};
const OTHER_LANGUAGE_BY_EXTENSION = new Map(
  Object.entries(OTHER_LANGUAGES).flatMap(([language, list]) => list.split(' ').map((end) => [end, language] as const)),
);

export function otherLanguageOf(path: string): string | undefined {
  return OTHER_LANGUAGE_BY_EXTENSION.get(extensionOf(path));
}

export function isVendoredFolder(path: string, namesInside: () => string[]): boolean {
  const name = nameOf(path);
  if (VENDORED_FOLDERS.has(name)) return true;
  if (name !== 'vendor') return false;
  const parents = path.toLowerCase().split('/').slice(0, -1);
  if (parents.some((parent) => ASSET_FOLDERS.has(parent))) return true;
  const inside = namesInside();
  if (inside.includes('autoload.php') || inside.includes('modules.txt')) return true;
  return !inside.includes('views.py') && !parents.some((parent) => OWN_CODE_FOLDERS.has(parent));
}

export function isToolFolder(path: string): boolean {
  return TOOL_FOLDERS.has(nameOf(path));
}

export function isMedia(path: string): boolean {
  return MEDIA.has(extensionOf(path));
}

export function isGenerated(path: string): boolean {
  return LOCK_FILES.has(nameOf(path)) || /\.(js|css)\.map$|\.min\.css$/.test(path);
}

/** A copy of a well-known library, told by its name and banner. A project's own file may have a licence header too. */
export function isBrowserLibrary(path: string, text: string): boolean {
  if (!BROWSER_LIBRARY.test(nameOf(path))) return false;
  const banner = text.slice(0, BANNER_CHARACTERS);
  const isLicensed = /^\s*(\/\*|\/\/)/.test(banner) && /licen[sc]e|copyright|\(c\)/i.test(banner);
  return isLicensed && (text.length > LIBRARY_CHARACTERS || /\bv\d+\.\d|\b\d+\.\d+\.\d/.test(banner));
}

/** Most of the file is long lines that are dense with statements. One long string does not make it so. */
export function isMinified(path: string, text: string): boolean {
  if (text.length < LONG_LINE || !/^[cm]?js$/.test(extensionOf(path))) return false;
  let dense = 0;
  for (const line of text.split('\n')) {
    if (line.length >= LONG_LINE && (line.match(/[;{(]/g)?.length ?? 0) > line.length / 60) dense += line.length;
  }
  return dense > text.length / 2 || (dense > 0 && /[.-]min\.[cm]?js$/i.test(path));
}
