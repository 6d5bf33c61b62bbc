// The settings of a Spring Boot, Quarkus or Micronaut application that move its routes.
import { parseAllDocuments } from 'yaml';
import { fieldsOf } from '../../../../core/json.js';
import type { Framework, Wiring } from '../../../wiring/framework.js';
import { MAX_ROUTE_CHAIN } from '../../limits.js';

const SETTINGS_FILE = /(^|\/)(application|bootstrap)\.(properties|ya?ml)$/;
const PREFIXES: Record<string, string[][]> = {
  spring: [
    ['server.servlet.context-path', 'server.context-path', 'spring.webflux.base-path'],
    ['spring.mvc.servlet.path'],
  ],
  servlet: [['server.servlet.context-path']],
  'jax-rs': [
    ['quarkus.http.root-path', 'server.servlet.context-path'],
    ['quarkus.rest.path', 'quarkus.resteasy.path', 'quarkus.resteasy-reactive.path', 'spring.jersey.application-path'],
  ],
  micronaut: [['micronaut.server.context-path']],
};

type Settings = Map<string, string>;
const byModule = new WeakMap<Wiring, [folder: string, settings: Settings][]>();

/** Spring reads `contextPath` and `context-path` alike. */
function relaxed(key: string): string {
  return key.replace(/[-_]/g, '').toLowerCase();
}

/** Those of the module that holds the file, or else those of the project's only application. */
function settingsOf(file: string, wiring: Wiring): Settings[] {
  let modules = byModule.get(wiring);
  if (!modules) {
    const paths = wiring.project.paths.filter(
      (path) => SETTINGS_FILE.test(path) && !/(^|\/)(test|target|build)\//.test(path),
    );
    modules = paths.map((path) => [
      path.replace(/(src\/.*|(config\/|resources\/)?[^/]*)$/, ''),
      read(path, wiring.project.read(path) ?? ''),
    ]);
    byModule.set(wiring, modules);
  }
  const own = modules.filter(([folder]) => file.startsWith(folder));
  const isAlone = new Set(modules.map(([folder]) => folder)).size === 1;
  return (isAlone ? modules : own).map(([, settings]) => settings);
}

function read(path: string, text: string): Settings {
  const settings: Settings = new Map();
  const add = (key: string, value: unknown, depth: number): void => {
    if (typeof value !== 'object') settings.set(relaxed(key), String(value).trim());
    else if (depth < MAX_ROUTE_CHAIN)
      for (const [name, inner] of Object.entries(fieldsOf(value))) add(key ? `${key}.${name}` : name, inner, depth + 1);
  };
  if (path.endsWith('.properties'))
    for (const [, key = '', value] of text.matchAll(/^[ \t]*([\w.-]+)[ \t]*[=:](.*)$/gm)) add(key, value, 0);
  else {
    // Later documents are those of profiles.
    const [document] = parseAllDocuments(text, { uniqueKeys: false, logLevel: 'silent' });
    add('', document?.contents?.toJSON() ?? {}, 0);
  }
  return settings;
}

/** With each `${key:default}` replaced by the setting, or else by its default. */
export function withSettings(text: string, file: string, wiring: Wiring): string {
  const fill = (written: string): string =>
    written.replace(
      /\$\{([\w.-]+)(?::([^{}]*))?\}/g,
      (all, key: string, fallback?: string) => settingOf([key], file, wiring) ?? fallback ?? all,
    );
  return text.includes('${') ? fill(fill(text)) : text;
}

function settingOf(keys: readonly string[], file: string, wiring: Wiring): string | undefined {
  return settingsOf(file, wiring).flatMap((settings) => keys.flatMap((key) => settings.get(relaxed(key)) ?? []))[0];
}

export function contextPathOf(framework: string, file: string, wiring: Wiring): string[] {
  return (PREFIXES[framework] ?? []).map((keys) => withSettings(settingOf(keys, file, wiring) ?? '', file, wiring));
}

export const contextPaths: Framework = {
  revise: (entries, wiring) =>
    entries.map((entry) => {
      const path = entry.path.map((part) => withSettings(part, entry.file, wiring));
      return {
        ...entry,
        path: entry.type === 'http' ? [...contextPathOf(entry.framework, entry.file, wiring), ...path] : path,
      };
    }),
};
