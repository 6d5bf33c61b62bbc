// What a file is, by its name or, where that says nothing, by its text.
import { fileKindOf } from './file-kinds.js';
import { extensionOf, nameOf } from './path-parts.js';
import { isProse } from './paths.js';

const words = (text: string): Set<string> => new Set(text.trim().split(/\s+/));

const MEDIA = words(`png jpg jpeg gif ico icns bmp webp avif tif tiff psd svg woff woff2 ttf otf eot mp3 mp4 m4a mov
  avi webm ogg wav flac pdf doc docx xls xlsx ppt pptx zip gz tgz bz2 xz zst 7z rar tar bin sqlite sqlite3 onnx`);
/** Programs and libraries, and the archives from which a runtime loads them. */
const COMPILED =
  words(`jar war ear aar jmod class dex apk pyc pyo pyd pyz whl egg so dll dylib exe o a rlib wasm node jsc
  beam phar gem nupkg`);
/** ELF, Windows, Mach-O, a Java class and WebAssembly, as the first bytes in hex. */
const COMPILED_START = /^(?:7f454c46|4d5a|c[ef]faedfe|cafebabe|0061736d)/;
export const COMPILED_CODE = 'binary: compiled code';
const LOCK_FILES = words(`package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock composer.lock
  Gemfile.lock Cargo.lock poetry.lock Pipfile.lock uv.lock pdm.lock go.sum packages.lock.json`);

/** These may show code, and nothing runs it. */
const PROSE_AND_DATA =
  words(`md markdown mdc rst adoc asciidoc rdoc textile org tex txt text json jsonl json5 jsonc yml yaml toml
  ini cfg conf properties env xml xsd csv tsv po pot log patch diff snap css scss sass less map lock pyi sql graphql proto`);
/** Source in some language, whatever it starts with. */
const ALWAYS_SOURCE = words('inc cgi fcgi');

