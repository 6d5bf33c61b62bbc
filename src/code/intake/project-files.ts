import type { ProjectFiles } from '../contract/language.js';
import { nameOf } from '../names/path-parts.js';
import { append } from '../rules/rule-set.js';
import { maskSource } from '../secrets/mask.js';
import type { SourceFile } from './intake.js';

/** `sources` must be sorted by path. */
export function projectFilesOf(sources: readonly SourceFile[]): ProjectFiles {
  const byPath = new Map(sources.map((source) => [source.path, source]));
  let byBaseName: Map<string, string[]> | undefined;
  return {
    paths: [...byPath.keys()],
    has: (path) => byPath.has(path),
    endingIn(ending) {
      if (!byBaseName) {
        byBaseName = new Map();
        for (const path of byPath.keys()) append(byBaseName, nameOf(path), path);
      }
      return byBaseName.get(nameOf(ending))?.filter((path) => path === ending || path.endsWith(`/${ending}`)) ?? [];
    },
    read(path) {
      const source = byPath.get(path);
      return source && maskSource(path, source.read(), source.secrets);
    },
  };
}
