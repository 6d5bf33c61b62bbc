import { resolve } from 'node:path';
import { truncate } from '../../core/escape.js';
import { isInside } from '../../core/files.js';
import { type Fields, fieldsOf, isObject } from '../../core/json.js';
import type { Tool } from '../../core/tool.js';
import { matchesPattern } from '../../tools/policy.js';
import { MAX_PATH_CHARACTERS } from '../limits.js';
import {
  absolutePath,
  argumentsOf,
  CONTENT_KEY,
  isFileUrl,
  isRelative,
  type LocalPlace,
  PATH_KEY,
  realPathOf,
  wordsOf,
} from './reach.js';

/** What a task may touch. A list that is absent sets no limit; an empty one allows nothing. */
export interface Scope {
  /** Names, in which `*` stands for any text. */
  tools?: readonly string[];
  /** Files and folders, resolved against `root`, by default the working folder. */
  paths?: readonly string[];
  root?: string;
  /** Such as `example.com` or `*.example.com`. */
  hosts?: readonly string[];
}

/** A `breach` names something outside the scope, and is refused. A `doubt` is not shown to stay inside, and is asked. */
export interface Objection {
  kind: 'breach' | 'doubt';
  reason: string;
}

interface Text {
  key: string;
  value: string;
}

/** Text that often starts with a slash and names no file. */
const PROSE_KEY = /(?:pattern|regex|query|search|content|text|body|message|(?:old|new)_str(?:ing)?)s?$/;
const HOST_KEY = /(?:host|host_?name|domain|url|uri|address|endpoint|server|origin|site|target|(?:^|_)ip)(?:e?s)?$/;
/** A `target` or a `server` may as well be a file. */
const SURE_HOST_KEY = /(?:host|host_?name|domain|(?:^|_)ip)s?$/;
const NUMERIC_HOST_KEY = /(?:^|_)(?:host|ip)$/;
/** Where a program starts says nothing of where it goes. */
const START_KEY = /(?:cwd|work(?:ing)?_?(?:dir|directory|folder))$/;
const FILTER_KEY = /(?:pattern|glob|regex)s?$/;
const LABEL_KEY = /(?:^|_)(?:method|encoding|format|type|title|description|message)$/;
const RUNS_CODE = /(?:^|_)(?:run|exec|execute|eval|evaluate|shell|bash|sh|cmd|command|spawn|script|terminal)(?:_|$)/;
const SHELL_SYNTAX = /[;|&$`<>{}*?%\n]/;
/** A server may split `a,b`, `/a:/b` or `a ../b` into several paths. */
const PATH_LIST = /,|(?:(?<!^[a-z]|^file):|\s)(?:[/\\~]|\.\.)/i;
const ROOTED_PATH = /^(?:[/\\~]|\.\.[/\\]|[A-Za-z]:[/\\])[^\n]*$/;
const URLS = /\b(?:[a-z][a-z0-9+.-]{1,20}:\/\/|(?:https?|wss?|ftp):)[^\s"<>]+/gi;
const WEB_URL = /^(?:https?|wss?):\/\/[^\s`|;$]+$/i;

export function isToolInScope(scope: Scope, name: string): boolean {
  return scope.tools?.some((pattern) => matchesPattern(pattern, name)) ?? true;
}

/** Nothing only if the call is shown to be in scope. `place` is absent for a tool on another machine. */
export function checkScope(
  scope: Scope,
  tool: Tool,
  input: Record<string, unknown>,
  place: LocalPlace | undefined,
): Objection | undefined {
  if (!scope.paths && !scope.hosts) return undefined;
  const given = checkArguments(scope, tool, input, place);
  if (given?.kind === 'breach') return given;
  const filled = checkArguments(scope, tool, withDefaultPlaces(input, tool.inputSchema) as typeof input, place);
  return filled?.kind === 'breach' ? filled : (given ?? filled);
}

