// The only file that runs git. It uses plumbing that reads objects and the index, and never checks anything out.

import { spawnSync } from 'node:child_process';
import { devNull } from 'node:os';
import { dirname } from 'node:path';
import { ProbativeError, systemCodeOf } from '../../core/errors.js';
import { readTrackedPaths } from './git-output.js';
import { GIT_TIMEOUT_MS, MAX_TREE_BYTES } from './limits.js';

/** A repository's own settings can name programs. These outrank them. */
const SETTINGS = { 'core.fsmonitor': '', 'core.hooksPath': devNull, 'safe.bareRepository': 'explicit' };

/** Inside a git hook these point at the hook's repository, which need not be the audited one. */
const LOCATION_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE)$/;

/** For git, and for any program that may run git in an audited repository. */
export function gitEnvironment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !LOCATION_VARIABLES.test(name));
  const first = Number(process.env.GIT_CONFIG_COUNT) || 0;
  const settings = Object.entries(SETTINGS).flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return {
    ...Object.fromEntries([...inherited, ...settings]),
    GIT_CONFIG_COUNT: String(first + Object.keys(SETTINGS).length),
    // A partial clone fetches a missing object by itself, through a program that the repository names.
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: 'none',
    GIT_NO_REPLACE_OBJECTS: '1',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
  };
}

export function git(folder: string, args: string[], input?: string, timeout = GIT_TIMEOUT_MS): Buffer {
  // Before version 2.31, git takes settings only as arguments.
  const settings = Object.entries(SETTINGS).flatMap(([key, value]) => ['-c', `${key}=${value}`]);
  const all = ['--no-pager', '-C', folder, ...settings, ...args];
  // Windows looks for a program in the working folder first, which may be the audited one.
  const cwd = dirname(process.execPath);
  const limits = { maxBuffer: MAX_TREE_BYTES, timeout };
  const options = { cwd, env: gitEnvironment(), input, ...limits, windowsHide: true };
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
  try {
    return readTrackedPaths(git(folder, ['ls-files', '-z', '--cached']).toString());
  } catch {
    return undefined;
  }
}

/** Nothing outside a repository, or in one with no commit. */
export function checkedOutCommit(folder: string): string | undefined {
  try {
    return git(folder, ['rev-parse', '--verify', 'HEAD']).toString().trim();
  } catch {
    return undefined;
  }
}
