// The classes, functions and sections of a file whose names say that they are for development. Indentation bounds them.
import { isSettingsFile } from '../names/paths.js';
import { MAX_HEADING_CHARACTERS } from './limits.js';

export interface DevelopmentScope {
  kind: 'class' | 'function' | 'section';
  name: string;
}

const CLASS = /\bclass\s+((?:Dev|Development|Local|Test|Testing)(?:Config|Configuration|Settings|Environment)?)\b/;
/** `testConnection` and `LocalStrategy` are parts of a product, so a word such as "test" is not enough. */
const SEEDING =
  /\b((?:seed|create|load|insert|populate|add)_?(?:demo|sample|fake|dummy|dev|development|test)_?(?:users?|accounts?|admins?|data|db|database))\s*(?:[(=]|$)/i;
const KEY = /^\s*["':]?([\w.-]+)["']?\s*(?::|=>)/;
const TABLE = /^\[([\w.:-]+)\]\s*$/;
const ENVIRONMENT = /^(?:dev|development|test|testing)$/i;
const ENVIRONMENTS = /^(?:env|envs|environments?|profiles?|stages?|databases?)$/i;
const PRODUCTION_KEY = /\bprod(?:uction)?["']?\s?(?::|=>)/;
/** Lines that neither open a block nor end the one above. */
const NO_HEADING = /^\s*(?:$|#|\/\/|\{\s*$|\).*[:{]\s*$)/;
const ANCHOR = /\s&([\w-]+)/;
const ALIASES = /[\s[,]\*([\w-]+)/g;

/** By line, from 0. A section that YAML merges into one that is not for development does not count. */
export function developmentScopes(path: string, text: string): (DevelopmentScope | undefined)[] {
  const lines = text.split('\n').map((line) => line.slice(0, MAX_HEADING_CHARACTERS));
  // In code, `test` may as well be the name of an account.
  const hasSections = isSettingsFile(path) || PRODUCTION_KEY.test(text);
  const open: { indent: number; key?: string; scope?: DevelopmentScope }[] = [];
  const scopes = lines.map((line) => {
    if (NO_HEADING.test(line)) return open.at(-1)?.scope;
    const table = isSettingsFile(path) ? TABLE.exec(line)?.[1] : undefined;
    const indent = table ? -1 : line.search(/\S/);
    while ((open.at(-1)?.indent ?? Number.NEGATIVE_INFINITY) >= indent) open.pop();
    const parent = open.at(-1);
    const key = table ?? KEY.exec(line)?.[1];
    const isSection = hasSections && ENVIRONMENT.test(key ?? '') && (!parent?.key || ENVIRONMENTS.test(parent.key));
    const scope = parent?.scope ?? (key && isSection ? { kind: 'section' as const, name: key } : declaredBy(line));
    open.push({ indent, key, scope });
    return scope;
  });
  const aliases = new Set(
    lines.flatMap((line, index) => (scopes[index] ? [] : Array.from(line.matchAll(ALIASES), ([, name]) => name))),
  );
  const merged = new Set(scopes.filter((_, index) => aliases.has(ANCHOR.exec(lines[index] ?? '')?.[1])));
  return scopes.map((scope) => (merged.has(scope) ? undefined : scope));
}

function declaredBy(line: string): DevelopmentScope | undefined {
  const owner = CLASS.exec(line)?.[1];
  if (owner) return { kind: 'class', name: owner };
  const name = SEEDING.exec(line)?.[1];
  return name ? { kind: 'function', name } : undefined;
}