/** The call as its server will read it: an argument that is left out may have a path or a host for its default. */
function withDefaultPlaces(value: unknown, schema: Fields): unknown {
  if (Array.isArray(value)) return value.map((entry) => withDefaultPlaces(entry, fieldsOf(schema.items)));
  if (!isObject(value)) return value;
  const filled = Object.entries(fieldsOf(schema.properties)).flatMap(([name, property]) => {
    if (value[name] !== undefined && value[name] !== null)
      return [[name, withDefaultPlaces(value[name], fieldsOf(property))]];
    const [key, fallback] = [wordsOf(name), fieldsOf(property).default];
    const isPlace = (text: unknown): boolean =>
      typeof text === 'string' && (namesPath({ key, value: text }) || isUrl(text) || SURE_HOST_KEY.test(key));
    return [fallback].flat().some(isPlace) ? [[name, fallback]] : [];
  });
  return { ...value, ...Object.fromEntries(filled) };
}

function checkArguments(scope: Scope, tool: Tool, input: Fields, place?: LocalPlace): Objection | undefined {
  const texts = argumentsOf(tool, input).flatMap(({ key, value, isChoice }) => {
    // 2130706433 is an address too.
    const isText = typeof value === 'string' || (typeof value !== 'boolean' && NUMERIC_HOST_KEY.test(key));
    return isText && value !== '' ? [{ key, value: String(value), isChoice }] : [];
  });
  const breach = findPathBreach(scope, tool, texts, place) ?? findHostBreach(scope, tool, texts);
  if (breach) return { kind: 'breach', reason: breach };
  const free = texts.filter(({ isChoice }) => !isChoice);
  const doubt = tool.isConfined ? undefined : findDoubt(scope, tool, free, place);
  return doubt ? { kind: 'doubt', reason: `It cannot be shown to stay in this task's scope: ${doubt}.` } : undefined;
}

function findPathBreach(scope: Scope, tool: Tool, texts: Text[], place?: LocalPlace): string | undefined {
  if (!scope.paths) return undefined;
  const paths = [...texts.filter(namesPath).map(({ value }) => value), ...urlsIn(texts).filter(isFileUrl)];
  // A tool that takes a path and is given none works on the whole root.
  const takesPath = Object.keys(tool.inputSchema.properties ?? {}).some((key) => PATH_KEY.test(wordsOf(key)));
  const bases = [scope.root ?? '.', ...(place?.folders ?? [])];
  const outside = (paths.length === 0 && takesPath ? ['.'] : paths).find(
    (path) => !bases.some((base) => isPathInScope(scope, path, base)),
  );
  return outside && describe('path', outside, scope.paths);
}

function findHostBreach(scope: Scope, tool: Tool, texts: Text[]): string | undefined {
  if (!scope.hosts || tool.isConfined) return undefined;
  const named = texts.filter(({ key }) => HOST_KEY.test(key)).map(({ value }) => value);
  const outside = [...named, ...urlsIn(texts)].find((address) => !isFileUrl(address) && !isHostInScope(scope, address));
  return outside && describe('host of', outside, scope.hosts);
}

/** A call is in scope if it names where it acts, each such place was checked, and the rest is only what it carries. */
function findDoubt(scope: Scope, tool: Tool, texts: Text[], place?: LocalPlace): string | undefined {
  const hosts = new Set(texts.filter((text) => namesHost(scope, text)));
  const paths = new Set(texts.filter((text) => !hosts.has(text) && namesFile(text)));
  const opaque = texts.find((text) => !hosts.has(text) && !paths.has(text) && !isCarried(text));
  if (opaque) return `what its argument ${truncate(opaque.key, 60)} reaches is not known`;
  if (RUNS_CODE.test(wordsOf(tool.name.replace(/^.*?__/, '')))) return 'the tool may run a program';
  if (hosts.size === 0 && [...paths].every(({ key }) => START_KEY.test(key))) return 'it names no path or host';
  // Beside a host, and with no limit on files, a path may be the rest of a URL.
  const checked = [...paths].filter(({ value }) => scope.paths || hosts.size === 0 || !/^\/(?!\/)/.test(value));
  return checked.map(({ value }) => doubtOfPath(scope, value, place)).find(Boolean);
}

