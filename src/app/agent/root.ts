import { existsSync, realpathSync, statSync } from 'node:fs';
import { ProbativeError } from '../../core/errors.js';

/** The real path of a run's root, which is also the name under which its memories are kept. */
export function resolveRoot(path: string): string {
  if (existsSync(path) && statSync(path).isDirectory()) return realpathSync(path);
  throw new ProbativeError('path_not_found', `${path} is not a folder.`, 'Check --root.');
}
