import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

const asFolder = (path: string): string => path.replaceAll('\\', '/').replace(/\/*$/, '/');

/**
 * A shell completes a path with the audited folder in front, and as a pattern that would match nothing. So `ROOT/lib`
 * becomes `/lib`, unless the root holds such a folder itself. `typed` is the root as the user named it.
 */
export function rootedPatterns(patterns: readonly string[], root: string, typed: string): string[] {
  const prefixes = [root, resolve(typed), typed].map(asFolder).filter((prefix) => !existsSync(join(root, prefix)));
  return patterns.map((pattern) => {
    const prefix = prefixes.find((each) => pattern.replaceAll('\\', '/').startsWith(each));
    return prefix && pattern.length > prefix.length ? `/${pattern.slice(prefix.length)}` : pattern;
  });
}
