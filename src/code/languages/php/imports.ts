import { posix } from 'node:path';
import type { ImportTarget, ProjectFiles } from '../../contract/language.js';

/**
 * A relative path depends on the script that is running and on `include_path`, and an absolute one on where the project
 * is installed. So after the exact places, the nearest file whose path ends the same way is taken.
 */
export function resolveImport(specifier: string, from: string, project: ProjectFiles): ImportTarget | undefined {
  if (!/\.\w+$/.test(specifier) || specifier.includes('://')) return undefined;
  const path = posix.normalize(specifier.replaceAll('\\', '/'));
  const ending = path.replace(/^(\.{0,2}\/)+/, '');
  const exact = path.startsWith('/') ? ending : posix.join(posix.dirname(from), path);
  const nearness = (file: string): number => -posix.relative(posix.dirname(from), file).split('/').length;
  const candidates = project.has(exact) ? [exact] : project.endingIn(ending).filter((file) => file !== from);
  const [file] = candidates.toSorted((left, right) => nearness(right) - nearness(left));
  return file === undefined ? undefined : { file };
}
