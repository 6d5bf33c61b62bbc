// The only file that runs git. It uses plumbing that reads objects and the index, and never checks anything out.
import { spawnSync } from 'node:child_process';
import { devNull } from 'node:os';
import { ProbativeError, systemCodeOf } from '../../core/errors.js';
import { GIT_TIMEOUT_MS, MAX_TREE_BYTES } from './limits.js';

/** A repository's own settings can name programs. These outrank them. */
const SETTINGS = [
  'core.fsmonitor=',
  `core.hooksPath=${devNull}`,
  'protocol.allow=never',
  'safe.bareRepository=explicit',
  'log.showSignature=false',
];

/** Inside a git hook these point at the hook's repository, which need not be the audited one. */
const LOCATION_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE)$/;

export function git(folder: string, args: string[], input?: string): Buffer {
  const inherited = Object.entries(process.env).filter(([name]) => !LOCATION_VARIABLES.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    // A partial clone fetches a missing object by itself, through a program that the repository names.
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: 'none',
    GIT_NO_REPLACE_OBJECTS: '1',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    NoDefaultCurrentDirectoryInExePath: '1',
  };
  const all = ['--no-pager', '-C', folder, ...SETTINGS.flatMap((setting) => ['-c', setting]), ...args];
  const options = { env, input, maxBuffer: MAX_TREE_BYTES, timeout: GIT_TIMEOUT_MS, windowsHide: true };
  const result = spawnSync('git', all, options);
  if (systemCodeOf(result.error) === 'ENOENT') {
    throw new ProbativeError('no_git', 'git is not installed.', 'Install git, and put it on the PATH.');
  }
  if (result.status !== 0) {
    const reason = result.stderr?.toString().trim() || result.error?.message || `exit code ${result.status}`;
    throw new ProbativeError('git_failed', `git ${args[0]} failed in ${folder}: ${reason}`, 'Check the repository.');
  }
  return result.stdout;
}

/** The tracked files under `folder`, and every folder that leads to one. Nothing where git cannot say. */
export function trackedPaths(folder: string): Set<string> | undefined {
  let listed: string;
  try {
    listed = git(folder, ['ls-files', '-z', '--cached']).toString();
  } catch {
    return undefined;
  }
  const paths = new Set<string>();
  for (let path of listed.split('\0')) {
    // Folded, since a file system may spell a tracked name in another case or Unicode form than the index does.
    path = foldPath(path);
    while (path !== '' && !paths.has(path)) {
      paths.add(path);
      path = path.slice(0, Math.max(0, path.lastIndexOf('/')));
    }
  }
  return paths;
}

export function foldPath(path: string): string {
  return path.normalize().toLowerCase();
}
