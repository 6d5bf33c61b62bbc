// Signs that the audit has missed an application's input altogether. Then "no findings" says nothing, so they lead the report.

import type { Ecosystem, Manifest } from '../code/manifests/manifest.js';
import type { StackFile } from '../code/manifests/tech-stack.js';
import { ECOSYSTEM_OF_LANGUAGE, TECHNOLOGIES, type Technology } from '../code/manifests/technologies.js';
import { fileKindOf } from '../code/names/file-kinds.js';
import { isProductFile } from '../code/names/paths.js';
import type { BlindSpot, EntryPoint, ProjectMap } from '../code/project-map.js';
import { groupBy } from '../core/lists.js';
import { counted } from '../core/numbers.js';

const TAKES_REQUESTS = new Set<EntryPoint['type']>(['http', 'graphql', 'rpc', 'websocket', 'mcp_tool']);
/** A few routes with no handler are usual: a library serves them, as it does static files and metrics. */
const LIBRARY_ROUTES = 4;

export function isLostSource({ kind }: BlindSpot): boolean {
  return kind === 'no_entry_point' || kind === 'no_input';
}

/** One for each language that has a web framework and no entry point. */
export function frameworksWithoutEntries(
  map: ProjectMap,
  manifests: readonly Manifest[],
  files: readonly StackFile[],
): BlindSpot[] {
  const languages = new Set(requestEntries(map).map(languageOf));
  // A route in a file of settings, with a handler that was not found, may be any language's.
  if (languages.has(undefined)) return [];
  const served = new Set([...languages].map((language) => ECOSYSTEM_OF_LANGUAGE[language ?? '']));
  return (Object.keys(TECHNOLOGIES) as Ecosystem[]).flatMap((ecosystem): BlindSpot[] => {
    const servers = TECHNOLOGIES[ecosystem].filter(
      ({ name, role }) => role === 'server' && map.tech_stack.frameworks.includes(name),
    );
    const own = files.filter(({ language }) => ECOSYSTEM_OF_LANGUAGE[language ?? ''] === ecosystem);
    if (servers.length === 0 || served.has(ecosystem) || own.length === 0) return [];
    const user = own.find((file) => servers.some((server) => imports(file, server)));
    const { path } = (user ?? manifests.find((manifest) => manifest.ecosystem === ecosystem) ?? own[0]) as StackFile;
    const names = servers.map(({ name }) => name).join(' and ');
    const reason = `the project uses ${names}, but no entry point was found, so flaws that need input may be missed`;
    return [{ file: path, kind: 'no_entry_point', reason }];
  });
}

/** One for each language whose entry points were never seen to read a request. */
export function entriesWithoutInput(map: ProjectMap, languagesWithInput: readonly string[]): BlindSpot[] {
  return [...groupBy(servedEntries(map), languageOf)].flatMap(([language, entries]): BlindSpot[] => {
    if (language === undefined ? languagesWithInput.length > 0 : languagesWithInput.includes(language)) return [];
    const [{ file, line }] = entries;
    const names = [...new Set(entries.map(({ framework }) => framework))].join(' and ');
    const reason = `no input was seen to be read at ${counted(entries.length, 'entry point')} of ${names}, so flaws that need input may be missed`;
    return [{ file, line, kind: 'no_input', reason }];
  });
}

/** One for each file that registers routes, most of which lead to no function that was found. */
export function routesWithoutHandlers(map: ProjectMap): BlindSpot[] {
  return [...groupBy(servedEntries(map), ({ file }) => file)].flatMap(([file, entries]): BlindSpot[] => {
    const lost = entries.filter(({ handler }) => !handler);
    if (lost.length <= LIBRARY_ROUTES || lost.length * 2 <= entries.length) return [];
    const reason = `no handler was found for ${lost.length} of ${counted(entries.length, 'entry point')}, so flaws that need their input may be missed`;
    return [{ file, line: lost[0]?.line, kind: 'no_input', reason }];
  });
}

function requestEntries({ entry_points: entries }: ProjectMap): EntryPoint[] {
  return entries.filter(({ type }) => TAKES_REQUESTS.has(type));
}

/** A server that a test sets up is not the application's, unless there is no other. */
function servedEntries(map: ProjectMap): EntryPoint[] {
  const entries = requestEntries(map);
  const deployed = entries.filter(({ file }) => isProductFile(file));
  return deployed.length > 0 ? deployed : entries;
}

function languageOf({ file, handler }: EntryPoint): string | undefined {
  return fileKindOf(handler?.file ?? file)?.language;
}

function imports(file: StackFile, { imports: prefixes }: Technology): boolean {
  return file.imports.some((name) => prefixes.some((prefix) => name.toLowerCase().startsWith(prefix)));
}
