// JavaScript that nobody in the project wrote as it stands: copies of browser libraries, and what tools packed.

/** A `library` is other people's code. What is `bundled` or `minified` may be the project's own, so it is a blind spot. */
export type Packing = 'library' | 'bundled' | 'minified';

const BANNER_CHARACTERS = 2500;
/** A wrapper stands this near the start or the end of its file. */
const WRAPPER_CHARACTERS = 6000;
/** A smaller file costs little to read, so a doubt is not worth skipping it. */
const LARGE_CHARACTERS = 50_000;
const MIN_MINIFIED_CHARACTERS = 1000;
/** Some minifiers break their lines at about 500. */
const LONG_LINE = 400;

const LEADING_COMMENTS = /^(?:\s+|\/\/.*|\/\*[\s\S]*?(?:\*\/|$))*/;
const WELL_KNOWN = String.raw`jquery(?:[ .-]?(?:ui|migrate|mobile|validation))?|bootstrap|angular|react(?:-dom)?|vue|backbone|underscore|lodash|moment|modernizr|popper|d3|chart|require|handlebars|mustache|knockout|prototype|rapha[eë]l|select2|tinymce|ckeditor|highlight|prism|swagger-ui|redoc|html5 ?shiv|respond|axios|socket\.io|datatables`;
/** A line of the banner opens with the library's name and version, as in `jQuery JavaScript Library v3.7.1`. */
const KNOWN_RELEASE = new RegExp(
  String.raw`^[\s/*!]{0,20}(?:@license )?(?:${WELL_KNOWN})(?:\.?js)?(?: JavaScript (?:Library|framework),?| plugin)?[ -]{1,3}(?:v|version )?\d+\.\d`,
  'im',
);
/** A line of the banner opens with the name of a plug-in, as in `jQuery File Upload`. */
const KNOWN_FAMILY = /^[\s/*!]{0,20}(?:jquery|bootstrap)[ -]\w/im;
const TERMS = /licen[sc]e|copyright|\(c\)|©|@preserve/i;
const HOME_PAGE = /https?:\/\/(?!(?:www\.)?(?:apache|gnu|opensource|mozilla)\.org)|\bgithub\.com\/|\w\.org\/license/i;
const VERSION = /\bv\d+\.\d|\b\d+\.\d+\.\d/;
const SERVED = /(?:^|\/)(?:static|assets|public|wwwroot|webapp|www|_?vendors?|(?:third|3rd)[_-]?party)(?:[._-]\w+)?\//i;
const LIBRARY_FOLDER =
  /(?:^|\/)(?:_?vendor(?:s|ed)?|(?:third|3rd)[_-]?party|(?:jquery|bootstrap|tinymce|ckeditor|swagger-ui)(?:[.-][\w.-]{1,40})?)\//i;
/** One file that works under every module system, which is how libraries are published. */
const UNIVERSAL = /\bdefine\.amd\b/;
/** What webpack, Browserify, esbuild and Emscripten put around their output. */
const BUNDLER =
  /__webpack_(?:require|modules)__|\bwebpack(?:Jsonp|Chunk|UniversalModuleDefinition)|\.call\((\w{1,20})\.exports, ?\1, ?\1\.exports\b|Cannot find module '" ?\+|\bvar __(?:commonJS|defProp) = |\bvar _scriptDir = /;
const SERVER_CODE =
  /(?:\brequire\(|\bfrom )["'](?:node:)?(?:express|koa|fastify|hono|child_process|@nestjs\/\w+|mysql2?|pg|mongoose)["']/;
const MINIFIED_NAME = /[.-]min\.[cm]?js$/i;
const STATEMENT_SIGN = /[;(]/g;
const DATA = /"(?:[^"\\]|\\.){0,2000}"?|'(?:[^'\\]|\\.){0,2000}'?/g;
const NO_CODE = /^\s*(?:$|\/[/*]|\*|["']use strict["'];?$)/;

/**
 * Whether a script that is served to browsers looks like other people's. The signs are weaker than those of a `library`:
 * enough to spare a reviewer the reading, and not to keep the file from the engine.
 */
export function isBorrowedScript(path: string, text: string): boolean {
  if (!/\.[cm]?js$/i.test(path) || !SERVED.test(path) || SERVER_CODE.test(text)) return false;
  const banner = bannerOf(text);
  return LIBRARY_FOLDER.test(path) || (TERMS.test(banner) && HOME_PAGE.test(banner) && VERSION.test(banner));
}

function bannerOf(text: string): string {
  return LEADING_COMMENTS.exec(text.slice(0, BANNER_CHARACTERS))?.[0] ?? '';
}

export function packingOf(path: string, text: string): Packing | undefined {
  if (!/\.[cm]?js$/i.test(path)) return undefined;
  const isLarge = text.length > LARGE_CHARACTERS;
  const edges = text.slice(0, WRAPPER_CHARACTERS) + text.slice(-WRAPPER_CHARACTERS);
  const packed = isMinified(path, text) ? 'minified' : isLarge && BUNDLER.test(edges) ? 'bundled' : undefined;
  const banner = bannerOf(text);
  const isUniversal = UNIVERSAL.test(edges);
  const [hasTerms, hasHome, hasVersion] = [TERMS, HOME_PAGE, VERSION].map((sign) => sign.test(banner));
  const isKnown =
    (KNOWN_RELEASE.test(banner) && (hasHome || (hasTerms && (isUniversal || packed || banner.includes('/*!'))))) ||
    (KNOWN_FAMILY.test(banner) && hasTerms && hasHome && isLarge && SERVED.test(path));
  // A project's own file may have such a banner too. It is not also packed for publishing, and put among the assets.
  const isPublished =
    [hasTerms, hasHome, hasVersion].filter(Boolean).length >= (isLarge || packed ? 2 : 3) &&
    SERVED.test(path) &&
    (isUniversal || packed);
  if ((isKnown || isPublished) && !SERVER_CODE.test(text)) return 'library';
  // A formatter may have been run over what a minifier wrote. Its names of one letter still tell.
  const isBuilt =
    isLarge &&
    (isUniversal || (MINIFIED_NAME.test(path) && hasShortNames(text))) &&
    SERVED.test(path) &&
    !SERVER_CODE.test(text);
  return packed ?? (isBuilt ? 'bundled' : undefined);
}

function hasShortNames(text: string): boolean {
  const assigned = text.match(/\b[A-Za-z_]\w{0,40}(?= ?=[^=>])/g) ?? [];
  return assigned.filter((name) => name.length <= 2).length > assigned.length / 3;
}

/** Most of the file is long lines that are dense with statements. Data is not, and one line among others is too few. */
function isMinified(path: string, text: string): boolean {
  if (text.length < MIN_MINIFIED_CHARACTERS) return false;
  const isDense = (line: string): boolean =>
    line.length >= LONG_LINE && (line.replace(DATA, '').match(STATEMENT_SIGN)?.length ?? 0) > line.length / 100;
  const lines = text.replace(LEADING_COMMENTS, '').split('\n');
  const dense = new Set(lines.filter(isDense));
  const share = lines.reduce((sum, line) => sum + (dense.has(line) ? line.length : 0), 0) / text.length;
  const isNamedSo = MINIFIED_NAME.test(path);
  if (dense.size > 1 && text.length > LARGE_CHARACTERS) return share > (isNamedSo ? 0.1 : 0.5);
  return share > 0.5 && (isNamedSo || lines.every((line) => dense.has(line) || NO_CODE.test(line)));
}
