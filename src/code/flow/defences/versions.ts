// The lowest version of a library or a runtime that the project's manifests allow.

import { posix } from 'node:path';
import { escapeRegExp } from '../../../core/escape.js';
import type { LoadedFile, Program } from '../../index/program.js';

/** A range counts by its lower end. One with none, such as `<5` or `*`, shows nothing. */
const LOWEST = /^\s*(?:>=?|==?=?|~[>=]?|\^|v)?\s*(\d+(?:\.\d+)*)/;

/** For each file, in the order of trust, the pattern of the version that it gives for a name. */
const MANIFESTS: [RegExp, (name: string) => string][] = [
  [/^Gemfile\.lock$/, (name) => `^ {4}${name} \\(([^)]+)\\)`],
  [/^Gemfile$/, (name) => `^\\s*(?:gem\\s+['"]${name}['"]\\s*,|${name})\\s*['"]([^'"]+)`],
  [/^(?:package|composer)\.json$/, (name) => `"${name}"\\s*:\\s*"([^"]+)"`],
  [/^requirements.*\.txt$/, (name) => `^${name}(?:\\[[^\\]]*\\])?\\s*([<>=~][^#;\\n]*)`],
  [
    /^pyproject\.toml$/,
    (name) => `(?:^(?:requires-)?${name}\\s*=\\s*["']|["']${name}(?:\\[[^\\]]*\\])?\\s*(?=[<>=~]))([^"']+)`,
  ],
  [/^Pipfile$/, (name) => `^${name}(?:_version)?\\s*=\\s*["']([^"']+)`],
  [/^pom\.xml$/, (name) => `<artifactId>${name}</artifactId>\\s*<version>([^<]+)`],
  [/^build\.gradle(?:\.kts)?$/, (name) => `:${name}:([^'"]+)`],
  [
    /\.csproj$/,
    (name) => (name === 'dotnet' ? '<TargetFramework(?:s|Version)?>([^<]+)' : `Include="${name}"\\s+Version="([^"]+)`),
  ],
];

/** Whether the nearest manifest that names the package allows no version below `least`. */
export function showsVersion(program: Program, file: LoadedFile, name: string, least: string): boolean {
  const escaped = escapeRegExp(name);
  for (let folder = posix.dirname(file.path); ; folder = posix.dirname(folder)) {
    const paths = program.filesIn(folder);
    for (const [fileName, patternOf] of MANIFESTS) {
      const texts = paths.filter((path) => fileName.test(posix.basename(path))).map((path) => program.textOf(path));
      const ranges = texts.flatMap((text) => new RegExp(patternOf(escaped), 'im').exec(text)?.[1] ?? []);
      if (ranges.length > 0)
        return ranges.flatMap((range) => range.split(/\|\|?|;/)).every((range) => isAtLeast(range, least));
    }
    if (folder === '.' || folder === '/') return false;
  }
}

function isAtLeast(range: string, least: string): boolean {
  // `net48` is .NET Framework 4.8. Every .NET Core came after it, whatever its number. .NET Standard runs on either.
  const framework = /^net(\d)(\d)(\d?)$/.exec(range)?.slice(1).join('.');
  const written = framework ?? range.replace(/^netcoreapp.*/, '5').replace(/^net(?=\d)/, '');
  const [parts, wanted] = [LOWEST.exec(written)?.[1], least].map((version) => version?.split('.').map(Number));
  if (!parts || !wanted) return false;
  const differs = wanted.findIndex((part, index) => part !== (parts[index] ?? 0));
  return differs < 0 || (parts[differs] ?? 0) > (wanted[differs] ?? 0);
}
