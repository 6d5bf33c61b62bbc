// What a call's arguments say of where it acts. Scope and the return of secrets both rest on this reading.
import { lstatSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { fieldsOf, isObject } from '../../core/json.js';
import type { Tool } from '../../core/tool.js';
import type { CatalogueTool } from '../../tools/catalogue.js';

/** Where a tool runs, if that is on this machine. */
export interface LocalPlace {
  cwd: string;
  /** The folders that it was told to work in. With none, nobody knows what a relative path means to it. */
  folders: readonly string[];
}

/** One string, number or boolean of a call, however deep it lies. */
export interface Argument {
  /** The nearest key above it, in lower case with `_` between words. */
  key: string;
  value: unknown;
  /** The tool's schema lists it as one of a few choices, and it does not look like a host or a path. */
  isChoice: boolean;
  /** It is a key of a map, as in `{files: {"a.txt": …}}`. */
  isKey?: boolean;
}

export const PATH_KEY: RegExp = /(?:path|file|file_?name|dir|directory|folder|root|cwd|source|destination|src|dest)s?$/;
/** What a tool is to store or send, as against where. */
export const CONTENT_KEY: RegExp = /(?:^|_)(?:content|text|body|data|value|replacement|(?:old|new)_str(?:ing)?)s?$/;

const MAY_BE_PLACE = /\.[a-z]{2}|^\d+(?:\.\d+){3}|localhost|^[.~]*[/\\]|\w:\d|^\.\.?$/i;

/** The name of the MCP server behind a tool. It is empty for a tool of this process. */
export function serverOf(tool: Tool): string {
  return (tool as Partial<CatalogueTool>).domain ?? '';
}

export function argumentsOf(tool: Tool, input: Record<string, unknown>): Argument[] {
  const visit = (value: unknown, key: string, schema: Record<string, unknown>): Argument[] => {
    if (Array.isArray(value)) return value.flatMap((entry) => visit(entry, key, fieldsOf(schema.items)));
    if (!isObject(value)) {
      const isChoice = [schema.enum, schema.const].flat().includes(value) && !MAY_BE_PLACE.test(String(value));
      return value === null || value === undefined ? [] : [{ key, value, isChoice }];
    }
    const properties = fieldsOf(schema.properties);
    const isMap =
      Object.keys(properties).length === 0 && isObject(schema.additionalProperties ?? schema.patternProperties);
    return Object.entries(value).flatMap(([name, entry]) => {
      const isData = !Object.hasOwn(properties, name) && (/[^\w-]/.test(name) || (isMap && PATH_KEY.test(key)));
      const inner = visit(entry, wordsOf(name), fieldsOf(properties[name]));
      return isData ? [{ key, value: name, isChoice: false, isKey: true }, ...inner] : inner;
    });
  };
  return visit(input, '', tool.inputSchema);
}

/** `oldText` and `old-text` are both `old_text`. */
export function wordsOf(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[-. ]/g, '_')
    .toLowerCase();
}

export function isFileUrl(text: string): boolean {
  return /^file:/i.test(text);
}

export function isRelative(path: string): boolean {
  return !isFileUrl(path) && !isAbsolute(expandHome(path));
}

/** `..` is left in, since it may follow a link. Throws for a `file:` URL that names another host. */
export function absolutePath(path: string, base: string): string {
  if (isFileUrl(path)) return fileURLToPath(path);
  return isRelative(path) ? resolve(base) + sep + path : expandHome(path);
}

function expandHome(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, () => homedir());
}

/** Where the system would read or create the file. Throws for a link to nothing: a write would follow it. */
export function realPathOf(path: string): string {
  const missing: string[] = [];
  let nearest = path;
  while (!isThere(nearest) && dirname(nearest) !== nearest) {
    missing.unshift(basename(nearest));
    nearest = dirname(nearest);
  }
  return join(realpathSync.native(nearest), ...missing);
}

function isThere(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}
