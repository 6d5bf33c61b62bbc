// Where deployed code takes over a credential that was written for development.
import { posix } from 'node:path';
import { isForDevelopment, isLocalSetUp } from '../names/paths.js';
import type { DevelopmentSecret } from '../notice.js';
import type { Confidence, Hop } from '../results.js';
import { developmentScopes } from './development-scopes.js';
import { MAX_HEADING_CHARACTERS } from './limits.js';

interface Source {
  path: string;
  read(): string;
}

const SETTING = /(?:env(?:iron\w*)?|config|settings|getProperty)\b/i;
const CONTINUED = /(?:[(,]|\|\||\?\?)\s*$/;
const LINES_OF_SETTING = 4;
const OTHERWISE = '(?:,|\\|\\||\\?\\?|\\?:|\\bor\\b|\\belse\\b|default\\s?=)\\s*';
const IMPORT = /\b(?:import|require\w*|include\w*|from)\b/;
const WORD = /^\w+$/;
const INDEX_FILE = /^(?:index|__init__)$/;

export function deployedUse(
  home: string,
  { names, owner, confidence }: DevelopmentSecret,
  sources: readonly Source[],
): { hop: Hop; confidence?: Confidence } | undefined {
  const holder = owner ?? moduleOf(home);
  const mention = new RegExp(`\\b${holder.replace(/\W/g, '\\$&')}\\b`);
  for (const { path, read } of sources) {
    const mayUse = posix.extname(path) === posix.extname(home) && !isForDevelopment(path) && !isLocalSetUp(path);
    const text = mayUse ? read() : '';
    if (!mention.test(text)) continue;
    const scopes = developmentScopes(path, text);
    const lines = text.split('\n').map((line, index) => (scopes[index] ? '' : line.slice(0, MAX_HEADING_CHARACTERS)));
    const imported = lines.findIndex((line) => IMPORT.test(line) && mention.test(line));
    if (!owner && imported < 0) continue;
    for (const name of names.filter((each) => WORD.test(each))) {
      const fallback = fallbackIn(lines, name, owner);
      const heir = owner
        ? heirIn(lines, name, owner)
        : /prod/i.test(path) && takesOver(lines, name, imported)
          ? imported
          : -1;
      if (fallback < 0 && heir < 0) continue;
      const note = fallback < 0 ? `deployed settings take over ${name}` : `a deployed setting falls back to ${name}`;
      return { hop: { file: path, line: 1 + (fallback < 0 ? heir : fallback), note }, confidence };
    }
  }
  return undefined;
}

function moduleOf(path: string): string {
  const { name, dir } = posix.parse(path);
  return INDEX_FILE.test(name) ? posix.basename(dir) : name;
}

/** The line on which a setting's default is the credential, under its own name or the one that it was imported as. */
function fallbackIn(lines: readonly string[], name: string, owner: string | undefined): number {
  const renamed = new RegExp(`\\b${name}(?:\\s+as\\s+|:\\s*(?=\\w+\\s*[,}]))(\\w+)`);
  const aliases = lines.flatMap((line) => renamed.exec(line)?.[1] ?? []);
  const holders = `(?:require\\([^)]*\\)\\.)?(?:\\w+(?:\\.|\\[["']))*`;
  const value = owner ? `${owner}(?:\\.|::)${name}` : `(?:${[name, ...aliases].join('|')})`;
  const otherwise = new RegExp(`${OTHERWISE}${holders}${value}\\b(?!\\s*[:=])`);
  let statement: string[] = [];
  return lines.findIndex((line) => {
    statement = CONTINUED.test(statement.at(-1) ?? '') ? [...statement, line].slice(-LINES_OF_SETTING) : [line];
    const written = statement.join(' ');
    const setting = /^\s*(?:import|from)\s/.test(written) ? -1 : written.search(SETTING);
    return setting >= 0 && otherwise.test(written.slice(setting));
  });
}

/** The line of a class that inherits the credential and does not set its own. */
function heirIn(lines: readonly string[], name: string, owner: string): number {
  const inherits = new RegExp(`\\bclass\\s+\\w+\\W.*\\b${owner}\\b|\\bclass\\s+\\w+\\(${owner}\\b`);
  return lines.findIndex((line, index) => {
    if (!inherits.test(line)) return false;
    const rest = lines.slice(index + 1);
    const end = rest.findIndex((other) => /\w/.test(other) && other.search(/\S/) <= line.search(/\S/));
    return !sets(end < 0 ? rest : rest.slice(0, end), name);
  });
}

/** The file imports the credential, by name or with all the rest, and does not set its own. */
function takesOver(lines: readonly string[], name: string, imported: number): boolean {
  return new RegExp(`import \\*\\s*(?:#|$)|\\b${name}\\b`).test(lines[imported] ?? '') && !sets(lines, name);
}

function sets(lines: readonly string[], name: string): boolean {
  const assignment = new RegExp(`\\b${name}\\s*[=:]`);
  return lines.some((line) => assignment.test(line));
}