function doubtOfPath(scope: Scope, path: string, place?: LocalPlace): string | undefined {
  const shown = truncate(path, 200);
  if (!place) return `${shown} is read by a server on another machine`;
  if (
    SHELL_SYNTAX.test(path) ||
    PATH_LIST.test(path) ||
    /^(?:[/\\]{2}|file:\/\/[^/]|(?!file:)[^/\\]{2,}:)/i.test(path)
  ) {
    return `${shown} may stand for another place`;
  }
  if (!isRelative(path)) return undefined;
  const holds = (base: string): boolean => !scope.paths || isPathInScope(scope, path, base);
  const isSure = place.folders.length > 0 && [place.cwd, ...place.folders].every(holds);
  return isSure ? undefined : `${shown} is relative, and its server may start from another folder`;
}

function namesFile({ key, value }: Text): boolean {
  return isFileUrl(value) || (PATH_KEY.test(key) && !isUrl(value));
}

function namesPath({ key, value }: Text): boolean {
  return (PATH_KEY.test(key) || (ROOTED_PATH.test(value) && !PROSE_KEY.test(key))) && !isUrl(value);
}

function namesHost(scope: Scope, { key, value }: Text): boolean {
  if (WEB_URL.test(value)) return !CONTENT_KEY.test(key);
  const isNamed = SURE_HOST_KEY.test(key) || (HOST_KEY.test(key) && scope.hosts !== undefined);
  return isNamed && /^[\w.:[\]-]+(?:\/[^\s`|;$]*)?$/.test(value) && !isFileUrl(value) && !value.includes('..');
}

function isCarried({ key, value }: Text): boolean {
  if (FILTER_KEY.test(key)) return !/\.\.|(?:^|[{,])[/\\~]/.test(value);
  return CONTENT_KEY.test(key) || LABEL_KEY.test(key);
}

function isUrl(text: string): boolean {
  return text.match(URLS)?.includes(text) ?? false;
}

function urlsIn(texts: Text[]): string[] {
  return texts.flatMap(({ value }) => value.match(URLS) ?? []);
}

function describe(what: string, value: string, allowed: readonly string[]): string {
  return `The ${what} ${truncate(value, 200)} is outside this task's scope, which is: ${allowed.join(', ') || 'none'}.`;
}

/** A relative path is read from `base`. */
export function isPathInScope({ paths = [], root = '.' }: Scope, written: string, base: string): boolean {
  if (written.length > MAX_PATH_CHARACTERS || written.includes('\0')) return false;
  try {
    const allowed = paths.map((path) => realPathOf(resolve(absolutePath(path, root))));
    // A tool may take a backslash for a separator even where this system does not, and may drop `link/..` as text.
    const spellings = [written, written.replaceAll('\\', '/')].map((path) => absolutePath(path, base));
    const readings = new Set([...spellings, ...spellings.map((path) => resolve(path))]);
    return [...readings].map(realPathOf).every((real) => allowed.some((folder) => isInside(folder, real)));
  } catch {
    return false;
  }
}

function isHostInScope({ hosts = [] }: Scope, address: string): boolean {
  const host = hostOf(address);
  // Parsers disagree about where the host ends in an address with a backslash or a user name.
  if (host === undefined || /^(?:\w+:\/\/)?[^/?#]*[\\@\s]/.test(address)) return false;
  return hosts.some((allowed) => matchesPattern(hostOf(allowed) ?? allowed, host));
}

function hostOf(address: string): string | undefined {
  const url = /^[a-z][a-z0-9+.-]*:\/\//i.test(address) ? address : `http://${address}`;
  return URL.canParse(url) ? new URL(url).hostname.toLowerCase().replace(/\.$/, '') : undefined;
}