const INTERPRETERS: [RegExp, string][] = [
  [/^(?:node(?:js)?|bun|zx|babel-node)$/, 'js'],
  [/^(?:deno|tsx|ts-node(?:-\w+)?)$/, 'ts'],
  [/^(?:python|pypy|uv$|pipx$)/, 'py'],
  [/^php/, 'php'],
  [/^j?ruby/, 'rb'],
  [/^java$/, 'java'],
  [/^perl/, 'pl'],
  [/^(?:ba|da|[azk])?sh$/, 'sh'],
];
const DECLARATION =
  /^[ \t]{0,16}(?:(?:(?:export|pub|public|private|static|async|local) ){0,4}(?:function|def|defp|fn|func|fun|sub|proc|class) [\w.:$]{1,80} ?[({:<]|(?:const|let|var|val|my) [$@]?\w{1,80} ?=|import (?:[\w.]{1,120};?$|.{1,200} from ['"])|from [\w.]{1,120} import |#include ?[<"]|(?:package|using|use) [\w.:\\]{1,120};$)/gm;
const MIN_DECLARATIONS = 2;

const SQL = words('sql ddl psql pgsql tsql mysql');
/** A routine, or a statement that runs text or a program. A schema or rows of data have neither. */
const SQL_CODE = new RegExp(
  [
    String.raw`(?:^|;|\*/)[ \t]{0,80}(?:create|alter)\s{1,80}(?:or\s{1,80}(?:replace|alter)\s{1,80})?(?:definer\s?=\s?\S{1,200}\s{1,80}|(?:non)?editionable\s)?(?:function|proc|procedure|package)\s`,
    String.raw`(?:^|;)[ \t]{0,80}do\s{1,80}(?:language\s\w{1,40}\s{1,80})?(?:\$\w{0,40}\$|')`,
    String.raw`/\*!\d{5} (?:function|procedure)\s`,
    String.raw`\bexec(?:ute)?(?:\s{1,80}immediate\b|\s{0,80}\(\s{0,80}(?:@|n?')|\s{1,80}(?:@|format\s?\())`,
    String.raw`\bprepare\s{1,80}\w{1,80}\s{1,80}from\s{1,80}[@'"]`,
    String.raw`\b(?:sp_executesql|xp_cmdshell|dbms_sql\.parse)\b|\b(?:from|to)\s{1,80}program\s{1,80}'|\\gexec\b|^\\!`,
  ].join('|'),
  'im',
);

/** Directives by which a web server's settings hold code, or hand requests to njs. Each has its language's ending. */
const SERVER_CODE: [RegExp, string][] = [
  [/\b[a-z_]{1,40}_by_lua(?:_block)?\s{1,80}(?:\$\w{1,80}\s{1,80})?["'{]|_by_lua_block\{/, 'lua'],
  [/\bperl(?:_set\s{1,80}\$\w{1,80})?\s{1,80}["']\s{0,200}sub\b|<Perl\s?>/, 'pl'],
  [
    /(?:^|[;{}])[ \t]{0,80}js_(?:import|include|content|set|run|access|preread|periodic|(?:body_|header_)?filter)\s{1,80}[\w$"'/.]/m,
    'unknown',
  ],
];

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
  asp: 'asp aspx ascx ashx asmx asax master',
  razor: 'cshtml razor',
  coldfusion: 'cfm cfc',
  perl: 'pl pm psgi',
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
  batch: 'bat cmd',
  tcl: 'tcl',
  cython: 'pyx',
  delphi: 'pas dpr',
  elm: 'elm',
  lisp: 'lisp el scm rkt',
  hack: 'hack',
  apex: 'cls trigger',
  'pl/sql': 'pks pkb pls',
  'procedural sql': 'plsql prc fnc',
  mdx: 'mdx',
  template: `ftl ftlh vm vtl gsp jelly xhtml jsf haml slim liquid mako mak tpl tmpl gohtml gotmpl templ tera latte volt eex
    heex dust marko eta edge vbhtml`,
  unknown: 'unknown',
};
const OTHER_LANGUAGE_BY_EXTENSION = new Map(
  Object.entries(OTHER_LANGUAGES).flatMap(([language, list]) =>
    list.split(/\s+/).map((end) => [end, language] as const),
  ),
);

export function otherLanguageOf(path: string): string | undefined {
  return OTHER_LANGUAGE_BY_EXTENSION.get(extensionOf(path));
}

/** The name under which a file's language is looked up: `bin/serve.js` for a `bin/serve` that Node runs. */
export function readAs(path: string, text: string): string {
  if (/\.html?$/i.test(path) && /<\?(?:php\s|=)/i.test(text)) return `${path}.php`;
  if (fileKindOf(path)) return path;
  const ending = endingOfText(path, text);
  return ending ? `${path}.${ending}` : path;
}

function endingOfText(path: string, text: string): string | undefined {
  if (/^\s{0,100}<\?php\s/i.test(text)) return 'php';
  const programs = (/^#!(.{1,200})/.exec(text)?.[1] ?? '').split(/[\s=]+/).map(nameOf);
  const interpreted = programs.flatMap((name) => INTERPRETERS.find(([pattern]) => pattern.test(name))?.[1] ?? []);
  const isKnown = otherLanguageOf(path) !== undefined;
  if (interpreted.length > 0 && !isKnown) return interpreted[0];
  const extension = extensionOf(path);
  if (SQL.has(extension) && SQL_CODE.test(text)) return 'plsql';
  const embedded = isKnown || isProse(path) ? undefined : endingOfServerCode(text);
  if (embedded) return embedded;
  if (PROSE_AND_DATA.has(extension) || /^(?:readme|changelog|changes|news|metadata|pkg-info)$/i.test(nameOf(path)))
    return undefined;
  if ((!isKnown || extension === 'tpl') && /<\?(?:php\s|=)/i.test(text)) return 'php';
  if (isKnown) return undefined;
  // Python runs these lines of a path file at every start.
  if (extension === 'pth' && /^import[ \t]/m.test(text)) return 'unknown';
  if (extension === 'inc' && /^\s{0,100}<\?\s/.test(text)) return 'php';
  const isSource =
    text.startsWith('#!') || ALWAYS_SOURCE.has(extension) || (text.match(DECLARATION)?.length ?? 0) >= MIN_DECLARATIONS;
  return isSource ? 'unknown' : undefined;
}

function endingOfServerCode(text: string): string | undefined {
  if (!/_by_lua|[pP]erl|js_/.test(text)) return undefined;
  const directives = text.replace(/^[ \t]{0,80}#.*/gm, '');
  return SERVER_CODE.find(([pattern]) => pattern.test(directives))?.[1];
}

/** For a file that could not be read, of which only the name is known. */
export function mayBeSource(path: string): boolean {
  const extension = extensionOf(path);
  return Boolean(fileKindOf(path) ?? otherLanguageOf(path)) || ALWAYS_SOURCE.has(extension) || extension === 'module';
}

/** By name alone, which a text file may have too: `Dockerfile.node`, or a `.phar` that is plain PHP. */
export function mayBeCompiled(path: string): boolean {
  return COMPILED.has(extensionOf(path)) || /\.so(?:\.\d{1,9}){1,4}$/.test(path);
}

export function startsAsCompiled(bytes: Buffer): boolean {
  return COMPILED_START.test(bytes.toString('hex', 0, 4));
}

export function isMedia(path: string): boolean {
  return MEDIA.has(extensionOf(path));
}

export function isGenerated(path: string): boolean {
  return LOCK_FILES.has(nameOf(path)) || /\.(js|css)\.map$|\.min\.css$/.test(path);
}
