// How the lines of a settings file hand a value on, or fall back to it. Lines are counted from 0, and -1 is none.
import { escapeRegExp } from '../../core/escape.js';

const SETTING = /(?:env(?:iron\w*)?|config|settings|getProperty)s?\b/i;
const ENVIRONMENT = /\benv(?:iron)?[.[]/i;
const CONTINUED = /(?:[(,]|\|\||\?\?)\s*$/;
const LINES_OF_SETTING = 4;
const OTHERWISE = '(?:,|\\|\\||\\?\\?|\\?:|\\bor\\b|\\belse\\b|default\\s?=)\\s*';
const HOLDERS = `(?:require\\([^)]*\\)\\.)?(?:\\w+(?:\\.|\\[["']))*`;
/** Unlike `OTHERWISE`, it takes no comma of a list for a default. */
const LOOKUP_FAILS = `(?:(?:\\bget\\w*|\\bfetch|\\bsetdefault|\\benv)\\((?:[^(),]|\\([^()]*\\))*,|\\|\\||\\?\\?|\\bor\\b|\\belse\\b:?|default\\s?=)\\s*`;
const TAKES_ALL = /import \*\s*(?:#|$)|export \* from|exports\s*=.*\brequire\(|\.\.\.require\(/;

/** The line on which a setting's default matches the pattern `value`. */
export function fallbackIn(lines: readonly string[], value: string): number {
  const otherwise = new RegExp(`${OTHERWISE}${HOLDERS}${value}\\b(?!\\s*[:=])`);
  let statement: string[] = [];
  return lines.findIndex((line) => {
    statement = CONTINUED.test(statement.at(-1) ?? '') ? [...statement, line].slice(-LINES_OF_SETTING) : [line];
    const written = statement.join(' ');
    const setting = /^\s*(?:import|from)\s/.test(written) ? -1 : written.search(SETTING);
    return setting >= 0 && otherwise.test(written.slice(setting));
  });
}

/** The line that picks a whole class of settings when no other is asked for, itself or by its key in a table. */
export function defaultClassIn(lines: readonly string[], title: string, project: readonly { text: string }[]): number {
  const whole = `["']?(?:new |\\w+\\.)*${title}\\b(?![.:])`;
  const otherwise = new RegExp(`${LOOKUP_FAILS}(?:return )?${whole}`);
  const entry = new RegExp(`(\\w+)["']?\\s*(?::|=>?)\\s*${whole}`, 'g');
  const isDefaultKey = (key: string): boolean => {
    const chosen = new RegExp(`(?:env|ENV).{0,80}?(?:,|\\|\\||\\?\\?|\\bor\\b)\\s*["']${key}["']`);
    return /^default$/i.test(key) || project.some(({ text }) => chosen.test(text));
  };
  return lines.findIndex(
    (line, index) =>
      otherwise.test(/^\s*else:\s*$/.test(lines[index - 1] ?? '') ? `else ${line.replace(/^.*=/, '')}` : line) ||
      [...line.matchAll(entry)].some(([, key = '']) => isDefaultKey(key)),
  );
}

/** The line that names a whole module of settings, as the default of `DJANGO_SETTINGS_MODULE` does. */
export function defaultModuleIn(lines: readonly string[], title: string): number {
  // A bare `"dev"` is more likely the name of a stage.
  const folders = `(?:\\w+\\.)${/settings|config/i.test(title) ? '*' : '+'}`;
  const named = `["']${folders}${escapeRegExp(title)}(?=["'])`;
  const fixed = new RegExp(`SETTINGS_MODULE["'\\]]*\\s*=\\s*${named}`);
  return Math.max(
    fallbackIn(lines, named),
    lines.findIndex((line) => fixed.test(line)),
  );
}

/** The other names that a file imports the value as, or copies it to. */
export function aliasesOf(lines: readonly string[], name: string): string[] {
  const renamed = new RegExp(`\\b${name}(?:\\s+as\\s+|:\\s*(?=\\w+\\s*[,}]))(\\w+)`);
  const copied = new RegExp(`\\b(\\w+)\\s*[=:]\\s*${HOLDERS}${name}["'\\]]*\\s*(?:[,;}#]|$)`);
  return lines.flatMap(
    (line) => (renamed.exec(line) ?? (ENVIRONMENT.test(line) ? null : copied.exec(line)))?.[1] ?? [],
  );
}

/** The classes that inherit the value and do not set their own. */
export function heirsIn(lines: readonly string[], name: string, owner: string): { title: string; line: number }[] {
  const inherits = new RegExp(`\\bclass\\s+(\\w+)\\b.*\\b${owner}\\b`);
  return lines.flatMap((text, line) => {
    const title = inherits.exec(text)?.[1];
    if (!title) return [];
    const rest = lines.slice(line + 1);
    const end = rest.findIndex((other) => /\w/.test(other) && other.search(/\S/) <= text.search(/\S/));
    return sets(end < 0 ? rest : rest.slice(0, end), name) ? [] : [{ title, line }];
  });
}

/** The file imports the value, by name or with all the rest, and does not set its own. */
export function takesOver(lines: readonly string[], name: string, imported: number): boolean {
  const line = lines[imported] ?? '';
  const variable = /\b(\w+)\s*(?:=\s*require|from\s+["'])/.exec(line)?.[1];
  const exported = new RegExp(`(?:\\.\\.\\.|exports\\s*=\\s*|export default )${variable}\\b(?!\\.)`);
  const isExported = variable !== undefined && lines.some((each) => exported.test(each));
  const isTaken = TAKES_ALL.test(line) || new RegExp(`\\b${name}\\b`).test(line) || isExported;
  return isTaken && !sets(lines, name);
}

function sets(lines: readonly string[], name: string): boolean {
  const assignment = new RegExp(`\\b${name}\\s*[=:]`);
  return lines.some((line) => assignment.test(line));
}
